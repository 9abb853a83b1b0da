"""Names that INCEpTION takes for a document and for a project."""

import re
from typing import Final

# As in its ValidationUtils and Project. Half a surrogate pair could not be written.
_NOT_IN_A_DOCUMENT: Final = re.compile(
    r"""^[-.\s]|[<>:"/\\|?*#%&{}$!@+'`=\x00-\x1f\x7f-\x9f\ud800-\udfff]"""
)
_NOT_IN_A_PROJECT: Final = re.compile(r"[\^/\\&*?+$!\[\]\x00-\x1f\ud800-\udfff]")
_MOST_BYTES: Final = 180


def document_name(id: str, number: int = 1) -> str:
    """`number` tells apart documents whose names would be the same."""
    stem = _NOT_IN_A_DOCUMENT.sub("_", id).encode()[:_MOST_BYTES].decode(errors="ignore") or "_"
    return f"{stem}.xmi" if number == 1 else f"{stem}-{number}.xmi"


def project_name(name: str) -> str:
    return _NOT_IN_A_PROJECT.sub("_", name).strip() or "project"


def project_slug(name: str) -> str:
    """The name in the project's address: 3 to 40 of a-z, 0-9 and -, starting with a letter."""
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
    # INCEpTION adds a number to a slug that is taken.
    return (slug if re.match(r"[a-z]..", slug) else f"project-{slug}").strip("-")[:36]
