"""Running the int8 encoder and the heads on ONNX Runtime."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document
from discas.neural.encoders.base_files import TOKENIZER
from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.windows import Indices, Subwords
from discas.neural.passage import Passage
from discas.neural.tasks.head_inputs import Inputs
from discas.system.threads import thread_count

GRAPH: Final = "encoder.onnx"
EMBEDDINGS: Final = "embeddings.npy"

# Longer documents keep their vectors in half precision, and each stage widens what it reads.
_MOST_WIDENED_TOKENS: Final = 3000

Vectors = NDArray[np.float16] | Floats


def _session(graph: bytes | Path, small: bool = False) -> Any:
    import onnxruntime

    # The variable that discas sets comes too late for a program that imported it first.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Waking another thread takes longer than a small head does.
    options.intra_op_num_threads = 1 if small else thread_count()
    # Sessions take turns, so an idle one's threads must not go on spinning.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 3
    # Every input has another length, so plans kept for each shape would only pile up.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        # The fused operator takes four times as long as the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )


def stored_vectors(tokens: int, size: int) -> Vectors:
    """Room for a passage's vectors."""
    long = tokens > _MOST_WIDENED_TOKENS
    return np.empty((tokens, size), np.float16) if long else np.empty((tokens, size), np.float32)


class PassageEncoder(ABC):
    @abstractmethod
    def encode_passage(self, passage: Passage) -> Vectors:
        """One vector a token."""

    def encode(self, document: Document) -> Vectors:
        return self.encode_passage(Passage.of(document))

    def encode_laid_out(self, document: Document) -> Vectors:
        return self.encode_passage(Passage.of(document, layout=True))


class Int8Encoder(PassageEncoder):
    """Reads one unpadded window a call, so that no text depends on what is run beside it."""

    def __init__(self, folder: Path) -> None:
        self.subwords = Subwords(folder / TOKENIZER)
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
        self._session = _session(folder / GRAPH)

    def hidden_states(self, ids: Indices) -> Floats:
        words = self._embeddings[ids].astype(np.float32)
        given = {"words": words[None], "places": np.arange(len(ids))[None]}
        states: Floats = self._session.run(None, given)[0][0]
        return states

    def encode_passage(self, passage: Passage) -> Vectors:
        """A token's vector is the mean of its first and last subwords'."""
        vectors = np.empty((len(passage), self._embeddings.shape[1]), np.float16)
        for window in self.subwords.windows(passage):
            states, (first, last) = self.hidden_states(window.ids), window.ends.T
            vectors[window.tokens.start : window.tokens.stop] = (states[first] + states[last]) / 2
        return vectors.astype(np.float32) if len(vectors) <= _MOST_WIDENED_TOKENS else vectors


class HeadSession:
    def __init__(self, graph: bytes, small: bool = False) -> None:
        self.graph = graph
        self._session = _session(graph, small)
        self._output = [self._session.get_outputs()[0].name]

    def __call__(self, vectors: Floats, inputs: Inputs) -> Floats:
        scores: Floats = self._session.run(self._output, {"vectors": vectors, **inputs})[0]
        return scores


class Ensemble:
    """Heads of one task that were trained apart. Their mean is better than each."""

    def __init__(self, graphs: Iterable[bytes], small: bool = False) -> None:
        self.members = [HeadSession(graph, small) for graph in graphs]

    def __call__(self, vectors: Floats, inputs: Inputs) -> Floats:
        if len(self.members) == 1:
            return self.members[0](vectors, inputs)
        return self.mean([vectors] * len(self.members), inputs)

    def mean(self, vectors: Iterable[Floats], inputs: Inputs) -> Floats:
        """With vectors of its own for each member."""
        scores = [member(own, inputs) for member, own in zip(self.members, vectors, strict=True)]
        mean: Floats = scores[0] if len(scores) == 1 else np.mean(scores, axis=0)
        return mean
