"""Reading a folder of the CoNLL-2015/16 shared tasks: parses.json, raw/ and relations.json."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from discas.core.dependency_cycles import first_in_cycle
from discas.core.document import Document
from discas.core.errors import InputError, unknown_name
from discas.core.limits import MAX_FILE_BYTES
from discas.core.reader_writer import ReadOptions, Source
from discas.core.values import RELATION_TYPES, ROOT, Relation, Span, Token
from discas.formats.gold import TYPES_BY_LOWER_CASE, complete_relations, mark_relations, merged
from discas.formats.json_checks import validated
from discas.formats.pdtb.offsets import Counting, countings
from discas.formats.sources import Excerpt, excerpt, stream_text, text_of, whole
from discas.formats.treebanks import penn

_OWN_JSON = re.compile(rb'"format_version"\s*:\s*\d')
_PARSES = ("parses.json", "pdtb-parses.json")
_RELATIONS = ("relations.json", "pdtb-data.json")
_STRING = r'"(?:[^"\\]|\\.)*"'
_KEY = re.compile(rf"\s*[{{,]\s*({_STRING})\s*:\s*")
_DOC_ID = re.compile(rf'"DocID"\s*:\s*({_STRING})')


class _Word(TypedDict):
    CharacterOffsetBegin: int
    CharacterOffsetEnd: int
    PartOfSpeech: NotRequired[str]


class _Sentence(TypedDict):
    words: list[tuple[str, _Word]]
    parsetree: NotRequired[str]
    dependencies: NotRequired[list[tuple[str, str, str]]]


class _Parses(TypedDict):
    sentences: list[_Sentence]


class _Part(TypedDict):
    TokenList: list[int | tuple[int, int, int, int, int]]
    RawText: NotRequired[str]


class _Relation(TypedDict):
    DocID: str
    Type: str
    Sense: list[str]
    Connective: _Part
    Arg1: _Part
    Arg2: _Part


@cache
def _schemas() -> tuple[TypeAdapter[_Parses], TypeAdapter[_Relation]]:
    return TypeAdapter(_Parses), TypeAdapter(_Relation)


def parses_file(path: Path) -> Path | None:
    """The parses of a folder, or the path itself if it is such a file."""
    if path.name in _PARSES:
        return None if _is_document(path) else path
    files = filter(Path.is_file, (path / name for name in _PARSES))
    return next((file for file in files if not _is_document(file)), None)


def _is_document(path: Path) -> bool:
    """discas writes its analysis of parses.txt under this name too."""
    try:
        with path.open("rb") as file:
            return bool(_OWN_JSON.search(file.read(200)))
    except OSError:
        return False


def _members(path: Path, encoding: str) -> Iterator[Excerpt]:
    """The members of one large JSON object, without holding it all in memory."""
    pieces = stream_text(path, encoding, 1 << 16)
    buffer, line, ended = "", 1, False
    while not (ended and buffer.strip() in ("}", "{}")):
        key = _KEY.match(buffer)
        try:
            if key is None:
                raise json.JSONDecodeError("Expecting a document's id", buffer, 0)
            name, end = json.loads(key[1]), json.JSONDecoder().raw_decode(buffer, key.end())[1]
        except RecursionError:
            raise InputError("the JSON is nested too deeply.", path, line) from None
        except json.JSONDecodeError as error:
            if ended or len(buffer) > MAX_FILE_BYTES:
                message = f"invalid JSON: {error.msg.lower()}."
                raise InputError(message, path, line + error.lineno - 1) from None
            # Growing by a factor keeps the repeated attempts linear.
            more, missing = [buffer], 3 * len(buffer) + (1 << 18)
            while missing > 0 and not ended:
                more.append(next(pieces, ""))
                missing, ended = missing - len(more[-1]), not more[-1]
            buffer = "".join(more)
        else:
            yield excerpt(name, path, line + key[0].count("\n"), buffer[key.end() : end])
            line, buffer = line + buffer.count("\n", 0, end), buffer[end:]


def _relations_by_document(path: Path, encoding: str) -> dict[str, list[Excerpt]]:
    found: dict[str, list[Excerpt]] = {}
    for number, line in enumerate(stream_text(path, encoding), 1):
        if line.strip():
            row, match = excerpt("", path, number, line), _DOC_ID.search(line)
            try:
                name = json.loads(match[1] if match else "")
            except ValueError:
                name = validated(_schemas()[1], text_of(row), row)["DocID"]
            found.setdefault(name, []).append(row)
    return found


def scan_conll(parses: Path, options: ReadOptions) -> Iterator[Source]:
    gold = tuple(filter(Path.is_file, map(parses.with_name, _RELATIONS)))[:1]
    relations = _relations_by_document(gold[0], options.encoding) if gold and options.gold else {}
    for source in _members(parses, options.encoding):
        name = PurePosixPath(source.id)
        raw = () if name.is_absolute() or ".." in name.parts else (parses.parent / "raw" / name,)
        own = tuple(relations.pop(source.id, ()))
        yield replace(source, companions=(*filter(Path.is_file, raw), *gold), beside=own)
    if relations:
        logging.getLogger("discas").warning(
            "%s: left out the relations of %d document(s) that are not in %s, such as %r.",
            gold[0],
            len(relations),
            parses.name,
            min(relations),
        )


def read_conll(source: Source, options: ReadOptions) -> Document:
    raw = next((path for path in source.companions if path.parent != source.path.parent), None)
    if raw is None:
        raise InputError(f"the text of '{source.id}' is not in the folder raw/.", source.path)
    sentences = validated(_schemas()[0], text_of(source), source)["sentences"]
    sentences = [sentence for sentence in sentences if sentence["words"]]
    document = Document(text_of(whole(raw), options.encoding), source.id, options.language)
    tokens: list[Token] = []
    spans, counting = [], _counting(sentences, document.text)
    for sentence in sentences:
        spans.append(Span(len(tokens), len(tokens) + len(sentence["words"])))
        try:
            _add_sentence(tokens, sentence, document.text, counting)
        except ValueError as error:
            message = f"in sentence {len(spans)} of '{source.id}', {error}"
            raise InputError(message, source.path, source.line) from None
    document.tokens, document.sentences = tokens, spans
    trees = "".join(each.get("parsetree", "").strip() or penn.NO_TREE for each in sentences)
    penn.add_trees(document, penn.parse_trees(trees, source.path, source.line), source.path)
    rows = source.beside if isinstance(source, Excerpt) else ()
    document.relations = merged(_relation(row, len(tokens)) for row in rows)
    complete_relations(document)
    if options.gold and any(path != raw for path in source.companions):
        mark_relations(document)
    return document


def _offsets(word: _Word, counting: Counting) -> tuple[int, int]:
    begin, end = word["CharacterOffsetBegin"], word["CharacterOffsetEnd"]
    return (counting.position(begin), counting.position(end)) if begin >= 0 else (begin, end)


def _counting(sentences: Sequence[_Sentence], text: str) -> Counting:
    """The first by which the plain words are in their places: a checkout may change line ends."""
    words = [each for sentence in sentences for each in sentence["words"] if _is_plain(each[0])]
    fitting = (
        counting
        for counting in countings(text)
        if all(text[slice(*_offsets(fields, counting))] == word for word, fields in words)
    )
    return next(fitting, Counting(0, ()))


def _is_plain(word: str) -> bool:
    """Whether the parses spell a word as the text does, which they do not for brackets."""
    return word.isascii() and word.isalpha()


def _add_sentence(tokens: list[Token], sentence: _Sentence, text: str, counting: Counting) -> None:
    first, count = len(tokens), len(sentence["words"])
    heads: list[int | None] = [None] * count
    labels = [""] * count
    for label, *ends in sentence.get("dependencies", ()):
        numbers = [end.rpartition("-")[2].rstrip("'") for end in ends]
        if not all(number.isdecimal() and int(number) <= count for number in numbers):
            raise ValueError(f"the dependency {ends} does not join two of the words.")
        head, dependent = (int(number) - 1 for number in numbers)
        # Collapsed Stanford dependencies may give a word several heads.
        if dependent != ROOT and heads[dependent] is None:
            heads[dependent], labels[dependent] = head, label
    while (looping := first_in_cycle(heads)) is not None:
        heads[looping], labels[looping] = None, ""

    for (word, fields), governor, label in zip(sentence["words"], heads, labels, strict=True):
        begin, end = _offsets(fields, counting)
        if tokens and tokens[-1].begin < begin < tokens[-1].end:
            # The full stop of "Inc." is given again where it also ends the sentence.
            tokens[-1] = tokens[-1]._replace(end=begin, form=text[tokens[-1].begin : begin])
        if not (tokens[-1].end if tokens else 0) <= begin < end <= len(text) or (
            _is_plain(word) and text[begin:end] != word
        ):
            raise ValueError(
                f"'{word}' is not at {begin}..{end} of the raw text. Check that the raw file is "
                "the original, and its encoding."
            )
        tag = fields.get("PartOfSpeech", "")
        governor = governor if governor is None or governor == ROOT else first + governor
        tokens.append(Token(begin, end, text[begin:end], xpos=tag, head=governor, deprel=label))


def _relation(row: Source, token_count: int) -> Relation:
    fields = validated(_schemas()[1], text_of(row), row)
    kind = TYPES_BY_LOWER_CASE.get(fields["Type"].lower())
    if kind is None:
        message = unknown_name("relation type", fields["Type"][:40], RELATION_TYPES)
        raise InputError(message, row.path, row.line)
    connective, arg1, arg2 = (
        tuple(sorted({each if isinstance(each, int) else each[2] for each in part["TokenList"]}))
        for part in (fields["Connective"], fields["Arg1"], fields["Arg2"])
    )
    if not all(0 <= index < token_count for index in connective + arg1 + arg2):
        message = f"a TokenList points past the document's {token_count:,} tokens."
        raise InputError(message, row.path, row.line)
    wording = fields["Connective"].get("RawText", "") if kind == "Implicit" else ""
    return Relation(kind, connective, arg1, arg2, tuple(fields["Sense"]), wording)
