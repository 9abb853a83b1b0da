"""A rough forecast of how well a sample will correct the rates, once it is checked."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import sqrt
from typing import Final

from discas.core.pdtb_senses import level2
from discas.findings.columns import one_line, table
from discas.findings.corpus.outline import Outline

_ALL: Final = "all explicit relations"
_ITEMS_SHOWN: Final = 7
_USUAL_CONFIDENCE: Final = 0.8
"""Stands in where the annotation has none."""


class Forecast:
    """It takes the model's doubts for false alarms, and expects as many misses."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._doubts: dict[str, float] = defaultdict(float)

    def add(self, passage: Outline) -> None:
        for relation, sure in zip(passage.relations, passage.confidences, strict=True):
            if relation.type == "Explicit":
                senses = dict.fromkeys(map(level2, relation.senses), sure.with_sense)
                for item, confidence in ({_ALL: sure.detected} | senses).items():
                    self._counts[item] += 1
                    self._doubts[item] += 1 - (confidence or _USUAL_CONFIDENCE)

    def lines(self, drawn: int, sentences: int, groups: int) -> Iterator[str]:
        share = drawn / sentences
        rows = [("item", "expected", "95% interval")]
        for item, count in self._counts.most_common(_ITEMS_SHOWN):
            expected = count * share / groups
            errors = 2 * self._doubts[item] * share / groups
            margin = 1.96 * sqrt((errors + 1) * (1 - share)) / expected
            width = f"±{margin:.0%}" if margin < 1 else "too few"
            rows.append((one_line(item), f"{expected:,.0f}", width))
        if self._counts:
            scope = "an average group's" if groups > 1 else "the"
            yield f"Once checked, {scope} sample gives explicit rates roughly these margins:"
            yield from (f"  {line}" for line in table(rows))
            yield "Four times the sentences halve a margin. Variation between documents adds to it."
