"""`evaluate --html`: a page of gold against predicted for each document, and an index."""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Sequence, Set
from functools import partial
from itertools import chain
from pathlib import Path

from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.engine.output.ledger import Ledger
from discas.engine.output.names import safe_name
from discas.evaluation.metrics import METRICS
from discas.evaluation.reference import Reference
from discas.evaluation.relation_metrics import comparable
from discas.views import corpus, html


class Pages:
    """The pages of one system."""

    def __init__(self, folder: Path, ids: Sequence[str], overwrite: bool = False) -> None:
        self._folder, self._ledger = folder, Ledger(folder, "evaluate", overwrite)
        self._count = len(ids)
        self._entries: list[tuple[str, bytes]] = []
        self._names: dict[str, deque[str]] = defaultdict(deque)
        taken = {"index"}
        for id in ids:
            name = safe_name(id)
            while (folded := unicodedata.normalize("NFD", name).casefold()) in taken:
                name += f"-{len(taken)}"
            taken.add(folded)
            self._names[id].append(name)
        self._ledger.check(folder / f"{n}.html" for n in chain(["index"], *self._names.values()))

    @classmethod
    def for_each(
        cls, folder: Path, count: int, ids: Sequence[str], overwrite: bool = False
    ) -> list["Pages"]:
        """Several systems get the sub-folders 1, 2 and so on, as they are numbered in tables."""
        if folder.exists() and not folder.is_dir():
            raise ConfigurationError("this is a file, but --html needs a folder.", folder)
        folders = (folder / str(n) if count > 1 else folder for n in range(1, count + 1))
        return [cls(each, ids, overwrite) for each in folders]

    def add(self, reference: Reference, predicted: Document, metrics: Set[str]) -> None:
        gold, found = reference.document, reference.counted(predicted)
        found = found.copy(layers_only=True)
        found.edus = [edu for edu in found.edus if edu.start < edu.stop]
        if reference.convention == "conll":
            found.relations = comparable(found, "conll")
        layers = {layer for metric in metrics for layer in METRICS[metric]}
        if "parser" in metrics:
            layers |= {"Connective", "NonExplicit"}
        level = 3 if reference.convention == "conll" else reference.sense_level
        as_scored = partial(comparable, convention=reference.convention, sense_level=level)
        page = html.comparison(gold, found, layers, level, as_scored)
        name = self._names[gold.id].popleft()
        content = html.in_folder(page.html.encode(), name, self._count)
        self._ledger.write(self._folder / f"{name}.html", content)
        self._entries.append((name, page.entry))

    def finish(self) -> None:
        for name, pieces in corpus.collection_files(self._entries):
            self._ledger.write(self._folder / name, pieces)
