"""Any encoder of Transformers with a LoRA adapter, in PyTorch. Needs the extra discas[train]."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Final

import torch
from numpy.typing import NDArray
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, logging

from discas.core.errors import ConfigurationError
from discas.neural.encoders.quantise import quantise
from discas.neural.encoders.windows import Subwords, Window
from discas.neural.passage import Passage
from discas.neural.training import int8_products

_SAMPLED_PASSAGES: Final = 12
_SAMPLED_TOKENS: Final = 250
_LENGTH_STEP: Final = 32


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16() -> bool:
    """Whether the hardware multiplies in bfloat16, which is twice as fast. Emulating it is slow."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _pretrained(kind: Any, folder: Path, **options: Any) -> Any:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return kind.from_pretrained(folder, trust_remote_code=False, **options)
    except (ValueError, OSError) as error:
        cause = str(error).strip().splitlines()[0]
        raise ConfigurationError(
            f"Transformers cannot load this encoder: {cause}", folder
        ) from None


def layer_count(folder: Path) -> int:
    return int(getattr(_pretrained(AutoConfig, folder), "num_hidden_layers", 1))


def lower_layers(folder: Path, layers: int) -> tuple[Any, str]:
    """A pretrained encoder cut down to so many layers, and the name of their list."""
    model, count = _pretrained(AutoModel, folder, dtype=torch.float32), layer_count(folder)
    stacks = (
        name
        for name, module in model.named_modules()
        if isinstance(module, nn.ModuleList) and len(module) == count
    )
    if model.config.is_encoder_decoder or (name := next(stacks, None)) is None:
        raise ConfigurationError(
            f"a model of type {model.config.model_type} is no plain stack of encoder layers. "
            "Choose one such as RoBERTa, ModernBERT or ELECTRA.",
            folder,
        )
    del model.get_submodule(name)[layers:]
    if hasattr(model, "pooler"):
        model.pooler = None
    return model, name


class AdaptedEncoder(nn.Module):
    """The lower `layers` layers of a base encoder, with LoRA on those above `frozen_layers`."""

    def __init__(self, folder: Path, layers: int, frozen_layers: int, rank: int) -> None:
        super().__init__()
        base, stack = lower_layers(folder, layers)
        self.in_bfloat16 = has_bfloat16()
        self._linear, adapted = [], []
        for number, layer in enumerate(base.get_submodule(stack)):
            for name, module in layer.named_modules(prefix=f"{stack}.{number}"):
                if isinstance(module, nn.Linear):
                    self._linear.append(name)
                    adapted += [name] * (number >= frozen_layers)
                elif isinstance(module, nn.Dropout) and number < frozen_layers:
                    module.p = 0.0
        # With alpha equal to the rank, the change to a weight is exactly B @ A.
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=adapted)
        self.model = inject_adapter_in_model(config, base)
        self.size: int = base.config.hidden_size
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
                peak = given[0].flatten(0, -2).abs().amax(dim=0).float()
                peaks[name] = torch.maximum(peak, peaks.get(name, peak))

            return record

        hooks = [
            self.model.get_submodule(name).register_forward_pre_hook(watch(name))
            for name in self._linear
        ]
        with torch.no_grad():
            for passage in passages[:: max(len(passages) // _SAMPLED_PASSAGES, 1)]:
                self.eval()(passage.select(range(min(len(passage), _SAMPLED_TOKENS))))
        for hook in hooks:
            hook.remove()
        return {name: (peak / peak.median()).clamp(min=1).sqrt() for name, peak in peaks.items()}

    def speed_up(self, passages: Sequence[Passage]) -> None:
        """On a CPU, multiply by the frozen weights in 8 bits, which is twice as fast again."""
        if not int8_products.is_faster():
            return
        for name, spread in self.input_spreads(passages).items():
            layer = int8_products.Int8Linear(
                self.model.get_submodule(name), spread, self.in_bfloat16
            )
            self.model.set_submodule(name, layer)
        for name, module in list(self.model.named_modules()):
            if isinstance(module, nn.Dropout) and module.p:
                self.model.set_submodule(name, int8_products.StockDropout(module.p))
        self.model.set_attn_implementation(int8_products.attention(self.in_bfloat16))
        self.in_bfloat16 = False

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

    def merge(self) -> None:
        """Add the adapter to the base's weights for good, and compute in float32."""
        self.in_bfloat16 = False
        for name in self._linear:
            if isinstance(layer := self.model.get_submodule(name), LoraLayer):
                layer.merge()
                self.model.set_submodule(name, layer.get_base_layer())

    def hidden_states(self, windows: Sequence[Window]) -> Tensor:
        """A row for each window, padded to one of a few lengths.

        On a CPU, each new length has its kernels compiled, which takes longer than running them.
        """
        lengths = torch.tensor([len(window.ids) for window in windows])
        width = -(-int(lengths.max()) // _LENGTH_STEP) * _LENGTH_STEP
        ids = torch.full((len(windows), width), self.model.config.pad_token_id or 0)
        shown = torch.arange(width) < lengths[:, None]
        ids[shown] = torch.cat([torch.as_tensor(window.ids) for window in windows])
        place = self.model.device
        with torch.autocast(place.type, torch.bfloat16, enabled=self.in_bfloat16):
            output = self.model(ids.to(place), attention_mask=shown.to(place))
        states: Tensor = output.last_hidden_state
        return states

    def forward(self, passage: Passage) -> Tensor:
        windows = self.subwords.windows(passage)
        return torch.cat([token_vectors(self.hidden_states([each])[0], each) for each in windows])


def token_vectors(states: Tensor, window: Window) -> Tensor:
    """A token's vector is the mean of its first and last subwords'."""
    return states[torch.as_tensor(window.ends, device=states.device)].float().mean(dim=1)
