"""Pairing heads with the encoder that they were trained over, among the bundled models.

A folder that an earlier release trained names the bundled models of its day without holding
them. Those stay bundled, under that release's name.
"""

from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path

from discas.core.errors import ConfigurationError
from discas.core.models import read_manifest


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


def matching_models(models: Mapping[str, Path]) -> Iterator[tuple[str, Path | None]]:
    """The models to change so that all fit the user's own, or else the first, which is the encoder.

    Each comes with the bundled model to take its place, or None if there is none.
    """
    if len({model.parent for model in models.values()}) < 2:
        return
    bundled = Path(str(files("discas.models"))).resolve()
    encoders = {id: own for id, model in models.items() if (own := _encoder_of(model))}
    ranked = sorted(encoders, key=lambda id: models[id].is_relative_to(bundled))
    for id in ranked[1:]:
        if encoders[id] != (wanted := encoders[ranked[0]]):
            others = sorted(bundled.glob(f"*/{models[id].name}"))
            fitting = (other for other in others if _encoder_of(other) == wanted)
            yield id, next(fitting, None) if models[id].is_relative_to(bundled) else None
