"""Heads from PyTorch to compact ONNX, and back to go on training."""

import inspect
import io
import warnings
from typing import Final

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from discas.core.layers import Edu, Relation
from discas.neural.examples import EXAMPLES
from discas.neural.heads import Head
from discas.neural.passage import Passage
from discas.neural.quantise import quantise
from discas.neural.spelling import flags_at

# Tracing needs an input, and any will do in which each head finds something to score.
_SAMPLE: Final = Passage(
    [" word"] * 9,
    flags_at([0], 9),
    flags_at([0, 5], 9),
    [Edu(0, 2), Edu(2, 5), Edu(5, 9)],
    [
        Relation("Explicit", (2,), (0, 1), (3, 4), ("sense",)),
        Relation("Implicit", (), (2, 3, 4), (5, 6, 7, 8), ("sense",)),
    ],
)


def to_onnx(name: str, head: Head, size: int) -> bytes:
    example = EXAMPLES[name](_SAMPLE, ["sense"])
    assert example is not None
    given = {"vectors": np.zeros((len(_SAMPLE), size), np.float32), **example.inputs}
    names = list(inspect.signature(head.forward).parameters)
    exported = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but it keeps an LSTM's length free.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            head.cpu().eval(),
            tuple(torch.as_tensor(given[key]) for key in names),
            exported,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes={k: {n: f"{k}{n}" for n in range(given[k].ndim)} for k in names},
            # Folding would rename the weights. ONNX Runtime does it on loading.
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
    return _with_int8_weights(onnx.load_from_string(exported.getvalue()))


def _with_int8_weights(model: onnx.ModelProto) -> bytes:
    """Store each matrix in a quarter of the room. The head still computes in float32."""
    graph = model.graph
    tensors, nodes = [], []
    for tensor in graph.initializer:
        if len(tensor.dims) != 2:
            tensors.append(tensor)
            continue
        name, (integers, scales) = tensor.name, quantise(numpy_helper.to_array(tensor))
        tensors.append(numpy_helper.from_array(integers, f"{name}.int8"))
        tensors.append(numpy_helper.from_array(scales, f"{name}.scales"))
        nodes.append(
            helper.make_node("Cast", [f"{name}.int8"], [f"{name}.f"], to=TensorProto.FLOAT)
        )
        nodes.append(helper.make_node("Mul", [f"{name}.f", f"{name}.scales"], [name]))
    compact = helper.make_graph([*nodes, *graph.node], "head", graph.input, graph.output, tensors)
    graph.CopyFrom(compact)
    serialised: bytes = model.SerializeToString()
    return serialised


def load_weights(head: Head, graph: bytes) -> None:
    """Copy an exported head's weights. Outputs for labels that it did not have stay as they are."""
    tensors = onnx.load_from_string(graph).graph.initializer
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in tensors}
    with torch.no_grad():
        for name, parameter in head.named_parameters():
            packed = f"{name}.int8" in stored
            values = stored[f"{name}.int8"] * stored[f"{name}.scales"] if packed else stored[name]
            parameter[: len(values)] = torch.tensor(values)
