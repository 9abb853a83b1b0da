"""`evaluate --html`: a page of gold against predicted for each document, and an index."""

import unicodedata
from collections.abc import Set
from pathlib import Path

from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.files import write_atomically
from discas.engine.batches.names import safe_name
from discas.evaluation.alignment import align
from discas.evaluation.metrics import METRICS
from discas.evaluation.reference import Reference
from discas.evaluation.relation_metrics import comparable
from discas.views import html


class Pages:
    """The pages of one system."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries: list[tuple[str, bytes]] = []
        self._taken: set[str] = set()

    @classmethod
    def for_each(cls, folder: Path, count: int) -> list["Pages"]:
        """Several systems get the sub-folders 1, 2 and so on, as they are numbered in tables."""
        if folder.exists() and not folder.is_dir():
            raise ConfigurationError("this is a file, but --html needs a folder.", folder)
        return [cls(folder / str(n) if count > 1 else folder) for n in range(1, count + 1)]

    def add(self, reference: Reference, predicted: Document, metrics: Set[str]) -> None:
        gold, found = reference.document, align(reference.document, predicted).copy()
        found.edus = [edu for edu in found.edus if edu.start < edu.stop]
        if reference.convention == "conll":
            found.relations = comparable(found, "conll")
        layers = {layer for metric in metrics for layer in METRICS[metric]}
        if "parser" in metrics:
            layers |= {"Connective", "NonExplicit"}
        page = html.comparison(gold, found, layers, 3 if reference.convention == "conll" else 2)
        name = safe_name(gold.id)
        while (folded := unicodedata.normalize("NFD", name).casefold()) in self._taken:
            name += f"-{len(self._taken)}"
        self._taken.add(folded)
        write_atomically(self._folder / f"{name}.html", page.html)
        self._entries.append((name, page.entry))

    def finish(self) -> None:
        name, pieces = html.index(self._entries)
        write_atomically(self._folder / name, b"".join(pieces))
