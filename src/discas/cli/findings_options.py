"""The options and the output that `stats`, `find`, `sample`, `methods` and `agree` share."""

import codecs
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Annotated, Final

import typer

from discas.core.errors import ConfigurationError

_HELD_IN_MEMORY: Final = 1 << 22


class Form(StrEnum):
    text = "text"
    csv = "csv"
    json = "json"


class Subject(StrEnum):
    connectives = "connectives"
    senses = "senses"
    types = "types"
    links = "links"
    edus = "edus"


def _repeatable(name: str, metavar: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        name, metavar=metavar, help=f"{help} Repeatable."
    )
    return option


Names = list[str] | None
Inputs = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT...", help="Analysed files or folders, or - for JSON Lines."),
]
Connectives = Annotated[
    Names, _repeatable("--connective", "TEXT", "Only this connective, in any letter case.")
]
Senses = Annotated[
    Names, _repeatable("--sense", "NAME", "Only this sense, at any level: Comparison, Concession.")
]
Types = Annotated[Names, _repeatable("--type", "TYPE", "Only this type: Explicit, Implicit.")]
Where = Annotated[
    Names, _repeatable("--where", "KEY=VALUE", "Only documents with this metadata; also != < >=.")
]
MinConfidence = Annotated[
    float,
    typer.Option(
        "--min-confidence",
        metavar="X",
        min=0,
        max=1,
        help="Leave out the connectives or senses that are less sure. Arguments play no part.",
    ),
]
Of = Annotated[Subject, typer.Option("--of", case_sensitive=False, help="What to count.")]
By = Annotated[
    Names,
    _repeatable(
        "--by",
        "KEY",
        "Group by a metadata key, id, language, pipeline, speaker or section; "
        "score:50,70 makes bands.",
    ),
]
Level = Annotated[
    int | None,
    typer.Option("--level", metavar="N", min=1, max=3, help="Of senses or links. By default 2."),
]
Top = Annotated[
    int | None, typer.Option("--top", metavar="N", min=1, help="Only the commonest items.")
]
Cluster = Annotated[
    str | None,
    typer.Option(
        "--cluster",
        "--resample-by",
        metavar="KEY",
        help="For the intervals, take all texts with one value, such as a writer's, as one unit.",
    ),
]
Checked = Annotated[
    Path | None,
    typer.Option(
        "--checked", metavar="DIR", help="A checked sample (see `discas sample`) to correct by."
    ),
]
WithoutNotes = Annotated[
    bool, typer.Option("--without-notes", help="Leave out footnotes and endnotes.")
]
AllowMixed = Annotated[
    bool,
    typer.Option("--allow-mixed", help="Pool documents that different pipelines analysed."),
]
AnyLanguage = Annotated[
    bool,
    typer.Option("--any-language", help="Keep texts that seem to be in another language."),
]
To = Annotated[Form | None, typer.Option("--to", case_sensitive=False, help="By default text.")]
OutputFile = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write a .csv, .json or .txt file."),
]
ReaderSettings = Annotated[
    Names, _repeatable("--set", "reader.KEY=VALUE", "Change a parameter of the reader.")
]


class Destination:
    """Standard output, or a file. Creating one checks that the file may be written."""

    def __init__(self, form: Form | None, file: Path | None, overwrite: bool) -> None:
        from discas.engine.output.ledger import Ledger

        extension = file.suffix.lower()[1:] if file else ""
        self.form = form or Form.__members__.get(extension, Form.text)
        self._file = file
        if file:
            if file.is_dir() or not (form or extension in ("csv", "json", "txt")):
                raise ConfigurationError("-o needs the name of a .csv, .json or .txt file.", file)
            Ledger(file.parent, "findings", overwrite).check([file])

    def write(self, pieces: Iterable[bytes], for_excel: bool = True) -> None:
        from discas.engine.output.ledger import Ledger
        from discas.engine.output.outputs import print_bytes

        if self._file:
            # Without the byte order mark, Excel does not read UTF-8.
            start = codecs.BOM_UTF8 if self.form == Form.csv and for_excel else b""
            Ledger(self._file.parent, "findings").write(self._file, chain([start], pieces))
            return
        rest = iter(pieces)
        while block := b"".join(islice(rest, 100)):
            print_bytes(block)

    def write_lines(self, lines: Iterable[str]) -> None:
        self.write(f"{line}\n".encode(errors="replace") for line in lines)


def held_back(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes once all are made, so that a refusal comes before any result."""
    with SpooledTemporaryFile(_HELD_IN_MEMORY, prefix="discas-") as spool:
        for piece in pieces:
            spool.write(piece)
        spool.seek(0)
        yield from spool


def json_array(values: Iterable[object]) -> Iterator[bytes]:
    """One value a line."""
    from discas.formats.native.json_output import json_line

    before = b"["
    for value in values:
        yield before + json_line(value)[:-1]
        before = b",\n"
    yield b"[]\n" if before == b"[" else b"]\n"
