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

_UNFIT_FOR_A_NAME: Final = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_LONGEST_NAME: Final = 60


class Unread(NamedTuple):
    id: str
    error: str


def documents_of(
    uploads: Sequence[Upload], spec: PipelineSpec, scratch: Path
) -> Iterator[Document | Unread]:
    """The documents in the order of the uploads. Their files last no longer than the iteration."""
    if len(uploads) == 1 and not uploads[0].name:
        yield Document(_text(uploads[0]))
        return
    with TemporaryDirectory(dir=scratch) as temporary:
        # Some readers look for a companion above their file, and must find nothing there.
        folder, spool = Path(temporary, "in", "request", "files"), Path(temporary, "spool")
        folder.mkdir(parents=True)
        spool.mkdir()
        saved = {_save(upload, folder): upload for upload in uploads}
        unnamed = {path.name for path, upload in saved.items() if not upload.is_named}
        options = ReadOptions(language=spec.language)
        paths = (path for path in saved if path.name != "TypeSystem.xml")
        for found in Finder(spec, options, spool).find(paths):
            try:
                with no_exit():
                    document = read_document(found, options, frozenset())
            except Exception as error:
                cause = found.locate(explain(error))
                for place in (folder, folder.relative_to(folder.anchor)):
                    cause = cause.replace(f"{place}{os.sep}", "")
                yield Unread(found.source.id, cause)
                continue
            if found.place.get("path") in unnamed & {document.metadata.get("path")}:
                del document.metadata["path"]
            yield document


def _text(upload: Upload) -> str:
    charset = upload.charset or "utf-8"
    try:
        return upload.content.decode(charset).removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise InputError(
            f"the body is not {charset[:40]} text. Send UTF-8, or name its charset in Content-Type."
        ) from None


def _save(upload: Upload, folder: Path) -> Path:
    name = _UNFIT_FOR_A_NAME.sub("_", re.split(r"[/\\]", upload.name)[-1])[-_LONGEST_NAME:]
    path = folder / (name.strip(". ") or "document.txt")
    if path.exists() and upload.is_named:
        raise InputError(f"two files have the name {path.name}. Give each its own.")
    while path.exists():
        path = path.with_stem(f"document-{len(list(folder.iterdir())) + 1}")
    content = upload.content
    if upload.charset:
        # The byte order mark makes the header's charset count before any in the file.
        content = _text(upload).encode("utf-8-sig", "replace")
    path.write_bytes(_strings_as_documents(content) if path.suffix == ".json" else content)
    return path


def _strings_as_documents(content: bytes) -> bytes:
    """A batch may be an array of bare texts."""
    with suppress(ValueError, RecursionError):
        if b"[" in content[:100].partition(b"{")[0] and isinstance(
            items := json.loads(content), list
        ):
            documents = [{"text": item} if isinstance(item, str) else item for item in items]
            return json.dumps(documents, indent=0).encode()
    return content
