"""Writing discas's own JSON (see docs/formats.md)."""

import json
from typing import Any, Final

from discas.core.document import Document

FORMAT_VERSION: Final = 1

Json = dict[str, Any]


def json_line(value: object) -> bytes:
    """Compact UTF-8 on one line, also for programs that take U+2028 and the like as line ends."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), check_circular=False)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return (text + "\n").encode(errors="backslashreplace")


def to_json(document: Document) -> Json:
    """Every layer that has a JSON form, ready for `json.dumps`."""
    fields: Json = {
        "format_version": FORMAT_VERSION,
        "id": document.id,
        "language": document.language,
        "text": document.text,
    }
    if document.metadata:
        fields["metadata"] = dict(document.metadata)
    # The long list of tokens comes after the sentences.
    fields["sentences"] = []
    unheld: set[str] = set()
    for layer in document.layers:
        values = document.get(layer)
        if layer.in_json == "never":
            unheld.update(layer.names)
        elif values or layer.in_json == "always":
            holder = fields if layer.key else fields.setdefault("layers", {})
            holder[layer.key or layer.name] = layer.to_json(values, document)
    unheld.update(document.other_types)
    if annotated := [name for name in document.marked_layers if name not in unheld]:
        fields["annotated"] = annotated
    return fields
