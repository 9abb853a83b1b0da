"""Stages whose output shows what they were given, for the tests of the recommender."""

from itertools import pairwise

from discas import Annotator, Edu, Relation
from discas.core.values import ROOT

PIPELINE = """
language: en
stages:
  - {id: tokens, use: tokenizer}
  - {id: sentences, use: sentences-rules}
  - {id: boundary, use: "inception_stages:Clauses"}
  - {id: connective, use: "inception_stages:Connectives"}
  - {id: arguments, use: "inception_stages:Arguments"}
  - {id: nonexplicit, use: "inception_stages:LastSentence"}
  - {id: sense, use: "inception_stages:Senses"}
"""


_WORDS = [
    "😀",
    "We",
    "left",
    "rained",
    "They",
    "stayed",
    "called",
    "Nobody",
    "came",
    ".",
    ",",
    "shakes",
    "March",
]


def _connectives(document):
    return [i for i, token in enumerate(document.tokens) if token.form in ("because", "when")]


class Clauses(Annotator):
    provides = frozenset({"EDU"})

    def process(self, document):
        edges = {edge for sentence in document.sentences for edge in sentence}
        document.edus = [
            Edu(*pair, 0.9) for pair in pairwise(sorted({*edges, *_connectives(document)}))
        ]


class Connectives(Annotator):
    provides = frozenset({"Connective"})

    def process(self, document):
        document.relations += tuple(
            Relation(connective=(index,), detection_confidence=0.8)
            for index in _connectives(document)
        )


def _with_arguments(relation, document, at):
    """Arg1 is the EDU before a token's own, and Arg2 is the rest of its own."""
    index = max(i for i, edu in enumerate(document.edus) if edu.start <= at)
    before, own = document.edus[index - 1], document.edus[index]
    arg2 = range(at + len(relation.connective), own.stop)
    return relation._replace(
        arg1=tuple(range(*before[:2])), arg2=tuple(arg2), argument_confidence=0.7
    )


class Arguments(Annotator):
    requires = frozenset({"EDU", "Connective"})
    provides = frozenset({"Arg1", "Arg2"})

    def process(self, document):
        document.relations = [
            _with_arguments(r, document, r.anchor) if r.connective else r
            for r in document.relations
        ]


class LastSentence(Annotator):
    provides = frozenset({"NonExplicit"})

    def process(self, document):
        start = document.sentences[-1].start
        if not any(relation.anchor == start for relation in document.relations):
            implicit = Relation("Implicit", detection_confidence=0.6)
            document.relations += (_with_arguments(implicit, document, start),)


class EveryLastSentence(Annotator):
    """Unlike `LastSentence`, also where a connective opens the sentence."""

    provides = frozenset({"NonExplicit"})

    def process(self, document):
        implicit = Relation("Implicit", detection_confidence=0.6)
        document.relations += (_with_arguments(implicit, document, document.sentences[-1].start),)


class Senses(Annotator):
    """Names the last word of Arg1."""

    provides = frozenset({"Relation:sense"})
    own_senses = tuple(f"before.{word}" for word in _WORDS)

    def process(self, document):
        document.relations = [
            r._replace(senses=(f"before.{document.tokens[r.arg1[-1]].form}",), sense_confidence=0.5)
            for r in document.relations
        ]


class ChainSyntax(Annotator):
    """Stands in for a parser, which would need a download: each word hangs on the one before."""

    requires = frozenset({"Token", "Sentence"})
    provides = frozenset({"Token:lemma", "Token:pos", "Dependency"})

    def process(self, document):
        starts = {sentence.start for sentence in document.sentences}
        document.tokens = [
            token._replace(
                lemma=token.form.lower(),
                upos="X" if token.form.isalnum() else "PUNCT",
                head=ROOT if index in starts else index - 1,
                deprel="root" if index in starts else "dep",
            )
            for index, token in enumerate(document.tokens)
        ]
