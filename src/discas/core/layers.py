"""The layers that come with discas, their names, and the types of their values."""

from typing import Any, Final

from discas.core.builtin.edus import BOUNDARIES, EDUS
from discas.core.builtin.relations import RELATIONS
from discas.core.builtin.syntax import CHUNKS, CONSTITUENTS, SENTENCES
from discas.core.builtin.tokens import TOKENS
from discas.core.builtin.tree import LINKS, TREE
from discas.core.layer import Layer
from discas.core.values import (
    BOUNDARY_LABELS,
    RELATION_TYPES,
    ROOT,
    Boundary,
    Chunk,
    Constituent,
    Edu,
    Link,
    Relation,
    Span,
    Token,
    TreeNode,
    Word,
)

__all__ = [
    "BASIC",
    "BOUNDARIES",
    "BOUNDARY_LABELS",
    "BUILT_IN",
    "CHUNKS",
    "CONSTITUENTS",
    "DISCOURSE_LAYERS",
    "EDUS",
    "LAYERS",
    "LINKS",
    "RELATIONS",
    "RELATION_TYPES",
    "ROOT",
    "SENTENCES",
    "TOKENS",
    "TREE",
    "Boundary",
    "Chunk",
    "Constituent",
    "Edu",
    "Link",
    "Relation",
    "Span",
    "Token",
    "TreeNode",
    "Word",
]

BASIC: Final[tuple[Layer[Any], ...]] = (
    TOKENS,
    SENTENCES,
    CONSTITUENTS,
    CHUNKS,
    BOUNDARIES,
    EDUS,
    RELATIONS,
)
"""Those that every writer knows of, and names itself if its format cannot hold them."""

BUILT_IN: Final[tuple[Layer[Any], ...]] = (*BASIC, TREE, LINKS)
"""Each comes after those that it depends on."""

LAYERS: Final = tuple(
    dict.fromkeys(["Token", "Sentence", *(name for layer in BUILT_IN for name in layer.names)])
)
"""The names for `requires` and `provides`. A plug-in's own layers go by their full UIMA names."""

DISCOURSE_LAYERS: Final = tuple(
    name for layer in BUILT_IN if layer.is_discourse for name in layer.names
)
