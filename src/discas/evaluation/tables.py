"""An evaluation as tables of text, for a terminal or a Markdown page."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from discas.evaluation.bootstrap import LEAST_DOCUMENTS
from discas.evaluation.counts import Counts
from discas.evaluation.edu_metrics import BEFORE_REPAIR
from discas.evaluation.metrics import in_order
from discas.evaluation.results import Evaluation, Result

HEADLINE: Final = ("segment", "nested_edu", "connective", "explicit", "parser", "tree_full")
_NAMES: Final = {
    "nested_edu": "Nested EDU",
    "embedded_edu": "Embedded EDU",
    "well_formed": "Well-formed sentences",
    "connective_sense": "Connective with sense",
    "connective_arguments": "Connective with arguments",
    "arg1_partial": "Arg1, partial",
    "arg2_partial": "Arg2, partial",
    "non_explicit": "Non-explicit",
    "parser_partial": "Parser, partial",
    "tree_span": "Tree, span",
    "tree_nuclearity": "Tree, nuclearity",
    "tree_relation": "Tree, relation",
    "tree_full": "Tree, full",
    "link_attachment": "Link, attachment",
    "link_labelled": "Link, labelled",
}


class Table(NamedTuple):
    """The first cell of each row is its name, and the others are figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def markdown(self) -> str:
        rule = ["---", *["--:"] * (len(self.header) - 1)]
        rows = (
            [cell.replace("|", r"\|") for cell in row] for row in (self.header, rule, *self.rows)
        )
        return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def metric_name(metric: str) -> str:
    if metric.endswith(BEFORE_REPAIR):
        return metric_name(metric.removesuffix(BEFORE_REPAIR)) + " before repair"
    return _NAMES.get(metric, metric if "." in metric else metric.capitalize())


def f1_cell(counts: Counts | None) -> str:
    return f"{counts.f1:.1f}" if counts and (counts.gold or counts.predicted) else "-"


def score_table(result: Result) -> Table:
    scores = {metric_name(metric): counts for metric, counts in result.metrics.items()}
    return _in_full(f"{result.name}: {_documents(result)}", "Metric", scores)


def _documents(result: Result) -> str:
    count = len(result.documents)
    return f"{count} document{'s' * (count != 1)}"


def _in_full(title: str, heading: str, scores: Mapping[str, Counts]) -> Table:
    rows = [
        [name, f"{c.precision:.1f}", f"{c.recall:.1f}", f1_cell(c), str(c.gold), str(c.predicted)]
        for name, c in scores.items()
        if c.gold or c.predicted
    ]
    return Table(title, [heading, "Precision", "Recall", "F1", "Gold", "Predicted"], rows)


def side_by_side(results: Sequence[Result]) -> Table:
    """Each system's F1, and after the first its difference from the first."""
    scores = [result.metrics for result in results]
    metrics = in_order(metric for each in scores for metric in each)
    header, rows = ["Metric"], [[metric_name(metric)] for metric in metrics]
    for number, (result, own) in enumerate(zip(results, scores, strict=True), 1):
        header += [f"({number})", f"({number}) - (1)"] if number > 1 else ["(1)"]
        differences = result.against(results[0]) if number > 1 else {}
        for metric, row in zip(metrics, rows, strict=True):
            row.append(f1_cell(own.get(metric)))
            if number > 1:
                row.append(str(differences.get(metric, "-")))
    legend = [f"({number}) {result.name}" for number, result in enumerate(results, 1)]
    legend.append("[ ] is the 95% interval from a paired bootstrap over documents; * excludes 0.")
    legend.append(f"With fewer than {LEAST_DOCUMENTS} documents, no difference gets a *.")
    return Table(f"F1 on {_documents(results[0])}", header, rows, "\n".join(legend))


def threshold_table(result: Result) -> Table:
    """What is left of the relations at each least confidence."""
    header, errors = ["At least"], []
    rows: dict[float, list[str]] = {}
    for metric, calibration in result.calibration.items():
        name = "All" if metric == "parser" else metric_name(metric)
        header += [name, "Precision", "Recall"]
        errors.append(f"{calibration.error:.3f} ({name.lower()})")
        for least, c in calibration.by_threshold.items():
            precision = f"{c.precision:.1f}" if c.predicted else "-"
            row = rows.setdefault(least, [f"{least:.1f}"])
            row += [str(c.predicted), precision, f"{c.recall:.1f}"]
    note = f"Calibration error: {', '.join(errors)}."
    return Table(f"{result.name}: relations by confidence", header, list(rows.values()), note)


def genre_table(result: Result) -> Table:
    metrics = [metric for metric in HEADLINE if metric in result.metrics]
    sizes = Counter(document.genre for document in result.documents)
    rows = [
        [genre, str(sizes[genre]), *(f1_cell(scores.get(metric)) for metric in metrics)]
        for genre, scores in result.by_genre.items()
    ]
    note = "" if rows else "The documents have no genre. Put each genre in a sub-folder."
    header = ["Genre", "Documents", *map(metric_name, metrics)]
    return Table(f"{result.name}: F1 by genre", header, rows, note)


def sense_tables(result: Result) -> Iterator[Table]:
    """The parser's scores by sense, then the confusion of senses, with numbers for columns."""
    table = _in_full(f"{result.name}: parser by sense", "Sense", result.by_sense)
    yield table if table.rows else table._replace(note="No senses were scored.")
    confusion = result.sense_confusion
    senses = sorted({sense for pair in confusion for sense in pair})
    columns = sorted({predicted for _, predicted in confusion})
    if senses:
        yield Table(
            f"{result.name}: gold sense (row) against predicted sense (column)",
            ["Gold", *(str(senses.index(sense) + 1) for sense in columns)],
            [
                [f"{number} {gold}", *(str(confusion[gold, other] or ".") for other in columns)]
                for number, gold in enumerate(senses, 1)
            ],
            "Of the relations whose connective, or both arguments, are right.",
        )


def curve_metrics(evaluation: Evaluation) -> list[str]:
    shown = {*HEADLINE, "left", "right", "arg1", "arg2"}
    had = {metric for result in evaluation.results for metric in result.metrics}
    return in_order(had & shown or had)


def curve_tables(curve: Mapping[int, Evaluation]) -> Iterator[Table]:
    """For each system, its F1 by the number of documents."""
    last = curve[max(curve)]
    metrics = curve_metrics(last)
    for number, result in enumerate(last.results):
        rows = [
            [str(size), *(f1_cell(point.results[number].metrics.get(m)) for m in metrics)]
            for size, point in curve.items()
        ]
        header = ["Documents", *map(metric_name, metrics)]
        yield Table(f"{result.name}: F1 by size of the corpus", header, rows)
