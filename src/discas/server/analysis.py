"""Running a pipeline so that each stage builds on what a person has annotated so far."""

import copy
from collections.abc import Callable
from typing import NamedTuple

from discas.core.annotator import Annotator, Parameters
from discas.core.cas.discourse import TYPES_WITH_CONNECTIVE, annotated_relations
from discas.core.cas.uima import Cas, FeatureStructure, TokenOffsets
from discas.core.document import Document
from discas.core.values import Constituent, Edu, Relation, Span, Token
from discas.engine.checks import Stage
from discas.engine.given_layers import RELATION_LAYERS
from discas.engine.pipeline import Pipeline
from discas.server.merging import Given, merge_edus, merge_relations


class Work(NamedTuple):
    """All that an analysis depends on. It can be the key of a cache."""

    text: str
    language: str
    tokens: tuple[Token, ...]
    sentences: tuple[Span, ...]
    constituents: tuple[Constituent, ...]
    edus: tuple[Edu, ...]
    relations: tuple[Given, ...]


class Analysis(NamedTuple):
    tokens: TokenOffsets
    edus: tuple[Edu, ...]
    relations: list[tuple[Relation, int | None]]
    """Each with its index in `Work.relations`, if a person began it."""


def work_of(document: Document, cas: Cas) -> tuple[Work, list[FeatureStructure | None]]:
    """What a person has done, and the annotation of each of their relations."""
    tokens = TokenOffsets(document.tokens)
    given, hosts = [], []
    for marked in annotated_relations(cas, tokens):
        relation, host = marked.relation, marked.host
        place = host and tokens.span(host.begin, host.end)
        if place and place.start >= place.stop:
            continue
        relation = relation._replace(type=(host and host.relationType) or "")
        if place and relation.type in TYPES_WITH_CONNECTIVE and not relation.connective:
            relation = relation._replace(connective=tuple(range(*place)))
        given.append(Given(relation, place))
        hosts.append(host)
    layers = document.tokens, document.sentences, document.constituents, document.edus
    return Work(document.text, document.language, *layers, tuple(given)), hosts


class _Step(Annotator[Parameters]):
    def __init__(self, action: Callable[[Document], None]) -> None:
        super().__init__(Parameters())
        self._action = action

    def process(self, document: Document) -> None:
        self._action(document)


def analyse(pipeline: Pipeline, work: Work) -> Analysis:
    def restore_edus(document: Document) -> None:
        document.edus = merge_edus(document.edus, work.edus)

    def restore_relations(document: Document) -> None:
        document.relations = [r for r, _ in merge_relations(document.relations, work.relations)]

    # `--keep` takes a layer whole. Here the person may be halfway through it, so each stage
    # predicts everything, and their work is put back before the next stage looks.
    interleaved = copy.copy(pipeline)
    interleaved.stages = []
    for stage in pipeline.stages:
        interleaved.stages.append(stage)
        if "EDU" in stage.annotator.provides:
            interleaved.stages.append(Stage(stage.id, _Step(restore_edus)))
        if stage.annotator.provides & RELATION_LAYERS:
            interleaved.stages.append(Stage(stage.id, _Step(restore_relations)))
    document = Document(work.text, language=work.language)
    document.tokens, document.sentences = work.tokens, work.sentences
    document.constituents, document.edus = work.constituents, work.edus
    restore_relations(document)
    interleaved.process(document)
    relations = merge_relations(document.relations, work.relations)
    return Analysis(TokenOffsets(document.tokens), document.edus, relations)
