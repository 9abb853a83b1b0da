"""From a spaCy `Doc` to a document over the same tokens, and its analysis back as span groups."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Final

from discas.core.document import Document
from discas.core.spans import edu_parents, edu_parts, runs
from discas.core.values import ROOT, Span, Token
from discas.syntax.clearnlp import to_universal
from discas.syntax.long_sentences import join_roots

_PARTS: Final = {"connective": "connectives", "arg1": "arg1", "arg2": "arg2"}
_CLEARNLP_ONLY: Final = frozenset({"pobj", "prep", "dobj", "attr", "acomp", "nsubjpass", "relcl"})


def _words(doc: Any) -> list[Any]:
    """spaCy makes tokens of line breaks and further spaces, and discas does not."""
    return [word for word in doc if word.text.strip()]


def from_spacy(doc: Any) -> Document:
    """With its sentences and syntax, if it has them."""
    words, document = _words(doc), Document(doc.text, language=doc.lang_)
    tokens = [
        Token(w.idx, w.idx + len(w), w.text, w.lemma_, w.pos_, w.tag_, str(w.morph)) for w in words
    ]
    sentences = []
    if words and len(doc) > 1 and doc.has_annotation("SENT_START"):
        lengths = (len(_words(sentence)) for sentence in doc.sents)
        edges = [0]
        edges += (edges[-1] + length for length in lengths if length)
        sentences = [Span(*pair) for pair in pairwise(edges)]
    if doc.has_annotation("DEP"):
        is_clearnlp = doc.lang_ == "en" and any(word.dep_ in _CLEARNLP_ONLY for word in words)
        for start, stop in sentences:
            own = _attached(tokens[start:stop], words[start:stop])
            tokens[start:stop] = [
                token._replace(
                    head=ROOT if token.head in (None, ROOT) else start + (token.head or 0)
                )
                for token in (to_universal(own) if is_clearnlp else own)
            ]
    document.tokens, document.sentences = tokens, sentences
    return document


def _attached(tokens: Sequence[Token], words: Sequence[Any]) -> list[Token]:
    places = {word.i: place for place, word in enumerate(words)}
    heads = [ROOT if word.head.i == word.i else places.get(word.head.i, ROOT) for word in words]
    deprels = [word.dep_ for word in words]
    join_roots(Span(0, len(heads)), heads, deprels)
    attached = zip(tokens, heads, deprels, strict=True)
    return [token._replace(head=head, deprel=deprel) for token, head, deprel in attached]


def add_span_groups(doc: Any, document: Document) -> None:
    """A span's `id_` is the index of its EDU or relation. `attrs` hold a value for each index."""
    from spacy.tokens import Span as SpacySpan
    from spacy.tokens import SpanGroup

    places = [word.i for word in _words(doc)]
    groups: dict[str, list[Any]] = {
        n: [] for n in ("edus", "segments", "relations", *_PARTS.values())
    }

    def add(group: str, start: int, stop: int, label: str, index: int) -> None:
        edges = places[start], places[stop - 1] + 1
        groups[group].append(SpacySpan(doc, *edges, label=label, span_id=str(index)))

    edus, relations = document.edus, document.relations
    for index, edu in enumerate(edus):
        add("edus", edu.start, edu.stop, edu.label or "EDU", index)
    for span, index in sorted((s, i) for i, own in enumerate(edu_parts(edus)) for s in own):
        add("segments", *span, edus[index].label or "EDU", index)
    for index, relation in enumerate(relations):
        label = relation.senses[0] if relation.senses else relation.type
        covered = [*relation.connective, *relation.arg1, *relation.arg2]
        add("relations", min(covered), max(covered) + 1, label, index)
        for part, group in _PARTS.items():
            for span in runs(getattr(relation, part)):
                add(group, *span, label, index)
    attributes = {
        "edus": {"parent": edu_parents(edus), "confidence": [edu.confidence for edu in edus]},
        "relations": {
            "type": [relation.type for relation in relations],
            "senses": [list(relation.senses) for relation in relations],
            "confidence": [relation.confidence for relation in relations],
        },
    }
    attributes["edus"]["links"] = [link._asdict() for link in document.links]
    for name, spans in groups.items():
        doc.spans[name] = SpanGroup(doc, name=name, spans=spans, attrs=attributes.get(name, {}))
