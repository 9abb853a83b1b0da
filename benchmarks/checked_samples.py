"""How well `discas stats --checked` corrects rates, by simulation.

GUM's gold annotation stands in for the person who checks. Each trial draws sentences at random,
and corrects the model's rate of every item that the gold has 30 times or more.

    discas run en $DISCAS_CORPORA/gum --split dev -o out/gum-dev --to json
    python benchmarks/checked_samples.py out/gum-dev $DISCAS_CORPORA/gum
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from discas.core.pdtb_senses import SENSELESS_TYPES
from discas.findings.corpus.documents import Corpus
from discas.findings.corpus.outline import Outline
from discas.findings.corpus.passages import within
from discas.findings.corpus.required_layers import RELATIONS
from discas.findings.counts.intervals import Z_95, Comparison, Floats, Rates, Units
from discas.findings.counts.items import Question
from discas.findings.samples.correction import CheckedGroup, CorrectedRates, Observation

LEAST_GOLD = 30


class Text(NamedTuple):
    words: int
    sentences: list[Observation]


def outlines(path: Path, split: str | None = None) -> dict[str, Outline]:
    return {entry.outline.id: entry.outline for entry in Corpus([path], RELATIONS, split=split)}


def observed(found: Outline, gold: Outline) -> Text:
    """The items of all three subjects, each with its kind in its name."""
    assert found.text == gold.text
    questions = list(map(Question, ("connectives", "senses", "types")))

    def occurrences(passage: Outline) -> Iterator:
        for question in questions:
            for each in question.candidates(passage):
                # The sense of an EntRel or a Hypophora is its type over again.
                if each.kind and each.item in SENSELESS_TYPES:
                    continue
                yield each._replace(item=f"{each.kind} {each.item}".strip(), kind="")
                if each.kind:
                    yield each._replace(kind="")

    spans = pairwise([*found.sentence_begins, len(found.text)])
    sentences = [
        Observation.of(*(list(occurrences(within(own, *span))) for own in (found, gold)), 0)
        for span in spans
    ]
    return Text(found.words, sentences)


class Population:
    def __init__(self, texts: Sequence[Text], items: Sequence[str]) -> None:
        self.texts, self.items = texts, items
        self.words = np.array([text.words for text in texts], dtype=float)
        self.found, self.true = (
            np.array(
                [[sum(s[layer][i, ""] for s in text.sentences) for i in items] for text in texts],
                dtype=float,
            )
            for layer in (0, 1)
        )

    def rates(self, counts: Floats, chosen: Sequence[int]) -> Floats:
        return 1000 * counts[chosen].sum(axis=0) / self.words[chosen].sum()

    def corrected(
        self, chosen: Sequence[int], size: int, random: np.random.Generator
    ) -> CorrectedRates:
        sentences = [each for number in chosen for each in self.texts[number].sentences]
        drawn = [sentences[n] for n in random.choice(len(sentences), size, replace=False)]
        units = Units(np.arange(len(chosen)), self.words[chosen], csr_array(self.found[chosen]))
        raw, group = Rates.of(units), CheckedGroup(drawn, [1] * size, len(sentences))
        return group.corrected(self.items, {"": raw.counts}, raw)


def trial(population: Population, size: int, random: np.random.Generator) -> list[Floats]:
    everyone = np.arange(len(population.texts))
    truth = population.rates(population.true, everyone)
    rates = population.corrected(everyone, size, random)
    below, above = rates.checking_margins(Z_95)
    low, high = rates.limits(Z_95)
    redrawn = population.corrected(random.choice(everyone, len(everyone)), size, random)
    new_low, new_high = redrawn.limits(Z_95)
    halves = everyone[::2], everyone[1::2]
    gap = Comparison(*(population.corrected(half, size // 2, random) for half in halves))
    true_gap = np.subtract(*(population.rates(population.true, half) for half in halves))
    _, gap_low, gap_high = gap.difference()
    return [
        rates.value / truth - 1,
        (low <= truth) & (truth <= high),
        (rates.value - below <= truth) & (truth <= rates.value + above),
        (new_low <= truth) & (truth <= new_high),
        (gap_low <= true_gap) & (true_gap <= gap_high),
        (high - low) / 2 / truth,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analysed", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--sentences", type=int, default=200)
    parser.add_argument("--trials", type=int, default=4000)
    arguments = parser.parse_args()

    gold = outlines(arguments.gold, arguments.split or None)
    texts = [observed(found, gold[id]) for id, found in outlines(arguments.analysed).items()]
    totals = sum((each.true for text in texts for each in text.sentences), Counter())
    items = [item for (item, _), count in totals.most_common() if count >= LEAST_GOLD]
    population, random = Population(texts, items), np.random.default_rng(0)
    results = np.array(
        [trial(population, arguments.sentences, random) for _ in range(arguments.trials)]
    )
    raw = population.found.sum(axis=0) / population.true.sum(axis=0) - 1
    bias, *coverages, width = results.mean(axis=0)
    columns = {
        "Model's error": (raw, "+.0%"),
        "Bias": (bias, "+.1%"),
        "Standard deviation": (results[:, 0].std(axis=0), ".0%"),
        "Half width": (width, ".0%"),
    }
    names = "Coverage", "Checking alone", "Documents redrawn", "Difference"
    columns |= {name: (own, ".1%") for name, own in zip(names, coverages, strict=True)}
    print("| Item | Gold |", " | ".join(columns), "|\n|---|" + "--:|" * (len(columns) + 1))
    for place, item in enumerate(items):
        cells = (format(values[place], form) for values, form in columns.values())
        print(f"| {item} | {totals[item, '']} |", " | ".join(cells), "|")
    print(f"\n{len(items)} items; greatest bias {np.abs(bias).max():.1%}")
    for name, own in zip(names, coverages, strict=True):
        print(f"{name}: least {own.min():.1%}, mean {own.mean():.1%}")


if __name__ == "__main__":
    main()
