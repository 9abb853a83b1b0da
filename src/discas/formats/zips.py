"""A ZIP, or a folder in its place, as names and their bytes, within the limits on size."""

import lzma
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from discas.core import limits
from discas.core.errors import InputError


@dataclass(frozen=True)
class Archive:
    names: Sequence[str]
    read: Callable[[str], bytes]
    size: int
    """Of all members, unpacked."""


@contextmanager
def _zip_faults(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError) as error:
        message = f"the ZIP is damaged or encrypted ({str(error)[:100]}). Make it again."
        raise InputError(message, path) from None


def _refuse_past(value: int, limit: int, what: str, path: Path | str) -> None:
    if value > limit:
        raise InputError(f"{what.format(f'{value:,}')}, and the limit is {limit:,}.", path)


@contextmanager
def opened(file: Path | BytesIO, path: Path | str) -> Iterator[Archive]:
    """`path` is what messages call it."""
    if isinstance(file, Path) and file.is_dir():
        files = {p.relative_to(file).as_posix(): p for p in file.rglob("*") if p.is_file()}
        sizes = {name: each.stat().st_size for name, each in files.items()}
        yield _archive(sizes, lambda name: files[name].read_bytes(), path)
        return
    with _zip_faults(path):
        archive = ZipFile(file)
    with archive:
        _refuse_past(len(archive.filelist), limits.MAX_ZIP_MEMBERS, "it has {} members", path)
        infos = {i.filename.replace("\\", "/").lstrip("/"): i for i in archive.filelist}
        sizes = {name: info.file_size for name, info in infos.items() if name[-1:] not in "/"}
        _refuse_past(sum(sizes.values()), limits.MAX_ZIP_BYTES, "it unpacks to {} bytes", path)

        def unpack(name: str) -> bytes:
            # Asking for the stated size keeps a member that lies about it from filling memory.
            with _zip_faults(f"{path}!{name}"), archive.open(infos[name]) as member:
                return member.read(sizes[name] + 1)

        yield _archive(sizes, unpack, path)


def _archive(sizes: dict[str, int], unpack: Callable[[str], bytes], path: Path | str) -> Archive:
    def read(name: str) -> bytes:
        limit = limits.MAX_ZIP_MEMBER_BYTES
        _refuse_past(sizes[name], limit, "it unpacks to {} bytes", f"{path}!{name}")
        return unpack(name)

    # Zipping a folder on a Mac adds a hidden twin of each file.
    names = sorted(name for name in sizes if not PurePosixPath(name).name.startswith("."))
    return Archive(names, read, sum(sizes.values()))
