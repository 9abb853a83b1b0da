"""The inventories of connectives that the connective and sense stages store with their models."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Final

from pydantic import Field

from discas.formats.pdtb.inventories import read_inventory
from discas.lexicons.elision import is_reflexive, with_french_forms
from discas.lexicons.inventory import Inventory, Use
from discas.lexicons.matching import Match, Text
from discas.neural.passage import Passage
from discas.neural.stage import HeadParameters

_EVERY_LANGUAGE: Final = ""


class InventoryParameters(HeadParameters):
    lexicon: Path | None = Field(
        None, description="A lexicon of your own, which adds or forbids connectives (--lexicon)."
    )
    inventory: Path | None = Field(
        None,
        description="Training: the language's connectives, with their classes and senses; or a "
        "folder with connectives-CODE.tsv for each of several languages.",
    )


def with_forms(uses: Iterable[Use], language: str) -> list[Use]:
    return list(with_french_forms(uses) if language == "fr" else uses)


def find_candidates(inventory: Inventory, text: Text, language: str) -> list[Match]:
    matches = inventory.find(text)
    return [m for m in matches if not is_reflexive(m, text.words)] if language == "fr" else matches


def files_by_language(folder: Path, prefix: str) -> list[tuple[str, Path]]:
    """The files PREFIX-CODE.tsv and PREFIX-CODE.ANYTHING.tsv."""
    paths = sorted(folder.glob(f"{prefix}-*.tsv"))
    return [(path.name.removeprefix(f"{prefix}-").partition(".")[0], path) for path in paths]


class Inventories:
    """One inventory whatever the language, or else one for each. `added` are a user's phrases."""

    def __init__(self, learned: Mapping[str, Any] = {}, added: Sequence[Use] = ()) -> None:
        single = {_EVERY_LANGUAGE: learned["inventory"]} if "inventory" in learned else {}
        self._stored: dict[str, Any] = learned.get("inventories", single)
        self._added = added
        self._made: dict[str, Inventory] = {}

    @property
    def multilingual(self) -> bool:
        """If so, the heads are not told which phrase they judge, so that they transfer."""
        return bool(self._stored.keys() - {_EVERY_LANGUAGE})

    @property
    def senses(self) -> set[str]:
        return {sense for code in self._stored for use in self[code].uses for sense in use.senses}

    def __bool__(self) -> bool:
        return bool(self._stored)

    def __getitem__(self, language: str) -> Inventory:
        if language not in self._made:
            stored = self._stored.get(language if self.multilingual else _EVERY_LANGUAGE, {})
            known = Inventory.from_json(stored)
            if self.multilingual:
                known = Inventory(with_forms(known.uses, language), known.tallies)
            added = with_forms(self._added, language)
            new = [use for use in added if use.kind or not known.uses_of(use.entry)]
            self._made[language] = known.with_uses(new) if new else known
        return self._made[language]

    def counted(self, listed: Path | None, passages: Sequence[Passage]) -> dict[str, Any]:
        """What to store in `learned`, with the phrases of `listed` and the passages' tallies."""
        paths = {_EVERY_LANGUAGE: listed} if listed else {}
        if listed and listed.is_dir():
            paths = dict(files_by_language(listed, "connectives"))
        elif listed and self.multilingual:
            paths = {passage.language: listed for passage in passages}
        several = self.multilingual or _EVERY_LANGUAGE not in (paths or {_EVERY_LANGUAGE})

        def one(code: str) -> dict[str, Any]:
            inventory = Inventory.from_json(self._stored.get(code, {}))
            if code in paths:
                inventory = Inventory(read_inventory(paths[code]).added, inventory.tallies)
            own = (each for each in passages if code in (_EVERY_LANGUAGE, each.language))
            return inventory.counted([(each.text(), each.relations) for each in own]).to_json()

        if not several:
            return {"inventory": one(_EVERY_LANGUAGE)}
        codes = {*self._stored, *paths, *(passage.language for passage in passages)}
        return {"inventories": {code: one(code) for code in sorted(codes - {_EVERY_LANGUAGE})}}
