"""The argument labeler of Laali, Davoodi and Kosseim (2015)."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod
from pathlib import Path
from typing import Final

from pydantic import Field

from discas.core.annotator import Annotator, Trainable, Training
from discas.core.document import Document
from discas.core.values import Relation
from discas.decoding.arguments.headings import apart_from_headings
from discas.decoding.relation_predictions import confidence, replace_connectives, trimmed
from discas.features.clac import ARGUMENT_FAMILIES, ClacFeatures
from discas.features.index import index_of
from discas.learners.model import Model, load_models, save_models
from discas.learners.parameters import Classifier, LearnerParameters, classifier_field
from discas.learners.rows import Rows
from discas.syntax.tree_pruning import Node, argument_candidates

KIND: Final = "arguments-clac"
TREELESS_CONFIDENCE: Final = 0.1
"""For arguments that come from the fallbacks alone, without a decision of the classifier."""


class ClacArgumentParameters(LearnerParameters):
    FAMILIES = ARGUMENT_FAMILIES

    classifier: Classifier = classifier_field(
        "DecisionTreeClassifier", criterion="entropy", ccp_alpha=0.00005
    )
    trim_punctuation: bool = Field(
        False, description="Leave the punctuation at an argument's edges out of it."
    )


class ClacArguments(Annotator[ClacArgumentParameters], Trainable):
    """Labels the constituents off the connective-to-root path, and merges them into arguments."""

    Parameters = ClacArgumentParameters
    requires = frozenset({"Token", "Sentence", "Token:pos", "Constituent", "Connective"})
    provides = frozenset({"Arg1", "Arg2"})

    def load(self) -> None:
        models, stored = load_models(self.parameters.model, KIND)
        self._model, self._families = models["role"], stored.settings["families"]
        self.parameters.check_trained_with(self._families, self._model.name)

    def process(self, document: Document) -> None:
        marked = [relation for relation in document.relations if relation.connective]
        candidates, rows = self._candidates(document, marked)
        decisions = iter(self._model.predict(rows))
        found = [
            self._merged(document, relation, nodes, list(islice(decisions, len(nodes))))
            for relation, nodes in zip(marked, candidates, strict=True)
        ]
        found = apart_from_headings(found, document)
        trim = self.parameters.trim_punctuation
        replace_connectives(document, trimmed(found, document.tokens) if trim else found)

    def _candidates(
        self, document: Document, relations: Sequence[Relation]
    ) -> tuple[list[list[Node]], Rows]:
        features = ClacFeatures(document, self._families)
        candidates = [argument_candidates(features.nodes(r.connective)) for r in relations]
        return candidates, Rows.from_names(
            names
            for relation, nodes in zip(relations, candidates, strict=True)
            for names in features.of_candidates(relation.connective, nodes)
        )

    def _merged(
        self,
        document: Document,
        relation: Relation,
        nodes: Sequence[Node],
        decisions: Sequence[tuple[str, float]],
    ) -> Relation:
        arg1, arg2 = (
            tuple(
                token
                for node, (label, _) in zip(nodes, decisions, strict=True)
                if label == role
                for token in range(node.start, node.stop)
            )
            for role in ("Arg1", "Arg2")
        )
        arg1, arg2 = _with_fallbacks(document, relation.connective, arg1, arg2)
        probability = prod(p for _, p in decisions) if decisions else TREELESS_CONFIDENCE
        return relation._replace(arg1=arg1, arg2=arg2, argument_confidence=confidence(probability))

    def fit(self, training: Training) -> None:
        self._families = self.parameters.families
        parts = []
        labels: list[str] = []
        for done, document in enumerate(training.documents, 1):
            gold = [
                r
                for r in document.relations
                if r.type == "Explicit" and r.connective and r.arg1 and r.arg2
            ]
            candidates, rows = self._candidates(document, gold)
            parts.append(rows)
            for relation, nodes in zip(gold, candidates, strict=True):
                labels += _roles(relation, nodes)
            training.progress("argument features", done, len(training.documents))
        self._model = Model.fit(
            self.parameters.classifier, Rows.joined(parts), labels, seed=training.seed
        )

    def save(self, folder: Path) -> None:
        save_models(folder, KIND, {"role": self._model}, {"families": self._families})


def _roles(gold: Relation, nodes: Sequence[Node]) -> Iterator[str]:
    arg1, arg2 = set(gold.arg1), set(gold.arg2)
    for node in nodes:
        tokens = range(node.start, node.stop)
        yield "Arg1" if arg1.issuperset(tokens) else "Arg2" if arg2.issuperset(tokens) else "NON"


def _with_fallbacks(
    document: Document, connective: tuple[int, ...], arg1: tuple[int, ...], arg2: tuple[int, ...]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Without an Arg1, the paper takes the previous sentence. The other rules fill its gaps."""
    index = index_of(document)
    number = index.sentence_of[connective[0]]
    start, stop = index.sentences[number]

    def unused(first: int) -> tuple[int, ...]:
        taken = {*connective, *arg1, *arg2}
        return tuple(token for token in range(first, stop) if token not in taken)

    arg2 = arg2 or unused(connective[0]) or unused(start)
    if not arg2:
        arg1, arg2 = (), arg1
    return arg1 or (tuple(range(*index.sentences[number - 1])) if number else unused(start)), arg2
