"""Which senses to offer first for a connective."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import as_file, files
from typing import Final

from discas.core.document import Document
from discas.core.languages import base_language
from discas.formats.pdtb.inventories import read_inventory
from discas.lexicons.matching import entry_at, spellings

_MOST: Final = 6


@cache
def _listed(language: str) -> dict[str, list[str]]:
    """The bundled lexicon's senses for each connective, commonest first."""
    listed: dict[str, list[str]] = defaultdict(list)
    lexicon = files("discas.descriptors") / "wordlists" / f"connectives-{language}.tsv"
    if language.isalpha() and lexicon.is_file():
        with as_file(lexicon) as path:
            for use in read_inventory(path).added:
                listed[use.entry] += use.senses
    return dict(listed)


class Suggestions:
    """The senses that the model gave a connective in this folder, and then the lexicon's."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def learn(self, model: Document) -> None:
        words = spellings(model)
        for relation in model.relations:
            entry = entry_at(relation.connective, words)
            self._given[base_language(model.language), entry].update(relation.senses[:1])

    def senses(self, document: Document, connective: Sequence[int]) -> list[str]:
        language = base_language(document.language)
        entry = entry_at(tuple(connective), spellings(document))
        given = self._given.get((language, entry), Counter()).most_common()
        ranked = [*(sense for sense, _ in given), *_listed(language).get(entry, ())]
        return list(dict.fromkeys(ranked))[:_MOST]
