"""Summaries, chunks and pairs on GUM dev, each beside its baseline.

The pipeline gets the corpus's tokens, sentences and paragraphs, and none of its discourse marks.
The intervals are 95% bootstrap intervals over documents.
"""

import argparse
import os
from bisect import bisect_right
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

import discas
from discas.core.reader_writer import ReadOptions
from discas.core.spans import paragraph_starts
from discas.engine.inputs.discovery import read_documents
from discas.extracts.chunks import chunks
from discas.extracts.pairs import pairs
from discas.extracts.sizes import WordCounter
from discas.extracts.summaries import summary

ROUGE = ("rouge1", "rouge2", "rougeL")
GROUNDS = ("Contingency.Cause", "Contingency.Condition", "Contingency.Negative-condition")


def interval(differences, totals):
    differences, totals = np.asarray(differences), np.asarray(totals)
    draws = np.random.default_rng(0).integers(len(totals), size=(2000, len(totals)))
    low, high = np.percentile(100 * differences[draws].sum(1) / totals[draws].sum(1), [2.5, 97.5])
    return f"{100 * differences.sum() / totals.sum():+.1f} ({low:+.1f} to {high:+.1f})"


def first_words(document, words):
    count = WordCounter(document)
    ends = [token.end for token in document.tokens]
    return document.text[: ends[bisect_right(ends, words, key=lambda end: count(0, end)) - 1]]


def summaries(analysed, budgets=(50, 100)):
    scorer = RougeScorer(ROUGE, use_stemmer=True)

    def scores(gold, text):
        given = (value for key, value in gold.metadata.items() if key.startswith("summary"))
        # Each opens with its author in brackets.
        each = [scorer.score(reference.partition(") ")[2], text) for reference in given]
        return [np.mean([score[name].fmeasure for score in each]) for name in ROUGE]

    print("\n| Words | F1 | `summary` | First words | Difference |\n|---|---|---|---|---|")
    for words in budgets:
        ours = np.array([scores(gold, summary(own, words)) for gold, own in analysed])
        lead = np.array([scores(gold, first_words(own, words)) for gold, own in analysed])
        for at, name in enumerate(ROUGE):
            means = " | ".join(f"{100 * each[:, at].mean():.1f}" for each in (ours, lead))
            gain = interval(ours[:, at] - lead[:, at], np.ones(len(ours)))
            print(f"| {words} | ROUGE-{name[-1]} | {means} | {gain} |")


def by_sentences(document, words):
    """Where chunks begin if sentences are packed."""
    return by_paragraphs(document, words, first_level=1)


def by_paragraphs(document, words, first_level=0):
    """Where chunks begin if paragraphs are packed, and what is too long is cut at sentences, or
    else at words. Recursive text splitters work so."""
    count, begins = WordCounter(document), [token.begin for token in document.tokens]
    levels = [
        [begins[start] for start in paragraph_starts(document.text, document.tokens)],
        [begins[sentence.start] for sentence in document.sentences],
        begins,
    ]

    def parts(begin, end, level):
        if level == len(levels) or count(begin, end) <= words:
            yield begin, end
            return
        for part in pairwise([begin, *(at for at in levels[level] if begin < at < end), end]):
            yield from parts(*part, level + 1)

    cuts = [0]
    for begin, end in parts(0, len(document.text), first_level):
        if begin > cuts[-1] and count(cuts[-1], end) > words:
            cuts.append(begin)
    return cuts


def severed(gold, begins):
    """For each kind of gold relation, how many are cut, and how many there are."""

    def is_cut(*indices):
        return len({bisect_right(begins, gold.tokens[index].begin) for index in indices}) > 1

    relations = [r for r in gold.relations if r.arg1 and r.arg2 and r.type != "NoRel"]
    grounds = [r for r in relations if any(sense.startswith(GROUNDS) for sense in r.senses)]
    kinds = (
        [is_cut(*r.arg1, *r.arg2) for r in relations],
        [is_cut(*r.arg1, *r.arg2) for r in grounds],
        [is_cut(*(gold.edus[edu].start for edu in link[:2])) for link in gold.links],
    )
    return [(sum(kind), len(kind)) for kind in kinds]


def as_many(splitter, analysed, words, count):
    """A baseline's cuts, at the limit at which it comes closest to `count` chunks."""

    def cuts(limit):
        return [splitter(own, limit) for _, own in analysed]

    limits = range(words // 2, 2 * words)
    at = bisect_right(limits, -count, key=lambda limit: -sum(map(len, cuts(limit))))
    near = map(cuts, limits[max(0, at - 1) : at + 1])
    return min(near, key=lambda each: abs(sum(map(len, each)) - count))


def chunkings(analysed, budgets=(50, 100, 200)):
    size = sum(WordCounter(own)(0, len(own.text)) for _, own in analysed)
    print("\n| Limit | Mean words | Gold relations | `chunks` | Paragraphs | Sentences |", end="")
    print(" Against paragraphs | Against sentences |\n" + "|---" * 8 + "|")
    for words in budgets:
        ours = [[piece.begin for piece in chunks(own, words)] for _, own in analysed]
        count = sum(map(len, ours))
        ways = [
            ours,
            *(as_many(by, analysed, words, count) for by in (by_paragraphs, by_sentences)),
        ]
        means = ", ".join(f"{size / sum(map(len, way)):.0f}" for way in ways)
        cuts = [
            np.array([severed(gold, own) for (gold, _), own in zip(analysed, way, strict=True)])
            for way in ways
        ]
        for at, name in enumerate(("PDTB, all", "PDTB, causes and conditions", "RST links")):
            totals = cuts[0][:, at, 1]
            shares = [f"{each[:, at, 0].sum() / totals.sum():.1%}" for each in cuts]
            gains = [interval(cuts[0][:, at, 0] - base[:, at, 0], totals) for base in cuts[1:]]
            print(f"| {words} | {means} | {name} | {' | '.join(shares + gains)} |")


def overlaps(one, other):
    """Whether two excerpts share over half of the shorter one."""
    a, b = ({at for span in each.spans for at in range(*span)} for each in (one, other))
    return 2 * len(a & b) > min(len(a), len(b))


def pairings(analysed):
    tally = Counter()
    for gold, own in analysed:
        expected = pairs(gold)
        tally.update((pair.kind, pair.type == "Explicit", "gold") for pair in expected)
        for pair in pairs(own):
            first, second = pair.roles.values()
            same = [tuple(each.roles.values()) for each in expected if each.kind == pair.kind]
            right = any(overlaps(first, a) and overlaps(second, b) for a, b in same)
            turned = any(overlaps(first, b) and overlaps(second, a) for a, b in same)
            outcome = "right" if right else "reversed" if turned else "other"
            tally[pair.kind, pair.type == "Explicit", outcome] += 1
    print("\n| Kind | Explicit | Gold | Found | Right | Reversed |\n|---|---|---|---|---|---|")
    for kind, is_explicit in sorted({key[:2] for key in tally}, key=lambda k: (not k[1], k[0])):
        gold, right, turned, other = (
            tally[kind, is_explicit, name] for name in ("gold", "right", "reversed", "other")
        )
        cells = kind, "yes" if is_explicit else "no", gold, right + turned + other, right, turned
        print(f"| {' | '.join(map(str, cells))} |")


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--pipeline", default="en")
    options.add_argument("--analysed", type=Path, help="The folder of an earlier run on GUM dev.")
    given = options.parse_args()
    corpus = Path(os.environ["DISCAS_CORPORA"], "gum")
    golds = read_documents([corpus], ReadOptions(True, "dev", language="en"))
    if given.analysed:
        stored = {each.id: each for each in read_documents([given.analysed], ReadOptions(True))}
        analysed = [(gold, stored[gold.id]) for gold in golds]
        assert all(gold.text == own.text for gold, own in analysed)
    else:
        parser = discas.load(given.pipeline)
        analysed = [(gold, parser.document(gold.without_discourse())) for gold in golds]
    for report in (summaries, chunkings, pairings):
        report(analysed)


if __name__ == "__main__":
    main()
