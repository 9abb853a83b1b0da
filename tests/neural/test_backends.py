"""Other encoders than the BERT family, and running in PyTorch."""

import sys
from pathlib import Path

import numpy as np
import pytest

import discas
from discas.core.errors import ConfigurationError

EXAMPLES = Path(__file__).parents[2] / "examples"
BRIDGE = (EXAMPLES / "bridge.txt").read_text("utf-8")
pytestmark = pytest.mark.usefixtures("own_cache")


def gaps(pipeline, text, *overrides):
    document = discas.load(pipeline, overrides=overrides).document(text)
    return np.array([boundary.start for boundary in document.boundaries])


def test_pytorch_agrees_with_the_int8_encoder_whatever_the_batch(tiny_pipeline):
    text = "\n\n".join([BRIDGE] * 3)
    alone, batched = (
        gaps(tiny_pipeline, text, "encoder.backend=torch", f"encoder.batch_size={size}")
        for size in (1, 4)
    )
    assert np.abs(alone - batched).max() < 1e-3
    assert 0 < np.abs(alone - gaps(tiny_pipeline, text)).mean() < 0.01


def test_an_encoder_that_cannot_be_exported_trains_and_runs(make_base, tmp_path):
    overrides = ["encoder.base=other", f"encoder.base_folder={make_base('modernbert')}"]
    overrides += [f"{id}.use=none" for id in ("connective", "arguments", "nonexplicit", "sense")]
    overrides += ["encoder.epochs=25", "encoder.rank=4", "encoder.learning_rate=0.01"]
    path = discas.train("en", EXAMPLES / "corpus", tmp_path / "model", overrides=overrides)
    scores = discas.evaluate(path, EXAMPLES / "corpus").results[0].metrics
    adapter = np.load(path.parent / "encoder" / "arrays.npz")
    assert scores["segment"].f1 > 80
    assert all(adapter[name].any() for name in adapter if name.endswith("lora_B"))
    with pytest.raises(ConfigurationError, match="only PyTorch can run the encoder other"):
        discas.load(path, overrides=["encoder.backend=onnx"])


def test_heads_in_8_bits_are_cached_and_mended(tiny_pipeline, own_cache, tmp_path):
    options = {"stages": "boundary", "overrides": ["boundary.epochs=0", "boundary.int8=true"]}
    path = discas.train(tiny_pipeline, EXAMPLES / "corpus", tmp_path / "model", **options)
    first = gaps(path, BRIDGE)
    assert 0 < np.abs(first - gaps(tiny_pipeline, BRIDGE)).mean() < 0.01
    [cached] = (own_cache / "heads").iterdir()
    cached.write_bytes((whole := cached.read_bytes())[:-9])
    assert np.array_equal(gaps(path, BRIDGE), first) and cached.read_bytes() == whole


def test_a_device_that_is_not_there_is_named(tiny_pipeline):
    with pytest.raises(ConfigurationError, match="cannot use the device 'cuda:99'"):
        discas.load(tiny_pipeline, overrides=["encoder.device=cuda:99"])


def test_without_pytorch_the_extra_is_named(tiny_pipeline, monkeypatch):
    monkeypatch.setitem(sys.modules, "discas.neural.encoders.torch_runtime", None)
    with pytest.raises(ConfigurationError, match=r"discas\[train\]"):
        discas.load(tiny_pipeline, overrides=["encoder.backend=torch"])
