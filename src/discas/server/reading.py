"""The documents of a request, read by the same readers as files are."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import ReadOptions
from discas.engine.config.specs import PipelineSpec
from discas.engine.failures import explain, no_exit
from discas.engine.inputs.discovery import Finder, read_document
from discas.server.messages import Upload
from discas.storage.files import decode

_UNFIT_FOR_A_NAME: Final = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_LONGEST_NAME_BYTES: Final = 240


class Unread(NamedTuple):
    id: str
    error: str
    is_part: bool = False
    """Whether it is one of the documents in a file, and not the whole file."""


def documents_of(
    uploads: Sequence[Upload], spec: PipelineSpec, scratch: Path
) -> Iterator[Document | Unread]:
    """The documents in the order of the uploads. Their files last no longer than the iteration."""
    files: dict[str, Upload] = {}
    for upload in uploads:
        name = _file_name(upload.name)
        # Files share a folder where they can, since some need a companion, such as their trees.
        if name in files or not name:
            yield from _read(files, spec, scratch)
            files = {}
        try:
            if upload.fault:
                raise InputError(upload.fault)
            if name:
                files[name] = upload._replace(content=_content(upload, name))
            else:
                yield Document(_text(upload))
        except InputError as error:
            yield from _read(files, spec, scratch)
            files = {}
            yield Unread(Path(name).stem or "document", str(error))
    yield from _read(files, spec, scratch)


def _read(
    files: dict[str, Upload], spec: PipelineSpec, scratch: Path
) -> Iterator[Document | Unread]:
    if not files:
        return
    with TemporaryDirectory(dir=scratch) as temporary:
        # Some readers look for a companion above their file, and must find nothing there.
        folder, spool = Path(temporary, "in", "request", "files"), Path(temporary, "spool")
        folder.mkdir(parents=True)
        spool.mkdir()
        for name, upload in files.items():
            (folder / name).write_bytes(upload.content)
        unnamed = {name for name, upload in files.items() if not upload.is_named}
        options = ReadOptions(language=spec.language)
        paths = (folder / name for name in files if name != "TypeSystem.xml")
        for found in Finder(spec, options, spool).find(paths):
            try:
                with no_exit():
                    document = read_document(found, options, frozenset())
            except Exception as error:
                cause = found.locate(explain(error))
                for place in (folder, folder.relative_to(folder.anchor)):
                    cause = cause.replace(f"{place}{os.sep}", "")
                yield Unread(found.source.id, cause, found.source.content is not None)
                continue
            if found.place.get("path") in unnamed & {document.metadata.get("path")}:
                del document.metadata["path"]
            yield document


def _text(upload: Upload) -> str:
    charset = upload.charset or "utf-8"
    try:
        return decode(upload.content, "", charset)
    except (InputError, LookupError, ValueError):
        raise InputError(
            f"the body is not {charset[:40]} text. Send UTF-8, or name its charset in Content-Type."
        ) from None


def _file_name(given: str) -> str:
    name = _UNFIT_FOR_A_NAME.sub("_", re.split(r"[/\\]", given)[-1])
    name = name.encode()[-_LONGEST_NAME_BYTES:].decode(errors="ignore")
    return f"document{name}" if name.startswith(".") else name


def _content(upload: Upload, name: str) -> bytes:
    # The byte order mark makes the header's charset count before any in the file.
    content = _text(upload).encode("utf-8-sig", "replace") if upload.charset else upload.content
    return _bare_texts_as_documents(content) if name.lower().endswith(".json") else content


def _bare_texts_as_documents(content: bytes) -> bytes:
    """A batch may be an array of bare texts. A null or a number among them fails alone."""
    with suppress(ValueError, RecursionError):
        if b"[" in content[:100].partition(b"{")[0] and isinstance(
            items := json.loads(content), list
        ):
            documents = [item if isinstance(item, dict) else {"text": item} for item in items]
            return json.dumps(documents, indent=0).encode()
    return content
