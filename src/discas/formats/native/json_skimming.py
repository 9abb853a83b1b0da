"""Reading discas's JSON for its discourse alone. Most of a file is syntax, which is not parsed."""

from typing import Final

import msgspec

from discas.core.builtin.tokens import SpanEntry
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.io import ReadOptions, Source
from discas.formats.native.json_input import document_of, fields_of
from discas.formats.sources import text_of

_SKIPPED: Final = ("constituents", "tree", "layers")
_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_offsets = msgspec.json.Decoder(list[SpanEntry]).decode


def skim_json(source: Source, options: ReadOptions) -> Document | None:
    """None if the file is unusual or wrong: reading all of it will say where."""
    try:
        raw = _fields(text_of(source, options.encoding))
        if "format_version" not in raw or "tokens" not in raw:
            return None
        tokens = _offsets(raw.pop("tokens"))
        rest = msgspec.json.encode({name: raw[name] for name in raw if name not in _SKIPPED})
        return document_of(fields_of(rest.decode(), source) | {"tokens": tokens}, source, options)
    except (msgspec.DecodeError, InputError, RecursionError):
        return None
