"""What a layer needs to know to follow new tokens, or a change in a layer that it refers to."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from discas.core.document_view import DocumentView
from discas.core.spans import runs
from discas.core.values import Span


class Move:
    """A change of tokens, or of a layer, that other layers have to follow.

    Args:
        span: Gives the new tokens for the `start` and `stop` of old ones.
        before: The layers as they were.
        document: The document as it is now.
    """

    def __init__(
        self,
        span: Callable[[int, int], Span],
        before: Mapping[str, Sequence[Any]],
        document: DocumentView,
    ) -> None:
        self.span = span
        """The new tokens for a span of the old ones."""
        self.before = before
        """The layers as they were, by their names."""
        self.document = document
        """It has the new tokens, and the layers that come before the one that is moving."""

    def indices(self, tokens: Iterable[int]) -> tuple[int, ...]:
        """The new tokens for some old ones.

        Args:
            tokens: Ascending indices of old tokens.
        """
        return tuple(sorted({index for run in runs(tokens) for index in range(*self.span(*run))}))

    def positions(self, name: str) -> list[int | None]:
        """For each of a layer's former values, its index now, or None if it is gone.

        Args:
            name: The layer, such as `EDU`.
        """
        layer = self.document.layer(name)
        if layer is None:
            return []
        now = {layer.identity(value): index for index, value in enumerate(self.document.get(layer))}
        return [
            next((now.get(layer.identity(new)) for new in layer.moved([old], self)), None)
            for old in self.before.get(layer.name, ())
        ]

    def renumbers(self, name: str) -> bool:
        """Whether an index into a layer may no longer mean what it did."""
        return any(index != position for index, position in enumerate(self.positions(name)))
