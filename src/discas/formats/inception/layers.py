"""The layer definitions that an INCEpTION project imports, generated from the type system."""

import json
from collections.abc import Sequence
from typing import Any, Final

from discas.core.cas import uima
from discas.core.cas.type_system import STRING, Feature, Type
from discas.core.pdtb_senses import LEVEL2_SENSES, PDTB3_SENSES, SENSELESS_TYPES
from discas.core.rst_relations import GUM
from discas.core.tree_shape import NUCLEUS, SATELLITE, SPAN
from discas.core.values import RELATION_TYPES

FILE_NAME: Final = "inception-layers.json"
LAYERS: Final = (
    uima.EDU,
    uima.CONNECTIVE,
    uima.ARG1,
    uima.ARG2,
    uima.RELATION,
    uima.TREE_NODE,
    uima.LINK,
)
"""The types that people correct. Link targets come before the layer that links to them."""

_SHOWN: Final = ("label", "relationType", "sense", "nuclearity", "relation")
_ENDS: Final = ("Governor", "Dependent")
"""INCEpTION adds these features to a relation layer itself."""


def _tag_set(name: str, description: str, tags: Sequence[str], open_ended: bool) -> dict[str, Any]:
    return {
        "name": name,
        "description": description,
        "language": None,
        "create_tag": open_ended,
        "tags": [{"tag_name": tag, "tag_description": None} for tag in tags],
    }


_SENSES: Final = _tag_set(
    "discas senses",
    "The senses of the Penn Discourse Treebank 3, at levels 2 and 3.",
    [*sorted({*LEVEL2_SENSES, *PDTB3_SENSES}), *SENSELESS_TYPES],
    # A closed tagset would refuse what a model trained on another inventory suggests.
    open_ended=True,
)
_TAG_SETS: Final = {
    "sense": _SENSES,
    "otherSenses": _SENSES,
    "relationType": _tag_set(
        "discas relation types", "How a relation is signalled.", RELATION_TYPES, open_ended=False
    ),
    "nuclearity": _tag_set(
        "discas nuclearity",
        "What a node of the RST tree is to its parent.",
        ("root", NUCLEUS, SATELLITE),
        open_ended=False,
    ),
    "relation": _tag_set(
        "discas RST relations", "Those of GUM.", [SPAN, *sorted(GUM.names)], open_ended=True
    ),
}


def _feature(feature: Feature, rank: int, types: dict[str, Type]) -> dict[str, Any]:
    link = types.get(feature.element or "")
    by_machine = feature.range == "uima.cas.Float" or feature.name in ("checksum", "fromTree")
    return {
        "name": feature.name,
        "uiName": feature.name,
        "description": feature.description,
        "type": {f.name: f.range for f in link.features}["target"] if link else feature.range,
        "enabled": not by_machine or feature.name == "confidence",
        "visible": feature.name in _SHOWN,
        "include_in_hover": feature.name == "confidence",
        "required": False,
        # Two annotators who agree should not differ over a model's confidence.
        "curatable": not by_machine,
        "rank": rank,
        "tag_set": _TAG_SETS.get(feature.name),
        "multi_value_mode": "NONE" if by_machine or feature.range == STRING else "ARRAY",
        "link_mode": "WITH_ROLE" if link else "NONE",
        "link_type_name": link.name if link else None,
        "link_type_role_feature_name": "role" if link else None,
        "link_type_target_feature_name": "target" if link else None,
        "traits": json.dumps({"enableRoleLabels": False}) if link else None,
    }


def _layer(kind: Type, types: dict[str, Type]) -> dict[str, Any]:
    attached_to = next((f.range for f in kind.features if f.name in _ENDS), None)
    features = [feature for feature in kind.features if feature.name not in _ENDS]
    return {
        "name": kind.name,
        "uiName": kind.name.rpartition(".")[2],
        "description": kind.description,
        "type": "relation" if attached_to else "span",
        "enabled": True,
        "built_in": False,
        "readonly": False,
        "attach_type": {"name": attached_to} if attached_to else None,
        "attach_feature": None,
        "anchoring_mode": "TOKENS",
        "overlap_mode": "ANY_OVERLAP",
        "validation_mode": "ALWAYS",
        "cross_sentence": True,
        "show_hover": True,
        "features": [_feature(feature, rank, types) for rank, feature in enumerate(features)],
    }


def layers_json() -> str:
    types = {kind.name: kind for kind in uima.declarations()}
    return json.dumps([_layer(types[name], types) for name in LAYERS], indent=2) + "\n"
