"""`discas inception-project`, and the files that INCEpTION must be able to show."""

import gc
import json
import zipfile

import pytest
from inception_support import Editor, Inception, takes_cas_json, xmi_of
from support import bridge, layers, tokenised
from tree_support import tower

from discas.annotators.writers.cas_json import CasJsonWriter
from discas.cli.main import execute
from discas.core.annotator import Parameters
from discas.core.cas import uima
from discas.core.document import Document
from discas.core.values import Block, Boundary, Span, Token
from discas.formats.inception.checks import import_problems
from discas.formats.inception.layers import is_built_in, layers_json
from discas.formats.uima.cas_json import read_cas_json
from discas.formats.uima.xmi_input import read_xmi
from discas.formats.uima.xmi_output import to_xmi


def shown(project):
    return [layer["uiName"] for layer in project.settings["layers"] if layer["enabled"]]


@pytest.mark.parametrize(
    ("task", "names", "recommenders"),
    [
        ("relations", ["Connective", "Arg1", "Arg2", "Relation"], 8),
        ("edus", ["EDU"], 1),
        ("tree", ["EDU", "TreeNode"], 1),
    ],
)
def test_a_task_shows_its_own_layers(imported, task, names, recommenders):
    url = "http://127.0.0.1:8765/token/abc"
    project = imported(tower(), options=["--task", task, "--recommender", url])
    assert shown(project) == names
    traits = [json.loads(own["traits"]) for own in project.settings["recommenders"]]
    found = [(own["remoteUrl"], own["trainingCapability"]) for own in traits]
    assert found == [(url, "training-supported")] * recommenders


def test_links_are_shown_where_there_is_no_tree(imported):
    document = tower()
    document.tree = ()
    assert shown(imported(document, options=["--task", "tree"])) == ["EDU", "Link"]


def test_annotators_get_definitions_and_no_confidences(imported):
    settings = imported(bridge()).settings
    assert settings["recommenders"] == []
    features = [f for layer in settings["layers"] if layer["enabled"] for f in layer["features"]]
    assert not [f for f in features if f["enabled"] and "confidence" in f["name"].lower()]
    assert all(tag["tag_description"] for own in settings["tag_sets"] for tag in own["tags"])
    assert "**Contingency.Cause.Reason:** Arg2 is the cause of Arg1." in settings["description"]


def test_every_type_has_a_layer():
    declared = {layer["name"] for layer in json.loads(layers_json())}
    kinds = (kind for kind in uima.declarations() if kind.supertype != "uima.cas.TOP")
    assert declared == {kind.name for kind in kinds if not is_built_in(kind.name)}


def test_plain_texts_get_tokens_and_names_that_inception_takes(tmp_path, documents_of, capsys):
    for name, text in {"a/x.txt": "Go. Stay.", "b/X.txt": "Run.", "-it's.txt": "Hi"}.items():
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "in" / name).write_text(text)
    (tmp_path / "in/blank.json").write_text('{"text": " "}')
    command = ["inception-project", f"{tmp_path}/in", "-o", f"{tmp_path}/1 [new].zip"]
    assert execute(command) == 1
    assert "blank.json: INCEpTION would refuse it, as the text has no" in capsys.readouterr().err
    project = Inception(tmp_path / "1 [new].zip")
    assert project.names == ["_it_s.xmi", "x.xmi", "X-2.xmi"]
    assert (project.settings["name"], project.settings["slug"]) == ("1 _new_", "project-1-new")
    for name in project.names:
        project.open("anna", name)
    documents = documents_of(project.export(tmp_path / "export.zip"))
    assert documents.keys() == {"-it's", "x", "X-2"}
    assert (len(documents["x"].sentences), documents["x"].is_annotated("Connective")) == (2, True)


def test_a_document_in_two_formats_goes_in_once_and_no_export_is_replaced(tmp_path, capsys):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/note.xmi").write_bytes(xmi_of(bridge()))
    (tmp_path / "in/note.txt").write_text(bridge().text)
    archive = tmp_path / "in/project.zip"
    command = ["inception-project", f"{tmp_path}/in", "-o", str(archive)]
    assert execute(command) == 0
    first = archive.read_bytes()
    assert (execute(command), archive.read_bytes()) == (0, first)
    assert zipfile.ZipFile(archive).namelist() == ["source/note.xmi", "exportedproject.json"]
    assert Inception(archive).open("anna", "note.xmi").cas.select(uima.RELATION)
    archive.write_bytes(b"the annotators' work")
    assert execute(command) == 2
    assert execute([*command[:3], f"{tmp_path}/folder"]) == 2
    assert execute([*command[:3], f"{tmp_path}/p.zip", "--recommender", "localhost:8765"]) == 2
    assert capsys.readouterr().err.count("rror: ") == 3


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_missing_input_leaves_no_archive_open(tmp_path):
    assert execute(["inception-project", f"{tmp_path}/none", "-o", f"{tmp_path}/p.zip"]) == 2
    gc.collect()
    assert not (tmp_path / "p.zip").exists()


@pytest.mark.parametrize("mark", "\ufeff\u00ad\u180e\x01")
def test_no_character_lies_outside_the_sentences(mark):
    text = "\u200f_Go._ _ _Stay. _".replace("_", mark)
    document = Document(text)
    document.tokens = [Token(2, 5, "Go."), Token(10, 15, "Stay.")]
    document.sentences = [Span(0, 1), Span(1, 2)]
    document.structure = [Block(0, 6, "heading", 1)]
    document.boundaries = [Boundary("nothing")] * 2
    as_json = CasJsonWriter(Parameters()).render(document).files["{name}.cas.json"].decode()
    assert takes_cas_json(as_json) and not takes_cas_json(as_json.replace(".Boundary", ".Other"))
    for back in read_xmi(xmi_of(document), (), "", ""), read_cas_json(as_json, "", ""):
        cas = back.cas_to_read()
        assert not Editor(to_xmi(cas)).is_blank
        assert (back.sentences, import_problems(cas)) == (document.sentences, [])
        assert back.text[1:] == text[1:] or mark == "\x01"


def test_an_older_file_is_mended_when_it_is_converted():
    document = tokenised(" Go.")
    old = read_xmi(xmi_of(document).replace(b'" Go."', '"\ufeffGo."'.encode()), (), "", "")
    before = layers(old)
    assert Editor(to_xmi(old.cas_to_read())).is_blank
    (sentence,) = Editor(xmi_of(old)).cas.select(uima.SENTENCE)
    assert (sentence.begin, layers(old)) == (0, before)
    assert old.cas_to_read().select(uima.SENTENCE)[0].begin == 1
