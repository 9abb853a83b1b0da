"""Merging an adapter into a BERT-style encoder, as an int8 ONNX graph. Needs no PyTorch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from discas.neural.encoders.base_files import WEIGHTS, read_config
from discas.neural.encoders.quantise import LARGEST_WEIGHT, Floats, quantise

_CONTRIB: Final = "com.microsoft"
_ROWS_AT_ONCE: Final = 8192


class MergedWeights:
    """The base encoder's tensors with the adapter added, read one at a time."""

    def __init__(self, folder: Path, adapter: Mapping[str, NDArray[Any]]) -> None:
        self.config = read_config(folder)
        self.adapter = adapter
        file: Any = safe_open(folder / WEIGHTS, "numpy")
        self._file = file
        self._stored_as = {
            stored.removeprefix("roberta.")
            .removeprefix("bert.")
            .replace("LayerNorm.gamma", "LayerNorm.weight")
            .replace("LayerNorm.beta", "LayerNorm.bias"): stored
            for stored in file.keys()  # noqa: SIM118
        }

    def __getitem__(self, name: str) -> Floats:
        tensor: Floats = self._file.get_tensor(self._stored_as[name]).astype(np.float32)
        module = name.removesuffix(".weight")
        if f"{module}.lora_A" in self.adapter:
            first, second = (
                self.adapter[f"{module}.{part}"] * self.adapter[f"{module}.{part}.scales"]
                for part in ("lora_A", "lora_B")
            )
            tensor += second @ first
        return tensor

    def word_embeddings(self) -> NDArray[np.float16]:
        stored = self._file.get_slice(self._stored_as["embeddings.word_embeddings.weight"])
        table = np.empty(stored.get_shape(), np.float16)
        for row in range(0, len(table), _ROWS_AT_ONCE):
            rows = slice(row, min(row + _ROWS_AT_ONCE, len(table)))
            table[rows] = stored[rows]
        return table


class _Builder:
    def __init__(self, weights: MergedWeights) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.epsilon = weights.config.get("layer_norm_eps", 1e-12)

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for given in inputs:
            if not isinstance(given, str):
                self.constants.append(numpy_helper.from_array(given, f"c{len(self.constants)}"))
            names.append(given if isinstance(given, str) else self.constants[-1].name)
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def linear(self, states: str, *modules: str) -> list[str]:
        """The outputs of modules that read the same states."""
        # A few channels are far larger than the rest and would use up all 8 bits. Dividing them
        # by their spread, and multiplying the weights to match, shares the range out.
        spread = self.weights.adapter[f"{modules[0]}.input_spread"].astype(np.float32)
        even = self.op("Mul", states, 1 / spread)
        outputs = []
        for module in modules:
            integers, scales = quantise(self.weights[f"{module}.weight"] * spread, LARGEST_WEIGHT)
            arguments = (integers.T, scales[:, 0], "", self.weights[f"{module}.bias"])
            outputs.append(self.op("DynamicQuantizeMatMul", even, *arguments, domain=_CONTRIB))
        return outputs

    def add_and_normalise(self, states: str, skipped: str, module: str) -> str:
        scale, shift = (self.weights[f"{module}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total = self.op("Add", states, skipped)
        return self.op("LayerNormalization", total, scale, shift, epsilon=self.epsilon)

    def layer(self, states: str, name: str) -> str:
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        attended = self.op(
            "MultiHeadAttention",
            *self.linear(states, *projections),
            num_heads=self.weights.config["num_attention_heads"],
            domain=_CONTRIB,
        )
        [mixed] = self.linear(attended, f"{name}.attention.output.dense")
        states = self.add_and_normalise(mixed, states, f"{name}.attention.output")
        [wide] = self.linear(states, f"{name}.intermediate.dense")
        [narrow] = self.linear(self.op("Gelu", wide, domain=_CONTRIB), f"{name}.output.dense")
        return self.add_and_normalise(narrow, states, f"{name}.output")


def encoder_graph(weights: MergedWeights, layers: int) -> bytes:
    """A graph from one window's word embeddings and positions to its last hidden states."""
    builder, config = _Builder(weights), weights.config
    # RoBERTa and its kin start counting positions after the padding token's.
    first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
    table = weights["embeddings.position_embeddings.weight"][first:]
    table += weights["embeddings.token_type_embeddings.weight"][0]
    states = builder.add_and_normalise("words", builder.op("Gather", table, "places"), "embeddings")
    for layer in range(layers):
        states = builder.layer(states, f"encoder.layer.{layer}")
    shape: list[int | str] = [1, "length", config["hidden_size"]]
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [
            helper.make_tensor_value_info("words", TensorProto.FLOAT, shape),
            helper.make_tensor_value_info("places", TensorProto.INT64, shape[:2]),
        ],
        [helper.make_tensor_value_info(states, TensorProto.FLOAT, shape)],
        builder.constants,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
    serialised: bytes = helper.make_model(
        graph, opset_imports=opsets, ir_version=8
    ).SerializeToString()
    return serialised
