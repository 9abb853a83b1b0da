"""The files of the DISRPT shared tasks."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Origin, Rendered, Source, Writer
from discas.formats.disrpt import submission
from discas.formats.disrpt.rels_output import HEADER, format_rels, relation_rows
from discas.formats.gold import is_complete
from discas.formats.losses import UNFINISHED, exact_bytes, lost
from discas.formats.plain import in_sentences
from discas.formats.treebanks.conllu_output import format_conllu, format_tok, mark_losses
from discas.formats.treebanks.penn import format_trees

_SUFFIXES = (".conllu", ".tok", ".rels")


def _losses(document: Document) -> list[str]:
    losses = lost(document, "EDU labels", "confidences") + mark_losses(document)
    if any(relation.arg1 or relation.arg2 or relation.senses for relation in document.relations):
        losses.append("relations but for their connectives (the format rels holds the rest)")
    return losses


class ConlluWriter(Writer[Parameters]):
    """CoNLL-U with EDUs and connectives in MISC, and any trees in a .ptb file beside it."""

    def render(self, document: Document) -> Rendered:
        document = in_sentences(document)
        files = {"{name}.conllu": exact_bytes(format_conllu(document))}
        if document.constituents:
            files["{name}.ptb"] = exact_bytes("\n".join(format_trees(document)) + "\n")
        losses = _losses(document)
        if any(token.words and token.head is not None for token in document.tokens):
            losses.append("all but one dependency of a multiword token (written as dep)")
        return Rendered(files, losses=tuple(losses))


class TokWriter(Writer[Parameters]):
    def render(self, document: Document) -> Rendered:
        losses = lost(
            document,
            "sentences",
            "lemmas",
            "part-of-speech tags",
            "dependencies",
            "constituency trees",
        )
        content = exact_bytes(format_tok(in_sentences(document)))
        return Rendered({"{name}.tok": content}, losses=(*losses, *_losses(document)))


class RelsWriter(Writer[Parameters]):
    def render(self, document: Document) -> Rendered:
        losses = [
            "all but the relations (the format conllu holds words, EDUs and connectives)",
            *lost(document, "implicit connectives", "confidences"),
        ]
        if not all(map(is_complete, document.relations)):
            losses.append(UNFINISHED)
        content = exact_bytes(format_rels(relation_rows(in_sentences(document))))
        return Rendered({"{name}.rels": content}, losses=tuple(losses))


class DisrptWriter(Writer[Parameters]):
    """A .conllu, a .tok and a .rels file for each input file, under its name and in its order."""

    holds = frozenset({"Link"})

    def announce(self, source: Source) -> Iterable[str]:
        return [source.path.stem + suffix for suffix in _SUFFIXES]

    def render(self, document: Document) -> Rendered:
        return self.render_input(document, Origin(Source(document.id, Path("output"))))

    def render_input(self, document: Document, origin: Origin) -> Rendered:
        losses = lost(document, "constituency trees", "implicit connectives", "confidences")
        losses += mark_losses(document)
        if any(relation.type == "EntRel" for relation in document.relations):
            losses.append("EntRel relations")
        if not submission.has_links(document, origin.source):
            losses += ["links between EDUs, in a table of relations"] * bool(document.links)
        elif document.relations:
            losses.append("relations but for their connectives, in a table of links")
        shares = list(submission.shares(document, origin))
        if not all(share.is_labelled for share in shares):
            losses.append("the labels of some rows, which no stage of this pipeline predicts")
        part = json.dumps([origin.source.path.stem, [share[:4] for share in shares]]).encode()
        return Rendered(part=part, losses=tuple(losses))

    def collect(self, parts: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, Iterable[bytes]]]:
        # Sorting the parts by file needs only their places in memory.
        places: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        with TemporaryFile() as spool:
            for name, part in parts:
                stem, shares = json.loads(part)
                for line, *texts in shares:
                    for suffix, text in zip(_SUFFIXES, texts, strict=True):
                        file = str(PurePosixPath(name).with_name(stem + suffix))
                        places[file].append((line, spool.tell(), spool.write(exact_bytes(text))))
            for file, own in places.items():
                yield file, _pieces(spool, file, sorted(own))


def _pieces(spool: IO[bytes], file: str, places: list[tuple[int, int, int]]) -> Iterator[bytes]:
    if file.endswith(".rels"):
        yield HEADER.encode()
    for _, offset, size in places:
        spool.seek(offset)
        yield spool.read(size)
