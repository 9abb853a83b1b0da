"""What INCEpTION does with our files, imitated with plain cassis after its source and 41.4."""

import io
import json
import shutil
import subprocess
import warnings
import zipfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import cassis
import pytest

from discas.annotators.writers.xmi import XmiWriter
from discas.core.annotator import Parameters
from discas.core.cas import uima
from discas.core.cas.relation_links import link_targets
from discas.formats.inception.checks import BLANKS
from discas.formats.inception.layers import layers_json

PREDICTED = "inception_internal_predicted"
NOTE, ARC = "webanno.custom.Note", "webanno.custom.Arc"
LINKS = "connective", "arg1", "arg2"
CURATOR = "CURATION_USER"
_HIDDEN = {"enabled": False}
UIMA_JAR = Path("/usr/share/java/uimaj-core.jar")


def project_types(for_prediction=False, layers=None):
    """The type system of a project that has two layers of its own, besides ours or `layers`."""
    own = [layer for layer in layers or _our_layers() if not layer["built_in"]]
    # Projects that differ only in what they show share it, as it takes long to make.
    return _project_types(for_prediction, json.dumps([{**each, **_HIDDEN} for each in own]))


@cache
def _our_layers():
    return json.loads(layers_json())


@cache
def _project_types(for_prediction, layers):
    with warnings.catch_warnings(action="ignore"):
        system = cassis.load_dkpro_core_typesystem()
    metadata = system.create_type(uima.METADATA, "uima.tcas.DocumentAnnotation")
    for name in "documentTitle", "documentId":
        system.create_feature(metadata, name, "uima.cas.String")
    system.create_feature(system.create_type(NOTE), "value", "uima.cas.String")
    arc = system.create_type(ARC)
    for name in "Governor", "Dependent":
        system.create_feature(arc, name, "uima.tcas.Annotation")
    for layer in json.loads(layers):
        kind = system.create_type(layer["name"])
        for name in ("Governor", "Dependent") if layer["type"] == "relation" else ():
            system.create_feature(kind, name, layer["attach_type"]["name"])
        for feature in layer["features"]:
            if feature["link_mode"] == "WITH_ROLE":
                link = system.create_type(feature["link_type_name"], "uima.cas.TOP")
                system.create_feature(link, "role", "uima.cas.String")
                system.create_feature(link, "target", feature["type"])
                system.create_feature(kind, feature["name"], "uima.cas.FSArray", link, None, False)
            else:
                system.create_feature(kind, feature["name"], feature["type"])
            if for_prediction:
                system.create_feature(kind, feature["name"] + "_score", "uima.cas.Double")
                explanation = feature["name"] + "_score_explanation"
                system.create_feature(kind, explanation, "uima.cas.String")
        if for_prediction:
            system.create_feature(kind, PREDICTED, "uima.cas.Boolean")
    return system


def rendered(document):
    return XmiWriter(Parameters()).render(document)


def xmi_of(document):
    return rendered(document).files["{name}.xmi"]


class Editor:
    """One document in INCEpTION. Types that are no layers are dropped on import."""

    def __init__(self, xmi, name="note.xmi", for_prediction=False, layers=None):
        self.name, self.types = name, project_types(for_prediction, layers)
        self.layers = layers
        xmi = xmi.decode().replace(' isLastSegment="false"', "")
        with warnings.catch_warnings(action="ignore"):
            self.cas = cassis.load_cas_from_xmi(xmi, self.types, lenient=True)
        indexed = set(map(id, self.cas.select_all_fs()))
        links = (link for fs in self.cas.select(uima.RELATION) for link in self._links(fs))
        self.cas.add_all([link for link in links if id(link) not in indexed])

    def _links(self, annotation):
        return [link for name in LINKS for link in uima.elements(getattr(annotation, name, None))]

    @property
    def is_blank(self):
        """Whether it says "Unable to render document": a character lies outside the sentences."""
        inside = {n for fs in self.cas.select(uima.SENTENCE) for n in range(fs.begin, fs.end)}
        return any(n not in inside and c not in BLANKS for n, c in enumerate(self.cas.sofa_string))

    def offsets(self, text):
        if isinstance(text, tuple):
            return text
        begin = self.cas.sofa_string.index(text)
        return begin, begin + len(text)

    def find(self, type_name, text):
        return next(fs for fs in self.cas.select(type_name) if fs.get_covered_text() == text)

    def add(self, type_name, text, **features):
        begin, end = self.offsets(text)
        annotation = self.types.get_type(type_name)(begin=begin, end=end, **features)
        self.cas.add(annotation)
        return annotation

    def delete(self, annotation):
        """The links and arcs to it go too. What it linked to stays."""
        uima.remove(self.cas, [annotation, *self._links(annotation)])
        for relation in self.cas.select(uima.RELATION):
            for name in LINKS:
                targets = link_targets(relation, name)
                if any(target is annotation for target in targets):
                    self.link(relation, name, *(t for t in targets if t is not annotation))
        for arc in self.cas.select(uima.LINK):
            if annotation is arc.Governor or annotation is arc.Dependent:
                self.cas.remove(arc)

    def resize(self, annotation, text):
        self.cas.remove(annotation)
        annotation.begin, annotation.end = self.offsets(text)
        self.cas.add(annotation)

    def link(self, relation, name, *targets):
        kind = self.types.get_type(uima.RELATION).get_feature(name).elementType
        old = set(map(id, uima.elements(getattr(relation, name))))
        uima.remove(self.cas, [link for link in self.cas.select(kind.name) if id(link) in old])
        links = [kind(role="", target=target) for target in targets]
        self.cas.add_all(links)
        setattr(relation, name, self.types.get_type("uima.cas.FSArray")(elements=links))

    def xmi(self, user="anna"):
        metadata = self.cas.get_document_annotation()
        metadata.documentId, metadata.documentTitle = user, self.name
        for fs in self.cas.select_all_annotations():
            for feature in fs.type.all_features:
                if feature.rangeType.name == "uima.cas.Float" and fs[feature.name] is None:
                    fs[feature.name] = 0.0
        return self.cas.to_xmi().encode()

    def export(self, user="anna"):
        return zipped({f"{user}.xmi": self.xmi(user), "TypeSystem.xml": types_xml(self.types)})


@cache
def types_xml(types=None):
    return (types or project_types()).to_xml()


def takes_cas_json(content):
    """Unlike XMI, CAS JSON is refused if it has a type for which there is no layer."""
    used = {fs["%TYPE"].removesuffix("[]") for fs in json.loads(content)["%FEATURE_STRUCTURES"]}
    return all(project_types().contains_type(name, True) for name in used)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def project(**work):
    """The members of a project's export, from each user's editors."""
    members, annotated, states = {}, [], {}
    for user, editors in work.items():
        folder = "curation" if user == "CURATION_USER" else "annotation"
        for editor in editors:
            members[f"source/{editor.name}"] = b""
            members[f"annotation/{editor.name}/INITIAL_CAS.zip"] = b""
            members[f"{folder}_ser/{editor.name}/{user}.ser"] = b"\xac\xed"
            members[f"{folder}/{editor.name}/{user}.zip"] = editor.export(user)
            if folder == "curation":
                states[editor.name] = "CURATION_FINISHED"
            else:
                states.setdefault(editor.name, "ANNOTATION_FINISHED")
                annotated.append({"name": editor.name, "user": user, "state": "FINISHED"})
    sources = [{"name": name, "state": state} for name, state in states.items()]
    settings = {"source_documents": sources, "annotation_documents": annotated}
    return members | {"exportedproject.json": json.dumps(settings)}


def merged(editors, layers):
    """The default merge: tokens, sentences, and what all agree on and nothing shares a span with.

    It has only the enabled features of the enabled `layers`.
    """
    result = Editor(editors[0].xmi(), editors[0].name, layers=editors[0].layers)
    for fs in result.cas.select_all_fs():
        if fs.type.name == uima.TOKEN:
            fs.pos = fs.lemma = fs.morph = fs.parent = None
        elif fs.type.name not in (uima.SENTENCE, uima.METADATA):
            result.cas.remove(fs)
    made = {}

    def place(fs):
        ends = (fs.Governor.begin, fs.Governor.end) if fs.type.name == uima.LINK else ()
        return fs.type.name, fs.begin, fs.end, *ends

    for layer in filter(lambda layer: layer["enabled"], layers):
        own = [f for f in layer["features"] if f["enabled"] and f["curatable"]]
        names = [f["name"] for f in own if f["multi_value_mode"] == "NONE"]
        stacks = defaultdict(list)
        for editor in editors:
            for fs in editor.cas.select(layer["name"]):
                stacks[place(fs)].append((editor, fs))
        for key, stack in stacks.items():
            versions = [fs for _, fs in stack]
            values = {tuple(fs[name] for name in names) for fs in versions}
            if [editor for editor, _ in stack] != list(editors) or len(values) > 1:
                continue
            features = dict(zip(names, values.pop(), strict=True))
            if layer["type"] == "relation":
                ends = {end: made.get(place(versions[0][end])) for end in ("Governor", "Dependent")}
                if not all(ends.values()):
                    continue
                features |= ends
            made[key] = result.add(layer["name"], key[1:3], **features)
            for name in LINKS if layer["name"] == uima.RELATION else ():
                agreed = set.intersection(*({*map(place, link_targets(v, name))} for v in versions))
                result.link(made[key], name, *(made[own] for own in sorted(agreed & made.keys())))
    return result


class Inception:
    """A project that was imported from an archive."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.members = {name: archive.read(name) for name in archive.namelist()}
        self.settings = json.loads(self.members["exportedproject.json"])
        self.names = [document["name"] for document in self.settings["source_documents"]]
        self.editors, self.finished = {}, set()

    def _uploaded(self, name, for_prediction=False):
        return Editor(self.members[f"source/{name}"], name, for_prediction, self.settings["layers"])

    def open(self, user, name, finish=True):
        """Opening is enough to give the user a version, and the curator the merge."""
        if user == CURATOR:
            done = [self.editors[pair] for pair in sorted(self.finished) if pair[1] == name]
            editor = merged(done, self.settings["layers"])
        else:
            editor = self._uploaded(name, bool(self.settings["recommenders"]))
        assert not editor.is_blank
        self.editors[user, name] = editor
        self.finished |= {(user, name)} if finish else set()
        return editor

    def export(self, path):
        members, annotated = dict(self.members), []
        states = dict.fromkeys(self.names, "NEW")
        for (user, name), editor in sorted(self.editors.items(), key=lambda e: CURATOR in e[0]):
            state = "FINISHED" if (user, name) in self.finished else "IN_PROGRESS"
            folder = "curation" if user == CURATOR else "annotation"
            members[f"{folder}/{name}/{user}.zip"] = editor.export(user)
            members[f"{folder}_ser/{name}/{user}.ser"] = b"\xac\xed"
            states[name] = f"{folder.upper()}_{state}"
            if user != CURATOR:
                annotated.append({"name": name, "user": user, "state": state})
            if (initial := f"annotation/{name}/INITIAL_CAS.zip") not in members:
                members[initial] = self._uploaded(name).export("INITIAL_CAS")
        sources = [{"name": name, "state": state} for name, state in states.items()]
        changed = {"source_documents": sources, "annotation_documents": annotated}
        members["exportedproject.json"] = json.dumps(self.settings | changed)
        path.write_bytes(zipped(members))
        return path


def run_java(source, *arguments, needs_uima=False):
    """Run a Java source file that lies in tests/inception, and return what it prints."""
    if not shutil.which("javac") or (needs_uima and not UIMA_JAR.is_file()):
        pytest.skip("needs Java: apt-get install default-jdk-headless libuima-core-java")
    program = Path(__file__).parent / "inception" / source
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", UIMA_JAR, program, *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout
