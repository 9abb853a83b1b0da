"""Plain copies of .gz and .zip files, standard input and pipes: readers see only plain files."""

import errno
import gzip
import shutil
import sys
import zlib
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import Final

from discas.core import limits
from discas.core.errors import InputError
from discas.formats import zips

NO_ROOM: Final = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
STANDARD_INPUT: Final = Path("-")
# What readers look for beside a file: its trees, its relations, its text.
_SIBLINGS: Final = (".conllu", ".ptb", ".rels", ".tok", ".txt")


def plain_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def copy_stream(stream: Path, suffix: str, spool: Path) -> Path:
    name = "stdin" if stream == STANDARD_INPUT else stream.stem
    copy = Path(mkdtemp(dir=spool)).absolute() / (name + suffix)
    with copy.open("wb") as target:
        if stream == STANDARD_INPUT:
            shutil.copyfileobj(sys.stdin.buffer, target)
        else:
            with stream.open("rb") as pipe:
                shutil.copyfileobj(pipe, target)
    return copy


def unpack(path: Path, spool: Path) -> Path:
    """Unpack a file into a folder of its own, with its namesakes, packed or not."""
    plain = plain_name(path)
    copy = Path(mkdtemp(dir=spool)).absolute() / plain.name
    _gunzip(path, copy)
    for suffix in _SIBLINGS if plain.suffix.lower() not in (".txt", ".jsonl") else ():
        sibling, target = plain.with_suffix(suffix), copy.with_suffix(suffix)
        if target != copy and sibling.is_file():
            shutil.copyfile(sibling, target)
        elif target != copy and (packed := plain.with_suffix(f"{suffix}.gz")).is_file():
            _gunzip(packed, target)
    types = path.with_name("TypeSystem.xml")
    if plain.suffix.lower() == ".xmi" and types.is_file():
        shutil.copyfile(types, copy.with_name(types.name))
    return copy


def unzip(path: Path, spool: Path) -> tuple[Path, dict[str, str]]:
    """A folder with a ZIP's files, and what is wrong with those that could not be unpacked."""
    folder = Path(mkdtemp(dir=spool)).absolute() / path.name
    folder.mkdir()
    faults = {}
    with zips.opened(path, path) as archive:
        _check_ratio(archive.size, path)
        for name in archive.names:
            # Neither .. nor a drive leads out of the folder.
            parts = (part.replace(":", "_") for part in PurePosixPath(name).parts if part != "..")
            target = folder.joinpath(*parts)
            try:
                content = archive.read(name)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as file:
                    file.write(content)
            except InputError as error:
                faults[name] = str(error)
            except OSError as error:
                if error.errno in NO_ROOM:
                    raise
                faults[name] = f"{path}!{name}: cannot be unpacked: {error.strerror or error}."
    return folder, faults


def _check_ratio(unpacked: int, path: Path) -> None:
    if unpacked > max(limits.MAX_GZIP_RATIO * path.stat().st_size, limits.MAX_DOCUMENT_CHARACTERS):
        raise InputError(
            f"it unpacks to more than the limit of {limits.MAX_GZIP_RATIO} times its size. "
            "If that is right, unpack it first.",
            path,
        )


def _gunzip(path: Path, copy: Path) -> None:
    try:
        with gzip.open(path) as packed, copy.open("wb") as target:
            while block := packed.read(1 << 20):
                _check_ratio(target.tell() + len(block), path)
                target.write(block)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"the gzip file is damaged ({error}). Compress it again.", path) from None
