"""Short documents side by side, so that they share the work before and after a head.

The heads still read one text a call, so no result depends on its neighbours.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, Final, NamedTuple

import numpy as np

from discas.core.annotator import Grouping
from discas.core.cas.uima import paused_gc
from discas.core.document import Document
from discas.core.values import Edu
from discas.lexicons.matching import Text
from discas.neural.encoder import SharedEncoder
from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.spelling import flags_at, layers_of
from discas.neural.encoders.windows import Indices
from discas.neural.passage import Passage
from discas.neural.stage import NeuralStage, Settings
from discas.neural.tasks.head_inputs import Inputs

_LONGEST_SHORT_TEXT: Final = 200
_MOST_TOKENS: Final = 2000
"""A group fits one block."""

# The heads' inputs, by what they count in.
_OF_SEGMENTS: Final = ("starts", "stops", "codes")
_TOKEN_NUMBERS: Final = ("starts", "stops")
_SEGMENT_NUMBERS: Final = ("earlier", "around")
_TOKEN_MASKS: Final = ("anchors", "masks")


class Sheet(NamedTuple):
    """A group's passage, or a block of a long document's. Results count for `own`."""

    passage: Passage
    offset: int
    own: range
    edges: Indices
    """Where each text starts, and where the last stops."""
    vectors: Sequence[Floats]
    """For each text."""

    def scores(
        self,
        head: Callable[[Floats, Inputs], Floats],
        inputs: Inputs,
        anchors: Sequence[int] | None = None,
        fewest_rows: int = 1,
        blank: float = 0,
    ) -> Floats:
        """A row for each of the `anchors`, or else each segment, or else each token.

        A text with too few rows gets `blank` ones. One text at least must have enough.
        """
        if len(self.vectors) == 1:
            return head(self.vectors[0], inputs)
        starts = inputs.get("starts")
        segments = self.edges if starts is None else starts.searchsorted(self.edges)
        rows = segments if anchors is None else np.searchsorted(anchors, self.edges)
        sizes = np.diff(rows)
        has_enough = sizes >= fewest_rows
        texts, tokens = has_enough.nonzero()[0].tolist(), self.edges.tolist()
        parts = []
        for name, array in inputs.items():
            cuts = segments if starts is not None and name in _OF_SEGMENTS else rows
            if name in _TOKEN_NUMBERS or name in _SEGMENT_NUMBERS:
                origins = self.edges if name in _TOKEN_NUMBERS else segments
                array = (array.T - origins[:-1].repeat(np.diff(cuts))).T
            own = cuts.tolist()
            if name in _TOKEN_MASKS:
                parts.append(
                    [array[own[n] : own[n + 1], ..., tokens[n] : tokens[n + 1]] for n in texts]
                )
            else:
                parts.append([array[own[n] : own[n + 1]] for n in texts])
        given = (dict(zip(inputs, own, strict=True)) for own in zip(*parts, strict=True))
        found = np.concatenate(list(map(head, map(self.vectors.__getitem__, texts), given)))
        scores = np.full((rows[-1], *found.shape[1:]), blank, found.dtype)
        scores[has_enough.repeat(sizes)] = found
        return scores


class Group:
    """One document, or several short ones of one language, as one passage."""

    def __init__(self, documents: Sequence[Document], encoder: SharedEncoder[Any]) -> None:
        self.documents, self._encoder = documents, encoder
        self.edges = list(accumulate((len(each.tokens) for each in documents), initial=0))
        self.passage = Passage.of(documents[0], layout=encoder.parameters.layout)
        if len(documents) > 1:
            self.passage = self._joined(self.passage.language)

    def _joined(self, language: str) -> Passage:
        layout = self._encoder.parameters.layout
        words, paragraphs = zip(*(layers_of(each, layout) for each in self.documents), strict=True)
        placed = list(zip(self.documents, self.edges, strict=False))
        sentences = [at + start for each, at in placed for start, _ in each.sentences]
        return Passage(
            list(chain.from_iterable(words)),
            np.concatenate(paragraphs),
            flags_at(sentences, self.edges[-1]),
            [Edu(at + edu.start, at + edu.stop) for each, at in placed for edu in each.edus],
            [relation.shifted(at) for each, at in placed for relation in each.relations],
            language=language,
        )

    def __iter__(self) -> Iterator[tuple[Document, tuple[int, int]]]:
        """Each document, with where it starts and stops in the passage."""
        return zip(self.documents, pairwise(self.edges), strict=True)

    @cached_property
    def texts(self) -> list[Text]:
        """Each document's words as phrases are looked up."""
        whole = self.passage.text()
        return [Text(whole.words[a:b], whole.sentence_of[a:b]) for a, b in pairwise(self.edges)]

    def sheets(self) -> Iterator[Sheet]:
        vectors = list(map(self._encoder.vectors, self.documents))
        if len(vectors) > 1:
            each = [own.astype(np.float32, copy=False) for own in vectors]
            yield Sheet(self.passage, 0, range(self.edges[-1]), np.array(self.edges), each)
            return
        for passage, offset, own in self.passage.blocks():
            shown = vectors[0][offset : offset + len(passage)].astype(np.float32, copy=False)
            yield Sheet(passage, offset, own, np.array([0, len(passage)]), [shown])


class GroupStage(NeuralStage[Settings], Grouping):
    """A neural stage that works on groups."""

    @abstractmethod
    def process_group(self, group: Group) -> None: ...

    def has_work(self, document: Document) -> bool:
        return bool(document.tokens)

    def needs_alone(self, document: Document) -> bool:
        """Whether it has more to heed than a group's passage holds."""
        return len(document.tokens) > _LONGEST_SHORT_TEXT or bool(document.structure)

    def alone(self, document: Document) -> Group:
        return Group([document], self.encoder)

    def process(self, document: Document) -> None:
        self.process_many([document])

    @paused_gc()
    def process_many(self, documents: Sequence[Document]) -> None:
        languages: dict[str, list[Document]] = {}
        for document in filter(self.has_work, documents):
            if self.needs_alone(document):
                self.process_group(self.alone(document))
            else:
                languages.setdefault(document.language, []).append(document)
        for short in chain.from_iterable(map(_few_at_a_time, languages.values())):
            self.process_group(Group(short, self.encoder))


def _few_at_a_time(documents: Sequence[Document]) -> list[list[Document]]:
    groups: dict[int, list[Document]] = {}
    ends = accumulate(len(document.tokens) for document in documents)
    for document, end in zip(documents, ends, strict=True):
        groups.setdefault(end // _MOST_TOKENS, []).append(document)
    return list(groups.values())
