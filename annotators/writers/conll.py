"""The formats of the CoNLL-2015/16 shared tasks."""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from pydantic import Field

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Origin, Rendered, Writer
from discas.formats.losses import exact_bytes, lost
from discas.formats.native.json_output import json_line
from discas.formats.pdtb.conll_input import parses_file
from discas.formats.pdtb.conll_output import (
    TRIM_ADVICE,
    Inventory,
    exportable,
    gold_relations,
    has_edge_punctuation,
    parses,
    system_relation,
)
from discas.formats.plain import in_sentences

Parts = Iterable[tuple[str, bytes]]
Files = Iterator[tuple[str, Iterable[bytes]]]
# It opens a part, so that the advice is given once for all documents.
_UNTRIMMED = b"!"


class ConllParameters(Parameters):
    senses: Inventory = Field(
        "conll", description="conll maps types and senses to the shared task's; pdtb3 keeps them."
    )


def _with_fields(line: bytes, **fields: object) -> bytes:
    """A JSON object with more fields at its start, without the cost of parsing it again."""
    return json_line(fields).removesuffix(b"}\n") + b"," + line.removeprefix(b"{")


class ConllJsonWriter(Writer[ConllParameters]):
    """What a parser hands to the official scorer."""

    Parameters = ConllParameters

    def render(self, document: Document) -> Rendered:
        relations, losses = exportable(document, self.parameters.senses)
        if any(len(relation.senses) > 1 for relation in relations):
            losses.append("senses after the first")
        losses += lost(document, "EDUs", "implicit connectives", "confidences")
        lines = map(json_line, [document.id, *map(system_relation, relations)])
        return Rendered(part=b"".join(lines), losses=tuple(losses))

    def render_input(self, document: Document, origin: Origin) -> Rendered:
        rendered = self.render(document)
        is_for_the_task = parses_file(origin.source.path) and "Arg2" not in origin.kept
        if is_for_the_task and has_edge_punctuation(document):
            return replace(rendered, part=_UNTRIMMED + (rendered.part or b""))
        return rendered

    def collect(self, parts: Parts) -> Files:
        yield "output.json", self._lines(parts)

    def _lines(self, parts: Parts) -> Iterator[bytes]:
        used: set[str] = set()
        untrimmed = False
        for name, part in parts:
            untrimmed |= part.startswith(_UNTRIMMED)
            first, *lines = part.removeprefix(_UNTRIMMED).splitlines(keepends=True)
            id = json.loads(first)
            # A second document of the same id goes by its output name.
            id = name if id in used else id
            while id in used:
                id += "+"
            used.add(id)
            yield b"".join(_with_fields(line, DocID=id) for line in lines)
        if untrimmed:
            logging.getLogger("discas").warning("warning: %s", TRIM_ADVICE)


class ConllFolderWriter(Writer[ConllParameters]):
    """A data set: parses.json, relations.json and raw/."""

    Parameters = ConllParameters

    def render(self, document: Document) -> Rendered:
        document = in_sentences(document)
        relations, losses = exportable(document, self.parameters.senses)
        losses += lost(
            document,
            "lemmas",
            "universal tags and features",
            "the words of multiword tokens",
            "EDUs",
            "confidences",
        )
        lines = map(json_line, [parses(document), *gold_relations(document, relations)])
        return Rendered({"raw/{name}": exact_bytes(document.text)}, b"".join(lines), tuple(losses))

    def collect(self, parts: Parts) -> Files:
        yield "parses.json", self._parses(parts)
        numbers = count(1)
        yield (
            "relations.json",
            (
                _with_fields(line, DocID=name, ID=next(numbers))
                for name, part in parts
                for line in part.splitlines(keepends=True)[1:]
            ),
        )

    def _parses(self, parts: Parts) -> Iterator[bytes]:
        yield b"{"
        for index, (name, part) in enumerate(parts):
            yield (
                b"," * bool(index)
                + json_line(name).strip()
                + b":"
                + part.partition(b"\n")[0]
                + b"\n"
            )
        yield b"}\n"
