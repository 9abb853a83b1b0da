import pytest
from inception_support import Inception

from discas.cli.main import execute
from discas.core.reader_writer import ReadOptions
from discas.engine.config.descriptors import load_pipeline
from discas.engine.inputs.discovery import read_documents
from discas.formats.native.json_output import json_line, to_json


@pytest.fixture(scope="session")
def real(format_samples):
    """The files that a running INCEpTION 41.4 wrote."""
    if not (folder := format_samples / "inception/41.4").is_dir():
        pytest.skip("there is no formats/inception/41.4 beside DISCAS_CORPORA")
    return folder


@pytest.fixture
def documents_of():
    def documents_of(path, *settings):
        spec = load_pipeline(None, [f"reader.{setting}" for setting in settings])
        return {own.id: own for own in read_documents([path], ReadOptions(gold=True), spec)}

    return documents_of


@pytest.fixture
def imported(tmp_path):
    """Makes a project of some documents with `inception-project`, and imports it."""

    def imported(*documents, options=()):
        folder = tmp_path / f"project{len(list(tmp_path.glob('project*.zip')))}"
        folder.mkdir()
        for number, document in enumerate(documents):
            (folder / f"{number}.json").write_bytes(json_line(to_json(document)))
        assert execute(["inception-project", str(folder), "-o", f"{folder}.zip", *options]) == 0
        return Inception(f"{folder}.zip")

    return imported
