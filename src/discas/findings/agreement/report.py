"""Agreement as text to read, as JSON, and its disagreements as rows."""

from collections.abc import Iterator, Mapping
from typing import Final

from discas.findings.agreement.comparison import Agreement, Scores
from discas.findings.agreement.measures import MEASURES
from discas.findings.columns import one_line, table
from discas.formats.native.json_output import Json
from discas.formats.tables.rows import Row

_MOST_LISTED: Final = 50
_COLUMNS: Final = ("document", "measure", "begin", "end", "text")


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _table(title: str, scores: Mapping[str, Scores]) -> Iterator[str]:
    rows = [["", "Units", "F1", "Observed", "Kappa", "Alpha"]]
    for key, (f1, units, observed, kappa, alpha) in scores.items():
        row = [MEASURES[key].title, "", _figure(f1, ".1f"), "", "", ""]
        if units is not None:
            row[1] = f"{units:,} {MEASURES[key].units}s".replace("inner ", "")
            row[3:] = _figure(observed, ".1f"), _figure(kappa, ".3f"), _figure(alpha, ".3f")
        rows.append(row)
    yield from (one_line(title), *table(rows), "")


def _changes(agreement: Agreement) -> Iterator[str]:
    rows = [
        [one_line(annotator), task.replace("edus", "EDUs"), *(f"{count:,}" for count in counts)]
        for annotator, own in agreement.changes().items()
        for task, counts in own.items()
    ]
    if rows:
        yield "What each made of the pre-annotation (two who change nothing agree perfectly)"
        yield from table([["", "", "Shown", "Changed", "Deleted", "Added"], *rows], names=2)
        yield ""


def agreement_lines(agreement: Agreement) -> Iterator[str]:
    *others, last = agreement.annotators
    title = f"{', '.join(others)} and {last}, on {agreement.documents:,} document(s)"
    if len(others) > 1:
        title += ": alpha over all, and the rest as means over the pairs"
    yield from _table(title, agreement.overall())
    for pair, scores in agreement.pairs().items() if len(others) > 1 else ():
        yield from _table(" and ".join(pair), scores) if scores else ()
    yield from _changes(agreement)
    count = len(agreement.disagreements)
    more = (
        f". Here are the first {_MOST_LISTED}; --to csv lists all" if count > _MOST_LISTED else ""
    )
    yield f"{count:,} disagreement(s){more}."
    for document, measure, begin, _, text, choices in agreement.disagreements[:_MOST_LISTED]:
        title = MEASURES[measure].title.removesuffix(", level 3")
        yield from ("", one_line(f"{document}, character {begin}: {title}"), f"  {one_line(text)}")
        yield from (f"  {one_line(f'{name}: {choice}')}" for name, choice in choices.items())


def _measures(scores: Mapping[str, Scores]) -> Json:
    return {
        key: {"unit": MEASURES[key].units}
        | {name: value and round(value, 4) for name, value in own._asdict().items()}
        for key, own in scores.items()
    }


def agreement_json(agreement: Agreement) -> Json:
    pairs = agreement.pairs().items()
    return {
        "annotators": agreement.annotators,
        "documents": agreement.documents,
        "measures": _measures(agreement.overall()),
        "pairs": [{"annotators": pair, "measures": _measures(scores)} for pair, scores in pairs],
        "pre_annotation": {
            annotator: {task: counts._asdict() for task, counts in own.items()}
            for annotator, own in agreement.changes().items()
        },
        "disagreements": [each._asdict() for each in agreement.disagreements],
    }


def disagreement_rows(agreement: Agreement) -> Iterator[Row]:
    yield [*_COLUMNS, *agreement.annotators]
    for each in agreement.disagreements:
        yield [*each[:5], *map(each.choices.get, agreement.annotators)]
