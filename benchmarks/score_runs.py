"""Scoring variants of the bundled pipelines on the dev splits, with the results cached."""

import pickle
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from discas.core.errors import ConfigurationError
from discas.engine.config.components import load_component
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.specs import ComponentSpec, PipelineSpec
from discas.engine.fingerprints import components_digest, digest
from discas.evaluation.reference import Reference, references
from discas.evaluation.results import Result
from discas.evaluation.run import score_systems
from discas.evaluation.systems import Predictor
from discas.evaluation.tables import Table, f1_cell, metric_name
from discas.training.corpus import layers_of, read_corpus
from discas.training.run import train

TALKS = {
    "German": "de",
    "Portuguese": "pt",
    "Russian": "ru",
    "Polish": "multi",
    "Turkish": "multi",
    "Lithuanian": "multi",
    "English": "multi",
}
"""The pipeline for each language of TED-MDB."""
CORPORA = {
    "GUM": "gum",
    "ANNODIS": "disrpt/fra.sdrt.annodis",
    "TED-MDB": "ted-mdb/English",
    "TED-MDB in DISRPT": "disrpt/eng.pdtb.tedm",
    "GUM in DISRPT": "disrpt/eng.pdtb.gum",
    "PCC": "pcc",
    "GCDT": "gcdt",
    "NLDT": "disrpt/nld.rst.nldt",
    "RST Spanish Treebank": "disrpt/spa.rst.rststb",
    "CSTNews": "disrpt/por.rst.cstn",
    "RuRSTreebank": "disrpt/rus.rst.rrt",
    **{f"TED-MDB, {name}": f"ted-mdb/{name}" for name in TALKS},
}
STAGE_ORDER = ["chunks", "boundary", "repair", "connective", "arguments", "nonexplicit", "sense"]


def stage(id: str, use: str) -> ComponentSpec:
    return replace(load_component(use, "annotator"), id=id)


def stages_of(spec: PipelineSpec, *ids: str) -> list[ComponentSpec]:
    return [each for each in spec.stages if each.id in ids]


def with_stages(spec: PipelineSpec, stages: list[ComponentSpec], without: str = "") -> PipelineSpec:
    """The pipeline with these stages added, or in the place of its own with the same ids."""
    by_id = {each.id: each for each in (*spec.stages, *stages) if each.id != without}
    return replace(spec, stages=tuple(by_id[id] for id in sorted(by_id, key=STAGE_ORDER.index)))


@dataclass
class Runs:
    corpora: Path
    cache: Path
    fresh: bool = False
    skipped: list[str] = field(default_factory=list)
    """The runs whose model or library is not installed."""
    _read: dict[str, list[Reference]] = field(default_factory=dict)
    _made: set[Path] = field(default_factory=set)

    def dev(self, corpus: str) -> list[Reference]:
        if corpus not in self._read:
            entries = read_corpus(self.corpora / CORPORA[corpus], load_pipeline(None), "dev")
            self._read[corpus] = references(entries)
        return self._read[corpus]

    def _is_cached(self, path: Path) -> bool:
        known = path.exists() and (not self.fresh or path in self._made)
        self._made.add(path)
        return known

    def score(
        self, name: str, spec: PipelineSpec, corpus: str, raw: bool = False, gold: str = ""
    ) -> Result | None:
        """The cache follows models, parameters and annotators' own modules, but no other code."""
        path = self.cache / f"{digest([components_digest(spec.components), corpus, raw, gold])}.pkl"
        if not self._is_cached(path):
            print(f"{corpus}: {name}", file=sys.stderr)
            dev = self.dev(corpus)
            layers = layers_of(reference.document for reference in dev)
            try:
                predictor = Predictor(name, spec, layers, raw, gold.split())
                evaluation = score_systems([predictor], dev)
            except ConfigurationError as error:
                self.skipped.append(f"{name}: {error}")
                return None
            if evaluation.failures:
                sys.exit("\n".join(evaluation.failures))
            self.cache.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(evaluation.results[0]))
        result: Result = pickle.loads(path.read_bytes())
        return replace(result, name=name)

    def retrained(self, pipeline: str, corpus: str, setting: str) -> PipelineSpec:
        spec = load_pipeline(pipeline, [setting])
        folder = self.cache / f"{pipeline}-{components_digest(spec.components)}"
        if not self._is_cached(folder / "pipeline.yaml"):
            print(f"{corpus}: training {pipeline} with {setting}", file=sys.stderr)
            train(pipeline, self.corpora / CORPORA[corpus], folder, overrides=[setting])
        return load_pipeline(folder)


def f1_table(results: Iterable[Result | None], metrics: Sequence[str]) -> str:
    rows = [
        [result.name, *(f1_cell(result.metrics.get(metric)) for metric in metrics)]
        for result in filter(None, results)
    ]
    return Table("", ["Pipeline", *map(metric_name, metrics)], rows).markdown()


def bundled(runs: Runs, name: str, corpus: str, raw: bool = False) -> Result | None:
    label = f"`{name}`, raw text" if raw else f"`{name}`"
    return runs.score(label, load_pipeline(name), corpus, raw)
