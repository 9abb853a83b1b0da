"""`discas train`: from a pipeline and a corpus to a folder with models and a pipeline."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError
from discas.core.files import write_atomically
from discas.core.models import MANIFEST
from discas.engine.loading.descriptors import load_pipeline
from discas.engine.loading.specs import PipelineSpec, write_pipeline
from discas.training.corpus import Progress, listed, no_progress, read_corpus
from discas.training.fitting import Fitting, chosen_components, model_of

WORK_FOLDER: Final = ".training"
_HEADER: Final = b"# Written by `discas train`.\n"


def train(
    pipeline: str | Path,
    corpus: str | Path,
    output: str | Path,
    *,
    split: str = "train",
    overrides: Iterable[str] = (),
    stages: Iterable[str] = (),
    seed: int = 0,
    reader: str | None = None,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> Path:
    """Train a pipeline, or only some `stages` of it, and return the new pipeline's file.

    `overrides` are as for `--set`, and `reader` as for `--from`. Nothing in `output` changes until
    every stage is trained; an interrupted run resumes from its checkpoints.
    """
    overrides, folder = listed(overrides), Path(output).resolve()
    spec = load_pipeline(pipeline, overrides, reader=reader)
    chosen = chosen_components(spec, listed(stages))
    _check_output(Path(output), chosen)
    entries = read_corpus(corpus, spec, split, encoding, progress, skip=folder)
    documents = [entry.document for entry in entries]
    work = folder / WORK_FOLDER
    try:
        models = Fitting(spec, documents, work, seed, progress).run(chosen)
    except BaseException:
        if not any(work.glob("checkpoints/*/*")):
            shutil.rmtree(work, ignore_errors=True)
        raise
    # How the corpus was read says nothing about what the new pipeline will be given.
    spec = load_pipeline(pipeline, [o for o in overrides if not o.strip().startswith("reader.")])
    path = _publish(spec, _own_models(spec, folder) | models, folder)
    shutil.rmtree(work)
    return Path(output) / path.name


def _check_output(folder: Path, ids: Iterable[str]) -> None:
    for path in (*folder.parents, folder, *(folder / id for id in ids)):
        if path.exists() and not path.is_dir():
            raise ConfigurationError("this is a file, but -o needs a folder here.", path)
    path = folder / "pipeline.yaml"
    if path.exists() and not path.read_bytes().startswith(_HEADER.strip()):
        raise ConfigurationError(
            "training would overwrite this file, which it did not write. Choose another -o.", path
        )


def _own_models(spec: PipelineSpec, folder: Path) -> dict[str, Path]:
    """The models to copy so that the folder stands alone: all that no bundled descriptor names."""
    return {
        component.id: model
        for component in spec.components
        if "model" in component.customised
        and (model := model_of(component))
        and not model.resolve().is_relative_to(folder)
    }


def _publish(spec: PipelineSpec, models: Mapping[str, Path], folder: Path) -> Path:
    for id, model in models.items():
        # File by file, so that a model card beside them stays; the manifest completes a model.
        for file in sorted(
            filter(Path.is_file, model.rglob("*")), key=lambda f: f.name == MANIFEST
        ):
            write_atomically(folder / id / file.relative_to(model), file.read_bytes())
    path, draft = folder / "pipeline.yaml", folder / f"{WORK_FOLDER}.yaml"
    write_pipeline(spec, draft, {id: folder / id for id in models})
    write_atomically(path, _HEADER + draft.read_bytes())
    draft.unlink()
    return path
