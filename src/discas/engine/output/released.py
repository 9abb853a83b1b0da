"""Telling what discas 0.1 wrote into a folder. It listed no files, so this goes by its traces."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

from discas.storage.files import checksum

JOURNAL: Final = ".discas-journal"
TRAINED_HEADER: Final = b"# Written by `discas train`.\n"

# A plain copy of a folder dates its files a moment apart, in any order.
_COPYING_SECONDS: Final = 2
COLLECTION_FILES: Final = {
    "conll": ("parses.json", "relations.json"),
    "conll-json": ("output.json",),
    "csv": ("relations.csv",),
    "html": ("index.html",),
    "jsonl": ("output.jsonl",),
    "xmi": ("TypeSystem.xml",),
}
_JSON: Final = rb'\{"format_version":1,"id":'
# The journal listed the latest run alone. Some of the earlier runs' files show whose they are.
_OPENINGS: Final = {
    ".json": _JSON,
    ".jsonl": _JSON,
    ".csv": rb"\xef\xbb\xbfdocument,type,senses,confidence,connective,arg1,arg2,implicit_conn",
    ".html": rb"(?s)<!doctype html>.*script-src 'sha256-jIbocm0FSCE//aLXESR2XeAF3RwYA32XenH9q",
    ".xmi": rb'<\?xml [^>]*>\n<xmi:XMI [^>]* xmlns:morph_1="',
}
_FIXED_FILES: Final = {
    "TypeSystem.xml": (
        "90af667c1c0da54a25deb1d4a890f2eb6a477b9e0c91a9849e80e367401f4472",
        "f6e76d87a7cb8dc0d83749fbf06917a10b0c368b6ffa3754e0527b7c4686e1d3",
    ),
    "inception-layers.json": ("38c82257787e90fa158e94667910c921533ffc8f201227f9134e5b85851f0d2c",),
}


def released_files(folder: Path) -> Iterator[tuple[Path, str, bool]]:
    """Each file, the command that wrote it, and whether it seems not to have been edited since."""
    for name, checksums in _FIXED_FILES.items():
        if (folder / name).is_file() and checksum(folder / name) in checksums:
            yield folder / name, "inception-layers", True
    if _opening(folder / JOURNAL).startswith(b'{"key": '):
        command, last, files = "run", folder / JOURNAL, _of_runs(folder)
    elif _is_recognised(folder / "index.html"):
        command, last = "evaluate", folder / "index.html"
        files = filter(_is_recognised, folder.glob("*.html"))
    elif _opening(folder / "pipeline.yaml").startswith(TRAINED_HEADER.strip()):
        manifests = [path for path in folder.glob("*/manifest.json") if path.is_file()]
        command, files = "train", _of_training(folder, manifests)
        last = max(manifests or [folder / "pipeline.yaml"], key=lambda path: path.stat().st_mtime)
    else:
        return
    finished = last.stat().st_mtime + _COPYING_SECONDS
    shared = {folder / name for names in COLLECTION_FILES.values() for name in names}
    for path in filter(Path.is_file, files):
        is_shared = command == "run" and path in shared
        yield path, "collection" if is_shared else command, path.stat().st_mtime <= finished


def _opening(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(1000)
    return b""


def _is_recognised(path: Path) -> bool:
    return path.suffix in _OPENINGS and bool(re.match(_OPENINGS[path.suffix], _opening(path)))


def _of_runs(folder: Path) -> Iterator[Path]:
    writers: set[str] = set()
    with (folder / JOURNAL).open("rb") as journal, suppress(ValueError, LookupError, TypeError):
        for entry in map(json.loads, journal):
            if "origin" in entry:
                return  # A later discas wrote this journal, and its list of files was deleted.
            writers.update(entry["parts"])
            yield from (folder / p.replace("{name}", entry["name"]) for p in entry["patterns"])
    yield from (folder / name for w in sorted(writers) for name in COLLECTION_FILES.get(w, ()))
    yield folder / "discas-failures.log"
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not Path(parent, name, JOURNAL).exists()]
        yield from filter(_is_recognised, (Path(parent, name) for name in names))


def _of_training(folder: Path, manifests: list[Path]) -> Iterator[Path]:
    yield folder / "pipeline.yaml"
    for manifest in manifests:
        if b'"format_version"' in _opening(manifest):
            yield from (path for path in manifest.parent.rglob("*") if path.name != "README.md")
