"""Saving a training's state now and then, so that it resumes with the same result."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

import torch
from torch import Tensor
from torch.optim import Optimizer

from discas.neural.encoders.adapted import device
from discas.storage.files import atomic_file

_SECONDS_BETWEEN_CHECKPOINTS: Final = 120


class Checkpoint:
    """It does nothing without a folder."""

    def __init__(
        self, folder: Path | None, trained: Mapping[str, Tensor], *optimizers: Optimizer
    ) -> None:
        self._path, self._trained = folder and folder / "finetune.pt", trained
        self._optimizers = dict(zip(("descent", "rows"), optimizers, strict=False))
        self._saved_at = time.monotonic()

    def resume(self) -> int:
        """Restore what was saved, and return how many steps were done."""
        if not (self._path and self._path.exists()):
            return 0
        state: dict[str, Any] = torch.load(self._path, map_location=device(), weights_only=True)
        with torch.no_grad():
            for name, tensor in self._trained.items():
                tensor.copy_(state["trained"][name])
        for name, optimizer in self._optimizers.items():
            optimizer.load_state_dict(state[name])
        return int(state["step"])

    def keep(self, done: int, last: bool) -> None:
        if self._path and (
            last or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS
        ):
            states = {name: optimizer.state_dict() for name, optimizer in self._optimizers.items()}
            with atomic_file(self._path) as file:
                torch.save({"step": done, "trained": self._trained, **states}, file)
            self._saved_at = time.monotonic()
