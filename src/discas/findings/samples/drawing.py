"""Drawing sentences at random, in one pass over the documents.

Each sentence has a lot, a digest of the seed and the sentence, and the lowest lots are drawn. So
the order of the files does not matter, and a larger sample holds every smaller one.
"""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from operator import attrgetter
from pathlib import Path
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.findings.corpus.comparability import described, fingerprint_of
from discas.findings.corpus.documents import Corpus, Entry
from discas.findings.corpus.metadata import Grouping, spelling
from discas.findings.corpus.outline import Outline
from discas.findings.corpus.required_layers import DISCOURSE
from discas.findings.samples.excerpts import excerpt
from discas.findings.samples.forecast import Forecast
from discas.findings.samples.record import Origin
from discas.formats.native.json_output import json_line, to_json
from discas.storage.files import write_atomically

_PREFIX: Final = "sample-"
_OF_A_CHECK: Final = ("checker", "checked_relations", "checked_edus", "checked_blind")
_ANOTHER_FOLDER: Final = "or give another folder to -o for a new sample."


def lot(seed: int, id: str, begin: int, sentence: str) -> bytes:
    words = "".join(sentence.split())
    return blake2b(repr((seed, id, begin, words)).encode(), digest_size=8).digest()


class _Drawn(NamedTuple):
    lot: bytes
    excerpt: tuple[Document, Origin] | None
    """None if the folder has it already."""


@dataclass
class _Stratum:
    sentences: int = 0
    drawn: list[_Drawn] = field(default_factory=list)
    highest_stored: bytes = b""


class Sample:
    """The sentences that a folder has, and those that are to be added to it.

    Files are only ever added, so no correction can be lost.
    """

    def __init__(self, folder: Path, size: int, by: Sequence[str], seed: int | None) -> None:
        self.folder, self.size, self._by = folder, size, "; ".join(key.strip() for key in by)
        self._groupings = list(map(Grouping, by))
        self._strata: dict[str, _Stratum] = defaultdict(_Stratum)
        self._stored: dict[bytes, str] = {}
        self._analyses: dict[str, str] = {}
        self._files = sorted(folder.glob(f"{_PREFIX}*.json"))
        self._unmet: set[bytes] = set()
        self.seed = self._read_stored(seed)
        self.forecast = Forecast()

    def _read_stored(self, seed: int | None) -> int:
        if self.folder.is_file() or (not self._files and any(self.folder.glob("[!.]*"))):
            message = "this is in use for something else. Give -o a new or empty folder."
            raise ConfigurationError(message, self.folder)
        corpus = Corpus(self._files, DISCOURSE)
        for entry in corpus if self._files else ():
            document, origin = entry.outline, Origin.of(entry.outline)
            if origin is None:
                raise ConfigurationError(f"{entry.name} is no part of a sample.", self.folder)
            seed = origin.sample_seed if seed is None else seed
            if (origin.sample_seed, origin.sample_by.lower()) != (seed, self._by.lower()):
                keys = "".join(f" --by {key}" for key in origin.sample_by.split("; ") if key)
                raise ConfigurationError(
                    f"this sample was drawn with --seed {origin.sample_seed}"
                    f"{keys or ' and no --by'}. Enlarge it in the same way, {_ANOTHER_FOLDER}",
                    self.folder,
                )
            sentence = document.text[origin.check_begin : origin.check_end]
            own = lot(seed, origin.sample_of, origin.in_source[0], sentence)
            self._stored[own] = entry.name
            stratum = self._strata[origin.sample_group]
            stratum.highest_stored = max(stratum.highest_stored, own)
            self._analyses[fingerprint_of(document)] = described(document)
        if corpus.failed:
            raise InputError("repair or remove the files that cannot be read.", self.folder)
        self._unmet = set(self._stored)
        return seed or 0

    def draw(self, corpus: Corpus) -> None:
        analyses: dict[str, str] = {}
        for entry in corpus:
            if Origin.of(entry.outline):
                raise ConfigurationError("this is a sample. Draw from whole documents.", entry.name)
            analyses[fingerprint_of(entry.outline)] = described(entry.outline)
            self._draw_from(entry, corpus)
        for grouping in self._groupings:
            grouping.key.check_found()
        if not self.sentences:
            raise InputError("these documents have no sentences to draw.")
        if other := self._analyses.keys() - analyses.keys():
            raise ConfigurationError(
                f"this sample is from another analysis, with {self._analyses[other.pop()]}. "
                f"Enlarge it from the documents that it was drawn from, {_ANOTHER_FOLDER}",
                self.folder,
            )
        if self._stored and self._unmet == set(self._stored):
            raise ConfigurationError(
                "this sample was drawn from other documents. Enlarge it from those, "
                + _ANOTHER_FOLDER,
                self.folder,
            )

    def _draw_from(self, entry: Entry, corpus: Corpus) -> None:
        candidates = []
        for passage in entry.passages:
            group = ", ".join(spelling([each.group(passage) for each in self._groupings]))
            self.forecast.add(passage)
            for number, own in self._lots(passage):
                self._strata[group].sentences += 1
                self._unmet.discard(own)
                candidates.append((own, number, self._strata[group]))
        # The lowest first, so that no excerpt is made only to be pushed out by the next.
        for own, number, stratum in sorted(candidates, key=lambda candidate: candidate[0]):
            drawn, floor = stratum.drawn, stratum.highest_stored
            # New documents get the chance that the old ones had, even beyond the size asked for.
            if len(drawn) < self.size or own < max(drawn[-1].lot, floor):
                made = None if own in self._stored else self._excerpt(entry, corpus, number)
                insort(drawn, _Drawn(own, made), key=attrgetter("lot"))
                if len(drawn) > self.size and drawn[-1].lot > floor:
                    drawn.pop()

    def _lots(self, passage: Outline) -> Iterator[tuple[int, bytes]]:
        begins, text = passage.sentence_begins, passage.text
        for number in range(*(bisect_left(begins, edge) for edge in passage.stretch[:2])):
            end = begins[number + 1] if number + 1 < len(begins) else len(text)
            yield number, lot(self.seed, passage.id, begins[number], text[begins[number] : end])

    def _excerpt(self, entry: Entry, corpus: Corpus, number: int) -> tuple[Document, Origin]:
        document, origin = excerpt(corpus.whole(entry), number)
        source = entry.outline.metadata
        document.metadata = {key: source[key] for key in source if key not in _OF_A_CHECK}
        return document, origin._replace(sample_seed=self.seed, sample_by=self._by)

    def write(self) -> int:
        """Add the new sentences, numbered in random order with the groups in turn. How many?"""
        queue = [
            (rank, drawn.lot, drawn.excerpt, group, stratum.sentences)
            for group, stratum in self._strata.items()
            for rank, drawn in enumerate(stratum.drawn)
            if drawn.excerpt
        ]
        queue.sort(key=lambda entry: entry[:2])
        numbers = (file.stem.removeprefix(_PREFIX) for file in self._files)
        last = max(map(int, filter(str.isdecimal, numbers)), default=0)
        for number, (_, _, (document, origin), group, sentences) in enumerate(queue, last + 1):
            document.id = f"{_PREFIX}{number:04}"
            origin = origin._replace(sample_group=group, sample_sentences=sentences)
            document.metadata |= origin.metadata()
            write_atomically(self.folder / f"{document.id}.json", json_line(to_json(document)))
        return len(queue)

    @property
    def sentences(self) -> int:
        return sum(stratum.sentences for stratum in self._strata.values())

    @property
    def sizes(self) -> Counter[str]:
        """The number of sentences drawn in each group."""
        return Counter({group: len(s.drawn) for group, s in self._strata.items() if s.drawn})

    @property
    def orphans(self) -> list[str]:
        """The stored documents whose sentences the corpus no longer has."""
        return sorted(self._stored[own] for own in self._unmet)
