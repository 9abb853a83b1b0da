"""Answers a text with discas's JSON."""

from email.message import Message
from pathlib import Path

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import ReadOptions, Source
from discas.engine.pipeline import Pipeline
from discas.formats.native.json_input import document_of, fields_of
from discas.formats.native.json_output import json_line, to_json


def posted_document(body: bytes, content_type: str) -> Document:
    """JSON is read as a file of it would be. Any other body is the text itself."""
    header = Message()
    header["content-type"] = content_type
    charset = header.get_content_charset("utf-8")
    try:
        text = body.decode(charset).removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise InputError(
            f"the body is not {charset[:40]} text. Send UTF-8, or name its charset in Content-Type."
        ) from None
    if header.get_content_type() != "application/json":
        return Document(text)
    fields = fields_of(text, Source("document", Path("body")))
    id = "document" if fields.get("id") in (None, "") else str(fields["id"])
    return document_of(fields, Source(id, Path("body")), ReadOptions())


def analysed(pipeline: Pipeline, document: Document) -> bytes:
    pipeline.process(document)
    notices = {"notices": document.notices} if document.notices else {}
    return json_line(to_json(document) | notices)
