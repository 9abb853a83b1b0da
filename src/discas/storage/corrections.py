"""Where people's corrections lie in a folder of analyses.

`DIR/<name>.json` is the model's analysis, and `DIR/discas-corrections/<checker>/<name>.json` is one
person's correction of it. Only `discas review` writes there, so no run replaces a correction.
"""

from contextlib import suppress
from pathlib import Path
from typing import Final

from discas.storage.files import PARTIAL_SUFFIX

CORRECTIONS: Final = "discas-corrections"


def checkers(folder: Path) -> dict[str, Path]:
    """The people who have corrected documents in `folder`, each with the folder of their work."""
    found = sorted(own for own in (folder / CORRECTIONS).glob("*") if own.is_dir())
    return {own.name: own for own in found if any(own.rglob("*.json"))}


def correction_path(folder: Path, checker: str, name: str) -> Path:
    """`name` is the analysis's path below `folder`, with `/` and without its extension."""
    return folder / CORRECTIONS / checker / f"{name}.json"


def remove_corrections(folder: Path, name: str) -> int:
    """Remove everyone's correction of a document, and return how many there were."""
    removed = 0
    for own in (folder / CORRECTIONS).glob("*"):
        path = correction_path(folder, own.name, name)
        # A save that was killed may have left the text in an unfinished file.
        for partial in path.parent.glob(f".*{PARTIAL_SUFFIX}"):
            partial.unlink(missing_ok=True)
        if path.is_file():
            path.unlink()
            removed += 1
            # An empty sub-folder may be named after the document's writer.
            with suppress(OSError):
                for parent in path.relative_to(folder).parents[:-1]:
                    (folder / parent).rmdir()
    return removed
