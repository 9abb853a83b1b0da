"""Cutting a passage into the windows of subwords that the encoder reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray

from discas.core.errors import ConfigurationError
from discas.core.languages import UNSPACED
from discas.neural.passage import Passage
from discas.text.sentences import follows_final_mark

Indices = NDArray[np.int64]

WINDOW: Final = 384
"""The most subwords in a window, context aside."""
# A cut inside a sentence gets this many subwords of context on either side. Other cuts get none,
# so that most text is encoded exactly once.
_CONTEXT: Final = 40
_TOKENS_AT_ONCE: Final = 5000


@dataclass(frozen=True)
class Window:
    tokens: range
    ids: Indices
    ends: Indices
    """For each token, where its first and last subwords are in `ids`."""


class Subwords:
    def __init__(self, tokenizer_file: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        if len(frame := self._tokenizer.encode("").ids) != 2:
            raise ConfigurationError(
                "this tokenizer does not put one special token before a text and one after it, "
                "as an encoder's does. Choose an encoder such as RoBERTa or ModernBERT.",
                tokenizer_file,
            )
        self._opening, self._separator = frame
        # A "<mask>" in the text is text.
        self._tokenizer.encode_special_tokens = True

    def _encode(self, passage: Passage) -> tuple[Indices, Indices]:
        """All subwords, with a separator between paragraphs, and each token's first and last."""
        ids: list[int] = []
        ends = []
        paragraphs = np.flatnonzero(passage.paragraph_starts).tolist()
        starts = sorted({*paragraphs, *range(0, len(passage), _TOKENS_AT_ONCE)})
        for start, stop in zip(starts, [*starts[1:], len(passage)], strict=True):
            if start and passage.paragraph_starts[start]:
                ids.append(self._separator)
            words = [" " + passage.words[start].lstrip(), *passage.words[start + 1 : stop]]
            encoded = self._tokenizer.encode("".join(words), add_special_tokens=False)
            offsets = np.array(encoded.offsets or [(0, 0)])
            word_ends = np.cumsum([len(word) for word in words])
            word_begins = word_ends - [len(word.lstrip()) for word in words]
            last = np.maximum(np.searchsorted(offsets[:, 0], word_ends) - 1, 0)
            first = np.minimum(np.searchsorted(offsets[:, 1], word_begins, "right"), last)
            ends.append(np.stack([first, last], axis=1) + len(ids))
            ids += encoded.ids or [self._separator]
        return np.array(ids), np.concatenate(ends)

    def windows(self, passage: Passage, first_size: int = WINDOW) -> Iterator[Window]:
        """Windows that cover every token once. They depend on the words alone."""
        if not len(passage):
            return
        ids, ends = self._encode(passage)
        firsts, lasts = ends.T.copy()
        forms = [word.lstrip() for word in passage.words]
        start, size, left_context = 0, first_size, 0
        while start < len(passage):
            furthest = max(int(np.searchsorted(lasts, firsts[start] + size)), start + 1)
            clean = _clean_cut(passage, forms, start, furthest)
            stop, right_context = (furthest, _CONTEXT) if clean is None else (clean, 0)
            low = max(firsts[start] - left_context, 0)
            shown = ids[low : lasts[stop - 1] + 1 + right_context]
            framed = np.concatenate([[self._opening], shown, [self._separator]])
            yield Window(range(start, stop), framed, ends[start:stop] - low + 1)
            start, size, left_context = stop, WINDOW, right_context


def _clean_cut(passage: Passage, forms: list[str], start: int, furthest: int) -> int | None:
    """A late paragraph start, or else the last likely sentence start."""
    if furthest == len(passage):
        return furthest
    late = range(furthest, start + (furthest - start) * 3 // 5, -1)
    for index in late:
        if passage.paragraph_starts[index]:
            return index
    spaced = (i for i in late if passage.words[i][0] == " " or passage.language in UNSPACED)
    return next((index for index in spaced if follows_final_mark(forms, index)), None)
