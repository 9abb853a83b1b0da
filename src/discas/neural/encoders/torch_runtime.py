"""Running any encoder in PyTorch, in batches and on any device. Needs the extra discas[train]."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray

from discas.core.errors import ConfigurationError
from discas.neural.encoders.adapted import AdaptedEncoder, token_vectors
from discas.neural.encoders.runtime import PassageEncoder, Vectors, stored_vectors
from discas.neural.passage import Passage
from discas.system.threads import thread_count


def usable_device(name: str) -> torch.device:
    try:
        torch.zeros(1, device=name).cpu()
    except Exception as error:  # Each back end of PyTorch raises its own kind.
        cause = str(error).strip().splitlines()[0].split(". ")[0].rstrip(".")
        raise ConfigurationError(
            f"PyTorch cannot use the device '{name}': {cause}. Name one that this machine has, "
            "such as cpu, cuda, cuda:1 or mps."
        ) from None
    return torch.device(name)


class TorchEncoder(PassageEncoder):
    """Reads a document's windows `batch_size` at a time, in float32."""

    def __init__(
        self,
        base_files: Path,
        shape: tuple[int, int, int],
        adapter: Mapping[str, NDArray[Any]],
        device: torch.device,
        batch_size: int,
    ) -> None:
        encoder = AdaptedEncoder(base_files, *shape)
        encoder.restore(adapter)
        encoder.merge()
        self._encoder, self._batch_size = encoder.to(device).eval(), batch_size

    @torch.inference_mode()
    def encode_passage(self, passage: Passage) -> Vectors:
        torch.set_num_threads(thread_count())
        vectors = stored_vectors(len(passage), self._encoder.size)
        windows = self._encoder.subwords.windows(passage)
        while batch := list(islice(windows, self._batch_size)):
            for window, states in zip(batch, self._encoder.hidden_states(batch), strict=True):
                own = token_vectors(states, window).cpu().numpy()
                vectors[window.tokens.start : window.tokens.stop] = own
        return vectors
