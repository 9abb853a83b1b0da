"""Moving sentences, EDUs and relations onto new tokens, for callers without a document."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final

from discas.core.document import Document
from discas.core.layer import Layer
from discas.core.layers import EDUS, RELATIONS, SENTENCES, Token
from discas.core.moves import Move
from discas.core.uima import TokenOffsets


def _moved(
    layer: Layer[Any], values: Sequence[Any], old: TokenOffsets, new: TokenOffsets
) -> list[Any]:
    document = Document("")
    document.tokens = [Token(*new.offsets(index, index + 1), "") for index in range(len(new))]
    move = Move(partial(new.span_of, old), {}, document)
    return list(layer.mended(layer.moved(values, move), move))


MOVERS: Final[dict[str, Callable[[Any, TokenOffsets, TokenOffsets], list[Any]]]] = {
    layer.key: partial(_moved, layer) for layer in (SENTENCES, EDUS, RELATIONS)
}
