"""Running a pipeline so that each stage builds on what a person has annotated so far."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Final, NamedTuple

from discas.core.annotator import Annotator, Parameters
from discas.core.cas.discourse import TYPES_WITH_CONNECTIVE, annotated_relations, unlinked
from discas.core.cas.uima import Cas, FeatureStructure, TokenOffsets
from discas.core.document import Document
from discas.core.values import Constituent, Edu, Relation, Span, Token
from discas.engine.checks import Stage
from discas.engine.given_layers import RELATION_LAYERS
from discas.engine.pipeline import Pipeline
from discas.server.merging import Given, Rejected, merge_edus, merge_relations

DOCUMENTS_KEPT: Final = 4
"""How many documents keep their analysis, for the next request and the next edit."""
_TREE: Final = frozenset({"Tree", "Link"})


class Text(NamedTuple):
    """The part of a document that no edit changes."""

    text: str
    language: str
    tokens: tuple[Token, ...]
    sentences: tuple[Span, ...]
    constituents: tuple[Constituent, ...]


class Work(NamedTuple):
    """All that an analysis depends on."""

    text: Text
    edus: tuple[Edu, ...]
    relations: tuple[Given, ...]
    rejected: Rejected


class Analysis(NamedTuple):
    tokens: TokenOffsets
    edus: tuple[Edu, ...]
    relations: list[tuple[Relation, int | None]]
    """Each with its index in `Work.relations`, if a person began it."""


def work_of(document: Document, cas: Cas) -> tuple[Work, list[FeatureStructure | None]]:
    """What a person has done, and the annotation of each of their relations."""
    tokens = document.token_offsets
    given, hosts, rejected_words = [], [], set[int]()
    for marked in annotated_relations(cas, tokens):
        relation, host = marked.relation, marked.host
        place = host and tokens.span(host.begin, host.end)
        if place and place.start >= place.stop:
            continue
        relation = relation._replace(type=(host and host.relationType) or "")
        if place and relation.type in TYPES_WITH_CONNECTIVE and not relation.connective:
            relation = relation._replace(connective=tuple(range(*place)))
        if marked.is_rejected:
            rejected_words.update(relation.connective)
        else:
            given.append(Given(relation, place))
            hosts.append(host)
    # Only an argument that was uploaded with a relation has a checksum.
    left_over = (span for span, fs in unlinked(cas, "arg2", tokens) if fs.checksum)
    rejected = Rejected(frozenset(rejected_words), frozenset(left_over))
    syntax = document.tokens, document.sentences, document.constituents
    text = Text(document.text, document.language, *syntax)
    return Work(text, document.edus, tuple(given), rejected), hosts


class _Step(Annotator[Parameters]):
    def __init__(self, action: Callable[[Document], None]) -> None:
        super().__init__(Parameters())
        self._action = action

    def process(self, document: Document) -> None:
        self._action(document)


@dataclass
class _Progress:
    """One document serves all edits of a text, since it holds on to the encoder's vectors."""

    document: Document
    given_edus: tuple[Edu, ...] | None = None
    edus: tuple[Edu, ...] = ()
    """What the stages before the relations made of `given_edus`."""
    work: Work | None = None
    analysis: Analysis | None = None
    """That of `work`."""


def _begun(text: Text) -> _Progress:
    document = Document(text.text, language=text.language)
    document.tokens, document.sentences = text.tokens, text.sentences
    document.constituents = text.constituents
    return _Progress(document)


def _without_tree(stages: Sequence[Stage]) -> list[Stage]:
    """The tree takes long and is never suggested, so it is made only if another stage needs it."""
    others = [s for s in stages if not (s.annotator.provides and s.annotator.provides <= _TREE)]
    return list(stages) if any(stage.annotator.requires & _TREE for stage in others) else others


class Analyser:
    """After an edit, it runs only the stages whose result may change. `pipeline` is loaded."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        stages = _without_tree(pipeline.stages)
        provides = [stage.annotator.provides for stage in stages]
        first = next((n for n, own in enumerate(provides) if own & RELATION_LAYERS), len(stages))
        self._early, self._late = stages[:first], stages[first:]
        self._has_late_edus = any("EDU" in own for own in provides[first:])
        self._progress = lru_cache(DOCUMENTS_KEPT)(_begun)

    def analyse(self, work: Work, with_relations: bool) -> Analysis:
        progress = self._progress(work.text)
        document = progress.document
        if progress.given_edus != work.edus:
            document.edus, document.relations = work.edus, ()
            self._run(self._early, document, work)
            progress.given_edus, progress.edus = work.edus, document.edus
        if not (with_relations or self._has_late_edus):
            return Analysis(document.token_offsets, progress.edus, [])
        if progress.analysis is None or progress.work != work:
            document.edus = progress.edus
            document.relations = [r for r, _ in merge_relations((), work.relations, work.rejected)]
            self._run(self._late, document, work)
            relations = merge_relations(document.relations, work.relations, work.rejected)
            progress.work = work
            progress.analysis = Analysis(document.token_offsets, document.edus, relations)
        return progress.analysis

    def _run(self, stages: Sequence[Stage], document: Document, work: Work) -> None:
        def restore_edus(document: Document) -> None:
            document.edus = merge_edus(document.edus, work.edus)

        def restore_relations(document: Document) -> None:
            merged = merge_relations(document.relations, work.relations, work.rejected)
            document.relations = [relation for relation, _ in merged]

        # `--keep` takes a layer whole. Here the person may be halfway through it, so each stage
        # predicts everything, and their work is put back before the next stage looks.
        interleaved = copy.copy(self._pipeline)
        interleaved.stages = []
        for stage in stages:
            interleaved.stages.append(stage)
            if "EDU" in stage.annotator.provides:
                interleaved.stages.append(Stage(stage.id, _Step(restore_edus)))
            if stage.annotator.provides & RELATION_LAYERS:
                interleaved.stages.append(Stage(stage.id, _Step(restore_relations)))
        interleaved.process(document)
