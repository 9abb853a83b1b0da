"""What users stored with a release opens whole.

In released/d97575d, that release made output/ from input/ with classic-en, plugin-output/ with its
example plug-in, and trained/ from examples/corpus. The -layers.json files are what it then held.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from format_support import read

import discas
from discas.storage.files import read_text

STORED = Path(__file__).parent / "released" / "d97575d"
FORMATS = ["json", "jsonl", "xmi", "cas-json"]
DOUBT = "org.example.Doubt"


def recorded(name):
    return json.loads(read_text(STORED / f"{name}-layers.json"))


def held(document, names):
    return json.loads(json.dumps({name: getattr(document, name) for name in names}))


def flat(value):
    return [item for part in value for item in flat(part)] if isinstance(value, list) else [value]


@pytest.mark.parametrize("name", ["bridge.json", "output.jsonl", "bridge.xmi", "bridge.cas.json"])
def test_a_stored_document_opens_whole(name):
    expected = recorded("output")
    if name in ("bridge.json", "output.jsonl"):
        expected["boundaries"] = []
    (document,) = read(STORED / "output" / name)
    assert held(document, expected) == expected
    assert (document.notices, document.other_types) == ([], [])
    assert all(map(document.is_annotated, ["EDU", "Connective", "Relation:sense"]))


def test_stored_json_is_written_again_with_every_field_that_it_had(tmp_path):
    discas.convert(STORED / "output" / "bridge.xmi", tmp_path, to="json")
    old, new = (json.loads(read_text(f / "bridge.json")) for f in (STORED / "output", tmp_path))
    assert {name: new[name] for name in old} == old


@pytest.mark.parametrize("resume", [True, False])
def test_an_output_folder_can_be_resumed_or_run_again(tmp_path, resume):
    # The journal is what tells discas that the files are its own, so it is copied last.
    folder = shutil.copytree(STORED / "output", tmp_path / "out", copy_function=shutil.copy)
    (folder / ".discas-journal").touch()
    (folder / "bridge.xmi").unlink()
    summary = discas.run("classic-en", STORED / "input", folder, to=FORMATS, resume=resume)
    assert not summary.failed
    names = {path.name for path in folder.glob("[!.]*")}
    assert names == {path.name for path in (STORED / "output").glob("[!.]*")}
    for name in ("bridge.xmi", "output.jsonl"):
        (document,) = read(folder / name)
        assert document.text == recorded("output")["text"]


def test_a_trained_folder_gives_the_analysis_that_it_gave():
    document = discas.load(STORED / "trained").document(STORED / "input" / "bridge.conllu")
    expected = recorded("trained")
    assert expected["relations"]
    for name, values in held(document, expected).items():
        assert flat(values) == pytest.approx(flat(expected[name]), abs=2e-4), name


def test_a_plug_in_of_the_release_runs_and_its_type_reaches_json(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(STORED)
    swap = "repair.use=released_flat:FlatEdus"
    discas.run("classic-en", STORED / "input", tmp_path / "new", to="json", overrides=swap)
    discas.convert(STORED / "plugin-output" / "bridge.xmi", tmp_path / "old", to="json")
    old, new = (json.loads(read_text(tmp_path / side / "bridge.json")) for side in ("old", "new"))
    places = [[(doubt["begin"], doubt["end"]) for doubt in f["layers"][DOUBT]] for f in (old, new)]
    assert places[0] == places[1] != []


def test_links_lose_the_roles_that_the_release_gave_them(tmp_path):
    source = STORED / "output" / "bridge.xmi"
    discas.convert(source, tmp_path / "converted", to="xmi")
    discas.convert(STORED / "output" / "bridge.json", tmp_path / "new", to="xmi")
    files = [source, tmp_path / "converted/bridge.xmi", tmp_path / "new/bridge.xmi"]
    roles = [set(re.findall(r' role="(\w*)"', read_text(file))) for file in files]
    assert roles == [{"connective", "arg1", "arg2"}, {""}, {""}]
