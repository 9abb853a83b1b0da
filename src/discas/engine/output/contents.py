"""What the output folders of `run` and `convert` hold."""

import os
from dataclasses import dataclass
from pathlib import Path

from discas.engine.inputs.discovery import REPORT
from discas.engine.output.released import JOURNAL
from discas.engine.output.workspace import WORKSPACE


@dataclass(frozen=True)
class OutputFolder:
    folder: Path
    finished: bool
    failures: Path | None


def output_folders(path: Path) -> list[OutputFolder]:
    """The output folders that a file or folder is, lies in, or has below it."""
    below = (Path(folder) for folder, _, _ in os.walk(path))
    return [
        OutputFolder(
            folder,
            not (folder / WORKSPACE).exists(),
            folder / REPORT if (folder / REPORT).exists() else None,
        )
        for folder in (*path.resolve().parents, *below)
        if (folder / JOURNAL).exists()
    ]
