"""Miniature encoders with random weights, and a pipeline trained over one."""

from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def make_base(tmp_path_factory):
    torch = pytest.importorskip("torch", reason="needs the extra discas[train]")
    transformers = pytest.importorskip("transformers", reason="needs the extra discas[train]")
    from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

    def make(model_type):
        folder = tmp_path_factory.mktemp(model_type)
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        trainer = trainers.BpeTrainer(
            vocab_size=400,
            special_tokens=["<s>", "<pad>", "</s>"],
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        )
        tokenizer.train([str(EXAMPLES / "bridge.txt")], trainer)
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
        tokenizer.save(str(folder / "tokenizer.json"))
        config = transformers.AutoConfig.for_model(
            model_type,
            vocab_size=400,
            hidden_size=32,
            num_hidden_layers=2,
            num_attention_heads=2,
            intermediate_size=64,
            max_position_embeddings=514,
            pad_token_id=1,
            bos_token_id=0,
            eos_token_id=2,
            initializer_range=0.1,
        )
        torch.manual_seed(0)
        transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def tiny_base(make_base):
    return make_base("roberta")


@pytest.fixture(scope="session")
def tiny_settings(tiny_base):
    return ["encoder.base=tiny", f"encoder.base_folder={tiny_base}", "encoder.rank=4"]


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DISCAS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def tiny_pipeline(tiny_settings, tmp_path_factory):
    from discas.training.run import train

    folder = tmp_path_factory.mktemp("tiny")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISCAS_CACHE", str(folder / "cache"))
        slow_learners = ("encoder", "sentences", "boundary", "connective")
        overrides = [*tiny_settings, *(f"{id}.epochs=30" for id in slow_learners)]
        return train("en", EXAMPLES / "corpus", folder / "model", overrides=overrides)
