"""Pipelines that start from others, and bundled ones that are copied or printed."""

import shutil

import pytest

from discas import ConfigurationError
from discas.cli.main import execute
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.registry import bundled_pipelines


def configured(name):
    spec = load_pipeline(name)
    parts = (spec.reader, *spec.components, *spec.writers)
    return spec.language, [(part.id, part.factory, part.parameters) for part in parts]


def written(folder, text, name="mine.yaml"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize("name", bundled_pipelines())
def test_a_bundled_pipeline_is_the_same_copied_printed_or_extended(name, tmp_path, capsys):
    assert execute(["describe", name, "--yaml"]) == 0
    printed = written(tmp_path, capsys.readouterr().out, "printed.yaml")
    assert str(bundled_pipelines()[name].parents[1]) not in printed.read_text()
    copied = shutil.copy(bundled_pipelines()[name], tmp_path)
    for other in (printed, copied, written(tmp_path, f"extends: {name}")):
        assert configured(other) == configured(name)


def test_stages_are_changed_swapped_removed_and_added(tmp_path):
    spec = load_pipeline(
        written(
            tmp_path,
            """extends: fast-en
stages:
  - {id: connective, threshold: 0.9}
  - {id: sense, use: sense-commonest}
  - {id: tree, use: none}
  - {id: last, use: chunker}
  - {id: early, use: chunker, before: boundary}
""",
        )
    )
    stages = {stage.id: stage for stage in spec.stages}
    order = "tokens sentences early boundary repair connective arguments nonexplicit sense last"
    assert list(stages) == order.split()
    assert stages["connective"].parameters.threshold == 0.9
    assert stages["connective"].parameters.model.parent.name == "fast-en"
    assert stages["sense"].parameters.model.name == "sense-commonest"


def test_a_path_is_relative_to_the_file_that_gives_it(tmp_path):
    written(
        tmp_path / "a", "extends: classic-en\nstages: [{id: sense, model: own}]", "pipeline.yaml"
    )
    child = written(tmp_path / "b", "extends: ../a\nlanguage: en-GB")
    spec = load_pipeline(child, ["connective.threshold=0.7"])
    assert (spec.language, spec.stages[-1].parameters.model) == ("en-GB", tmp_path / "a/own")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("extends: mine.yaml", r"mine.yaml:1: .*extending itself"),
        ("extends: fast_en", r"mine.yaml:1: .*Did you mean 'fast-en'"),
        ("extends: en\nstages:\n - {id: sens, threshold: 1}", r"mine.yaml:3: .*mean 'sense'"),
        ("extends: en\nstages:\n - {id: x, use: chunker, after: y}", r"mine.yaml:3: unknown id"),
        ("extends: en\nstages:\n - {id: sense, treshold: 1}", r"mine.yaml:3: .*unknown parameter"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, cause):
    with pytest.raises(ConfigurationError, match=cause):
        load_pipeline(written(tmp_path, text))
