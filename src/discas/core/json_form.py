"""A document in the shape of discas's own JSON (see docs/formats.md)."""

from typing import Any, Final

from discas.core.document_view import DocumentView
from discas.core.values import Analysis

FORMAT_VERSION: Final = 1

Json = dict[str, Any]


def analysis_to_json(analysis: Analysis) -> Json:
    return {name: value for name, value in analysis._asdict().items() if value != {}}


def analysis_from_json(fields: object) -> Analysis | None:
    """None for anything else of that name, as other people's JSON Lines may have."""
    if not isinstance(fields, dict) or not isinstance(fields.get("fingerprint"), str):
        return None
    details = fields.get("details")
    version, pipeline = (str(fields.get(name, "")) for name in ("discas", "pipeline"))
    return Analysis(
        version, pipeline, fields["fingerprint"], details if isinstance(details, dict) else {}
    )


def to_json(document: DocumentView) -> Json:
    """Every layer that has a JSON form, ready for `json.dumps`."""
    fields: Json = {
        "format_version": FORMAT_VERSION,
        "id": document.id,
        "language": document.language,
        "text": document.text,
    }
    if document.metadata:
        fields["metadata"] = dict(document.metadata)
    if document.analysis:
        fields["analysis"] = analysis_to_json(document.analysis)
    if document.structure:
        fields["structure"] = [
            {name: value for name, value in block._asdict().items() if value or name == "begin"}
            for block in document.structure
        ]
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
    if document.unchecked:
        fields["unchecked"] = sorted(document.unchecked)
    return fields
