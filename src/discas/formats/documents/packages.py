"""Opening DOCX, ODT and XLSX files, which are ZIPs of XML, within the limits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Final, NamedTuple
from zipfile import ZipFile, ZipInfo

from discas.core import limits
from discas.core.errors import DiscasError, InputError

# Office's older container, which it still uses to hold an encrypted file.
_COMPOUND_FILE: Final = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM: Final = "EncryptedPackage".encode("utf-16-le")
PASSWORD: Final = "it is encrypted. Open it with its password, and save a copy without one."


class Kind(NamedTuple):
    name: str
    suffix: str


@contextmanager
def library_faults(path: Path, kind: Kind) -> Iterator[None]:
    """On a damaged file, the libraries raise errors of any type."""
    try:
        yield
    except (DiscasError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"it is damaged, or is not {kind.name} ({str(error)[:100].rstrip('.')}). Open it in "
            f"the program that made it, and save it again as {kind.suffix}.",
            path,
        ) from None


def _is_xml(name: str) -> bool:
    return name.lower().endswith((".xml", ".rels", "mimetype"))


def open_package(
    content: Path | bytes,
    path: Path,
    kind: Kind,
    limit: int,
    prepare: Callable[[str, bytes], bytes] = lambda name, part: part,
    is_needed: Callable[[str], bool] = _is_xml,
) -> BytesIO:
    """A copy for a library to read, with the XML already unpacked and pictures left empty.

    `limit` is for all the XML together, and `prepare` sees each XML part by its name.
    `is_needed` may choose other parts than those of XML.
    """
    copy = BytesIO()
    with content.open("rb") if isinstance(content, Path) else BytesIO(content) as file:
        if file.read(4) == _COMPOUND_FILE:
            if _ENCRYPTED_STREAM in file.read(limits.MAX_FILE_BYTES):
                raise InputError(PASSWORD, path)
            raise InputError(
                "it is in the format of Office 97 to 2003, which discas does not read. Open it in "
                f"Office or LibreOffice, and save it as {kind.suffix}.",
                path,
            )
        with library_faults(path, kind), ZipFile(file) as packed, ZipFile(copy, "w") as unpacked:
            _check_size(packed.infolist(), is_needed, limit, path)
            for name, member in {each.filename: each for each in packed.infolist()}.items():
                if member.flag_bits & 1:
                    raise InputError(PASSWORD, path)
                part = b""
                if is_needed(name):
                    # Asking for the stated size keeps a member that lies from filling memory.
                    with packed.open(member) as stream:
                        part = stream.read(member.file_size + 1)
                unpacked.writestr(name, part and prepare(name, part))
    copy.seek(0)
    return copy


def _check_size(
    members: list[ZipInfo], is_needed: Callable[[str], bool], limit: int, path: Path
) -> None:
    if len(members) > limits.MAX_ZIP_MEMBERS:
        raise InputError(f"it has more than the limit of {limits.MAX_ZIP_MEMBERS:,} members.", path)
    needed = [member for member in members if is_needed(member.filename)]
    size, packed = sum(m.file_size for m in needed), sum(m.compress_size for m in needed)
    if size > limit:
        exceeded = f"{limit:,} bytes"
    elif size > max(limits.MAX_GZIP_RATIO * packed, limits.MAX_DOCUMENT_CHARACTERS):
        exceeded = f"{limits.MAX_GZIP_RATIO} times its size"
    else:
        return
    raise InputError(f"it unpacks to more than the limit of {exceeded}. Split it up.", path)
