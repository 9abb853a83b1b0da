"""The options and the output that `stats`, `find`, `sample`, `methods` and `agree` share."""

import codecs
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from discas.core.errors import ConfigurationError


class Form(StrEnum):
    text = "text"
    csv = "csv"
    json = "json"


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

    def write(self, pieces: Iterable[bytes]) -> None:
        from discas.engine.output.ledger import Ledger
        from discas.engine.output.outputs import print_bytes

        if self._file:
            # Without the byte order mark, Excel does not read UTF-8.
            start = codecs.BOM_UTF8 if self.form == Form.csv else b""
            Ledger(self._file.parent, "findings").write(self._file, chain([start], pieces))
            return
        rest = iter(pieces)
        while block := b"".join(islice(rest, 100)):
            print_bytes(block)

    def write_lines(self, lines: Iterable[str]) -> None:
        self.write(f"{line}\n".encode(errors="replace") for line in lines)


def json_array(values: Iterable[object]) -> Iterator[bytes]:
    """One value a line."""
    from discas.formats.native.json_output import json_line

    before = b"["
    for value in values:
        yield before + json_line(value)[:-1]
        before = b",\n"
    yield b"[]\n" if before == b"[" else b"]\n"
