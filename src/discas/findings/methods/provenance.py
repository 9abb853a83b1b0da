"""What the documents record of their analysis, as sentences."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from discas.core.errors import DiscasError
from discas.core.languages import base_language
from discas.core.values import Analysis
from discas.core.version import __version__
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.registry import bundled_pipelines
from discas.engine.config.specs import ComponentSpec
from discas.engine.language_names import NAMES
from discas.findings.corpus.comparability import fingerprint_of, short_fingerprint
from discas.findings.corpus.outline import Outline
from discas.findings.methods.references import ENCODERS


def listed(names: Iterable[str], joint: str = "and") -> str:
    *others, last = names
    return f"{', '.join(others)} {joint} {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@dataclass
class _Alike:
    analysis: Analysis | None
    fingerprint: str
    documents: int = 0
    words: int = 0


class Provenance:
    def __init__(self) -> None:
        self._alike: dict[tuple[str, str], _Alike] = {}

    def add(self, passages: Sequence[Outline]) -> None:
        first = passages[0]
        key = base_language(first.language), fingerprint_of(first)
        alike = self._alike.setdefault(key, _Alike(first.analysis, short_fingerprint(first)))
        alike.documents += 1
        alike.words += sum(passage.words for passage in passages)

    @property
    def versions(self) -> list[str]:
        return [own.analysis.discas for own in self._alike.values() if own.analysis]

    @property
    def unrecorded(self) -> int:
        """The number of documents that do not say what analysed them."""
        return sum(own.documents for own in self._alike.values() if not own.analysis)

    def sentences(self) -> Iterator[str]:
        for (language, _), own in self._alike.items():
            noun = f"{NAMES[language]} document" if language in NAMES else "document"
            texts = f"{counted(own.documents, noun)} ({counted(own.words, 'word')})"
            if not own.analysis:
                yield f"We used the existing annotation of {texts}."
                continue
            yield (
                f"We analysed {texts} with discas {own.analysis.discas}, using the pipeline "
                f"{own.analysis.pipeline} (fingerprint {own.fingerprint})."
            )
            details = own.analysis.details
            yield from _settings(own.analysis)
            yield from _models(_entries(details, "models"))
            yield from _kept(details.get("kept"))


def _entries(details: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    """A record comes from a file, and may have any shape."""
    entries = details.get(key)
    return [own for own in entries if isinstance(own, dict)] if isinstance(entries, list) else []


def _bundled_stages(analysis: Analysis) -> dict[str, ComponentSpec] | None:
    """Those of the pipeline with this name, if the installed version made the analysis."""
    if analysis.discas == __version__ and analysis.pipeline in bundled_pipelines():
        with suppress(DiscasError):  # It may need an extra that is not installed.
            spec = load_pipeline(bundled_pipelines()[analysis.pipeline])
            return {component.id: component for component in spec.components}
    return None


def _settings(analysis: Analysis) -> Iterator[str]:
    """How the stages differed from the bundled pipeline's, or else what they were."""
    stages = {str(stage.get("id")): stage for stage in _entries(analysis.details, "stages")}
    usual, settings = _bundled_stages(analysis), []
    if usual is None and stages:
        yield f"Its stages were {listed(str(stage.get('use')) for stage in stages.values())}."
    for id, stage in stages.items():
        bundled = (usual or {}).get(id)
        if usual and not (bundled and bundled.use == stage.get("use")):
            settings.append(f"{stage.get('use')} as its stage {id}")
        given = stage.get("parameters")
        for name, value in given.items() if isinstance(given, dict) else ():
            if not bundled or getattr(bundled.parameters, name, None) != value:
                shown = value if isinstance(value, str) else json.dumps(value)
                settings.append(f"{id}.{name}={shown}")
    if settings:
        yield f"It ran with {listed(settings)}."
    if absent := [id for id in usual or () if stages and id not in stages]:
        yield f"It ran without {listed(absent)}."


def _models(models: list[dict[str, Any]]) -> Iterator[str]:
    """Models of which the same can be said share a sentence."""
    names: dict[tuple[str, str, str], dict[str, None]] = {}
    for model in models:
        data, size = model.get("data"), model.get("documents")
        data = data or (counted(size, "document") if isinstance(size, int) else "")
        facts = str(model.get("base", "")), str(data).rstrip("."), str(model.get("licence", ""))
        names.setdefault(facts, {})[str(model.get("name"))] = None
    for (base, data, licence), own in names.items():
        s, was, verb = ("s", "were", "are") if len(own) > 1 else ("", "was", "is")
        source = f" ({ENCODERS[base]})" if base in ENCODERS else ""
        claims = [
            base and f"{verb} built on {base}{source}",
            data and f"{was} trained on {data}",
            licence and f"{verb} under the licence {licence.rstrip('.')}",
        ]
        if any(claims):
            yield f"The model{s} {listed(own)} {listed(filter(None, claims))}."
        else:
            yield f"It used the model{s} {listed(own)}."


def _kept(kept: Any) -> Iterator[str]:
    layers = kept.get("layers") if isinstance(kept, dict) else None
    if layers and isinstance(layers, list):
        earlier = kept.get("analysis")
        maker = isinstance(earlier, dict) and earlier.get("pipeline")
        origin = f"the output of the pipeline {maker}" if maker else "the input"
        yield f"It took these layers from {origin}: {listed(map(str, layers))}."
