"""Finding a document's tokens from character offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from discas.core.errors import InputError
from discas.core.spans import runs
from discas.core.values import Token

CharacterSpan = tuple[int, int]


class TokenFinder:
    """Turns spans of a text into token indices."""

    def __init__(self, spans: Sequence[tuple[int, ...]] | Sequence[Token]) -> None:
        self.begins = [span[0] for span in spans]
        self.ends = [span[1] for span in spans]

    @classmethod
    def in_other_spacing(cls, tokens: Sequence[Token], text: str, path: Path) -> Self:
        """For another file's text, which has the same words with other spaces between them."""
        positions = [index for index, character in enumerate(text) if not character.isspace()]
        bare, done = "".join(text.split()), 0
        spans = []
        # GUM's layers are corrected one by one, so a letter may differ here and there.
        misspellings = len(tokens) // 200
        for token in tokens:
            form = "".join(token.form.split())
            if token.words and bare.startswith(words := "".join(w.form for w in token.words), done):
                form = words
            misspellings -= not bare.startswith(form, done)
            if misspellings < 0 or done + len(form) > len(bare):
                at = positions[done] if done < len(bare) else len(text)
                raise InputError(
                    f"the text has '{text[at : at + 20]}' where the parse has '{token.form}'. "
                    "Take both files from the same release of the corpus.",
                    path,
                    text.count("\n", 0, at) + 1,
                )
            spans.append((positions[done], positions[done + len(form) - 1] + 1))
            done += len(form)
        return cls(spans)

    def span(self, begin: int, end: int) -> range:
        """The tokens that share a character with the span."""
        return range(bisect_right(self.ends, begin), bisect_left(self.begins, end))

    def indices(self, spans: Iterable[CharacterSpan]) -> tuple[int, ...]:
        return tuple(sorted({index for span in spans for index in self.span(*span)}))


def character_spans(tokens: Sequence[Token], indices: Iterable[int]) -> list[CharacterSpan]:
    return [(tokens[start].begin, tokens[stop - 1].end) for start, stop in runs(indices)]


def text_of_spans(text: str, spans: Iterable[CharacterSpan]) -> str:
    return " ".join(text[begin:end] for begin, end in spans)
