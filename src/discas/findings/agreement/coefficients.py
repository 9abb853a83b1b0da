"""Agreement beyond chance on nominal labels. Each takes how many units got each tuple of labels."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import TypeAlias

Units: TypeAlias = Mapping[tuple[Hashable, ...], int]


def observed(pairs: Units) -> float | None:
    """The share of the units that two annotators labelled alike."""
    total = sum(pairs.values())
    return sum(count for (a, b), count in pairs.items() if a == b) / total if total else None


def cohen_kappa(pairs: Units) -> float | None:
    """None where chance alone gives full agreement, since only one label is in use."""
    firsts: Counter[Hashable] = Counter()
    seconds: Counter[Hashable] = Counter()
    for (a, b), count in pairs.items():
        firsts[a] += count
        seconds[b] += count
    total, alike = firsts.total(), sum(count for (a, b), count in pairs.items() if a == b)
    by_chance = sum(count * seconds[label] for label, count in firsts.items())
    return (total * alike - by_chance) / (total**2 - by_chance) if total**2 != by_chance else None


def krippendorff_alpha(units: Units) -> float | None:
    """A unit has the labels of those who coded it, and counts if they are two or more."""
    totals: Counter[Hashable] = Counter()
    unlike = 0.0
    for labels, count in units.items():
        if (size := len(labels)) > 1:
            own = Counter(labels)
            totals.update({label: count * times for label, times in own.items()})
            unlike += count * (size**2 - sum(times**2 for times in own.values())) / (size - 1)
    total = totals.total()
    by_chance = total**2 - sum(times**2 for times in totals.values())
    return 1 - (total - 1) * unlike / by_chance if by_chance else None
