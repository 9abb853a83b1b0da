"""Reading discas's own JSON. Only `text` is required, so plain JSON Lines are a case of it."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Final, Required, cast

from pydantic import ConfigDict, StrictInt, TypeAdapter
from typing_extensions import TypedDict

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.json_form import FORMAT_VERSION, Json, analysis_from_json
from discas.core.layers.built_in import BUILT_IN, DISCOURSE_LAYERS, LAYERS
from discas.core.layers.layer import Layer
from discas.core.layers.plain_spans import is_plain
from discas.core.layers.tokens import TOKENS
from discas.core.layers.undeclared import stored_layer
from discas.core.reader_writer import ReadOptions, Source
from discas.core.values import Block
from discas.formats.gold import report_crossing
from discas.formats.json_checks import validated, validated_field
from discas.formats.plain import add_tokens
from discas.formats.sources import excerpt, lines_within_limit, overlong_line, stream_text, text_of

_HEAD: Final = {
    "format_version": int,
    "id": str | StrictInt | None,
    "language": str | None,
    "text": Required[str],
}
# It spares the files that discas wrote from being parsed twice.
_OUR_OPENING: Final = re.compile(r'\{"format_version": ?1, ?"id": ?"([^"\\]+)", ?"language"')
_ARRAY_OF_DOCUMENTS: Final = re.compile(r"\s*\[\s*(?=[{\]])")
_ARRAY_WITH_AN_OBJECT: Final = re.compile(r"\s*\[\s*\{")
_OBJECT_ON_EACH_LINE: Final = re.compile(r"\s*+\{[^\n]*\}[ \t]*+\n\s*+\{")
_SEPARATOR: Final = re.compile(r"\s*(?:,\s*|(?=\]\s*\Z))")
_WORDS_AS_TOKENS: Final = re.compile(r'"tokens"\s*:\s*\[\s*"')
_SPACES: Final = re.compile(r"\s*")
_Entries = dict[Layer[Any], list[Any]]


class _BlockEntry(TypedDict, total=False):
    begin: Required[int]
    end: Required[int]
    kind: Required[str]
    level: int
    speaker: str


def _entries_of(layer: Layer[Any]) -> Any:
    return cast(Any, list)[layer.entry_type()]


@cache
def _schema(words_as_tokens: bool = False) -> TypeAdapter[Json]:
    """The fields that mean the same in every file. The others come through unchecked."""
    layers = {layer.key: _entries_of(layer) for layer in BUILT_IN if layer.in_json == "always"}
    layers |= {TOKENS.key: list[str]} if words_as_tokens else {}
    fields = cast(Any, TypedDict)("Document", _HEAD | layers, total=False)
    fields.__pydantic_config__ = ConfigDict(extra="allow")
    return TypeAdapter(fields)


def _id_of(text: str, fallback: str) -> str:
    if opening := _OUR_OPENING.match(text):
        return opening[1]
    try:
        id = json.loads(text).get("id")
    except (ValueError, AttributeError, RecursionError):
        return fallback  # Reading it will say what is wrong.
    return str(id) if isinstance(id, str | int) and id != "" else fallback


def scan_json(path: Path, encoding: str) -> Iterator[Source]:
    """One document, an array of them, or JSON Lines, which pandas too saves as .json."""
    if opening := _OUR_OPENING.match(next(stream_text(path, encoding, 500), "")):
        yield Source(opening[1], path)
        return
    text = "".join(stream_text(path, encoding, 1 << 20))
    if opening := _ARRAY_OF_DOCUMENTS.match(text):
        yield from _elements(text, opening.end(), path)
    elif _OBJECT_ON_EACH_LINE.match(text):
        yield from scan_json_lines(path, encoding)
    else:
        yield Source(_id_of(text, path.stem), path)


def _elements(text: str, begin: int, path: Path) -> Iterator[Source]:
    decoder, count, line = json.JSONDecoder(), 0, 1 + text.count("\n", 0, begin)
    while text[begin : begin + 1] != "]":
        try:
            end = decoder.raw_decode(text, begin)[1]
            if not (separator := _SEPARATOR.match(text, end)):
                raise json.JSONDecodeError("Expecting a comma or the array's end", text, end)
        except json.JSONDecodeError as error:
            raise InputError(f"invalid JSON: {error.msg.lower()}.", path, error.lineno) from None
        except RecursionError:
            raise InputError("the JSON is nested too deeply.", path, line) from None
        count, element = count + 1, text[begin:end]
        yield excerpt(_id_of(element, f"{path.stem}-{count}"), path, line, element)
        line, begin = line + text.count("\n", begin, separator.end()), separator.end()


def scan_json_lines(path: Path, encoding: str) -> Iterator[Source]:
    if _ARRAY_WITH_AN_OBJECT.match("".join(islice(stream_text(path, encoding, 500), 3))):
        yield from scan_json(path, encoding)
        return
    for number, line in enumerate(lines_within_limit(path, encoding), 1):
        if line is None:
            yield overlong_line(f"{path.stem}-{number}", path, number)
        elif line := line.strip():
            yield excerpt(_id_of(line, f"{path.stem}-{number}"), path, number, line)


def read_json(source: Source, options: ReadOptions) -> Document:
    return document_of(fields_of(text_of(source, options.encoding), source), source, options)


def fields_of(text: str, source: Source) -> Json:
    try:
        return validated(_schema(), text, source)
    except InputError:
        if not _WORDS_AS_TOKENS.search(text):
            raise
    fields = validated(_schema(words_as_tokens=True), text, source)
    return fields | {TOKENS.key: _located(fields.get(TOKENS.key, ()), fields["text"], source)}


def _located(words: Sequence[str], text: str, source: Source) -> list[Json]:
    """The offsets of tokens that are given as strings, which must spell the text."""
    entries, end, fault = [], 0, ""
    for index, word in enumerate(map(str.strip, words)):
        begin = cast(re.Match[str], _SPACES.match(text, end)).end()
        if not text.startswith(word, begin):
            there = text[begin : begin + 20]
            fault = f"tokens[{index}] is {word[:40]!r} where the text has {there!r}"
            break
        end = begin + len(word)
        entries += [{"begin": begin, "end": end}] if word else []
    if fault or text[end:].strip():
        raise InputError(
            f"{fault or 'the tokens end before the text does'}. Tokens that are strings must "
            "spell the text; leave them out to have it tokenised.",
            source.path,
            None if source.content is None else source.line,
        )
    return entries


def document_of(fields: Json, source: Source, options: ReadOptions) -> Document:
    document = Document(fields["text"], source.id, fields.get("language") or options.language)
    try:
        if (version := fields.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
            raise ValueError(
                f"format_version is {version}, and this release of discas reads {FORMAT_VERSION}."
            )
        # A plug-in's layers pass through a run, as they do in a CAS.
        hidden = () if options.gold else DISCOURSE_LAYERS
        entries = _take_layers(fields).items()
        _add_layers(
            document, {layer: own for layer, own in entries if layer.names[0] not in hidden}
        )
        if "format_version" in fields and isinstance(fields.get("structure"), list):
            blocks = validated_field(list[_BlockEntry], fields["structure"], "structure")
            document.structure = [Block(**entry) for entry in blocks]
        if "format_version" in fields and _names_layers(fields.get("unchecked")):
            document.unchecked = frozenset(map(str, fields["unchecked"])).difference(hidden)
        if "format_version" in fields or _names_layers(fields.get("annotated")):
            marked = validated_field(list[str], fields.pop("annotated", []), "annotated")
            document.mark_annotated(*(name for name in marked if name not in hidden))
    except ValueError as error:
        line = None if source.content is None else source.line
        raise InputError(str(error), source.path, line) from None
    document.analysis = analysis_from_json(fields.get("analysis"))
    others = {name: value for name, value in fields.items() if name not in _HEAD}
    if isinstance(own := others.get("metadata"), dict):
        others |= own
    document.metadata = {name: value for name, value in others.items() if is_plain(value)}
    return document


def _names_layers(value: object) -> bool:
    return isinstance(value, list) and all(name in LAYERS or "." in str(name) for name in value)


def _looks_like(layer: Layer[Any], value: object) -> bool:
    """Other people's JSON Lines have `links` or `layers` too, and no `format_version`."""
    keys = getattr(layer.entry_type(), "__required_keys__", {"begin", "end"})
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and not keys.isdisjoint(first)


def _take_layers(fields: Json) -> _Entries:
    """Each layer's checked entries, which are taken out of `fields`."""
    is_ours = "format_version" in fields
    entries: _Entries = {}
    for layer in BUILT_IN:
        if layer.in_json == "always":
            entries[layer] = fields.pop(layer.key, [])
        elif layer.in_json != "never" and (is_ours or _looks_like(layer, fields.get(layer.key))):
            own = fields.pop(layer.key, None) or []
            entries[layer] = validated_field(_entries_of(layer), own, layer.key)
    if is_ours or isinstance(fields.get("layers"), dict):
        further = validated_field(dict[str, Any], fields.pop("layers", {}), "layers")
        for name, own in further.items():
            if is_ours or ("." in name and _looks_like(stored_layer(name), own)):
                layer = stored_layer(name)
                entries[layer] = validated_field(_entries_of(layer), own, f"layers.{name[:80]}")
    return entries


def _add_layers(document: Document, entries: _Entries) -> None:
    document.tokens = TOKENS.from_json(entries.pop(TOKENS), document)
    if not document.tokens and any(entries.values()):
        spans = [span for layer, own in entries.items() for span in layer.character_spans(own)]
        add_tokens(document, spans)
    left_out: set[str] = set()
    for layer, own in entries.items():
        # A script that changes the EDUs alone spoils the tree, and the links' indices with it.
        if own and left_out.intersection(layer.derived_from):
            document.notices.append(f"left out the {layer.plural} too.")
        elif own:
            document.set(layer, layer.from_json(own, document))
            if not document.get(layer):
                left_out.add(layer.name)
    report_crossing(document)
