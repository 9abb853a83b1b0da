"""A base encoder with a LoRA adapter, in PyTorch. Needs the extra discas[train]."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Final

import torch
from numpy.typing import NDArray
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from transformers import AutoModel, logging

from discas.neural.encoders.quantise import quantise
from discas.neural.encoders.windows import Subwords
from discas.neural.passage import Passage
from discas.neural.training import int8_products

_SAMPLED_PASSAGES: Final = 12
_SAMPLED_TOKENS: Final = 250


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16() -> bool:
    """Whether the hardware multiplies in bfloat16, which is twice as fast. Emulating it is slow."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


class AdaptedEncoder(nn.Module):
    """The lower `layers` layers of a base encoder, with LoRA on those above `frozen_layers`."""

    def __init__(self, folder: Path, layers: int, frozen_layers: int, rank: int) -> None:
        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        base = AutoModel.from_pretrained(
            folder,
            add_pooling_layer=False,
            num_hidden_layers=layers,
            dtype=torch.float32,
            # Attention without dropout has a much faster kernel on CPUs.
            attention_probs_dropout_prob=0.0,
        )
        self._bfloat16 = has_bfloat16()
        precision = torch.bfloat16 if self._bfloat16 else torch.float32
        for layer in base.encoder.layer[:frozen_layers]:
            layer.attention.output.dropout.p = layer.output.dropout.p = 0.0
        adapted = "|".join(str(layer) for layer in range(frozen_layers, layers))
        targets = rf".*layer\.({adapted})\..*(query|key|value|dense)"
        # With alpha equal to the rank, the change to a weight is exactly B @ A.
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=targets)
        self.model = inject_adapter_in_model(config, base)
        for weight in self.model.encoder.parameters():
            if weight.ndim == 2 and not weight.requires_grad:
                # A copy: products are slower on weights that stay mapped from their file.
                weight.data = weight.data.to(precision, copy=True)
        self.subwords = Subwords(folder / "tokenizer.json")

    def adapter(self) -> dict[str, Tensor]:
        """The trained tensors, named as in `encoder.layer.3.output.dense.lora_A`."""
        return {
            name.removesuffix(".default.weight"): parameter
            for name, parameter in self.model.named_parameters()
            if parameter.requires_grad
        }

    def input_spreads(self, passages: Sequence[Passage]) -> dict[str, Tensor]:
        """For each linear layer, how far to scale down each input channel to quantise it."""
        peaks: dict[str, Tensor] = {}

        def watch(name: str) -> Any:
            def record(module: nn.Module, given: tuple[Tensor, ...]) -> None:
                peak = given[0][0].abs().amax(dim=0).float()
                peaks[name] = torch.maximum(peak, peaks.get(name, peak))

            return record

        hooks = [
            module.register_forward_pre_hook(watch(name))
            for name, module in self.model.named_modules()
            if name.endswith((".query", ".dense"))
        ]
        with torch.no_grad():
            for passage in passages[:: max(len(passages) // _SAMPLED_PASSAGES, 1)]:
                self.eval()(passage.select(range(min(len(passage), _SAMPLED_TOKENS))))
        for hook in hooks:
            hook.remove()
        return {name: (peak / peak.median()).clamp(min=1).sqrt() for name, peak in peaks.items()}

    def speed_up(self, passages: Sequence[Passage]) -> None:
        """Multiply by the frozen weights in 8 bits, where that is the fastest that there is."""
        if self._bfloat16 or not int8_products.is_faster():
            return
        spreads = self.input_spreads(passages)
        dropout = int8_products.StockDropout(self.model.config.hidden_dropout_prob)
        for name, module in list(self.model.named_modules()):
            if (spread := spreads.get(re.sub(r"(key|value)$", "query", name))) is not None:
                self.model.set_submodule(name, int8_products.Int8Linear(module, spread))
            elif isinstance(module, nn.Dropout) and module.p:
                self.model.set_submodule(name, dropout)

    def arrays(self, passages: Sequence[Passage]) -> dict[str, NDArray[Any]]:
        """All that turns the base encoder into the int8 one."""
        arrays = {
            f"{name}.input_spread": spread.half().cpu().numpy()
            for name, spread in self.input_spreads(passages).items()
        }
        for name, tensor in self.adapter().items():
            arrays[name], arrays[f"{name}.scales"] = quantise(tensor.detach().cpu().numpy())
        return arrays

    def restore(self, arrays: Mapping[str, NDArray[Any]], share: float = 1) -> None:
        with torch.no_grad():
            for name, tensor in self.adapter().items():
                stored = torch.tensor(arrays[name] * arrays[f"{name}.scales"])
                tensor.lerp_(stored.to(tensor), share)

    def forward(self, passage: Passage) -> Tensor:
        vectors = []
        for window in self.subwords.windows(passage):
            ids, ends = (torch.as_tensor(a, device=device()) for a in (window.ids, window.ends))
            with torch.autocast(device().type, torch.bfloat16, enabled=self._bfloat16):
                states = self.model(ids[None]).last_hidden_state[0]
            vectors.append(states[ends].float().mean(dim=1))
        return torch.cat(vectors)
