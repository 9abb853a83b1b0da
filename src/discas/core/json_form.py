"""A document in the shape of discas's own JSON (see docs/formats.md)."""

from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:
    from discas.core.document import Document

FORMAT_VERSION: Final = 1

Json = dict[str, Any]


def to_json(document: "Document") -> Json:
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
