"""The record of what analysed a document: the pipeline's stages, parameters and models."""

import json
from collections.abc import Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

import yaml

from discas.core.layers.built_in import DISCOURSE_LAYERS, LAYERS
from discas.core.values import Analysis
from discas.core.version import __version__
from discas.engine.config.specs import ComponentSpec, PipelineSpec, portable
from discas.engine.fingerprints import analysis_digest, deciding_parameters, digest

_CARD: Final = "README.md"
_SYNTAX: Final = frozenset(LAYERS) - frozenset(DISCOURSE_LAYERS)


def describe_pipeline(spec: PipelineSpec, components: Sequence[ComponentSpec]) -> Analysis:
    """What a pipeline says of itself in each document. It is the same on every machine.

    Args:
        spec: The pipeline.
        components: Those of its resources and stages that run.
    """
    details = {
        "language": spec.language,
        "stages": list(map(_stage, components)),
        "models": _models(components),
    }
    fingerprint = digest([__version__, spec.language, analysis_digest(components)])
    return Analysis(__version__, _name(spec), fingerprint, details)


def for_document(
    own: Analysis,
    inherited: Set[str],
    asked_for: Set[str],
    earlier: Analysis | None,
    detected_language: str | None,
) -> Analysis:
    """A pipeline's record, with what is particular to one document.

    Args:
        own: The record from `describe_pipeline`.
        inherited: The layers that the document brought and the stages did not replace.
        asked_for: The layers that the user asked to keep.
        earlier: What made the inherited layers, if a pipeline did.
        detected_language: The text's language, if it is not the pipeline's.
    """
    if not inherited and not detected_language:
        return own
    details, fingerprint = dict(own.details), own.fingerprint
    if detected_language:
        details["detected_language"] = detected_language
    # Tokens and syntax are input. A discourse layer that was not predicted here is part of the
    # result. All that was asked for counts, since a short text may lack some of those layers.
    if inherited - _SYNTAX:
        layers = sorted((inherited | asked_for) - _SYNTAX)
        fingerprint = digest([fingerprint, layers, earlier and earlier.fingerprint])
    if inherited:
        details["kept"] = {"layers": [*filter(inherited.__contains__, LAYERS)]}
        details["kept"]["layers"] += sorted(inherited - set(LAYERS))
        if earlier:
            details["kept"]["analysis"] = dict(zip(earlier._fields[:3], earlier[:3], strict=True))
    return own._replace(fingerprint=fingerprint, details=details)


def _name(spec: PipelineSpec) -> str:
    """A file goes by its name alone, since its path is of one machine and may name its user."""
    path = Path(spec.name)
    if path.name == "pipeline.yaml":
        return path.resolve().parent.name
    return path.stem if path.suffix.lower() in (".yaml", ".yml") else path.resolve().name


def _stage(component: ComponentSpec) -> dict[str, Any]:
    fields, values = type(component.parameters).model_fields, deciding_parameters(component)
    changed = {
        name: portable(values[name], lambda path: path.name)
        for name in component.customised
        if name in values
        and not (name == "model" and isinstance(values[name], Path))
        and not (name in fields and (fields[name].description or "").startswith("Training:"))
    }
    return {"id": component.id, "use": component.use} | ({"parameters": changed} if changed else {})


def _models(components: Sequence[ComponentSpec]) -> list[dict[str, Any]]:
    """The stages that were trained together, and have one card, are listed together."""
    stages: dict[str, list[str]] = {}
    for component in components:
        folder = getattr(component.parameters, "model", None)
        if isinstance(folder, Path):
            stages.setdefault(json.dumps(_model(folder.resolve())), []).append(component.id)
    return [json.loads(facts) | {"stages": ids} for facts, ids in stages.items()]


def _model(folder: Path) -> dict[str, Any]:
    is_part = not (folder / _CARD).is_file() and any(
        (folder.parent / name).is_file() for name in (_CARD, "pipeline.yaml")
    )
    home = folder.parent if is_part else folder
    manifest = _manifest(folder)
    data = _at(manifest, "provenance", "data")
    encoder = manifest if _at(manifest, "settings", "base") else _manifest(home / "encoder")
    stated = {
        "name": home.name,
        "documents": _at(data, "documents"),
        "tokens": _at(data, "tokens"),
        "base": _at(encoder, "settings", "base", "name"),
        **_card(home / _CARD),
    }
    return {key: value for key, value in stated.items() if value is not None}


def _manifest(folder: Path) -> Any:
    with suppress(OSError, ValueError):  # A plug-in's model need not have one.
        return json.loads((folder / "manifest.json").read_bytes())
    return None


def _card(path: Path) -> dict[str, str]:
    """The training data and the licence from a model card's YAML front matter."""
    with suppress(OSError, ValueError, yaml.YAMLError):
        before, front, _ = path.read_text(encoding="utf-8-sig").split("---\n", 2)
        stated = None if before else yaml.safe_load(front)
        return {key: str(value) for key in ("data", "licence") if (value := _at(stated, key))}
    return {}


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
