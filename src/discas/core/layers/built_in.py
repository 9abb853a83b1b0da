"""The layers that come with discas, and their names."""

from typing import Any, Final

from discas.core.layers.edus import BOUNDARIES, EDUS
from discas.core.layers.layer import Layer
from discas.core.layers.relations import RELATIONS
from discas.core.layers.secondary_edges import SECONDARY_EDGES
from discas.core.layers.signals import SIGNALS
from discas.core.layers.syntax import CHUNKS, CONSTITUENTS, SENTENCES
from discas.core.layers.tokens import TOKENS
from discas.core.layers.tree import LINKS, TREE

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

BUILT_IN: Final[tuple[Layer[Any], ...]] = (*BASIC, TREE, LINKS, SECONDARY_EDGES, SIGNALS)
"""Each comes after those that it depends on."""

LAYERS: Final = tuple(
    dict.fromkeys(["Token", "Sentence", *(name for layer in BUILT_IN for name in layer.names)])
)
"""The names for `requires` and `provides`. A plug-in's own layers go by their full UIMA names."""

DISCOURSE_LAYERS: Final = tuple(
    name for layer in BUILT_IN if layer.is_discourse for name in layer.names
)
