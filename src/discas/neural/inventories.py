"""The inventory of connectives that the connective and sense stages each store with their model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from discas.algorithms.inventory import Inventory
from discas.formats.pdtb.inventories import read_inventory
from discas.neural.passage import Passage
from discas.neural.stage import HeadParameters


class InventoryParameters(HeadParameters):
    lexicon: Path | None = Field(
        None, description="A lexicon of your own, which adds or forbids connectives (--lexicon)."
    )
    inventory: Path | None = Field(
        None, description="Training: the language's connectives, with their classes and senses."
    )


def counted_inventory(
    parameters: InventoryParameters, learned: Mapping[str, Any], passages: Sequence[Passage]
) -> Inventory:
    inventory = Inventory.from_json(learned.get("inventory", {}))
    if parameters.inventory:
        inventory = Inventory(read_inventory(parameters.inventory).added, inventory.tallies)
    return inventory.counted([(passage.text(), passage.relations) for passage in passages])
