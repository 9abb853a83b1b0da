"""Taking in a request's body, and telling its format from its type or its file name."""

import asyncio
import re
from collections.abc import AsyncGenerator
from email.message import Message
from mimetypes import guess_type
from typing import Final

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request

from discas.formats.markup import recognise
from discas.formats.sources import HEAD_BYTES
from discas.server.messages import Upload

_OFFICE: Final = "application/vnd.openxmlformats-officedocument"
EXTENSIONS: Final = {
    "application/json": "json",
    "application/jsonl": "jsonl",
    "application/x-ndjson": "jsonl",
    "application/pdf": "pdf",
    "application/tei+xml": "tei",
    "application/vnd.oasis.opendocument.text": "odt",
    f"{_OFFICE}.spreadsheetml.sheet": "xlsx",
    f"{_OFFICE}.wordprocessingml.document": "docx",
    "application/vnd.xmi+xml": "xmi",
    "application/x-subrip": "srt",
    "application/xhtml+xml": "html",
    "application/xml": "xml",
    "application/zip": "zip",
    "text/csv": "csv",
    "text/html": "html",
    "text/markdown": "md",
    "text/tab-separated-values": "tsv",
    "text/vtt": "vtt",
    "text/xml": "xml",
}
MULTIPART: Final = "multipart/form-data"
# curl and urllib send the second with any body whose type nobody has named.
UNSTATED: Final = ("", "application/x-www-form-urlencoded")
_FORM_FIELDS: Final = re.compile(rb"[\w.%\[\]-]+=[\w.~*%+=&\[\]-]*")
_EXTENSION: Final = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,7}\Z")
_ADVICE: Final = (
    "Send a text as text/plain. For a file, name its type in Content-Type, add its name to the URL "
    "as in ?filename=report.docx, or send it as a file of a multipart form."
)
_NO_TEXT: Final = ("image/", "audio/", "video/")
_PATIENCE_SECONDS: Final = 60


async def read_body(request: Request, max_bytes: int) -> bytes:
    too_large = HTTPException(
        413, f"the request is larger than the limit of {max_bytes:,} bytes (see --max-request-mb)."
    )
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    if (encoding := request.headers.get("content-encoding", "identity")).lower() != "identity":
        raise HTTPException(415, f"a body in the encoding {encoding[:40]} is not read. Unpack it.")
    body, parts = bytearray(), request.stream()
    try:
        # A client that stalls must not keep its place in the queue for ever.
        while part := await asyncio.wait_for(anext(parts), _PATIENCE_SECONDS):
            body += part
            if len(body) > max_bytes:
                raise too_large
    except TimeoutError:
        raise HTTPException(408, "the request's body stopped coming.") from None
    except ClientDisconnect:
        raise HTTPException(400, "the request broke off.") from None
    except asyncio.CancelledError:
        raise HTTPException(503, "the server is stopping.") from None
    return bytes(body)


def media_type(header: str | None) -> tuple[str, str | None]:
    """The type and the charset of a Content-Type header. The type is "" if there is none."""
    message = Message()
    message["content-type"] = header or ""
    return (header or "").partition(";")[0].strip().lower(), message.get_content_charset()


async def uploads_of(request: Request, body: bytes, filename: str, is_batch: bool) -> list[Upload]:
    kind, charset = media_type(request.headers.get("content-type"))
    is_form = kind == MULTIPART
    uploads = await _files(request, body) if is_form else [_upload(body, kind, charset, filename)]
    if not uploads:
        raise HTTPException(400, "the form holds no file.")
    # In a batch, a file that is not read costs only itself.
    if uploads[0].fault and not (is_form and is_batch):
        raise HTTPException(415, uploads[0].fault)
    return uploads


def _upload(content: bytes, kind: str, charset: str | None, filename: str) -> Upload:
    """A file name's extension counts first, since clients often guess a file's type wrongly."""
    extension = EXTENSIONS.get(kind, "")
    if not (kind.startswith("text/") or extension in ("json", "jsonl", "html", "srt")):
        charset = None
    if _EXTENSION.search(filename):
        named = guess_type(f"file{_EXTENSION.findall(filename)[0]}")[0] or ""
        fault = f"a file of the type {named} is not read." if named.startswith(_NO_TEXT) else ""
        return Upload(filename, content, charset, True, fault)
    if extension:
        return Upload(f"{filename or 'document'}.{extension}", content, charset, bool(filename))
    fault = _why_not_prose(content, kind)
    return Upload("", content, charset, fault=fault and f"{fault} {_ADVICE}")


def _why_not_prose(content: bytes, kind: str) -> str:
    if kind == "text/plain":
        return ""
    if kind not in UNSTATED:
        return f"a body of the type {kind[:80]} is not read."
    if markup := recognise(content[:HEAD_BYTES]):
        return f"the body looks like {markup.name}."
    return "the fields of a form are not read." if _FORM_FIELDS.fullmatch(content) else ""


async def _files(request: Request, body: bytes) -> list[Upload]:
    async def parts() -> AsyncGenerator[bytes]:
        for at in range(0, len(body), 1 << 20):
            yield body[at : at + (1 << 20)]
            await asyncio.sleep(0)

    try:
        form = await MultiPartParser(request.headers, parts()).parse()
    except (MultiPartException, ValueError) as error:
        raise HTTPException(400, f"the multipart form cannot be read: {error}") from None
    try:
        uploads = []
        for field, file in form.multi_items():
            if not isinstance(file, UploadFile):
                raise HTTPException(
                    415, f"the form's field '{field[:40]}' is no file. Parameters go in the URL."
                )
            kind, charset = media_type(file.content_type)
            # It is what clients say of a file whose type they cannot guess.
            kind = "" if kind == "application/octet-stream" else kind
            uploads.append(_upload(await file.read(), kind, charset, file.filename or ""))
        return uploads
    finally:
        await form.close()
