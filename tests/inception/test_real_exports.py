"""Each export of a running INCEpTION 41.4 gives the reading that its annotators meant."""

import json
import re
import zipfile
from io import BytesIO

import pytest
from findings_support import Command
from inception_support import LINKS, Editor, merged
from support import bridge

from discas.core.cas import uima
from discas.core.cas.relation_links import link_targets
from discas.core.errors import InputError


def connectives(document):
    return [document.text_of(r.connective) for r in document.relations if r.connective]


def test_a_rejected_relation_stays_rejected_and_an_opened_document_is_no_gold(real, documents_of):
    (essay,) = documents_of(real / "rejected.zip").values()
    assert (essay.id, len(essay.relations)) == ("essay03", 17)
    assert "because" not in connectives(essay)
    (notice,) = essay.notices
    assert notice.startswith("1 other document(s) of the project have not been finished")


def test_edits_in_the_browser(real, documents_of):
    with pytest.raises(InputError, match=r"none of the 1 .* finished.*reader.unfinished=true"):
        documents_of(real / "edited.zip")
    exports = [("edited.zip", "unfinished=true"), ("document.zip",), ("document.cas.json",)]
    for name, *settings in exports:
        document = documents_of(real / name, *settings)["bridge"]
        assert (len(document.relations), len(document.edus)) == (7, 16)
        assert connectives(document) == ["when", "but", "If", "However"]
        assert document.relations[0].confidence is None


def test_two_annotators_differ_in_the_one_sense_that_one_changed(real, capfd):
    report = json.loads(Command(capfd)("agree", real / "two-annotators.zip", "--json"))
    assert [each["measure"] for each in report["disagreements"]] == ["sense_3"]
    relations = [own["relations"] for own in report["pre_annotation"].values()]
    assert relations == [{"shown": 78, "changed": n, "deleted": 0, "added": 0} for n in (0, 1)]


def test_curated_documents_have_their_metadata(real, documents_of):
    documents = documents_of(real / "curated.zip")
    assert {id: own.metadata["grade"] for id, own in documents.items()} == {
        "essay03": "B",
        "essay05": "C",
    }
    assert [len(own.relations) for own in documents.values()] == [14, 22]
    assert "lacks 4 relations" in documents["essay03"].notices[0]


def test_curated_documents_have_their_hidden_layers(real, documents_of, tmp_path):
    zipfile.ZipFile(real / "imports.zip").extractall(tmp_path)
    uploads = documents_of(tmp_path / "source")
    curated = documents_of(real / "curated-relations-only.zip", "unfinished=true")
    assert sum(len(own.relations) for own in curated.values()) == 56
    for id, upload in uploads.items():
        for name in "relations", "edus", "tree", "links", "metadata":
            assert getattr(curated[id], name) == getattr(upload, name)
        assert curated[id].unchecked >= {"EDU", "Tree", "Link"}


def real_editor(archive, folder, name, user):
    inner = zipfile.ZipFile(BytesIO(archive.read(f"{folder}/{name}/{user}.zip")))
    xmi = inner.read(f"{user}.xmi").replace(b' order="0"', b"").replace(b' input="false"', b"")
    for feature in b"documentUri", b"collectionId", b"documentBaseUri":
        xmi = re.sub(b" " + feature + b'="[^"]*"', b"", xmi)
    return Editor(xmi, name)


def our_layers(archive):
    layers = json.loads(archive.read("exportedproject.json"))["layers"]
    ours = (layer for layer in layers if layer["name"].startswith("discas."))
    return sorted(ours, key=lambda layer: layer["name"] in (uima.RELATION, uima.LINK))


def content(editor):
    return sorted(
        (
            fs.type.name,
            fs.begin,
            fs.end,
            getattr(fs, "checksum", None),
            [sorted(t.begin for t in link_targets(fs, n)) for n in LINKS if hasattr(fs, n)],
        )
        for fs in editor.cas.select_all_annotations()
        if fs.type.name.startswith("discas.") or fs.type.name == uima.METADATA_FIELD
    )


def test_the_imitated_import_and_deletion_are_the_real_ones(real):
    archive = zipfile.ZipFile(real / "rejected.zip")
    # That project had no layer for the boundaries, and so lost them.
    imitated = Editor(archive.read("source/essay03.xmi"), layers=our_layers(archive))
    imitated.delete(imitated.find(uima.RELATION, "because"))
    theirs = real_editor(archive, "annotation", "essay03.xmi", "anna")
    assert content(imitated) == content(theirs)
    for links in "RelationConnectiveLink", "RelationArg1Link", "RelationArg2Link":
        assert len(imitated.cas.select(links)) == len(theirs.cas.select(links)) > 0


@pytest.mark.parametrize(
    ("export", "name"), [("curated", "essay03.xmi"), ("curated-relations-only", "bridge.xmi")]
)
def test_the_imitated_merge_is_the_real_one(real, export, name):
    archive = zipfile.ZipFile(real / f"{export}.zip")
    editors = [real_editor(archive, "annotation", name, user) for user in ("anna", "bene")]
    theirs = real_editor(archive, "curation", name, "CURATION_USER")
    assert content(merged(editors, our_layers(archive))) == content(theirs)


def test_a_project_has_only_the_keys_of_one_that_imported(real, imported):
    def keys(value, path=""):
        if isinstance(value, dict):
            return {
                k for key, v in value.items() for k in {f"{path}/{key}"} | keys(v, f"{path}/{key}")
            }
        return set().union(*(keys(v, path) for v in value)) if isinstance(value, list) else set()

    theirs = json.loads(zipfile.ZipFile(real / "imports.zip").read("exportedproject.json"))
    ours = imported(bridge(), options=["--recommender", "http://127.0.0.1:8766"]).settings
    assert keys(ours) <= keys(theirs)
    assert ours.keys() == theirs.keys()
    (recommender,) = theirs["recommenders"]
    assert json.loads(ours["recommenders"][0]["traits"]) == json.loads(recommender["traits"])
    for key in recommender.keys() - {"name", "traits"}:
        assert ours["recommenders"][0][key] == recommender[key]
