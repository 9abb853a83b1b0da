"""The cache of merged int8 encoders. An entry that is missing or damaged is built again."""

import json
import logging
import os
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from discas.core.errors import ConfigurationError
from discas.neural.encoders.base_files import TOKENIZER
from discas.neural.encoders.runtime import EMBEDDINGS, GRAPH
from discas.storage.files import PARTIAL_SUFFIX, atomic_file, write_atomically

# Raise this when the same adapter and base would give other files.
_LAYOUT: Final = 2
_CHECKSUMS: Final = "checksums.json"

logger = logging.getLogger("discas")


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("DISCAS_CACHE") or user_cache_path("discas"))


def _checksums(entry: Path) -> dict[str, int]:
    # CRC-32 finds damage, and is quick enough to check on every start.
    checksums = dict.fromkeys((GRAPH, EMBEDDINGS, TOKENIZER), 0)
    for name in checksums:
        with (entry / name).open("rb") as file:
            while chunk := file.read(1 << 20):
                checksums[name] = zlib.crc32(chunk, checksums[name])
    return checksums


def _is_whole(entry: Path) -> bool:
    try:
        return bool(json.loads((entry / _CHECKSUMS).read_bytes()) == _checksums(entry))
    except (OSError, ValueError):
        return False


def _build(entry: Path, base: Path, adapter: Mapping[str, NDArray[Any]], layers: int) -> None:
    from discas.neural.encoders.onnx_graph import MergedWeights, encoder_graph

    logger.info("Preparing the int8 encoder in %s. This is done once.", entry)
    for leftover in entry.glob(f".*{PARTIAL_SUFFIX}"):
        leftover.unlink()
    weights = MergedWeights(base, adapter)
    write_atomically(entry / GRAPH, encoder_graph(weights, layers))
    with atomic_file(entry / EMBEDDINGS) as file:
        np.save(file, weights.word_embeddings())
    write_atomically(entry / TOKENIZER, (base / TOKENIZER).read_bytes())
    write_atomically(entry / _CHECKSUMS, json.dumps(_checksums(entry)))


def prepared_encoder(
    fingerprint: str, base: Callable[[], Path], adapter: Mapping[str, NDArray[Any]], layers: int
) -> Path:
    """The folder of the merged encoder. `base` is called only if it has to be built."""
    entry = cache_folder() / f"encoder-{_LAYOUT}-{fingerprint}"
    if _is_whole(entry):
        return entry
    from filelock import FileLock

    try:
        entry.mkdir(parents=True, exist_ok=True)
        # Workers that start together build it once.
        with FileLock(entry / "lock"):
            if not _is_whole(entry):
                _build(entry, base(), adapter, layers)
    except OSError as error:
        raise ConfigurationError(
            f"cannot write the encoder's cache: {error.strerror}. "
            "Make room, or name another folder in DISCAS_CACHE.",
            entry,
        ) from None
    return entry
