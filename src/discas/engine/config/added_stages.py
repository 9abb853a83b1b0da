"""Where a stage goes that `--set` adds to a pipeline."""

from collections.abc import Sequence

from discas.core.errors import unknown_name
from discas.engine.config.settings import Setting
from discas.engine.config.specs import ComponentSpec

PLACES = (("before",), ("after",))


def position_for(new: ComponentSpec, stages: Sequence[ComponentSpec], place: Setting | None) -> int:
    """Where `place` says; else before the first stage that needs it and has what it needs."""
    ids = [stage.id for stage in stages]
    if place:
        if place.typed not in ids:
            raise place.origin.error(unknown_name("stage", place.typed or "", ids))
        return ids.index(place.typed) + (place.keys == ("after",))
    added, others = new.create(), [stage.create() for stage in stages]
    suppliers = [n for n, other in enumerate(others, 1) if other.provides & added.requires]
    later = range(max(suppliers, default=0), len(others))
    return next((n for n in later if others[n].requires & added.provides), len(others))
