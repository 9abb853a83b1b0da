"""The elided and contracted forms of French connectives, which a lexicon need not list."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Final

from discas.lexicons.inventory import Use
from discas.lexicons.matching import GAP, Match

_ELISIONS: Final = ((r"que$", "qu'"), (r"\bde$", "d'"), (r"\bsi$", "s'"))
# Before an infinitive, "de le" stays apart.
_CONTRACTIONS: Final = ((r" de$", " du"), (r" de$", " des"), (r" à$", " au"), (r" à$", " aux"))


def with_french_forms(uses: Iterable[Use]) -> Iterator[Use]:
    for use in uses:
        rules = _ELISIONS + _CONTRACTIONS * (use.kind in ("preposition", ""))
        parts = (
            dict.fromkeys([part, *(re.sub(ending, form, part) for ending, form in rules)])
            for part in use.phrase.split(GAP)
        )
        yield from (use._replace(phrase=GAP.join(forms)) for forms in product(*parts))


def is_reflexive(match: Match, words: Sequence[str]) -> bool:
    """Whether an s' of the match stands for "se": "si" is elided only before il and ils."""
    return any(
        words[index] == "s '" and "".join(words[index + 1 : index + 2]) not in ("il", "ils")
        for index in match.indices
    )
