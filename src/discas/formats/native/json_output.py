"""Writing discas's own JSON (see docs/formats.md)."""

import json
from collections.abc import Sequence
from typing import Any, Final

from discas.core.document import Document
from discas.core.layers import ROOT, Relation, Token
from discas.core.spans import edu_parents, edu_parts
from discas.formats.alignment import character_spans, text_of_spans

FORMAT_VERSION: Final = 1

Json = dict[str, Any]


def json_line(value: object) -> bytes:
    """Compact UTF-8 on one line, also for programs that take U+2028 and the like as line ends."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), check_circular=False)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return (text + "\n").encode(errors="backslashreplace")


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None and value != ""}


def _token(token: Token) -> Json:
    begin, end, _, lemma, upos, xpos, feats, head, deprel, words = token
    fields: Json = {"begin": begin, "end": end}
    # Spelt out, since this runs once a token.
    if lemma:
        fields["lemma"] = lemma
    if upos:
        fields["upos"] = upos
    if xpos:
        fields["xpos"] = xpos
    if feats:
        fields["feats"] = feats
    if head is not None:
        fields["head"] = head
    if deprel:
        fields["deprel"] = deprel
    if words:
        fields["words"] = [_given(**word._asdict()) for word in words]
    return fields


def _relation(document: Document, relation: Relation) -> Json:
    def part(indices: Sequence[int]) -> Json | None:
        spans = character_spans(document.tokens, indices)
        return {"spans": spans, "text": text_of_spans(document.text, spans)} if spans else None

    return {
        "type": relation.type,
        "senses": relation.senses,
        "confidence": relation.confidence,
        "connective": part(relation.connective),
        "arg1": part(relation.arg1),
        "arg2": part(relation.arg2),
    } | _given(
        implicit_connective=relation.implicit_connective,
        detection_confidence=relation.detection_confidence,
        argument_confidence=relation.argument_confidence,
        sense_confidence=relation.sense_confidence,
    )


def to_json(document: Document) -> Json:
    """Everything but chunks and boundary decisions, ready for `json.dumps`."""
    tokens, edus = document.tokens, document.edus

    def hull(start: int, stop: int) -> Json:
        return {"begin": tokens[start].begin, "end": tokens[stop - 1].end}

    fields = {
        "format_version": FORMAT_VERSION,
        "id": document.id,
        "language": document.language,
        "text": document.text,
        "sentences": [hull(*sentence) for sentence in document.sentences],
        "tokens": list(map(_token, tokens)),
        "edus": [
            hull(edu.start, edu.stop)
            | {"parent": parent, "spans": [[*hull(*part).values()] for part in parts]}
            | _given(confidence=edu.confidence, label=edu.label)
            for edu, parent, parts in zip(edus, edu_parents(edus), edu_parts(edus), strict=True)
        ],
        "relations": [_relation(document, relation) for relation in document.relations],
    }
    if document.metadata:
        fields["metadata"] = dict(document.metadata)
    if document.constituents:
        fields["constituents"] = [
            hull(start, stop)
            | {"label": label, "parent": None if parent == ROOT else parent}
            | ({"function": function} if function else {})
            for start, stop, label, parent, function in document.constituents
        ]
    return fields
