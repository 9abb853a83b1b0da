"""What a model records of its making. Nothing in it depends on the machine or the day."""

import hashlib
import json
import sys
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Final

from discas.core.document import Document
from discas.core.layers.built_in import BASIC
from discas.core.version import __version__
from discas.engine.config.specs import ComponentSpec, portable
from discas.storage.model_files import read_manifest

_LIBRARIES: Final = ("numpy", "scipy", "scikit-learn")
_NEURAL_LIBRARIES: Final = ("torch", "transformers", "peft")


def descriptor(component: ComponentSpec) -> dict[str, Any]:
    """Every setting, defaults included, but for where the model is kept."""
    values = component.parameters.model_dump(exclude={"model"})
    return {"use": component.use, "parameters": portable(values, _name_and_content)}


def _name_and_content(path: Path) -> dict[str, str]:
    content = {"sha256": hashlib.sha256(path.read_bytes()).hexdigest()} if path.is_file() else {}
    return {"name": path.name, **content}


def data(documents: Sequence[Document]) -> dict[str, Any]:
    """The size of the training data, and a fingerprint of its text and annotation."""
    return {
        "documents": len(documents),
        "tokens": sum(len(document.tokens) for document in documents),
        "sha256": _digest(documents),
    }


def _digest(documents: Sequence[Document], basic_only: bool = False) -> str:
    digest = hashlib.sha256()
    for d in documents:
        basic = (d.get(layer) for layer in BASIC if layer.in_json != "never")
        further = () if basic_only else d.layers[len(BASIC) :]
        entries = (layer.to_json(values, d) for layer in further if (values := d.get(layer)))
        digest.update(json.dumps([d.id, d.language, d.text, *basic, *entries]).encode())
    return digest.hexdigest()


def was_trained_on(model: Path, documents: Sequence[Document]) -> bool:
    recorded = read_manifest(model).get("provenance", {}).get("data", {})
    same_size = recorded.get("tokens") == sum(len(document.tokens) for document in documents)
    # A model may be older than some of the layers that its corpus is now read with.
    digests = (_digest(documents, basic_only) for basic_only in (False, True))
    return bool(same_size and recorded.get("sha256") in digests)


def versions(neural: bool) -> dict[str, str]:
    found = {"discas": __version__, "python": "{}.{}".format(*sys.version_info)}
    for name in _LIBRARIES + (_NEURAL_LIBRARIES if neural else ()):
        try:
            found[name] = version(name)
        except PackageNotFoundError:
            continue
    return found
