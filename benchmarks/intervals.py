"""How often the 95% intervals of `discas stats` hold the true value, by simulation.

A population of documents gives the true rates. Each trial draws two groups from it at random. The
baseline is the percentile bootstrap over documents. The populations are negative binomial counts
in documents of unequal length, and any annotated corpora or analysed folders that you name:

    python benchmarks/intervals.py $DISCAS_CORPORA/gum --split train
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from discas.findings.corpus.documents import Corpus
from discas.findings.corpus.required_layers import RELATIONS
from discas.findings.counts.intervals import (
    Comparison,
    Estimates,
    Floats,
    Rates,
    Units,
    correlation,
    estimates,
)
from discas.findings.counts.items import Question
from discas.findings.counts.trend import trend

RATES = np.array([0.1, 0.3, 1, 3, 10, 30])
"""Per 1,000 words."""
SIZES = (10, 30, 100)
LEAST_COUNT = 20


class Population(NamedTuple):
    words: Floats
    counts: Floats
    """Documents by items."""

    @property
    def rates(self) -> Floats:
        return 1000 * self.counts.sum(axis=0) / self.words.sum()

    def units(self, chosen: np.ndarray, first_id: int = 0) -> Units:
        ids = first_id + np.arange(len(chosen))
        return Units(ids, self.words[chosen], csr_array(self.counts[chosen]))


def lengths(random: np.random.Generator, size: int) -> Floats:
    return np.ceil(random.lognormal(np.log(400), 0.7, size))


def habits(random: np.random.Generator, size: int, spread: float) -> Floats:
    """Each writer's own rate of each item; `spread` is their coefficient of variation."""
    return RATES * random.gamma(spread**-2, spread**2, (size, len(RATES)))


def written(random: np.random.Generator, rates: Floats) -> Population:
    words = lengths(random, len(rates))
    return Population(words, random.poisson(rates * words[:, None] / 1000).astype(float))


def annotated(path: Path, split: str | None) -> Population:
    questions = list(map(Question, ("connectives", "senses", "types")))
    words, counts = [], []
    for outline in (entry.outline for entry in Corpus([path], RELATIONS, split=split)):
        words.append(outline.words)
        counts.append(Counter((o.item, o.kind) for q in questions for o in q.candidates(outline)))
    items = [item for item, count in sum(counts, Counter()).items() if count >= LEAST_COUNT]
    cells = [[own[item] for item in items] for own in counts]
    return Population(np.array(words, dtype=float), np.array(cells, dtype=float))


def holds(interval: Estimates, truth: Floats | float) -> Floats:
    """A ratio's upper limit may be missing, which means that it has none."""
    return (interval.low <= truth) & ~(interval.high < truth)


def two_groups(population: Population, size: int, random: np.random.Generator) -> list[Floats]:
    one, other = random.integers(len(population.words), size=(2, size))
    rates = Rates.of(population.units(one))
    comparison = Comparison(rates, Rates.of(population.units(other)))
    weights = random.multinomial(size, [1 / size] * size, 400)
    resampled = (
        1000 * (weights @ population.counts[one]) / (weights @ population.words[one])[:, None]
    )
    bootstrap = Estimates(rates.value, *np.percentile(resampled, (2.5, 97.5), axis=0))
    truth = population.rates
    return [
        holds(bootstrap, truth),
        holds(estimates(rates), truth),
        holds(comparison.difference(), 0),
    ]


def unequal_groups(size: int, random: np.random.Generator) -> list[Floats]:
    """One group has twice the other's rates."""
    groups = [written(random, factor * habits(random, size, 0.7)) for factor in (2, 1)]
    comparison = Comparison(*(Rates.of(group.units(np.arange(size))) for group in groups))
    return [holds(comparison.difference(), RATES), holds(comparison.ratio(), 2)]


def writers(size: int, random: np.random.Generator) -> list[Floats]:
    """Each writer has four texts in each of two groups, and the second has twice the rates."""
    own = habits(random, size, 0.7).repeat(4, axis=0)
    groups = [written(random, factor * own) for factor in (1, 2)]
    by_writer = [
        Population(*(cells.reshape(size, 4, *cells.shape[1:]).sum(axis=1) for cells in group))
        for group in groups
    ]
    first, second = (group.units(np.arange(size)) for group in by_writer)
    before, after = Rates.of(first), Rates.of(second)
    comparison = Comparison(after, before, correlation(second, first, after, before))
    return [
        holds(estimates(Rates.of(groups[0].units(np.arange(4 * size)))), RATES),
        holds(estimates(before), RATES),
        holds(comparison.difference(), RATES),
        holds(comparison.ratio(), 2),
    ]


def trends(size: int, random: np.random.Generator) -> list[Floats]:
    """The rates grow by 1.3 with each point of a score. A missing trend claims nothing."""
    scores = random.permutation(np.arange(size) % 5).astype(float)
    words, counts = written(random, habits(random, size, 0.7) * 1.3 ** (scores[:, None] - 2))
    fits = [trend(column, words, scores, np.arange(size)) for column in counts.T]
    return [np.array([np.nan if np.isnan(f.low) else f.low <= 1.3 <= f.high for f in fits])]


def rows(
    title: str, names: list[str], trial: Callable[[int], list[Floats]], trials: int
) -> Iterator[str]:
    results = [np.array([trial(size) for _ in range(trials)], dtype=float) for size in SIZES]
    for place, name in enumerate(names):
        cells = []
        for outcomes in (result[:, place] for result in results):
            often_given = np.isfinite(outcomes).mean(axis=0) > 0.25
            shares = 100 * np.nanmean(outcomes[:, often_given], axis=0)
            cells.append(f"{shares.mean():.1f} ({shares.min():.1f})")
        yield f"| {title} | {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="*")
    parser.add_argument("--split")
    parser.add_argument("--trials", type=int, default=2000)
    arguments = parser.parse_args()

    random = np.random.default_rng(0)
    populations = {path.name: annotated(path, arguments.split) for path in arguments.corpora}
    for spread in (0.5, 1, 1.5):
        population = written(random, habits(random, 20_000, spread))
        populations[f"Simulated, spread {spread}"] = population
    designs = [
        (
            f"{name} ({own.counts.shape[1]} items)",
            ["Rate, by the bootstrap", "Rate", "Difference of 0"],
            lambda size, own=own: two_groups(own, size, random),
        )
        for name, own in populations.items()
    ]
    designs += [
        ("Twice the rate", ["Difference", "Ratio"], lambda size: unequal_groups(size, random)),
        (
            "Writers with several texts",
            ["Rate, without --cluster", "Rate", "Paired difference", "Paired ratio"],
            lambda size: writers(size, random),
        ),
        ("Rates that follow a score", ["Trend"], lambda size: trends(size, random)),
    ]
    print("Coverage in percent: the mean over the items, and the worst item's in brackets.\n")
    print("| Population | Interval |", " | ".join(f"{size} units" for size in SIZES), "|")
    print("|---|---|" + "--:|" * len(SIZES))
    for design in designs:
        print(*rows(*design, arguments.trials), sep="\n", flush=True)


if __name__ == "__main__":
    main()
