"""Reading discas's own JSON. Only `text` is required, so plain JSON Lines are a case of it."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Required

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from discas.algorithms.cycles import first_in_cycle
from discas.core.document import Document
from discas.core.errors import InputError, unknown_name
from discas.core.io import ReadOptions, Source
from discas.core.layers import RELATION_TYPES, ROOT, Constituent, Edu, Relation, Span, Token, Word
from discas.core.senses import canonical
from discas.formats.alignment import CharacterSpan, TokenFinder
from discas.formats.gold import TYPES_BY_LOWER_CASE, report_crossing
from discas.formats.json_checks import validated
from discas.formats.native.json_output import FORMAT_VERSION
from discas.formats.plain import add_tokens
from discas.formats.sources import excerpt, stream_text, text_of

_Probability = Annotated[float, Field(ge=0, le=1)] | None


class _Span(TypedDict):
    begin: int
    end: int


class _Tags(TypedDict, total=False):
    lemma: str
    upos: str
    xpos: str
    feats: str


class _Word(_Tags):
    form: str


class _Token(_Span, _Tags, total=False):
    head: int | None
    deprel: str
    words: list[_Word]


class _Constituent(_Span, total=False):
    label: Required[str]
    parent: int | None
    function: str


class _Edu(_Span, total=False):
    confidence: _Probability
    label: str


class _Part(TypedDict):
    spans: list[CharacterSpan]


class _Relation(TypedDict, total=False):
    type: Required[str]
    senses: list[str]
    connective: _Part | None
    arg1: _Part | None
    arg2: _Part | None
    implicit_connective: str
    confidence: _Probability
    detection_confidence: _Probability
    argument_confidence: _Probability
    sense_confidence: _Probability


class _Document(TypedDict, total=False):
    format_version: int
    id: str | int | None
    language: str | None
    text: Required[str]
    metadata: Any
    sentences: list[_Span]
    tokens: list[_Token]
    constituents: list[_Constituent]
    edus: list[_Edu]
    relations: list[_Relation]


@cache
def _schema() -> TypeAdapter[_Document]:
    return TypeAdapter(_Document)


def _id_of(text: str, fallback: str) -> str:
    try:
        id = json.loads(text).get("id")
    except (ValueError, AttributeError, RecursionError):
        return fallback  # Reading it will say what is wrong.
    return str(id) if isinstance(id, str | int) and id != "" else fallback


def scan_json(path: Path, encoding: str) -> Source:
    return Source(_id_of("".join(stream_text(path, encoding)), path.stem), path)


def scan_json_lines(path: Path, encoding: str) -> Iterator[Source]:
    for number, line in enumerate(stream_text(path, encoding), 1):
        # Files that were joined end to end have a byte order mark at each seam.
        if line := line.lstrip("\ufeff").strip():
            yield excerpt(_id_of(line, f"{path.stem}-{number}"), path, number, line)


def read_json(source: Source, options: ReadOptions) -> Document:
    fields = validated(_schema(), text_of(source, options.encoding), source)
    document = Document(fields["text"], source.id, fields.get("language") or options.language)
    if isinstance(metadata := fields.get("metadata"), dict):
        document.metadata = {k: v for k, v in metadata.items() if isinstance(v, str | int | float)}
    if not options.gold:
        fields["edus"], fields["relations"] = [], []
    try:
        if (version := fields.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
            raise ValueError(
                f"format_version is {version}, and this release of discas reads {FORMAT_VERSION}."
            )
        _add_layers(document, fields)
    except ValueError as error:
        line = None if source.content is None else source.line
        raise InputError(str(error), source.path, line) from None
    return document


def _tokens(text: str, entries: list[_Token]) -> list[Token]:
    tokens, position = [], 0
    for index, entry in enumerate(entries):
        begin, end, head = entry["begin"], entry["end"], entry.get("head")
        if not position <= begin < end <= len(text):
            raise ValueError(
                f"tokens[{index}] is {begin}..{end}. Tokens must come in order, without overlap, "
                f"within the text's {len(text):,} characters, and none may be empty."
            )
        if head is not None and not ROOT <= head < len(entries):
            raise ValueError(f"tokens[{index}].head is {head}. It must be a token's index, or -1.")
        position = end
        tokens.append(
            Token(
                begin,
                end,
                text[begin:end],
                entry.get("lemma", ""),
                entry.get("upos", ""),
                entry.get("xpos", ""),
                entry.get("feats", ""),
                head,
                entry.get("deprel", ""),
                tuple(Word(**word) for word in entry.get("words", ())),
            )
        )
    if (looping := first_in_cycle([token.head for token in tokens])) is not None:
        raise ValueError(f"the heads of tokens[{looping}] go round in a circle.")
    return tokens


def _parts(entry: _Relation) -> list[list[CharacterSpan]]:
    parts = (entry.get("connective"), entry.get("arg1"), entry.get("arg2"))
    return [part["spans"] if part else [] for part in parts]


def _add_layers(document: Document, fields: _Document) -> None:
    sentences, nodes = fields.get("sentences", []), fields.get("constituents", [])
    edus, relations = fields.get("edus", []), fields.get("relations", [])
    document.tokens = _tokens(document.text, fields.get("tokens", []))
    if any(token.form != token.form.strip() for token in document.tokens):
        document.notices.append(
            "some tokens begin or end with a space. Offsets must count the code points of the "
            "text as it is now."
        )
    if document.tokens or not (sentences or nodes or edus or relations):
        finder = TokenFinder(document.tokens)
    else:
        hulls = [(entry["begin"], entry["end"]) for entry in (*sentences, *nodes, *edus)]
        parts = [span for entry in relations for part in _parts(entry) for span in part]
        finder = add_tokens(document, hulls + parts)

    def span(begin: int, end: int, layer: str, index: int) -> Span:
        found = finder.span(begin, end)
        if not found or not 0 <= begin < end <= len(document.text):
            raise ValueError(
                f"{layer}[{index}] has the span {begin}..{end}, which holds no token or lies "
                f"outside the text's {len(document.text):,} characters."
            )
        return Span(found.start, found.stop)

    document.sentences = [
        span(entry["begin"], entry["end"], "sentences", i) for i, entry in enumerate(sentences)
    ]
    for index in range(1, len(sentences)):
        if document.sentences[index].start < document.sentences[index - 1].stop:
            raise ValueError(f"sentences[{index}] begins before the one before it ends.")
    constituents = []
    for index, node in enumerate(nodes):
        parent = node.get("parent")
        if parent is not None and not 0 <= parent < index:
            raise ValueError(f"constituents[{index}].parent must be an earlier index, or null.")
        start, stop = span(node["begin"], node["end"], "constituents", index)
        parent = ROOT if parent is None else parent
        constituents.append(
            Constituent(start, stop, node["label"], parent, node.get("function", ""))
        )
    document.constituents = constituents
    document.edus = [
        Edu(*span(edu["begin"], edu["end"], "edus", i), edu.get("confidence"), edu.get("label", ""))
        for i, edu in enumerate(edus)
    ]
    report_crossing(document)
    for index, entry in enumerate(relations):
        for part in _parts(entry):
            for begin, end in part:
                span(begin, end, "relations", index)
    document.relations = [_relation(entry, finder) for entry in relations]


def _relation(entry: _Relation, finder: TokenFinder) -> Relation:
    kind = TYPES_BY_LOWER_CASE.get(entry["type"].lower())
    if kind is None:
        raise ValueError(unknown_name("relation type", entry["type"][:40], RELATION_TYPES))
    connective, arg1, arg2 = map(finder.indices, _parts(entry))
    relation = Relation(
        kind,
        connective,
        arg1,
        arg2,
        tuple(map(canonical, entry.get("senses", ()))),
        entry.get("implicit_connective", ""),
        entry.get("detection_confidence"),
        entry.get("argument_confidence"),
        entry.get("sense_confidence"),
    )
    if relation.confidence is None:
        return relation._replace(detection_confidence=entry.get("confidence"))
    return relation
