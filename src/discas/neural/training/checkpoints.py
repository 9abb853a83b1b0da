"""Saving a training's state now and then, so that it resumes with the same result."""

import logging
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

logger = logging.getLogger("discas")


class Checkpoint:
    """Without a folder it saves nothing, but still knows the best weights."""

    def __init__(
        self, folder: Path | None, trained: Mapping[str, Tensor], *optimizers: Optimizer
    ) -> None:
        self._path, self._trained = folder and folder / "finetune.pt", trained
        self._optimizers = dict(zip(("descent", "rows", "matrices"), optimizers, strict=False))
        self._saved_at = time.monotonic()
        self._best: dict[str, Any] = {}
        self._sum: dict[str, Any] = {"count": 0, "trained": {}}

    @torch.no_grad()
    def add_to_mean(self) -> None:
        self._sum["count"] += 1
        for name, tensor in self._trained.items():
            self._sum["trained"][name] = tensor + self._sum["trained"].get(name, 0)

    def take_mean(self) -> None:
        """Set the weights to their mean over the calls of `add_to_mean`, if there were any."""
        if count := self._sum["count"]:
            self._restore({name: total / count for name, total in self._sum["trained"].items()})

    def offer(self, done: int, loss: float) -> None:
        """Remember the present weights if their loss on held-out data is the least so far."""
        logger.info("After %d steps, the loss on the held-out documents is %.4f.", done, loss)
        if not self._best or loss < self._best["loss"]:
            weights = {name: tensor.detach().clone() for name, tensor in self._trained.items()}
            self._best = {"loss": loss, "trained": weights}

    def restore_best(self) -> None:
        if self._best:
            self._restore(self._best["trained"])

    @torch.no_grad()
    def _restore(self, weights: Mapping[str, Tensor]) -> None:
        for name, tensor in self._trained.items():
            tensor.copy_(weights[name])

    def resume(self) -> int:
        """Restore what was saved, and return how many steps were done."""
        if not (self._path and self._path.exists()):
            return 0
        state: dict[str, Any] = torch.load(self._path, map_location=device(), weights_only=True)
        self._restore(state["trained"])
        self._best, self._sum = state.get("best", {}), state.get("sum", self._sum)
        for name, optimizer in self._optimizers.items():
            optimizer.load_state_dict(state[name])
        return int(state["step"])

    def keep(self, done: int, last: bool) -> None:
        if self._path and (
            last or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS
        ):
            states = {name: optimizer.state_dict() for name, optimizer in self._optimizers.items()}
            states |= {"best": self._best, "sum": self._sum}
            with atomic_file(self._path) as file:
                torch.save({"step": done, "trained": self._trained, **states}, file)
            self._saved_at = time.monotonic()
