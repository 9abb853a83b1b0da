"""`discas train`: from a pipeline and a corpus to a folder with models and a pipeline."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError
from discas.core.models import ARRAYS, MANIFEST
from discas.engine.batches.ledger import Ledger
from discas.engine.batches.released import TRAINED_HEADER
from discas.engine.loading.components import bundled_readers
from discas.engine.loading.descriptors import load_pipeline
from discas.engine.loading.specs import PipelineSpec, write_pipeline
from discas.training.corpus import Progress, listed, no_progress, read_corpus
from discas.training.fitting import Fitting, chosen_components, model_of

WORK_FOLDER: Final = ".training"
_PIPELINE: Final = "pipeline.yaml"
_CORPUS_SUFFIXES: Final = {".conllu", ".conll", ".rels", ".tok", ".pipe", ".rs3", ".rs4", ".xmi"}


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
    overwrite: bool = False,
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
    ledger = Ledger(folder, "train", overwrite)
    copied = _files(_own_models(spec, folder), folder)
    foreseen = (folder / id / name for id in chosen for name in (MANIFEST, ARRAYS))
    ledger.check(dict.fromkeys([folder / _PIPELINE, *foreseen, *copied]))
    if not overwrite and _is_corpus_folder(ledger, Path(corpus).resolve()):
        raise ConfigurationError(
            "this folder holds a corpus. Name a new folder with -o, or add --overwrite.", output
        )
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
    path = _publish(spec, _own_models(spec, folder) | models, ledger)
    shutil.rmtree(work)
    return Path(output) / path.name


def _check_output(folder: Path, ids: Iterable[str]) -> None:
    for path in (*folder.parents, folder, *(folder / id for id in ids)):
        if path.exists() and not path.is_dir():
            raise ConfigurationError("this is a file, but -o needs a folder here.", path)


def _is_corpus_folder(ledger: Ledger, corpus: Path) -> bool:
    folder = ledger.folder
    if not folder.is_dir() or ledger.lists(folder / _PIPELINE):
        return False
    shown = [path for path in folder.iterdir() if not path.name.startswith(".")]
    return (
        bool(shown and folder.is_relative_to(corpus))
        or any(path.suffix.lower() in _CORPUS_SUFFIXES and not ledger.lists(path) for path in shown)
        or any(reader.create().claims(folder) for reader in bundled_readers())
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


def _files(models: Mapping[str, Path], folder: Path) -> dict[Path, Path]:
    """The models' files by where they go. Each manifest comes last, as it completes a model."""
    return {
        folder / id / file.relative_to(model): file
        for id, model in models.items()
        for file in sorted(filter(Path.is_file, model.rglob("*")), key=lambda f: f.name == MANIFEST)
    }


def _publish(spec: PipelineSpec, models: Mapping[str, Path], ledger: Ledger) -> Path:
    folder = ledger.folder
    files, path = _files(models, folder), folder / _PIPELINE
    ledger.check([path, *files])
    # File by file, so that a model card beside them stays.
    for target, file in files.items():
        ledger.write(target, file.read_bytes())
    draft = folder / f"{WORK_FOLDER}.yaml"
    write_pipeline(spec, draft, {id: folder / id for id in models})
    ledger.write(path, TRAINED_HEADER + draft.read_bytes())
    draft.unlink()
    ledger.save()
    return path
