"""ONNX graphs that compute in 8 bits, made from those that are stored. Needs no PyTorch."""

import hashlib
import logging
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from discas.neural.encoders.cache import cache_folder
from discas.storage.files import write_atomically


def with_int8_products(graph: bytes) -> bytes:
    """A graph that also computes in 8 bits. Training cannot go on from it."""
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    with TemporaryDirectory(prefix="discas-") as folder:
        folded, quantised = Path(folder, "folded.onnx"), Path(folder, "int8.onnx")
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.log_severity_level = 3
        options.optimized_model_filepath = str(folded)
        onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        # It logs advice to the root logger, which would give that a handler for good.
        logging.root.addHandler(silent := logging.NullHandler())
        try:
            # Without VNNI, sums of products overflow unless the weights have seven bits.
            quantize_dynamic(
                folded, quantised, ["MatMul", "LSTM"], per_channel=True, reduce_range=True
            )
        finally:
            logging.root.removeHandler(silent)
        return quantised.read_bytes()


def cached_int8(graph: bytes) -> bytes:
    """`with_int8_products`, made once. The file starts with its checksum, so damage is mended."""
    import onnxruntime

    name = hashlib.sha256(onnxruntime.__version__.encode() + graph).hexdigest()[:32]
    path = cache_folder() / "heads" / name
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            return stored[32:]
    made = with_int8_products(graph)
    # A cache that cannot be written to costs only time.
    with suppress(OSError):
        write_atomically(path, hashlib.sha256(made).digest() + made)
    return made
