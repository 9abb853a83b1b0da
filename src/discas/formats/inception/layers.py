"""The layer definitions that an INCEpTION project imports, generated from the type system."""

import json
from collections.abc import Collection, Mapping
from typing import Any, Final

from discas.core.cas import uima
from discas.core.cas.type_system import STRING, Declarations, Feature, Type
from discas.core.rst_relations import GUM
from discas.core.sense_definitions import SENSE_DEFINITIONS, TYPE_DEFINITIONS
from discas.core.tree_shape import NUCLEUS, SATELLITE, SPAN
from discas.formats.inception.guidelines import RST_DEFINITIONS

Json = dict[str, Any]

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

_ANNOTATION: Final = "uima.tcas.Annotation"
_ENDS: Final = ("Governor", "Dependent")
"""INCEpTION adds these features to a relation layer itself."""
_PLAIN: Final = tuple(f"uima.cas.{name}" for name in ("String", "Boolean", "Integer", "Float"))
_SHOWN: Final = ("label", "relationType", "sense", "nuclearity", "relation")
# The name and the help that an annotator sees for a feature.
_WORDING: Final = {
    "label": ("Label", "Leave it empty, unless your project uses it."),
    "relationType": ("Type", "How the relation is signalled."),
    "sense": ("Sense", "What the relation means. Type a part of a name to find it."),
    "otherSenses": ("Further senses", "Only if another sense holds at the same time."),
    "implicitConnective": ("Implicit connective", "The connective that could be inserted."),
    "connective": ("Connective", "Each part of the connective."),
    "arg1": ("Arg1", "Each part of the first argument."),
    "arg2": ("Arg2", "Each part of the argument that the connective belongs to."),
    "nuclearity": ("Nuclearity", "What this node is to the smallest node around it."),
    "relation": ("RST relation", "The relation to the parent node, or to the head of a link."),
}


def _tag_set(name: str, description: str, tags: Mapping[str, str], open_ended: bool) -> Json:
    return {
        "name": name,
        "description": description,
        "language": None,
        "create_tag": open_ended,
        "tags": [{"tag_name": tag, "tag_description": text} for tag, text in tags.items()],
    }


_SENSES: Final = _tag_set(
    "discas senses",
    "The senses of the Penn Discourse Treebank 3, at levels 2 and 3.",
    {
        sense: f"{text} Example: {example}" if example else text
        for sense, (text, example) in SENSE_DEFINITIONS.items()
    },
    # A closed tagset would refuse what a model trained on another inventory suggests.
    open_ended=True,
)
_TAG_SETS: Final = {
    "sense": _SENSES,
    "otherSenses": _SENSES,
    "relationType": _tag_set(
        "discas relation types", "How a relation is signalled.", TYPE_DEFINITIONS, open_ended=False
    ),
    "nuclearity": _tag_set(
        "discas nuclearity",
        "What a node of the RST tree is to its parent.",
        {
            "root": "The node over the whole text.",
            NUCLEUS: "A central part, without which its parent would lose its point.",
            SATELLITE: "A part that supports a nucleus.",
        },
        open_ended=False,
    ),
    "relation": _tag_set(
        "discas RST relations",
        "Those of GUM.",
        {name: RST_DEFINITIONS[name] for name in (SPAN, *sorted(GUM.names))},
        open_ended=True,
    ),
}


def is_by_machine(feature_name: str, range_name: str) -> bool:
    """Whether a feature of one of LAYERS holds a confidence or a checksum."""
    return range_name == "uima.cas.Float" or feature_name in ("checksum", "fromTree")


def _link_target(feature: Feature, types: Mapping[str, Type]) -> str | None:
    link = types.get(feature.element or "")
    ranges = {own.name: own.range for own in link.features} if link else {}
    return ranges["target"] if ranges.keys() == {"role", "target"} else None


def _feature(kind: Type, feature: Feature, rank: int, types: Mapping[str, Type]) -> Json:
    target, is_corrected = _link_target(feature, types), kind.name in LAYERS
    by_machine = is_corrected and is_by_machine(feature.name, feature.range)
    name, help = (is_corrected and _WORDING.get(feature.name)) or (feature.name, None)
    return {
        "name": feature.name,
        "uiName": name,
        "description": help or feature.description,
        "type": target or feature.range,
        # A confidence would sway the annotator, and two who agree should not differ over it.
        "enabled": not by_machine,
        "visible": feature.name in _SHOWN,
        "include_in_hover": False,
        "required": False,
        "curatable": not by_machine,
        "rank": rank,
        "tag_set": _TAG_SETS.get(feature.name) if is_corrected else None,
        "multi_value_mode": "ARRAY" if feature.range.endswith("Array") else "NONE",
        "link_mode": "WITH_ROLE" if target else "NONE",
        "link_type_name": feature.element if target else None,
        "link_type_role_feature_name": "role" if target else None,
        "link_type_target_feature_name": "target" if target else None,
        "traits": json.dumps({"enableRoleLabels": False}) if target else None,
    }


def _layer(kind: Type, types: Mapping[str, Type], is_enabled: bool) -> Json:
    attached_to = next((f.range for f in kind.features if f.name in _ENDS), None)
    features = [feature for feature in kind.features if feature.name not in _ENDS]
    return {
        "name": kind.name,
        "uiName": "To check" if kind.name == uima.FOCUS else kind.name.rpartition(".")[2],
        "description": kind.description,
        "type": "relation" if attached_to else "span",
        "enabled": is_enabled,
        "built_in": False,
        "readonly": kind.name == uima.FOCUS,
        "attach_type": {"name": attached_to} if attached_to else None,
        "attach_feature": None,
        "anchoring_mode": "TOKENS" if kind.name in LAYERS else "CHARACTERS",
        "overlap_mode": "ANY_OVERLAP",
        "validation_mode": "ALWAYS",
        "cross_sentence": True,
        "show_hover": True,
        "features": [_feature(kind, own, rank, types) for rank, own in enumerate(features)],
    }


def is_built_in(type_name: str) -> bool:
    """Whether INCEpTION knows a type without a layer for it."""
    return type_name.startswith(("uima.", "de.tudarmstadt.ukp.", "org.dkpro."))


def layer_definitions(shown: Collection[str] = LAYERS, others: Declarations = ()) -> list[Json]:
    """A layer for each type of discas and of `others` that can be one, enabled if it is `shown`.

    INCEpTION keeps the annotations of a disabled layer, and drops or refuses those without one.
    """
    types = {kind.name: kind for kind in (*others, *uima.declarations())}

    def targets_first(name: str) -> tuple[bool, str]:
        return any(f.element or f.name in _ENDS for f in types[name].features), name

    working = (name for name in types.keys() - LAYERS if not is_built_in(name))
    names = [*LAYERS, *sorted(working, key=targets_first)]
    spans = {name for name in names if types[name].supertype == _ANNOTATION}

    def is_possible(feature: Feature) -> bool:
        if feature.name in _ENDS:
            return feature.range in spans
        is_plain = feature.range in (*_PLAIN, f"{STRING}Array")
        return is_plain or _link_target(feature, types) in (*spans, _ANNOTATION)

    return [
        _layer(types[name], types, name in shown)
        for name in names
        if name in spans and all(map(is_possible, types[name].features))
    ]


def segmentation_layers() -> list[Json]:
    """Sentence and Token, which a project archive declares as INCEpTION's own exports do."""
    types = {kind.name: kind for kind in uima.declarations()}
    tags = tuple(f for f in types[uima.TOKEN].features if f.name in ("lemma", "morph", "pos"))
    built_in = {
        "built_in": True,
        "readonly": True,
        "overlap_mode": "NO_OVERLAP",
        "validation_mode": "NEVER",
    }
    sentence = _layer(types[uima.SENTENCE]._replace(features=()), types, False)
    token = _layer(types[uima.TOKEN]._replace(features=tags), types, False)
    return [
        sentence | built_in | {"anchoring_mode": "TOKENS"},
        token | built_in | {"cross_sentence": False},
    ]


def layers_json() -> str:
    return json.dumps(layer_definitions(), indent=2) + "\n"
