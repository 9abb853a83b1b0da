"""An example neural stage: it tags hedges, with a head of its own over the shared encoder."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from discas import Document, Example, HeadParameters, Layer, NeuralStage, Passage, Task


class Hedge(NamedTuple):
    start: int
    stop: int
    kind: str


HEDGES = Layer("org.example.Hedge", Hedge)
NO_HEDGE = ""


def kinds_by_token(passage: Passage) -> dict[int, str]:
    hedges = passage.document.get(HEDGES) if passage.document else ()
    return {token: hedge.kind for hedge in hedges for token in range(hedge.start, hedge.stop)}


class HedgeTask(Task):
    """The kind of hedge that each token is in."""

    name = "hedges"
    layers = frozenset({HEDGES.name})

    def labels(self, passages: Sequence[Passage]) -> list[str]:
        kinds = {kind for passage in passages for kind in kinds_by_token(passage).values()}
        return [NO_HEDGE, *sorted(kinds)]

    def head(self, size: int, labels: Sequence[str]) -> Any:
        from torch import nn  # Only training needs PyTorch.

        return nn.Sequential(nn.Linear(size, 64), nn.GELU(), nn.Linear(64, len(labels)))

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        kinds = kinds_by_token(passage)
        answers = [labels.index(kinds.get(token, NO_HEDGE)) for token in passage.places]
        return Example({}, np.array(answers)) if answers else None


class HedgeParameters(HeadParameters):
    epochs: int = 40


class Hedges(NeuralStage[HedgeParameters]):
    """Marks words that soften a claim."""

    Parameters = HedgeParameters
    tasks = (HedgeTask(),)
    own_layers = (HEDGES,)
    requires = frozenset({"Token"})
    provides = frozenset({HEDGES.name})

    def process(self, document: Document) -> None:
        kinds: list[str] = []
        for (_, _, own), vectors in self.blocks(document):
            best = self.sessions["hedges"](vectors, {}).argmax(axis=1)
            kinds += [self.labels["hedges"][best[token]] for token in own]
        runs = ((kind, [*tokens]) for kind, tokens in groupby(range(len(kinds)), kinds.__getitem__))
        hedges = (Hedge(run[0], run[-1] + 1, kind) for kind, run in runs if kind != NO_HEDGE)
        document.set(HEDGES, hedges)
