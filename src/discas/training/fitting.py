"""Fitting a pipeline's trainable resources and stages, in order."""

import json
import logging
import shutil
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from discas.core.annotator import Calibrated, Teacher, Trainable, Training, is_optional
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.core.layers.built_in import LAYERS
from discas.engine import checks
from discas.engine.checks import Stage
from discas.engine.config.specs import ComponentSpec, PipelineSpec
from discas.engine.failures import no_exit
from discas.engine.pipeline import Pipeline
from discas.formats.corpus_record import infer_annotated
from discas.storage.files import write_atomically
from discas.storage.model_files import MANIFEST, record_provenance
from discas.training import calibrating, provenance
from discas.training.corpus import Progress, layers_of, no_progress
from discas.training.supply import add_layers, suppliers

log = logging.getLogger("discas")


def chosen_components(spec: PipelineSpec, only: Collection[str] = ()) -> list[str]:
    """The ids to train. Naming a resource also names the stages that need it."""
    needs = {stage.id: set(stage.create().needs) for stage in spec.stages}
    used = set(needs).union(*needs.values())
    trainable = [c.id for c in spec.components if issubclass(c.factory, Trainable) and c.id in used]
    if not trainable:
        raise ConfigurationError("no stage of this pipeline can be trained.", spec.name)
    for name in only:
        if name not in trainable:
            raise ConfigurationError(unknown_name("trainable stage", name, trainable))
    return [id for id in trainable if not only or ({id} | needs.get(id, set())) & set(only)]


def model_of(component: ComponentSpec) -> Path | None:
    """The folder of the component's model, if it has been made."""
    folder = getattr(component.parameters, "model", None)
    return folder if isinstance(folder, Path) and (folder / MANIFEST).is_file() else None


class Fitting:
    """One training run. It adds to `documents` what the stages require and they lack.

    Models go to `work/models/<id>`, and checkpoints to `work/checkpoints/<id>`. The stages that
    can be are calibrated on `held_out`.
    """

    def __init__(
        self,
        spec: PipelineSpec,
        documents: Sequence[Document],
        work: Path,
        seed: int = 0,
        progress: Progress = no_progress,
        weights: Mapping[Document, float] = {},
        held_out: Sequence[Document] = (),
        teacher: Teacher | None = None,
    ) -> None:
        self._weights, self._held_out, self._teacher = weights, held_out, teacher
        self._work, self._seed, self._progress = work, seed, progress
        self._documents = [document for document in documents if document.text.strip()]
        self._pipeline = Pipeline(spec, given=layers_of(self._documents))
        self._specs = {component.id: component for component in spec.components}
        self._ready: set[str] = set()
        self._recipes: dict[str, Any] = {}
        for document in self._documents:
            self._pipeline.declare(document)
        infer_annotated(self._documents)

    def run(self, chosen: Collection[str]) -> dict[str, Path]:
        """Fit and save those of the components that the corpus has gold for."""
        data = provenance.data(self._documents)
        if self._teacher:
            texts = self._teacher.texts
            words = sum(len(each.text.split()) for each in texts)
            data["unlabelled"] = {"words": words, "sha256": provenance.data(texts)["sha256"]}
        if self._weights:
            runs = groupby(self._weights.values())
            data["weights"] = [{"documents": len([*own]), "weight": each} for each, own in runs]
        # Settled first, so that what a stage predicts is never taken for gold.
        lessons = self._lessons(chosen)
        stages, components = _without_spare(self._pipeline.stages, lessons), {}
        for id, documents in lessons.items():
            if id in self._pipeline.resources:
                component: Any = self._pipeline.resources[id]
                users = [stage for stage in stages if id in stage.annotator.needs]
                earlier = [s for s in stages[: stages.index(users[0])] if s.id not in lessons]
                self._supply(documents, users[0], earlier)
            else:
                position = [stage.id for stage in stages].index(id)
                component = stages[position].annotator
                self._supply(documents, stages[position], stages[:position])
                documents = _fit_for(stages[position], documents)
                self._load(*component.needs)
            self._fit(id, component, documents, data)
            components[id] = component
        self._calibrate(stages, components)
        return {id: self._save(id, component) for id, component in components.items()}

    def _calibrate(self, stages: Sequence[Stage], trained: Collection[str]) -> None:
        due = [s for s in stages if s.id in trained and isinstance(s.annotator, Calibrated)]
        if self._held_out and due:
            self._progress("calibrating", 0, 0)
            needed = stages[: stages.index(due[-1]) + 1]
            self._load(*(id for stage in needed for id in (*stage.annotator.needs, stage.id)))
            calibrating.calibrate(needed, trained, self._held_out)
            for stage in due:
                self._recipes[stage.id]["calibration_data"] = provenance.data(self._held_out)
        elif self._held_out:
            log.warning("None of the trained stages can be calibrated.")

    def _lessons(self, chosen: Collection[str]) -> dict[str, list[Document]]:
        """The documents that each component learns from, resources first."""
        stages = [stage for stage in self._pipeline.stages if stage.id in chosen]
        gold = {stage.id: _with_gold(stage, self._documents) for stage in stages}
        resources = self._pipeline.resources
        students = {id for id in resources if self._teacher and resources[id].takes_teacher}
        taught = {s.id for s in stages if gold[s.id] or students.intersection(s.annotator.needs)}
        untaught = [stage for stage in stages if stage.id not in taught]
        for stage in untaught:
            lack = f"the corpus has no {' or '.join(sorted(_targets(stage)))} annotation"
            spared = model_of(self._specs[stage.id]) or _is_optional(stage)
            if len(untaught) == len(stages) or not spared:
                raise InputError(
                    f"{lack} for stage '{stage.id}' to learn from. Give a corpus that has it, "
                    "or name the stages to train with --stage."
                )
        for stage in untaught:
            proviso = " if the encoder stays as it is" if _is_optional(stage) else ""
            log.warning(
                "%s: the corpus has no annotation for it, so it keeps its model%s.",
                stage.id,
                proviso,
            )
        shared = {id: self._documents for id in resources if id in chosen}
        return shared | {id: documents for id, documents in gold.items() if id in taught}

    def _load(self, *ids: str) -> None:
        components = self._pipeline.resources | {s.id: s.annotator for s in self._pipeline.stages}
        for id in ids:
            if id not in self._ready:
                with no_exit():
                    components[id].load()
                self._ready.add(id)

    def _can_run(self, stage: Stage) -> bool:
        return all(
            id in self._ready
            or not issubclass(self._specs[id].factory, Trainable)
            or model_of(self._specs[id])
            for id in (stage.id, *stage.annotator.needs)
        )

    def _supply(
        self, documents: Sequence[Document], stage: Stage, earlier: Sequence[Stage]
    ) -> None:
        wanted = set(stage.annotator.requires)
        if all(map(self._can_run, earlier)):
            # A stage may use a layer that it can do without, and will have it when it runs.
            wanted |= {layer for each in earlier for layer in _targets(each)}
        for done, document in enumerate(documents, 1):
            for supplier in suppliers(document, wanted, earlier):
                if _fault(document, supplier):
                    break
                self._load(*supplier.annotator.needs, supplier.id)
                add_layers(supplier, document)
                self._progress(f"{stage.id}: preparing", done, len(documents))

    def _fit(
        self, id: str, component: Any, documents: Sequence[Document], data: dict[str, Any]
    ) -> None:
        self._recipes[id] = {
            "descriptor": provenance.descriptor(self._specs[id]),
            "data": data | {"documents_used": len(documents)},
            "seed": self._seed,
        }

        def report(task: str, done: int, total: int) -> None:
            self._progress(f"{id}: {task}", done, total)

        weighed: set[Document] = set()

        def weight(document: Document) -> float:
            weighed.add(document)
            return self._weights.get(document, 1)

        report("training", 0, 0)
        training = Training(
            documents,
            self._seed,
            self._checkpoints(id),
            report,
            weight,
            self._teacher,
            self._held_out,
        )
        try:
            with no_exit():
                component.fit(training)
        except ValueError as error:  # What learners raise when there is too little to learn from.
            raise InputError(f"'{id}' cannot learn from this corpus: {error}") from error
        # A resource takes the weights for the stages that use it.
        alone = id not in self._pipeline.resources and not component.needs
        if alone and not weighed and len(set(map(weight, documents))) > 1:
            log.warning("%s: it takes no weights, so all documents count the same.", id)
        self._ready.add(id)

    def _save(self, id: str, component: Any) -> Path:
        folder = self._work / "models" / id
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        component.save(folder)
        neural = id in self._pipeline.resources or bool(component.needs)
        record_provenance(folder, self._recipes[id] | {"versions": provenance.versions(neural)})
        return folder

    def _checkpoints(self, id: str) -> Path:
        """The component's folder, emptied unless it and those before it are trained as before."""
        folder = self._work / "checkpoints" / id
        stamp, recipes = folder.with_suffix(".json"), json.dumps(self._recipes).encode()
        if folder.is_dir() and any(folder.iterdir()):
            if stamp.is_file() and stamp.read_bytes() == recipes:
                log.info("%s: resuming from its checkpoint.", id)
            else:
                log.warning("%s: the data or settings changed, so training starts anew.", id)
                shutil.rmtree(folder)
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(stamp, recipes)
        return folder


def _is_optional(stage: Stage) -> bool:
    return is_optional(stage.annotator, stage.annotator.parameters)


def _without_spare(stages: Sequence[Stage], trained: Collection[str]) -> list[Stage]:
    """An optional stage that is not trained may have no model for the new encoder."""
    kept: list[Stage] = []
    for stage in reversed(stages):
        required = any(stage.annotator.provides & later.annotator.requires for later in kept)
        if stage.id in trained or required or not _is_optional(stage):
            kept.append(stage)
    return kept[::-1]


def _targets(stage: Stage) -> set[str]:
    """The gold layers that a stage learns from. Boundaries are derived from EDUs."""
    return {"EDU" if layer == "Boundary" else layer for layer in stage.annotator.provides}


def _with_gold(stage: Stage, documents: Sequence[Document]) -> list[Document]:
    """The documents that are annotated for a stage; the others would teach it to find nothing."""
    targets = _targets(stage)
    marked = [document for document in documents if any(map(document.is_annotated, targets))]
    if any(document.has(layer) for document in marked for layer in targets):
        return marked
    # What a stage with types of its own learns from is its own affair.
    return [] if targets & set(LAYERS) else list(documents)


def _fault(document: Document, stage: Stage) -> str | None:
    try:
        checks.check_sentences(document)
        checks.check_document(document, [stage])
    except InputError as error:
        return f"{document.id}: {error}"
    return None


def _fit_for(stage: Stage, documents: Sequence[Document]) -> list[Document]:
    """The documents that have what the stage requires."""
    faults = [_fault(document, stage) for document in documents]
    if faults and all(faults):
        raise InputError(str(faults[0]))
    for fault in filter(None, faults):
        log.warning("%s It is left out of that stage's training.", fault)
    return [document for document, fault in zip(documents, faults, strict=True) if not fault]
