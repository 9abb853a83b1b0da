import pickle
from pathlib import Path

import pytest
from support import tokenised

from discas import Annotator, ConfigurationError, Edu, Parameters
from discas.core import limits
from discas.engine.config import registry
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.pipeline_files import write_pipeline
from discas.engine.config.specs import ComponentSpec, PipelineSpec
from discas.engine.pipeline import Pipeline

SEGMENTS = "stages:\n  - id: edus\n    use: toy_stages:Segments\n"


def parameters(path, *overrides):
    return load_pipeline(path, overrides).stages[0].parameters


def fault(path, *overrides):
    with pytest.raises(ConfigurationError) as error:
        Pipeline(load_pipeline(path, overrides))
    return str(error.value)


@pytest.mark.parametrize("name", registry.bundled_pipelines())
def test_bundled_pipelines_pass_the_check_and_pickle(name):
    spec = load_pipeline(name)
    assert Pipeline(spec).stages
    assert spec.description and spec.language and spec.writers
    assert pickle.loads(pickle.dumps(spec)) == spec


def test_each_path_is_relative_to_whatever_gives_it(write, tmp_path, monkeypatch):
    write("a/base.yaml", "use: toy_stages:Segments\nparameters: {model: m, inner: {lexicon: x}}")
    write("b/more.yaml", "use: ../a/base.yaml\nparameters: {lists: [l], threshold: 0.1}")
    path = write("c/p.yaml", "stages: [{id: edus, use: ../b/more.yaml, threshold: 1e-2}]")
    monkeypatch.chdir(tmp_path)
    given = parameters(path, "edus.source=2024")
    assert (given.model, given.inner.lexicon) == (tmp_path / "a/m", tmp_path / "a/x")
    assert (given.lists, given.threshold) == ((tmp_path / "b/l",), 0.01)
    assert given.source == tmp_path / "2024"
    assert parameters(path, "edus.source=auto").source == "auto"


def test_a_dotted_key_changes_one_part_of_a_default(write):
    inner = parameters(write("p.yaml", SEGMENTS), "edus.inner.depth=3").inner
    assert (inner.depth, inner.width) == (3, 7)


@pytest.mark.parametrize("text", ["no", "007", "true", "a: b", "#1", "1e3", "[x]", "it's", ""])
def test_text_after_set_stays_text(write, text):
    assert parameters(write("p.yaml", SEGMENTS), f"edus.label={text}").label == text


def test_a_swap_drops_the_old_parameters_whatever_the_order(write):
    path = write("p.yaml", "stages: [{id: edus, use: 'toy_stages:OnCue', folder: x}]")
    given = parameters(path, "edus.threshold=0.2", "edus.use=toy_stages:Segments")
    assert given.threshold == 0.2


def test_a_new_classifier_does_not_inherit_the_old_one_s_parameters():
    changes = "boundary.classifier.alpha=2", "boundary.classifier.use=MultinomialNB"
    classifier = load_pipeline("paper-edu-fr", changes).stages[1].parameters.classifier
    assert classifier.model_dump() == {"use": "MultinomialNB", "alpha": 2}


def test_a_file_as_windows_saves_it_and_norwegian(write):
    path = write("p.yaml", "\ufefflanguage: no\r\n\r\n" + SEGMENTS.replace("\n", "\r\n"))
    assert load_pipeline(path).language == "no"
    assert load_pipeline(path, ["language=nl"]).language == "nl"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SEGMENTS + "    treshold: 1\n", ["p.yaml:4:", "Did you mean 'threshold'?", "label"]),
        (SEGMENTS + "    threshold: 2\n", ["p.yaml:4:", "less than or equal to 1", "given: 2"]),
        (SEGMENTS + "    inner: {dept: 2}\n", ["p.yaml:4:", "Did you mean 'depth'?"]),
        (SEGMENTS + "    label: a\n    label: b\n", ["p.yaml:5:", "given twice"]),
        (SEGMENTS + "stage: []\n", ["p.yaml:4:", "Did you mean 'stages'?"]),
        (SEGMENTS + "  - {id: edus, use: repair}\n", ["p.yaml:4:", "used twice"]),
        (SEGMENTS + "  - {id: ../x, use: repair}\n", ["p.yaml:4:", "cannot be an id"]),
        (SEGMENTS + "  - {id: r, use: repiar}\n", ["p.yaml:4:", "'repair'?", "chunker"]),
        (SEGMENTS + "  - {use: repair}\n", ["p.yaml:4:", "`id` is missing"]),
        (SEGMENTS + "  - {id: r}\n", ["p.yaml:4:", "`use` is missing"]),
        (SEGMENTS + "  - {id: r, use: 'nowhere:X'}\n", ["p.yaml:4:", "cannot import nowhere:X"]),
        (SEGMENTS + "  - {id: r, use: 'os:getcwd'}\n", ["p.yaml:4:", "not a subclass"]),
        (SEGMENTS + "  - {id: r, use: 'toy_stages:Counter'}\n", ["p.yaml:4:", "resource"]),
        (SEGMENTS + "  - {id: r, use: 'toy_stages:OnCue'}\n", ["p.yaml:4:", "`folder`"]),
        (SEGMENTS + "  - {id: r, use: gone.yaml}\n", ["p.yaml:4:", "no descriptor file"]),
        (SEGMENTS + "writers: [{use: jsno}]\n", ["p.yaml:4:", "Did you mean 'json'?"]),
        (SEGMENTS + "\tlabel: a\n", ["p.yaml:4:", "not valid YAML"]),
        (SEGMENTS + "    label: !!python/name:os.getcwd ''\n", ["p.yaml:4:", "not valid YAML"]),
        ("stages: repair\n", ["p.yaml:1:", "list of mappings"]),
        ("reader: text\n", ["p.yaml:1:", "must be a mapping"]),
        ("", ["p.yaml:1:", "expected a YAML mapping"]),
        ("a: " + "[" * 5000, [f"limit of {limits.MAX_YAML_DEPTH} levels"]),
        ("a: &a [*a]", [f"limit of {limits.MAX_YAML_DEPTH} levels"]),
        ("#" * (limits.MAX_YAML_BYTES + 1), [f"limit of {limits.MAX_YAML_BYTES:,} bytes"]),
        (
            "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40)),
            [f"limit of {limits.MAX_YAML_VALUES:,} values"],
        ),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_bad_pipeline_gives_file_line_and_cause(write, text, expected):
    message = fault(write("p.yaml", text))
    assert all(part in message for part in expected), message


def test_a_fault_in_a_descriptor_names_that_file(write):
    write("d.yaml", "use: toy_stages:Segments\nparameters:\n  threshold: high\n")
    write("loop.yaml", "use: loop.yaml")
    assert "d.yaml:3:" in fault(write("p.yaml", "stages: [{id: e, use: d.yaml}]"))
    assert "using itself" in fault(write("p.yaml", "stages: [{id: e, use: loop.yaml}]"))


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("edu.threshold=1", "Did you mean 'edus'?"),
        ("edus.threshold", "STAGE.KEY=VALUE"),
        ("threshold=1", "STAGE.KEY=VALUE"),
        ("edus.threshold=high", "valid number"),
        ("edus.threshold.x=1", "has no parts"),
        ("edus.use=repiar", "Did you mean 'repair'?"),
        ("reader.colour=red", "unknown reader parameter 'colour'"),
    ],
)
def test_a_bad_override_is_quoted(write, override, expected):
    message = fault(write("p.yaml", SEGMENTS), override)
    assert message.startswith(f"--set {override}: ") and expected in message


def test_an_unknown_pipeline_gets_the_choices():
    assert "Did you mean 'paper-clac'?" in fault("paper-clak")
    assert "no such pipeline file" in fault("gone.yaml")


def test_all_gaps_are_reported_at_once(write):
    stages = ["Segments", "Words", "NeedsTrees", "UsesCounter", "Senses"]
    listed = "".join(f"  - {{id: {name}, use: 'toy_stages:{name}'}}\n" for name in stages)
    message = fault(write("p.yaml", "reader: {use: text}\nstages:\n" + listed))
    assert len(message.splitlines()) == 1 + 6
    assert "Move it after 'Words'" in message
    assert "'NeedsTrees' requires Constituent" in message
    assert "needs the resource 'counter'" in message
    assert "--keep connectives" in message


def test_stages_share_a_resource_which_the_pipeline_can_replace(write):
    resource = "resources: [{id: counter, use: 'toy_stages:Counter', start: %d}]\n"
    write("d.yaml", "use: toy_stages:UsesCounter\n" + resource % 1)
    write("other.yaml", "use: toy_stages:UsesCounter\n" + resource % 2)
    stages = "stages: [{id: a, use: d.yaml}, {id: b, use: d.yaml}]\n"
    path = write("p.yaml", stages)
    pipeline = Pipeline(load_pipeline(path))
    pipeline.load()
    first, second = (stage.annotator.resources["counter"] for stage in pipeline.stages)
    assert first is second and first.parameters.start == 1
    assert load_pipeline(path, ["counter.start=5"]).resources[0].parameters.start == 5
    assert "different resources" in fault(path, f"b.use={path.parent / 'other.yaml'}")
    assert load_pipeline(write("p.yaml", stages + resource % 3)).resources[0].parameters.start == 3


def test_a_plug_in_is_found_by_its_entry_point(write, tmp_path, monkeypatch):
    write("toy-1.dist-info/METADATA", "Name: toy\nVersion: 1\n")
    write("toy-1.dist-info/entry_points.txt", "[discas.annotators]\ntoy = toy_stages:Segments\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "plugins", registry.plugins.__wrapped__)
    assert (
        load_pipeline("paper-edu-fr", ["repair.use=toy"]).stages[2].factory.__name__ == "Segments"
    )
    assert "Did you mean 'toy'?" in fault("paper-edu-fr", "repair.use=toyy")


def test_a_written_pipeline_can_be_moved_and_needs_no_descriptor(write, tmp_path):
    descriptor = write("d.yaml", "use: toy_stages:Segments\nparameters: {label: 'no', model: old}")
    path = write("p.yaml", "language: no\nstages: [{id: edus, use: d.yaml}]")
    spec = load_pipeline(path, ["edus.inner.depth=2"])
    write_pipeline(spec, tmp_path / "new/pipeline.yaml", {"edus": tmp_path / "new/edus"})
    descriptor.unlink()
    moved = load_pipeline(Path(tmp_path / "new").rename(tmp_path / "moved"))
    wanted = spec.with_parameters("edus", model=tmp_path / "moved/edus")
    assert moved.language == "no"
    assert moved.stages[0].parameters == wanted.stages[0].parameters


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        (["repair.use=none"], "chunks boundary"),
        (["repair.use=None", "repair.threshold=0.4"], "chunks boundary"),
        (["words.use=toy_stages:Words"], "words chunks boundary repair"),
        (["cues.use=toy_stages:Connectives"], "chunks boundary repair cues"),
        (["cues.before=repair", "cues.use=toy_stages:Connectives"], "chunks boundary cues repair"),
        (["chunks.use=none", "groups.use=chunker"], "groups boundary repair"),
        (["repairs.use=repair", "repairs.after=boundary"], "chunks boundary repairs repair"),
        (
            ["senses.use=toy_stages:Senses", "cues.use=toy_stages:Connectives"],
            "chunks boundary repair cues senses",
        ),
    ],
)
def test_set_adds_and_removes_stages(overrides, expected, tmp_path):
    spec = load_pipeline("paper-edu-en", overrides)
    assert [stage.id for stage in Pipeline(spec).stages] == expected.split()
    write_pipeline(spec, tmp_path / "saved.yaml")
    assert [stage.id for stage in load_pipeline(tmp_path / "saved.yaml").stages] == expected.split()


def test_an_added_stage_takes_parameters():
    spec = load_pipeline("paper-edu-en", ["best.use=repair-best", "best.threshold=0.25"])
    assert (spec.stages[-1].id, spec.stages[-1].parameters.threshold) == ("best", 0.25)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["repiar.use=repair"], "Did you mean 'repair'?"),
        (["tre.use=none"], "unknown stage 'tre'"),
        (["best.use=repair-best", "best.after=bondary"], "Did you mean 'boundary'?"),
        (["best.use=repair-bets"], "unknown annotator 'repair-bets'"),
        (["boundary.use=none"], "stage 'repair' requires Boundary"),
    ],
)
def test_a_wrong_change_of_stages_names_its_cause(overrides, message):
    assert message in fault("paper-edu-en", *overrides)


def test_requires_and_provides_may_be_any_collection():
    class Listed(Annotator):
        requires = ["Token", "Sentence"]  # noqa: RUF012

        def __init__(self, parameters):
            super().__init__(parameters)
            self.provides = ("EDU",)

        def process(self, document):
            document.edus = [Edu(*sentence) for sentence in document.sentences]

    document = tokenised("It rains. We stay.")
    Pipeline(PipelineSpec("", stages=(ComponentSpec("s", "", Listed, Parameters()),))).process(
        document
    )
    assert document.edus == (Edu(0, 3), Edu(3, 6))
