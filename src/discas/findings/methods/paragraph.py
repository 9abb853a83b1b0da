"""A methods paragraph: each sentence rests on the documents, the options or the checked sample."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Final

from discas.core.errors import InputError
from discas.findings.columns import one_line
from discas.findings.corpus.outline import Outline
from discas.findings.counts.items import SUBJECTS, Question
from discas.findings.counts.stats import Statistics
from discas.findings.counts.tally import sentences_in
from discas.findings.methods.provenance import Provenance, counted, listed
from discas.findings.samples.checked import CheckedSample
from discas.findings.samples.correction import Share
from discas.findings.search.selection import Selection

_NOUNS: Final = {
    "connectives": "connectives",
    "senses": "senses",
    "types": "types of relation",
    "links": "links between EDUs",
    "edus": "elementary discourse units (EDUs)",
}
_KINDS: Final = {"explicit": " of explicit relations", "non_explicit": " of non-explicit relations"}
_MOST_GROUPS_NAMED: Final = 6


class Study:
    """Reads the documents when it is made. The arguments are those of `discas stats`.

    Without `of`, the accuracy is given for connectives and senses, or else for EDUs.
    """

    def __init__(
        self,
        documents: Iterable[Sequence[Outline]],
        of: str | None,
        selection: Selection,
        *,
        level: int | None = None,
        by: Sequence[str] = (),
        top: int | None = None,
        cluster: str | None = None,
        checked: Path | None = None,
    ) -> None:
        rest = iter(documents)
        if (first := next(rest, None)) is None:
            raise InputError("no document is left to describe.")
        subjects = [of] if of else _subjects_of(first[0])
        # A threshold means something else for each subject, and only one is described.
        subjects = subjects[:1] if selection.min_confidence else subjects
        self._is_named = bool(of or by or cluster or selection.is_narrowed)
        question = Question(subjects[0], selection, level)
        questions = (replace(question, of=own) for own in subjects)
        self._samples = [(own, CheckedSample.read(checked, own)) for own in questions if checked]
        self.provenance, self._sentences = Provenance(), 0
        watched = map(self._watched, chain([first], rest))
        self._statistics = Statistics(watched, question, by, top=top, cluster=cluster)

    def _watched(self, passages: Sequence[Outline]) -> Sequence[Outline]:
        self.provenance.add(passages)
        for passage in passages:
            self._sentences += sentences_in(passage)
            for question, sample in self._samples:
                sample.meet(passage, (), question)
        return passages

    def paragraph(self, where: Sequence[str], without_notes: bool, wrong_language: int) -> str:
        """The arguments say what was left out before the documents came here."""
        sentences = list(self.provenance.sentences())
        if where:
            sentences.append(f"These are the texts that met the filter {'; '.join(where)}.")
        if without_notes:
            sentences.append("Notes were left out.")
        if wrong_language:
            others = counted(wrong_language, "further document")
            sentences.append(f"We left out {others} detected to be in another language.")
        if self._is_named:
            sentences += _counting(self._statistics)
        if self._samples:
            sentences += self._checking()
        return one_line(" ".join(sentences))

    def _checking(self) -> Iterator[str]:
        scores = []
        for question, sample in self._samples:
            (group,) = sample.groups({(): self._sentences})
            for kind in question.kinds:
                precision, recall = group.overall(kind, question.summary_item)
                named = _share("precision", precision), _share("recall", recall)
                if precision or recall:
                    noun = _NOUNS[question.of] + _KINDS.get(kind, "")
                    which = "the counted " if question.selection.is_narrowed else ""
                    scores.append(f"for {which}{noun}, {listed(filter(None, named))}")
        yield _sample(self._samples[0][1].used, self._sentences)
        if scores:
            yield f"By this sample, the parser had, {'; '.join(scores)}."
            yield "Brackets give 95% intervals, and the extent of arguments was not scored."
        yield (
            "Rates were corrected for the parser's errors by prediction-powered inference from "
            "this sample (Angelopoulos et al. 2023; Angelopoulos, Duchi and Zrnic 2023)."
        )


def _subjects_of(document: Outline) -> list[str]:
    def has(name: str) -> bool:
        return not document.annotated.isdisjoint(SUBJECTS[name].needs.layers)

    return list(filter(has, ("connectives", "senses"))) or ["edus"]


def _counting(statistics: Statistics) -> Iterator[str]:
    question, chosen = statistics.question, statistics.question.selection
    noun = _NOUNS[question.of]
    if question.of == "senses":
        noun += f" at level {question.level or 2}"
    limits = [
        f"the {name} {listed(values, 'or')}"
        for name, values in (
            ("connective", chosen.connectives),
            ("sense", chosen.senses),
            ("type", sorted(chosen.types)),
        )
        if values
    ]
    only = f", in relations with {listed(limits)}" if limits else ""
    apart = len(question.kinds_asked) > 1
    yield (
        f"We counted {noun} per 1,000 words{only}"
        f"{', for explicit and non-explicit relations separately' if apart else ''}."
    )
    if chosen.min_confidence:
        yield from _threshold(statistics)
    if any(group.units > 1 for group in statistics.groups):
        cluster = statistics.cluster
        units = f"the values of {cluster}" if cluster else "documents"
        yield (
            f"Rates have 95% gamma intervals (after Fay and Feuer 1997), with {units} as the "
            "units of sampling."
        )
    if statistics.family(question.kinds[-1], "").size:
        yield (
            f"Texts were grouped by {listed(statistics.keys)}, and each group was compared with "
            f"the first ({statistics.groups[0].name}) by the difference and the ratio of their "
            "rates (Zou and Donner 2008), with p values adjusted for multiple comparisons "
            "(Holm 1979)."
        )
    if statistics.trends:
        yield (
            f"Trends over {statistics.keys[0]} come from Poisson regressions of the parser's "
            "counts, with robust standard errors."
        )


def _threshold(statistics: Statistics) -> Iterator[str]:
    question = statistics.question
    chosen, shares = question.selection, []
    for kind in question.kinds:
        groups = [own for own in statistics.kept(kind) if own[2]]
        if not groups:
            continue
        total = sum(own[1] for own in groups) / sum(own[2] for own in groups)
        each = [f"{kept / found:.0%} in {group.name}" for group, kept, found in groups]
        if len(groups) > _MOST_GROUPS_NAMED:
            rates = [kept / found for _, kept, found in groups]
            each = [f"{min(rates):.0%} to {max(rates):.0%} by group"]
        detail = f" ({', '.join(each)})" if len(groups) > 1 else ""
        shares.append(f"{total:.0%}{_KINDS.get(kind, '')}{detail}")
    judged = "presence and sense" if question.of == "senses" or chosen.senses else "presence"
    result = f", which kept {listed(shares)}" if shares else ""
    yield (
        f"An item was counted only if the parser's confidence in its {judged} was at least "
        f"{chosen.min_confidence:g}{result}."
    )


def _sample(used: Sequence[Outline], sentences: int) -> str:
    record = used[0].metadata
    drawn = ""
    if "sample_seed" in record:
        keys = [
            key.partition(":")[0] for key in str(record.get("sample_by", "")).split("; ") if key
        ]
        within = f" within the groups of {listed(keys)}" if keys else ""
        drawn = f", drawn at random{within} (seed {record['sample_seed']}),"
    blind = sum(own.metadata.get("checked_blind") is True for own in used)
    sight = f", {blind:,} of them without sight of the parser's answer" if blind else ""
    return f"A sample of {len(used):,} of the {sentences:,} sentences{drawn} was checked{sight}."


def _share(name: str, share: Share | None) -> str:
    return f"a {name} of {share.value:.0%} [{share.low:.0%}, {share.high:.0%}]" if share else ""
