"""Tiny Stanza models from Stanza's own trainers, laid out as `stanza.download` leaves its own.

They learn a few sentences by heart. The constituency model is untrained, since its trainer needs
Java CoreNLP.
"""

import json

# Each word is form/lemma/UPOS/XPOS/head/deprel. `surface=` opens a multiword token of two words.
TREEBANK = {
    "The bridge shakes.": "The/the/DET/DT/2/det bridge/bridge/NOUN/NN/3/nsubj "
    "shakes/shake/VERB/VBZ/0/root ././PUNCT/./3/punct",
    "Trucks don't stop.": "Trucks/truck/NOUN/NNS/4/nsubj don't=do/do/AUX/VBP/4/aux "
    "n't/not/PART/RB/4/advmod stop/stop/VERB/VB/0/root ././PUNCT/./4/punct",
    "Léa parle du pont.": "Léa/Léa/PROPN/NNP/2/nsubj parle/parler/VERB/VBZ/0/root "
    "du=de/de/ADP/IN/5/case le/le/DET/DT/5/det pont/pont/NOUN/NN/2/obl ././PUNCT/./2/punct",
}
TREES = """
(ROOT (S (NP (DT The) (NN bridge)) (VP (VBZ shakes)) (. .)))
(ROOT (S (NP (NNS Trucks)) (VP (VBP do) (RB n't) (VP (VB stop))) (. .)))
(ROOT (S (NP (NNP Léa)) (VP (VBZ parle) (PP (IN de) (NP (DT le) (NN pont)))) (. .)))
"""
PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse", "constituency")


def conllu(texts):
    lines = []
    for text in texts:
        lines.append(f"# text = {text}")
        for number, word in enumerate(TREEBANK[text].split(), 1):
            surface, _, word = word.rpartition("=")
            form, lemma, upos, xpos, head, deprel = word.split("/")
            if surface:
                lines.append(f"{number}-{number + 1}\t{surface}" + "\t_" * 8)
            feats = "Number=Sing" if xpos == "NN" else "_"
            lines.append(
                "\t".join([str(number), form, lemma, upos, xpos, feats, head, deprel, "_", "_"])
            )
        lines.append("")
    return "\n".join(lines) + "\n"


def train(folder):
    """Make the language `en` with every model, and `fr` without trees, in `folder`."""
    from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer
    from stanza.utils.datasets import prepare_tokenizer_data

    first, second, third = TREEBANK
    paragraphs = [[first, second, third], [third, second, first], [second, first], [third]] * 2
    data, text, labels, mwt = (folder / name for name in ("data.conllu", "text", "labels", "mwt"))
    data.write_text(conllu(t for own in paragraphs for t in own), encoding="utf-8")
    text.write_text("\n\n".join(map(" ".join, paragraphs)) + "\n\n", encoding="utf-8")
    prepare_tokenizer_data.main([str(text), str(data), "-o", str(labels), "-m", str(mwt)])

    def run(trainer, processor, options, **paths):
        paths |= {"save_dir": folder / "en" / processor, "save_name": "tiny.pt"}
        named = [str(part) for name, path in paths.items() for part in (f"--{name}", path)]
        trainer.main([*named, "--shorthand", "en_tiny", "--cpu", *options.split()])

    run(
        tokenizer,
        "tokenize",
        "--lang en --steps 120 --eval_steps 60 --lr0 0.02 --emb_dim 16 --hidden_dim 16 "
        "--batch_size 8 --max_seqlen 100 --dropout 0 --unit_dropout 0 --feat_dropout 0 "
        "--tok_noise 0 --split_mwt_prob 0",
        txt_file=text,
        label_file=labels,
        mwt_json_file=mwt,
        dev_txt_file=text,
        dev_label_file=labels,
        dev_conll_gold=data,
        conll_file=folder / "predicted",
    )
    files = {"train_file": data, "eval_file": data, "output_file": folder / "predicted"}
    run(mwt_expander, "mwt", "--lang en --dict_only", gold_file=data, **files)
    run(lemmatizer, "lemma", "--dict_only", **files)
    small = (
        "--lang en --no_pretrain --no_char --hidden_dim 16 --deep_biaff_hidden_dim 16 "
        "--word_emb_dim 16 --tag_emb_dim 8 --num_layers 1 --word_cutoff 0 --word_dropout 0 "
        "--dropout 0 --lr 0.02 --max_steps 60 --eval_interval 30 --augment_nopunct 0"
    )
    run(tagger, "pos", f"{small} --composite_deep_biaff_hidden_dim 8", **files)
    run(parser, "depparse", f"{small} --optim adam --no_second_optim --no_checkpoint", **files)
    _untrained_constituency_model(folder / "en")
    (folder / "fr").symlink_to(folder / "en")
    resources = {"en": _resources(PROCESSORS), "fr": _resources(PROCESSORS[:-1])}
    (folder / "resources.json").write_text(json.dumps(resources))


def _untrained_constituency_model(folder):
    import torch
    from stanza.models import constituency_parser
    from stanza.models.common.foundation_cache import FoundationCache
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
    from stanza.models.constituency import parser_training, tree_reader

    torch.manual_seed(0)
    vocabulary, vectors = PretrainedWordVocab(["the", "bridge"]), str(folder / "pretrain/tiny.pt")
    Pretrain(vocab=vocabulary, emb=torch.rand(len(vocabulary), 4)).save(vectors)
    options = "--cpu --hidden_size 8 --delta_embedding_dim 4 --num_lstm_layers 1"
    arguments = constituency_parser.parse_args(
        ["--wordvec_pretrain_file", vectors, *options.split()]
    )
    trees = tree_reader.read_trees(TREES)
    trainer, *_ = parser_training.build_trainer(
        arguments, trees, trees, [], FoundationCache(), None
    )
    (folder / "constituency").mkdir()
    trainer.save(str(folder / "constituency/tiny.pt"), save_optimizer=False)


def _resources(processors):
    needs = {"constituency": [{"model": "pretrain", "package": "tiny"}]}
    return {
        "packages": {"default": dict.fromkeys(processors, "tiny")},
        **{name: {"tiny": {"dependencies": needs.get(name, [])}} for name in processors},
    }
