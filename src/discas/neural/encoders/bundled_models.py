"""Pairing heads with the encoder that they were trained over, among the bundled models.

A folder that an earlier release trained names the bundled models of its day without holding
them. Those stay bundled, under that release's name.
"""

from collections.abc import Collection, Iterator, Mapping
from importlib.resources import files
from pathlib import Path

from discas.core.errors import ConfigurationError
from discas.storage.model_files import read_manifest


def _encoder_of(model: Path) -> str | None:
    """The fingerprint of the encoder that a model is, or that it belongs to."""
    from discas.neural.encoder import KIND, stored_adapter

    try:
        manifest = read_manifest(model)
        if manifest.get("kind") == KIND:
            return stored_adapter(model).fingerprint()
    except ConfigurationError:
        return None  # Loading it will say what is wrong.
    fingerprint: str | None = manifest.get("settings", {}).get("encoder")
    return fingerprint


def matching_models(
    models: Mapping[str, Path], named: Collection[str]
) -> Iterator[tuple[str, Path | None]]:
    """The models that do not fit the first that the user has `named`, or else the first of all.

    Each comes with the bundled model to take its place. A named one has none.
    """
    if len({model.parent for model in models.values()}) < 2:
        return
    bundled = Path(str(files("discas.models"))).resolve()
    encoders = {id: own for id, model in models.items() if (own := _encoder_of(model))}
    ranked = sorted(encoders, key=lambda id: id not in named)
    for id in ranked[1:]:
        if encoders[id] != (wanted := encoders[ranked[0]]):
            others = sorted(bundled.glob(f"*/{models[id].name}"))
            fitting = (other for other in others if _encoder_of(other) == wanted)
            yield id, None if id in named else next(fitting, None)
