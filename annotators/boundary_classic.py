"""EDU boundaries from dependencies: where segments start, and then which one resumes which."""

from pathlib import Path
from typing import Any, Final

import numpy as np
from pydantic import Field

from discas.core.annotator import Annotator, Trainable, Training
from discas.core.document import Document
from discas.core.spans import flat_segments
from discas.decoding.best_bracketing import token_table
from discas.decoding.brackets import Floats, boundary_layer, with_edus
from discas.features.boundary_columns import Places, TokenColumns
from discas.features.boundary_gaps import GAP_TEMPLATES, gap_columns
from discas.features.boundary_links import LINK_TEMPLATES, candidate_links, gold_links, link_columns
from discas.features.templates import Templates
from discas.learners.model import Model, load_models, save_models
from discas.learners.parameters import Classifier, classifier_field
from discas.learners.rows import Rows
from discas.lexicons.wordlists import WordListParameters, WordLists

KIND: Final = "boundary-classic"
_YES: Final = "yes"
_NO: Final = "no"
_START_MODELS: Final = ("starts", "second")
_LOGISTIC: Final[dict[str, Any]] = {
    "use": "LogisticRegression",
    "solver": "liblinear",
    "dual": True,
    "tol": 0.1,
}


class ClassicParameters(WordListParameters):
    FAMILIES = tuple(GAP_TEMPLATES)

    classifier: Classifier = classifier_field(**_LOGISTIC, C=0.2)
    second_classifier: Classifier | None = Field(
        None, description="Another classifier of starts; the two probabilities are averaged."
    )
    second_min_count: int = Field(12, ge=1, description="`min_count` for `second_classifier`.")
    link_classifier: Classifier = Field(
        Classifier.model_validate({**_LOGISTIC, "C": 0.3}),
        description="The classifier that says whether a segment resumes an earlier one.",
    )
    min_count: int = Field(2, ge=1, description="How often training must see a feature.")
    max_features: int = Field(500_000, ge=1, description="How many features training keeps.")


class ClassicBoundaries(Annotator[ClassicParameters], Trainable):
    """Gives each token its bracket probabilities and the probability that it starts a segment."""

    Parameters = ClassicParameters
    requires = frozenset({"Token", "Sentence", "Token:pos", "Dependency"})
    provides = frozenset({"Boundary"})

    def load(self) -> None:
        self._models, stored = load_models(self.parameters.model, KIND)
        self._prepare(stored.settings["families"], WordLists.of(self.parameters, stored.settings))
        self.parameters.check_trained_with(self._families, self._models["starts"].name)

    def _prepare(self, families: tuple[str, ...], lists: WordLists) -> None:
        self._families, self._lists = families, lists
        self._gap_templates = Templates(GAP_TEMPLATES, families)
        self._link_templates = Templates(LINK_TEMPLATES, LINK_TEMPLATES)

    def process(self, document: Document) -> None:
        if not document.tokens:
            return
        tokens = TokenColumns(document, self._lists)
        gaps = self._gaps(tokens)
        opinions = [self._chances(name, gaps) for name in _START_MODELS if name in self._models]
        starting = np.append(1, np.mean(opinions, axis=0))
        stops, resumptions, rows = self._links(tokens, np.flatnonzero(starting >= 0.5))
        linked = self._chances("links", rows)
        opening, resuming = np.zeros((2, tokens.size))
        np.maximum.at(opening, stops, linked)
        np.maximum.at(resuming, resumptions, linked)
        kinds = np.stack([opening, resuming, (1 - opening) * (1 - resuming)], axis=1)
        kinds *= (starting / kinds.sum(axis=1))[:, None]
        table = token_table(np.column_stack([1 - starting, kinds]))
        document.boundaries = boundary_layer(table, starting)

    def _chances(self, model: str, rows: Rows) -> Floats:
        return np.asarray(self._models[model].probabilities(rows, [_YES])[:, 0], np.float64)

    def _gaps(self, tokens: TokenColumns) -> Rows:
        """An example for each token but the first."""
        return Rows.from_keys(self._gap_templates.keys(gap_columns(tokens))[1:])

    def _links(self, tokens: TokenColumns, starts: Places) -> tuple[Places, Places, Rows]:
        """For each possible interruption of an EDU: its start, its stop and its example."""
        earlier, later = candidate_links(tokens, starts)
        keys = self._link_templates.keys(link_columns(tokens, starts, earlier, later))
        return starts[earlier + 1], starts[later], Rows.from_keys(keys)

    def fit(self, training: Training) -> None:
        settings = self.parameters
        self._prepare(settings.families, WordLists.of(settings))
        documents = with_edus(training.documents)
        gaps, links, starting, linked = [], [], [], []
        for done, document in enumerate(documents, 1):
            tokens = TokenColumns(document, self._lists)
            starts = np.array([span.start for span in flat_segments(document.edus, tokens.size)])
            gaps.append(self._gaps(tokens))
            starting += np.isin(np.arange(1, tokens.size), starts).tolist()
            stops, resumptions, rows = self._links(tokens, starts)
            links.append(rows)
            gold = gold_links(document.edus)
            linked += [pair in gold for pair in zip(stops, resumptions, strict=True)]
            training.progress("boundary features", done, len(documents))
        tasks = {
            "starts": (settings.classifier, settings.min_count, gaps, starting),
            "second": (settings.second_classifier, settings.second_min_count, gaps, starting),
            "links": (settings.link_classifier, settings.min_count, links, linked),
        }
        self._models = {
            name: Model.fit(
                classifier,
                Rows.joined(parts),
                [_YES if answer else _NO for answer in answers],
                seed=training.seed,
                min_count=min_count,
                max_features=settings.max_features,
                half_precision=True,
            )
            for name, (classifier, min_count, parts, answers) in tasks.items()
            if classifier
        }

    def save(self, folder: Path) -> None:
        save_models(
            folder, KIND, self._models, {"families": self._families, **self._lists.settings}
        )
