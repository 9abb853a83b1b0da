"""Finding the checked sentences of a sample in the documents that they were drawn from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Self, TypeAlias

from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.findings.corpus.comparability import described, fingerprint_of
from discas.findings.corpus.outline import Outline
from discas.findings.corpus.passages import within
from discas.findings.counts.items import Question
from discas.findings.samples.correction import CheckedGroup, Observation
from discas.findings.samples.record import Origin
from discas.review.checks import read_checks
from discas.review.coverage import Task, checked_ranges, covers

_Spelling: TypeAlias = tuple[str, ...]
_XML_STAND_INS: Final = " \ufffd\u034f"
"""What a text that went through INCEpTION has in place of characters that it refuses."""
_LAYERS: Final[dict[Task, set[str]]] = {
    "relations": {"Connective", "NonExplicit", "Relation:sense"},
    "edus": {"EDU"},
}


@dataclass(eq=False)
class _Sentence:
    origin: Origin
    corrected: Outline
    is_met: bool = False
    other_analysis: str = ""
    """What analysed its source, if that is not what the sample was drawn from."""


def _task_of(question: Question) -> Task:
    if question.of == "links":
        raise ConfigurationError("--checked corrects relations and EDUs, but not --of links.")
    return "edus" if question.of == "edus" else "relations"


def _is_excerpt(excerpt: str, source: str, offset: int) -> bool:
    part = source[offset : offset + len(excerpt)]
    pairs = zip(part, excerpt, strict=False)
    return len(part) == len(excerpt) and all(a == b or b in _XML_STAND_INS for a, b in pairs)


class CheckedSample:
    """The model's answers are taken from the sources, so a sample needs to hold only the truth."""

    def __init__(self, documents: Iterable[Document], task: Task, path: Path | str = "") -> None:
        self.path = path
        self._by_source: dict[str, list[_Sentence]] = defaultdict(list)
        self._observed: dict[_Spelling, list[tuple[Origin, Observation]]] = defaultdict(list)
        self.sentences: list[_Sentence] = []
        places: dict[object, str] = {}
        for document in documents:
            outline = Outline.of(document)
            origin, ranges = Origin.of(outline), checked_ranges(document, task)
            if not origin or not covers(ranges, origin.check_begin):
                continue
            if _LAYERS[task] & document.unchecked:
                continue
            place = origin[:4], origin.sample_group, document.text
            if place in places:
                raise ConfigurationError(
                    f"{places[place]} and {document.id} are the same sentence. Give a folder "
                    "that has one checked version of each.",
                    path,
                )
            places[place] = document.id
            self.sentences.append(_Sentence(origin, outline))
            self._by_source[origin.sample_of].append(self.sentences[-1])
        if not self.sentences:
            what = "EDUs" if task == "edus" else task
            raise ConfigurationError(
                f"this holds no drawn sentence whose {what} have been checked. Draw sentences "
                "with `discas sample`, and check them with `discas review`.",
                path,
            )
        if len({(s.origin.sample_seed, s.origin.sample_by) for s in self.sentences}) > 1:
            message = "this holds sentences of several samples. Give the folder of one."
            raise ConfigurationError(message, path)

    @classmethod
    def read(cls, path: Path, question: Question) -> Self:
        task = _task_of(question)
        return cls((check.corrected for check in read_checks(path)), task, path)

    @property
    def used(self) -> list[Outline]:
        """The checked documents whose sentences were among those counted."""
        return [sentence.corrected for sentence in self.sentences if sentence.is_met]

    def meet(self, passage: Outline, group: _Spelling, question: Question) -> None:
        """Compare the model's answers in a passage with the checked ones."""
        for sentence in self._by_source.get(passage.id, ()):
            origin, corrected = sentence.origin, sentence.corrected
            begin, end = origin.in_source
            if not passage.stretch.begin <= begin < passage.stretch.end:
                continue
            if not _is_excerpt(corrected.text, passage.text, origin.sample_offset):
                continue
            if corrected.analysis and fingerprint_of(corrected) != fingerprint_of(passage):
                sentence.other_analysis = described(passage)
                continue
            sentence.is_met = True
            found = question.sure_enough(question.candidates(within(passage, begin, end)))
            checked = within(corrected, origin.check_begin, origin.check_end)
            self._check_senses(checked, question)
            observation = Observation.of(found, question.candidates(checked), origin.sample_offset)
            self._observed[group].append((origin, observation))

    def _check_senses(self, checked: Outline, question: Question) -> None:
        lacking = any(not r.senses and r.type != "NoRel" for r in checked.relations)
        if lacking and (question.of == "senses" or question.selection.senses):
            message = f"{checked.id} has a checked relation without a sense. Give it one."
            raise ConfigurationError(message, self.path)

    def groups(self, sentences: Mapping[_Spelling, int]) -> list[CheckedGroup]:
        """After the documents, and given the number of sentences in each group."""
        for sentence in self.sentences:
            if sentence.other_analysis and not sentence.is_met:
                raise ConfigurationError(
                    f"this sample is from another analysis: it has {described(sentence.corrected)}"
                    f", and the documents have {sentence.other_analysis}. Give the documents that "
                    "it was drawn from, or draw a new sample.",
                    self.path,
                )
        if not self._observed:
            raise ConfigurationError(
                "none of the checked sentences is in these documents. Give those that the sample "
                "was drawn from.",
                self.path,
            )
        checked = Counter(sentence.origin.sample_group for sentence in self.sentences)
        sizes: dict[str, int] = defaultdict(int)
        for origin in (sentence.origin for sentence in self.sentences):
            sizes[origin.sample_group] = max(sizes[origin.sample_group], origin.sample_sentences)
        for chosen in (*([group] for group in self._observed), self._observed):
            strata = {origin.sample_group for own in chosen for origin, _ in self._observed[own]}
            self._check_reach(
                sum(map(sizes.__getitem__, strata)), sum(sentences[g] for g in chosen)
            )
        return [
            CheckedGroup(
                [observation for _, observation in observed],
                [(sizes[o.sample_group] or 1) / checked[o.sample_group] for o, _ in observed],
                count,
            )
            for group, count in sentences.items()
            for observed in [self._observed.get(group, [])]
        ]

    def _check_reach(self, drawn_from: int, counted: int) -> None:
        if 0 < drawn_from < counted:
            raise ConfigurationError(
                f"the checked sentences were drawn from {drawn_from:,} sentences, and cannot speak "
                f"for the {counted:,} that are counted here. Choose the documents as you did for "
                "the sample, or enlarge it from all of them and check sentences of every group.",
                self.path,
            )
