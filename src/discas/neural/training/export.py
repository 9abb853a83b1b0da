"""Heads from PyTorch to compact ONNX, and back to go on training."""

import inspect
import io
import warnings
from collections.abc import Mapping

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from discas.neural.encoders.quantise import quantise
from discas.neural.task import Example, Task


def _modules(task: Task, head: nn.Module) -> dict[str, nn.Module]:
    modules = [head.get_submodule(part) for part in task.parts] or [head]
    return dict(zip(task.graph_names(), modules, strict=True))


def to_onnx(task: Task, head: nn.Module, vectors: Tensor, example: Example) -> dict[str, bytes]:
    """The head's graphs by name, traced with what each module gets for one example."""
    calls: dict[nn.Module, dict[str, Tensor]] = {}

    def record(module: nn.Module, args: tuple[Tensor, ...], kwargs: dict[str, Tensor]) -> None:
        calls[module] = inspect.signature(module.forward).bind(*args, **kwargs).arguments

    modules = _modules(task, head.cpu().eval())
    hooks = [each.register_forward_pre_hook(record, with_kwargs=True) for each in modules.values()]
    with torch.no_grad():
        head(vectors, **{name: torch.as_tensor(value) for name, value in example.inputs.items()})
    for hook in hooks:
        hook.remove()
    return {name: traced(module, calls[module]) for name, module in modules.items()}


def traced(module: nn.Module, given: Mapping[str, Tensor]) -> bytes:
    exported = io.BytesIO()
    # PyTorch's own layers have another name for their first argument.
    given = {name if n else "vectors": value for n, (name, value) in enumerate(given.items())}
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but it keeps an LSTM's length free.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            tuple(given.values()),
            exported,  # type: ignore[arg-type]
            input_names=list(given),
            dynamic_axes={k: {n: f"{k}{n}" for n in range(v.ndim)} for k, v in given.items()},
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


def load_weights(
    task: Task, head: nn.Module, graphs: Mapping[str, bytes], share: float = 1
) -> None:
    """Mix in an exported head's weights. Outputs for labels that it lacked stay as they are."""
    for graph, module in _modules(task, head).items():
        restore(module, graphs[graph], share)


@torch.no_grad()
def restore(module: nn.Module, graph: bytes, share: float = 1) -> None:
    tensors = onnx.load_from_string(graph).graph.initializer
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in tensors}
    for name, parameter in module.named_parameters():
        packed = f"{name}.int8" in stored
        values = stored[f"{name}.int8"] * stored[f"{name}.scales"] if packed else stored[name]
        parameter[: len(values)].lerp_(torch.tensor(values).to(parameter), share)
