"""A program written against a release keeps working."""

import json
from pathlib import Path

import promise_support as surface
import pytest

RELEASES = sorted((Path(__file__).parent / "released").glob("*.json"))
# These still take that split by default. None tells it from a named one, which must exist.
SPLIT_BY_DEFAULT = {
    "discas:train": "train",
    "discas:cross_validate": "train",
    "discas:evaluate": "dev",
}


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_bytes())


def accepts_every_call(old, new):
    def positional(listed):
        return [name for name, kind, _ in listed if kind.startswith("POSITIONAL")]

    before, after = ({name: default for name, _, default in side} for side in (old, new))
    variadic = {name for name, kind, _ in new if kind.startswith("VAR_")}
    return (
        positional(new)[: len(positional(old))] == positional(old)
        and all(name in after and before[name] in ("required", after[name]) for name in before)
        and all(after[name] != "required" for name in after.keys() - before.keys() - variadic)
    )


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (lambda a, b=1, *, c=2, d=3: 0, True),
        (lambda a, b=1, *, d=3: 0, False),
        (lambda b=1, a=0, *, c=2: 0, False),
        (lambda a, b=5, *, c=2: 0, False),
        (lambda a, b=1, *, c=2, d: 0, False),
    ],
)
def test_the_comparison_of_signatures(new, expected):
    old = surface.parameters(lambda a, b=1, *, c=2: 0)
    assert accepts_every_call(old, surface.parameters(new)) is expected


def test_names_and_signatures(released):
    broken = []
    for path, old in released["names"].items():
        new = surface.describe(surface.resolve(path))
        if path in SPLIT_BY_DEFAULT:
            assert ["split", "KEYWORD_ONLY", repr(SPLIT_BY_DEFAULT[path])] in old
            old = [[name, kind, "None" if name == "split" else value] for name, kind, value in old]
        if old is not None and (new is None or not accepts_every_call(old, new)):
            broken.append((path, old, new))
    assert broken == []


def test_class_paths_and_their_parameters(released):
    for path, names in released["classes"].items():
        assert set(names) <= set(surface.resolve(path).Parameters.model_fields), path


def test_pipelines_and_descriptors(released):
    assert set(released["bundled"]) <= set(surface.bundled())


def test_commands_and_flags(released):
    now = surface.flags()
    for command, flags in released["flags"].items():
        assert set(flags) <= set(now[command]), command
