"""The layer file that INCEpTION imports, and the ZIP files that it exports."""

import json
import zipfile
from importlib.resources import files

import pytest
from inception_support import Editor, project, xmi_of, zipped
from support import bridge, layers, tokenised

from discas.cli.main import execute
from discas.core import limits
from discas.core.cas import uima
from discas.core.errors import InputError
from discas.core.pdtb_senses import PDTB3_SENSES
from discas.core.reader_writer import ReadOptions
from discas.core.values import RELATION_TYPES
from discas.engine.config.descriptors import load_pipeline
from discas.engine.inputs.discovery import read_documents
from discas.formats.inception.layers import FILE_NAME, LAYERS, layers_json
from discas.formats.uima.cas_json import to_cas_json

RESERVED = {"type", "class", "begin", "end", "sofa", "view", "address"}


def test_the_shipped_layers_have_not_drifted_from_the_type_system(tmp_path):
    assert execute(["inception-layers", "-o", str(tmp_path)]) == 0
    for name in FILE_NAME, "TypeSystem.xml":
        shipped = (files("discas.typesystem") / name).read_bytes()
        assert (tmp_path / name).read_bytes() == shipped, (
            "run: discas inception-layers -o typesystem --overwrite"
        )


def test_the_layers_have_a_shape_that_inception_takes():
    allowed = {f"uima.cas.{n}" for n in ("String", "Float", "Integer", "Boolean", "StringArray")}
    attached = {uima.LINK: {"name": uima.EDU}, uima.SECONDARY_EDGE: {"name": uima.TREE_NODE}}
    features = {}
    for layer in json.loads(layers_json()):
        assert layer["enabled"] == (layer["name"] in LAYERS)
        assert layer["overlap_mode"] == "ANY_OVERLAP"
        own = {feature["name"]: feature for feature in layer["features"]}
        ends = ["Governor", "Dependent"] if layer["type"] == "relation" else []
        declared = uima.typesystem().get_type(layer["name"]).features
        assert [*ends, *own] == [feature.name for feature in declared]
        assert layer["attach_type"] == attached.get(layer["name"])
        assert not any(name in RESERVED or "__" in name for name in own)
        ranges = {feature["type"] for feature in own.values()}
        assert ranges <= allowed and ("uima.cas.String" in ranges or not layer["enabled"])
        allowed.add(layer["name"])
        features |= own if layer["enabled"] else {}
    assert (features["arg1"]["type"], features["arg1"]["multi_value_mode"]) == (uima.ARG1, "ARRAY")

    def tags(name):
        return {tag["tag_name"] for tag in features[name]["tag_set"]["tags"]}

    assert tags("relationType") == set(RELATION_TYPES)
    assert tags("sense") > {*PDTB3_SENSES, "EntRel"}


def test_the_layer_file_uses_the_keys_of_a_real_export(format_samples):
    real = json.loads((format_samples / "inception/xmen/exportedproject.json").read_bytes())
    for layer in json.loads(layers_json()):
        assert layer.keys() <= real["layers"][0].keys()
        for feature in layer["features"]:
            assert feature.keys() <= real["layers"][0]["features"][0].keys()
            assert (feature["tag_set"] or {}).keys() <= real["tag_sets"][0].keys()


def edited(sense, name="note.xmi"):
    editor = Editor(xmi_of(bridge()), name)
    editor.find(uima.RELATION, "when").sense = sense
    return editor


@pytest.fixture(scope="module")
def work():
    return {
        "anna": [edited("Temporal"), edited("Contingency", "v1.2 notes.txt")],
        "ben": [edited("Comparison")],
        "CURATION_USER": [edited("Expansion")],
    }


@pytest.fixture
def read(tmp_path):
    def read(members):
        path = tmp_path / "export.zip"
        path.write_bytes(members if isinstance(members, bytes) else zipped(members))
        return list(read_documents([path], ReadOptions()))

    return read


def senses(documents):
    return {document.id: document.relations[0].senses[0] for document in documents}


def test_a_document_zip_is_named_after_its_document(read):
    (document,) = read(Editor(xmi_of(bridge()), "story.xmi").export())
    assert (document.id, layers(document), document.notices) == ("story", layers(bridge()), [])


def test_a_zip_of_several_files_is_read(read):
    members = {f"a/{name}.xmi": xmi_of(tokenised("Go.", name)) for name in "xy"}
    documents = read(members | {"__MACOSX/a/._x.xmi": b"\0"})
    assert [document.id for document in documents] == ["x", "y"]


def test_a_project_gives_its_curated_documents_and_names_the_rest(read, work):
    documents = read(project(**work))
    assert senses(documents) == {"note": "Expansion"}
    assert documents[0].notices == [
        "1 other document(s) of the project have no curated version and are left out, such as "
        "'v1.2 notes.txt'."
    ]


def test_an_annotator_can_be_named(tmp_path, work, capsys):
    (tmp_path / "p.zip").write_bytes(zipped(project(**work)))
    command = ["convert", f"{tmp_path}/p.zip", "-o", f"{tmp_path}/out", "--to", "json"]
    assert execute([*command, "--from", "inception", "--set", "reader.annotator=anna"]) == 0
    written = read_documents([tmp_path / "out"], ReadOptions(gold=True))
    assert senses(written) == {"note": "Temporal", "v1.2 notes": "Contingency"}
    assert execute([*command, "--from", "inception", "--set", "reader.annotator=ana"]) != 0
    assert "Did you mean 'anna'? Valid choices: anna, ben." in capsys.readouterr().err


def test_without_curation_there_must_be_one_annotator(read, work):
    assert senses(read(project(ben=work["ben"]))) == {"note": "Comparison"}
    with pytest.raises(InputError, match=r"several annotators: anna, ben.*reader.annotator=anna"):
        read(project(anna=work["anna"], ben=work["ben"]))


@pytest.mark.parametrize(
    "rename",
    [
        lambda n: "/" + n,
        lambda n: "My project/" + n,
        lambda n: n.replace("ben.z", "webanno51export.z"),
    ],
    ids=["leading slash", "zipped again", "older version"],
)
def test_other_layouts_of_a_project(read, work, rename):
    documents = read({rename(name): data for name, data in project(ben=work["ben"]).items()})
    assert (senses(documents), documents[0].notices) == ({"note": "Comparison"}, [])


def test_a_project_in_cas_json_or_unpacked(tmp_path, work):
    members = project(ben=work["ben"])
    del members["annotation/note.xmi/ben.zip"]
    members["annotation/note.xmi/ben.json"] = to_cas_json(work["ben"][0].cas)
    (tmp_path / "p.zip").write_bytes(zipped(members))
    zipfile.ZipFile(tmp_path / "p.zip").extractall(tmp_path / "p")
    for path in "p.zip", "p":
        documents = list(read_documents([tmp_path / path], ReadOptions()))
        assert senses(documents) == {"note": "Comparison"}
        assert documents[0].notices == []


def test_a_real_project_export(format_samples):
    path = format_samples / "inception/frames/project-export.zip"
    reader = load_pipeline(None, ["reader.unfinished=true"], reader="inception")
    (document,) = read_documents([path], ReadOptions(), reader)
    (frame,) = document.cas.select("de.tudarmstadt.ukp.dkpro.core.api.semantics.type.SemPred")
    assert (document.id, len(document.tokens), len(frame.arguments.elements)) == ("document", 13, 4)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (b"PK but no ZIP", "the ZIP is damaged"),
        (
            {"annotation_ser/a.txt/anna.ser": "", "annotation/a.txt/anna.tsv": ""},
            "secondary format",
        ),
        ({"exportedproject.json": "{}"}, "no document has been annotated"),
        ({"exportedproject.json": "[", "curation/a/b.zip": ""}, "not a project's settings"),
        ({"a.xmi": "<a>\n<"}, r"export.zip!a.xmi:2: not well-formed"),
    ],
)
def test_a_bad_export_names_its_cause(read, members, message):
    with pytest.raises(InputError, match=message):
        read(members)


@pytest.mark.parametrize("limit", ["MAX_ZIP_MEMBERS", "MAX_ZIP_BYTES", "MAX_ZIP_MEMBER_BYTES"])
def test_limits_hold_for_a_zip_inside_a_zip_too(read, monkeypatch, limit):
    large = {"a.xmi": " " * 10**6} | {f"{number}.txt": "" for number in range(10)}
    monkeypatch.setattr(limits, limit, 10 if limit == "MAX_ZIP_MEMBERS" else 10**5)
    for members in large, {"curation/a.txt/CURATION_USER.zip": zipped(large)}:
        with pytest.raises(InputError, match=r"and the limit is 10(0,000)?\."):
            read(members)


def test_a_bad_document_costs_only_itself_and_no_name_leads_outside(tmp_path, work, capsys):
    members = project(anna=work["anna"])
    members["annotation/note.xmi/anna.zip"] = b"damaged"
    members["annotation/../../../escaped.xmi/anna.zip"] = work["anna"][0].export()
    (tmp_path / "p.zip").write_bytes(zipped(members))
    out = tmp_path / "a/b/c/out"
    assert execute(["convert", f"{tmp_path}/p.zip", "-o", str(out), "--to", "json"]) == 1
    assert "p.zip!annotation/note.xmi/anna.zip: the ZIP is damaged" in capsys.readouterr().err
    assert [path.parent for path in tmp_path.rglob("*escaped*")] == [out]
    assert (out / "v1.2 notes.json").exists()
