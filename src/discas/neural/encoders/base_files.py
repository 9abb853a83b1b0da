"""Finding a pretrained base encoder's files, on huggingface.co or in a folder."""

import hashlib
import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

from discas.core.errors import ConfigurationError
from discas.neural.encoders import hub

WEIGHTS: Final = "model.safetensors"
TOKENIZER: Final = "tokenizer.json"
CONFIG: Final = "config.json"
FILES: Final = (CONFIG, TOKENIZER, WEIGHTS)
_EXPORTED_TYPES: Final = ("bert", "camembert", "roberta", "xlm-roberta")

logger = logging.getLogger("discas")


class Base(NamedTuple):
    """The exact files that an adapter belongs to. `revision` is None if they came from a folder."""

    name: str
    revision: str | None
    checksums: Mapping[str, str]


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ConfigurationError(
            f"cannot be read: {error.strerror}. An encoder's folder holds {', '.join(FILES)}.", path
        ) from None


def _download(name: str, file: str, revision: str | None, again: bool = False) -> Path:
    try:
        return hub.download(name, file, revision, again)
    except Exception as error:  # The client and its HTTP library raise many kinds.
        raise ConfigurationError(
            f"cannot fetch {file} of the encoder {name} from huggingface.co: "
            f"{hub.why_failed(error)} Or copy {', '.join(FILES)} of {name} into a folder and "
            "add --set encoder.base_folder=FOLDER."
        ) from None


def find_base(name: str, wanted: str | None, folder: Path | None) -> tuple[Base, Path]:
    """The encoder to train an adapter on, at the `wanted` revision or the latest, and its files."""
    revision = None
    if folder is None:
        folder = _download(name, CONFIG, wanted).parent
        revision = folder.name
        for file in FILES:
            _download(name, file, revision)
    return Base(name, revision, {file: _checksum(folder / file) for file in FILES}), folder


def fetch_base(base: Base, folder: Path | None) -> Path:
    """The folder with exactly the files that an adapter was trained on."""
    if folder is not None:
        for file, checksum in base.checksums.items():
            if _checksum(folder / file) != checksum:
                raise ConfigurationError(
                    f"this is not the file of {base.name} that the model was trained with, or it "
                    f"is damaged. Copy it again; its SHA-256 must be {checksum}.",
                    folder / file,
                )
        return folder
    if base.revision is None:
        raise ConfigurationError(
            "this model was trained on an encoder from a folder. "
            "Name that folder with --set encoder.base_folder=FOLDER."
        )
    logger.info("Fetching the encoder %s, unless it is in the Hugging Face cache.", base.name)
    for file, checksum in base.checksums.items():
        path = _download(base.name, file, base.revision)
        if _checksum(path) != checksum:
            logger.warning("%s of %s is damaged; fetching it again.", file, base.name)
            path = _download(base.name, file, base.revision, again=True)
            if _checksum(path) != checksum:
                raise ConfigurationError(
                    "the download does not match its checksum. Try again from another network, "
                    "or add --set encoder.base_folder=FOLDER.",
                    path,
                )
    return path.parent


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config: dict[str, Any] = json.loads((folder / CONFIG).read_bytes())
    except ValueError as error:
        raise ConfigurationError(f"this is not JSON: {error}", folder / CONFIG) from None
    return config


def can_be_exported(folder: Path) -> bool:
    """Whether `onnx_graph` can build this encoder. PyTorch runs the others."""
    config = read_config(folder)
    return (
        config.get("model_type") in _EXPORTED_TYPES
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )
