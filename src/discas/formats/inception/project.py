"""Writing a project archive that INCEpTION imports: documents, layers, guidelines, recommenders."""

import json
from collections.abc import Iterator
from typing import BinaryIO, Final, Literal, TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from discas.core.cas import type_system, uima
from discas.core.cas.discourse import write_relations
from discas.core.cas.type_system import Declarations
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.languages import base_language
from discas.formats.inception import layers
from discas.formats.inception.guidelines import guidelines
from discas.formats.inception.layers import Json
from discas.formats.inception.names import document_name, project_name, project_slug
from discas.formats.inception.versions import RELATION_LAYERS
from discas.formats.uima.cas_output import STAND_INS
from discas.formats.uima.xmi_document import document_xmi
from discas.text.layout import layout_of
from discas.text.sentences import spans_from_starts
from discas.text.tokenizer.rules import tokenize

Task: TypeAlias = Literal["relations", "edus", "tree"]

_SHOWN: Final = {
    "relations": (uima.CONNECTIVE, uima.ARG1, uima.ARG2, uima.RELATION),
    "edus": (uima.EDU,),
    "tree": (uima.EDU, uima.TREE_NODE),
    "links": (uima.EDU, uima.LINK),
}
_SUGGESTED: Final = {
    **dict.fromkeys((uima.EDU, uima.CONNECTIVE, uima.ARG1, uima.ARG2), ("label",)),
    uima.RELATION: ("relationType", "sense", "connective", "arg1", "arg2"),
}
_EXTERNAL_TOOL: Final = (
    "de.tudarmstadt.ukp.inception.recommendation.imls.external.ExternalClassificationTool"
)
_RIGHT_TO_LEFT: Final = {"ar", "dv", "fa", "he", "ps", "ur", "yi"}


class Project:
    """Add the documents and then `finish` it. The same documents give the same bytes."""

    def __init__(self, file: BinaryIO, name: str, task: Task, recommender: str | None) -> None:
        self.name, self.task, self.recommender = project_name(name), task, recommender
        self.documents: dict[str, str] = {}
        """Their names, by their names in lower case."""
        self._zip = ZipFile(file, "w")
        self._numbers: dict[str, int] = {}
        self._types: Declarations = ()
        self._languages: set[str] = set()
        self._has: set[str] = set()

    def add(self, document: Document) -> list[str]:
        """Returns what the user must hear, or raises InputError if INCEpTION would refuse it."""
        upload = _prepared(document, self.task)
        xmi = document_xmi(upload)
        if xmi.refusals:
            raise InputError(f"INCEpTION would refuse it, as {xmi.refusals[0]}.")
        self._types = type_system.merge(self._types, xmi.types)
        self._languages.add(base_language(upload.language))
        self._has.update(filter(upload.has, ("Tree", "Link", uima.FOCUS)))
        self._write(f"source/{self._new_name(upload.id)}", xmi.content)
        kept = {layer["name"] for layer in layers.layer_definitions((), xmi.types)}
        foreign = [*(own.name for own in upload.layers if not own.key), *upload.other_types]
        lost = [name for name in foreign if name not in kept and not layers.is_built_in(name)]
        notices = [f"the type {name} cannot be a layer, so INCEpTION drops it." for name in lost]
        return notices + [f"it has {STAND_INS}."] * xmi.has_stand_ins

    def _new_name(self, id: str) -> str:
        first = name = document_name(id)
        # Some databases and file systems do not tell letter case apart.
        while name.casefold() in self.documents:
            self._numbers[first] = self._numbers.get(first, 1) + 1
            name = document_name(id, self._numbers[first])
        self.documents[name.casefold()] = name
        return name

    def _write(self, name: str, content: bytes) -> None:
        info = ZipInfo(name)
        info.external_attr = 0o644 << 16
        self._zip.writestr(info, content, ZIP_DEFLATED)

    def finish(self) -> None:
        self._write("exportedproject.json", json.dumps(self._settings(), indent=1).encode())
        self.close()

    def close(self) -> None:
        """Let go of the file, whether or not the project is finished."""
        self._zip.close()

    def _settings(self) -> Json:
        # SDRT corpora have links between EDUs and no tree.
        is_graph = self.task == "tree" and self._has & {"Tree", "Link"} == {"Link"}
        task, is_sample = "links" if is_graph else self.task, uima.FOCUS in self._has
        shown = (*_SHOWN[task], *[uima.FOCUS] * is_sample)
        own = layers.layer_definitions(shown, self._types)
        tag_sets = (f["tag_set"] for layer in own for f in layer["features"] if f["tag_set"])
        return {
            "name": self.name,
            "slug": project_slug(self.name),
            "description": guidelines(task, is_sample),
            "mode": "ANNOTATION",
            "version": 1,
            "script_direction": "RTL" if self._languages <= _RIGHT_TO_LEFT else "LTR",
            "layers": [*layers.segmentation_layers(), *own],
            "tag_sets": list({tag_set["name"]: tag_set for tag_set in tag_sets}.values()),
            "source_documents": [
                {"name": name, "format": "xmi", "state": "NEW"} for name in self.documents.values()
            ],
            "annotation_documents": [],
            "project_permissions": [],
            "recommenders": list(_recommenders(self.recommender, shown)),
        }


def _prepared(document: Document, task: Task) -> Document:
    """A copy with tokens and sentences, and without what an earlier project left lying about."""
    upload = document.copy(layers_only=not document.other_types)
    # They would double the size of every request to a recommender, and a run makes them anew.
    unchecked = upload.unchecked
    upload.clear("Boundary")
    upload.unchecked = unchecked
    if not upload.tokens:
        upload.tokens = tokenize(upload.text, upload.language, layout=True)
    if not upload.sentences and upload.tokens:
        layout = layout_of(upload)
        starts = layout.sentence_starts(layout.punctuated_starts(upload.tokens))
        upload.sentences = spans_from_starts(starts, len(upload.tokens))
    if task == "relations" and not any(map(upload.is_annotated, RELATION_LAYERS)):
        # A document that is finished without a relation then counts as having none.
        upload.mark_annotated(*RELATION_LAYERS)
    if upload.has_cas:
        with upload.edit_cas() as cas:
            write_relations(cas, upload.relations, upload.token_offsets)
    _mark_sentence_to_check(upload)
    return upload


def _mark_sentence_to_check(upload: Document) -> None:
    begin, end = (upload.metadata.get(key) for key in ("check_begin", "check_end"))
    if not (isinstance(begin, int) and isinstance(end, int)):
        return
    start, stop = upload.token_offsets.span(begin, end)
    if start < stop:
        begin, end = upload.token_offsets.offsets(start, stop)
        with upload.edit_cas() as cas:
            cas.add(uima.create(cas, uima.FOCUS, begin=begin, end=end, label="check this sentence"))


def _recommenders(url: str | None, shown: tuple[str, ...]) -> Iterator[Json]:
    traits = {
        "includeXmlStructure": False,
        "ranker": False,
        "remoteUrl": url,
        # Otherwise INCEpTION asks only once for each document, and never after an edit.
        "trainingCapability": "training-supported",
        "universalExtraction": False,
        "verifyCertificates": True,
    }
    for layer in shown if url else ():
        for feature in _SUGGESTED.get(layer, ()):
            yield {
                "name": f"[{layer.rpartition('.')[2]}@{feature}] discas",
                "layerName": layer,
                "feature": feature,
                "tool": _EXTERNAL_TOOL,
                "traits": json.dumps(traits),
                "enabled": True,
                "alwaysSelected": False,
                "skipEvaluation": False,
                "maxRecommendations": 3,
                "statesIgnoredForTraining": [],
                "threshold": 0.0,
            }
