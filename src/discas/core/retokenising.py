"""Moving sentences, EDUs and relations onto new tokens, so that they keep their characters."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from discas.core.cas_discourse import well_nested
from discas.core.cas_syntax import tiled
from discas.core.layers import Edu, Relation, Span
from discas.core.spans import runs
from discas.core.uima import TokenOffsets


def _sentences(sentences: Sequence[Span], old: TokenOffsets, new: TokenOffsets) -> list[Span]:
    spans = (new.span(*old.offsets(*sentence)) for sentence in sentences)
    return tiled((span for span in spans if span.start < span.stop), len(new))


def _edus(edus: Sequence[Edu], old: TokenOffsets, new: TokenOffsets) -> list[Edu]:
    return well_nested(Edu(*new.span(*old.offsets(*edu[:2])), *edu[2:]) for edu in edus)


def _relations(
    relations: Sequence[Relation], old: TokenOffsets, new: TokenOffsets
) -> list[Relation]:
    def moved(indices: Sequence[int]) -> tuple[int, ...]:
        spans = (new.span(*old.offsets(*run)) for run in runs(indices))
        return tuple(sorted({index for span in spans for index in range(*span)}))

    return [
        r._replace(connective=moved(r.connective), arg1=moved(r.arg1), arg2=moved(r.arg2))
        for r in relations
    ]


MOVERS: Final[dict[str, Callable[[Any, TokenOffsets, TokenOffsets], list[Any]]]] = {
    "sentences": _sentences,
    "edus": _edus,
    "relations": _relations,
}
