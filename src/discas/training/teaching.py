"""Loading the pipeline that an encoder learns from, and the text that it is to label."""

from collections.abc import Sequence
from pathlib import Path

from discas.core.annotator import Teacher
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.core.reader_writer import ReadOptions
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.specs import PipelineSpec
from discas.engine.inputs.discovery import read_documents
from discas.engine.pipeline import Pipeline


def check_teaching(
    spec: PipelineSpec,
    chosen: Sequence[str],
    teacher: str | Path | None,
    unlabelled: Sequence[str | Path],
) -> None:
    if bool(teacher) != bool(unlabelled):
        raise ConfigurationError("--teacher and --unlabelled go together. Give both.")
    trained = (resource for resource in spec.resources if resource.id in chosen)
    if teacher and not any(getattr(each.factory, "takes_teacher", False) for each in trained):
        raise ConfigurationError(
            "nothing that is trained here learns from a teacher. Train all of a neural pipeline, "
            "or leave out --teacher."
        )


def load_teacher(name: str | Path, unlabelled: Sequence[str | Path], encoding: str) -> Teacher:
    pipeline = Pipeline(spec := load_pipeline(name))
    options = ReadOptions(encoding=encoding, language=spec.language)
    found = (each for each in read_documents(unlabelled, options, spec) if each.text.strip())
    if not (texts := [Document(each.text, each.id, each.language) for each in found]):
        raise InputError("there is no text here for the teacher to label.", Path(unlabelled[0]))
    pipeline.load()

    def analyse(document: Document) -> None:
        try:
            pipeline.process(document)
        except InputError as error:
            raise InputError(f"the teacher cannot label {document.id}: {error}") from error

    return Teacher([stage.annotator for stage in pipeline.stages], analyse, texts)
