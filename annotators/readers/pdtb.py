"""PDTB-3 pipe files with their raw text."""

from collections.abc import Iterator
from pathlib import Path

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.gold import complete_relations, mark_relations
from discas.formats.pdtb import pipe
from discas.formats.plain import add_tokens
from discas.formats.sources import sibling, text_of, whole

_ANNOTATION_FOLDERS = ("gold", "ann")


def _annotation_folder(folder: Path) -> Path | None:
    candidates = (folder / name for name in _ANNOTATION_FOLDERS)
    return next(filter(Path.is_dir, candidates), None) if (folder / "raw").is_dir() else None


def _raw_file(path: Path) -> Path | None:
    """X.txt beside X.pipe, or the file at the same place under raw/."""
    if path.suffix.lower() != ".txt" and (beside := sibling(path, ".txt")):
        return beside
    path = path.absolute()
    for folder in path.parents:
        if folder.name in _ANNOTATION_FOLDERS:
            raw = folder.with_name("raw") / path.relative_to(folder)
            return next(
                filter(Path.is_file, (raw, raw.with_suffix(""), raw.with_suffix(".txt"))), None
            )
    return None


def _pipe_files(folder: Path) -> Iterator[Path]:
    """Not what the PDTB Annotator keeps beside them, such as adjudication_groups.xml."""
    for path in filter(Path.is_file, folder.rglob("[!.]*")):
        suffix = path.suffix.lower()
        if suffix in ("", ".pipe", ".txt") or (suffix != ".xml" and _raw_file(path)):
            yield path


def _starts_with_relation(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(1000).count(b"|") >= 20


class PdtbReader(Reader[Parameters]):
    """X.pipe with X.txt, or a folder with gold/ (or ann/) and raw/."""

    suffixes = (".pipe",)

    @classmethod
    def claims(cls, path: Path) -> bool:
        if not path.is_dir():
            return super().claims(path)
        folder = _annotation_folder(path)
        # Many projects have a gold/ and a raw/, with files of other formats.
        return bool(folder and any(map(_starts_with_relation, _pipe_files(folder))))

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        folder = _annotation_folder(path)
        for file in sorted(_pipe_files(folder)) if folder else [path]:
            yield Source(file.stem, file, companions=tuple(filter(None, [_raw_file(file)])))

    def read(self, source: Source, options: ReadOptions) -> Document:
        if not source.companions:
            raise InputError(
                f"its raw text is missing. Put it beside the file as {source.id}.txt, or under "
                "raw/ where this file is under gold/.",
                source.path,
            )
        raw = source.companions[0]
        document = Document(text_of(whole(raw), options.encoding), source.id, options.language)
        if options.gold:
            lines = pipe.pipes_over(document, source, options.encoding)
            spans = (span for line in lines for span in line.spans)
            document.relations = pipe.relations_of(lines, add_tokens(document, spans))
            complete_relations(document)
            mark_relations(document)
        return document
