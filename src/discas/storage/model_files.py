"""Trained models on disk: a versioned manifest and plain arrays, never a pickle."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from discas.core.errors import ConfigurationError
from discas.storage.files import write_atomically

FORMAT_VERSION: Final = 1
MANIFEST: Final = "manifest.json"
ARRAYS: Final = "arrays.npz"


@dataclass(frozen=True)
class StoredModel:
    folder: Path
    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def save_model(
    folder: Path, kind: str, settings: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Write a model. The same values always give the same bytes."""
    packed = io.BytesIO()
    # numpy's own savez would stamp each member with the time.
    with zipfile.ZipFile(packed, "w") as archive:
        for name, array in sorted(arrays.items()):
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            archive.writestr(
                zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), zipfile.ZIP_DEFLATED
            )
    write_atomically(folder / ARRAYS, packed.getvalue())
    _write_manifest(folder, {"format_version": FORMAT_VERSION, "kind": kind, "settings": settings})


def record_provenance(folder: Path, provenance: Mapping[str, Any]) -> None:
    """Note in a saved model's manifest how it was made."""
    known = read_manifest(folder) if (folder / MANIFEST).exists() else {}
    _write_manifest(folder, {"format_version": FORMAT_VERSION, **known, "provenance": provenance})


def _write_manifest(folder: Path, manifest: Mapping[str, Any]) -> None:
    write_atomically(folder / MANIFEST, json.dumps(manifest, indent=1, ensure_ascii=False) + "\n")


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        newer = manifest["format_version"] > FORMAT_VERSION
    except FileNotFoundError:
        raise ConfigurationError(
            "there is no model here. Correct the path, or make one with `discas train`.", folder
        ) from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(path, error) from None
    if newer:
        raise ConfigurationError("a newer discas made this model. Upgrade discas.", path)
    return manifest


def load_model(folder: Path | None, kind: str) -> StoredModel:
    if folder is None:
        raise ConfigurationError(
            f"the {kind} stage has no model. Set its `model`, or make one with `discas train`."
        )
    manifest = read_manifest(folder)
    if manifest.get("kind") != kind:
        raise ConfigurationError(
            f"this is a {manifest.get('kind')} model, but the stage needs a {kind} model.", folder
        )
    try:
        with (folder / ARRAYS).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return StoredModel(folder, manifest["settings"], dict(arrays))
    except Exception as error:  # zipfile, zlib and numpy each have their own for a damaged file.
        raise _damaged(folder / ARRAYS, error) from None


def _damaged(path: Path, error: Exception) -> ConfigurationError:
    return ConfigurationError(
        f"the model is damaged ({error}). Restore the file or train the model again.", path
    )
