"""A row for each document, for the user's own statistics."""

import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from tempfile import TemporaryFile
from typing import Final

from discas.findings.corpus import metadata, required_layers
from discas.findings.corpus.metadata import Grouping
from discas.findings.corpus.outline import Outline
from discas.findings.counts.items import WHOLE, Question
from discas.findings.counts.tally import Column, sentences_in
from discas.formats.tables.rows import Cell, Row, metadata_columns

SHAPE_LAYERS: Final = ("EDU", "Tree")
"""What the measures need, besides the layer that is counted."""
MEASURES: Final = (
    *("words", "sentences", "edus", "relations", "explicit_relations"),
    *("relations_per_1000_words", "explicit_relations_per_1000_words"),
    *("max_edu_depth", "mean_edu_depth", "tree_depth"),
)


def _rate(count: int | None, words: int) -> float | None:
    return round(1000 * count / words, 4) if words and count is not None else None


def measures(passages: Sequence[Outline], min_confidence: float = 0) -> list[Cell]:
    """The MEASURES of one document's passages. One is None if its layer is not annotated."""
    first, words = passages[0], sum(passage.words for passage in passages)
    depths = [shape.depth for passage in passages for shape in passage.edus]
    types = [
        relation.type
        for passage in passages
        for relation, sure in zip(passage.relations, passage.confidences, strict=True)
        if sure.detected is None or sure.detected >= min_confidence
    ]
    has_relations = not first.annotated.isdisjoint(required_layers.RELATIONS.layers)
    counts = (len(types), types.count("Explicit")) if has_relations else (None, None)
    return [
        words,
        sum(map(sentences_in, passages)),
        len(depths) if "EDU" in first.annotated else None,
        *counts,
        *(_rate(count, words) for count in counts),
        max(depths, default=None),
        round(sum(depths) / len(depths), 4) if depths else None,
        first.tree_depth,
    ]


def _stems(columns: Sequence[Column]) -> list[str]:
    """Distinct names that R and formulas take unquoted after a prefix."""
    stems: dict[str, None] = {}
    for item, kind in columns:
        stem = re.sub(r"\W+", "_", f"{kind} {item}").strip("_")
        while stem in stems:
            stem += "_"
        stems[stem] = None
    return list(stems)


def per_document_rows(
    documents: Iterable[tuple[str, Sequence[Outline]]],
    question: Question,
    by: Sequence[str] = (),
    top: int | None = None,
) -> Iterator[Row]:
    """The header, and a row for each document, or with `by` for each group that it has text in.

    The header names every item and key, so the rows wait on disk until the last is known.
    """
    groupings = list(map(Grouping, by))
    keys: dict[str, None] = {}
    totals: Counter[str] = Counter()
    groups: dict[tuple[str, ...], Sequence[metadata.Category]] = {}
    with TemporaryFile(prefix="discas-") as spool:
        size = 0
        for name, passages in documents:
            parts: dict[tuple[str, ...], list[Outline]] = defaultdict(list)
            for passage in passages:
                values = [grouping.group(passage) for grouping in groupings]
                groups.setdefault(spelt := metadata.spelling(values), values)
                parts[spelt].append(passage)
            for spelt, own in parts.items():
                found = [o for part in own for o in question.sure_enough(question.candidates(part))]
                counts = Counter((each.item, WHOLE) for each in found)
                counts.update((each.item, each.kind) for each in found if each.kind)
                totals.update(each.item for each in found)
                keys |= dict.fromkeys(own[0].metadata)
                measured = measures(own, question.selection.min_confidence)
                pickle.dump((name, spelt, own[0].metadata, measured, counts), spool)
                size += 1
        question.selection.check()
        for grouping in groupings:
            grouping.key.check_found()

        items = question.items(totals)[:top]
        columns = [(i, kind) for i in items for kind in dict.fromkeys((WHOLE, *question.kinds))]
        figures = [f"{unit}_{stem}" for stem in _stems(columns) for unit in ("count", "rate")]
        labels = dict(zip(groups, metadata.distinct_labels(list(groups.values())), strict=True))
        # Bands stand beside the number that they were cut from; any other key stands once.
        grouped = [g.key.name + "_band" * g.has_bands for g in groupings]
        others = [key for key in keys if metadata.folded(key) not in map(metadata.folded, grouped)]
        own_names = ["document", *MEASURES, *figures]
        yield ["document", *metadata_columns([*grouped, *others], own_names), *own_names[1:]]
        spool.seek(0)
        for name, spelt, fields, measured, counts in (pickle.load(spool) for _ in range(size)):
            cells = [
                c for n in map(counts.__getitem__, columns) for c in (n, _rate(n, measured[0]))
            ]
            yield [name, *labels[spelt], *map(fields.get, others), *measured, *cells]
