"""`discas train`: from a pipeline and a corpus to a folder with models and a pipeline."""

import logging
import shutil
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Final

from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.engine.config.components import bundled_readers
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.model_matching import with_matching_models
from discas.engine.config.pipeline_files import write_pipeline
from discas.engine.config.specs import PipelineSpec
from discas.engine.output.ledger import Ledger
from discas.engine.output.released import TRAINED_HEADER
from discas.evaluation.checked import for_training
from discas.storage.model_files import ARRAYS, MANIFEST
from discas.training.corpus import Progress, listed, no_progress, read_corpus
from discas.training.fitting import Fitting, chosen_components, model_of
from discas.training.teaching import check_teaching, load_teacher

WORK_FOLDER: Final = ".training"
_PIPELINE: Final = "pipeline.yaml"
_CORPUS_SUFFIXES: Final = {".conllu", ".conll", ".rels", ".tok", ".pipe", ".rs3", ".rs4", ".xmi"}

log = logging.getLogger("discas")


def train(
    pipeline: str | Path,
    corpus: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    split: str | None = None,
    only: Iterable[str] = (),
    overrides: Iterable[str] = (),
    stages: Iterable[str] = (),
    seed: int = 0,
    reader: str | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
    weights: Sequence[float] = (),
    calibrate_on: str | None = None,
    teacher: str | Path | None = None,
    unlabelled: str | Path | Sequence[str | Path] = (),
    progress: Progress = no_progress,
) -> Path:
    """Train a pipeline's stages on annotated documents.

    Nothing in `output` changes until every stage is trained. The same call resumes an interrupted
    run from its checkpoints.

    Args:
        pipeline: A bundled name, a YAML file, or a folder that an earlier training wrote.
        corpus: A file or folder with gold annotation, or a list of them.
        output: The folder for the models and their `pipeline.yaml`.
        split: The split to learn from, or `all`. By default it is `train`, or the whole of a
            corpus that has no splits.
        only: Patterns of document ids, such as `GUM_news_*`. If there are any, other documents are
            neither learnt from nor calibrated on.
        overrides: Settings as `--set` takes them, such as `encoder.epochs=2`.
        stages: The ids of the stages to train; the others keep their models. By default all.
        seed: Seeds every random choice.
        reader: The corpus's format, whatever its extension.
        encoding: The encoding of the corpus's files.
        overwrite: Also replace files in `output` that discas did not write.
        weights: For each corpus, how often a neural stage reads it in an epoch.
        calibrate_on: The split on which the best checkpoint is chosen and the confidences are
            calibrated, such as `dev`.
        teacher: A neural pipeline whose analyses of `unlabelled` a neural one learns too.
        unlabelled: The files or folders of text that the teacher labels.
        progress: Called with the name of a task, the steps done, and the steps in all or 0.

    Returns:
        The new pipeline's file.
    """
    overrides, folder = listed(overrides), Path(output).resolve()
    corpora, patterns = listed(corpus), listed(only)
    _check_corpora(corpora, weights, split or "train", calibrate_on)
    spec = load_pipeline(pipeline, overrides, reader=reader, to_train=True)
    chosen = chosen_components(spec, listed(stages))
    check_teaching(spec, chosen, teacher, listed(unlabelled))
    _check_output(Path(output), chosen)
    ledger = Ledger(folder, "train", overwrite)
    copied = _files(_own_models(spec, folder), folder)
    foreseen = (folder / id / name for id in chosen for name in (MANIFEST, ARRAYS))
    ledger.check(dict.fromkeys([folder / _PIPELINE, *foreseen, *copied]))
    if not overwrite and any(_is_corpus_folder(ledger, Path(c).resolve()) for c in corpora):
        raise ConfigurationError(
            "this folder holds a corpus. Name a new folder with -o, or add --overwrite.", output
        )

    def read(path: str | Path, part: str | None) -> list[Document]:
        entries = read_corpus(
            path,
            spec,
            part or "train",
            encoding,
            progress,
            skip=folder,
            must_have_split=bool(split),
        )
        return _matching([entry.document for entry in for_training(entries, path)], patterns, path)

    parts = [read(path, split) for path in corpora]
    documents = [document for part in parts for document in part]
    weight_of = {d: weight for part, weight in zip(parts, weights, strict=False) for d in part}
    held_out = []
    if calibrate_on:
        offered = [document for path in corpora for document in read(path, calibrate_on)]
        held_out = _unseen(offered, documents, calibrate_on)
    work = folder / WORK_FOLDER
    taught = load_teacher(teacher, listed(unlabelled), encoding) if teacher else None
    try:
        models = Fitting(spec, documents, work, seed, progress, weight_of, held_out, taught).run(
            chosen
        )
    except BaseException:
        if not any(work.glob("checkpoints/*/*")):
            shutil.rmtree(work, ignore_errors=True)
        raise
    # How the corpus was read says nothing about what the new pipeline will be given.
    lasting = [override for override in overrides if not override.strip().startswith("reader.")]
    spec = load_pipeline(pipeline, lasting, to_train=True)
    for id, model in models.items():
        spec = spec.with_parameters(id, model=model)
    spec = with_matching_models(spec)
    path = _publish(spec, _own_models(spec, folder) | models, ledger)
    shutil.rmtree(work)
    return Path(output) / path.name


def _check_corpora(
    corpora: Sequence[str | Path], weights: Sequence[float], split: str, calibrate_on: str | None
) -> None:
    if not corpora:
        raise ConfigurationError("name a corpus to train on.")
    if weights and (len(weights) != len(corpora) or not all(0 < w <= 100 for w in weights)):
        raise ConfigurationError(
            f"give --weight once for each of the {len(corpora)} corpora, in their order, each "
            "above 0 and at most 100."
        )
    if calibrate_on == split:
        raise ConfigurationError("--calibrate-on needs another split than the one to learn from.")


def _matching(documents: list[Document], patterns: list[str], path: str | Path) -> list[Document]:
    found = [d for d in documents if not patterns or any(fnmatchcase(d.id, p) for p in patterns)]
    if documents and not found:
        raise ConfigurationError(
            f"no document's id matches {' or '.join(patterns[:3])}. One is {documents[0].id}.",
            path,
        )
    return found


def _unseen(offered: Sequence[Document], trained: Sequence[Document], split: str) -> list[Document]:
    """A document that is trained on would make the confidences too sure."""
    texts = {document.text for document in trained}
    unseen = [document for document in offered if document.text not in texts]
    if not unseen:
        raise ConfigurationError(
            f"all documents of the split '{split}' are trained on, so none is left to calibrate "
            f"on. Put some that are not in a sub-folder {split}, and the rest in train."
        )
    if left_out := len(offered) - len(unseen):
        log.warning("Calibration leaves out the documents that are trained on (%d).", left_out)
    return unseen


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
    """The models to copy so that the folder stands alone, whatever later releases bundle."""
    return {
        component.id: model
        for component in spec.components
        if (model := model_of(component)) and not model.resolve().is_relative_to(folder)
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
    return path
