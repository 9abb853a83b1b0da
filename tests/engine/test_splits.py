"""`--split` selects or refuses."""

import json
import shutil
from pathlib import Path

import pytest

import discas
from discas.cli.main import execute
from discas.engine.config.specs import PipelineSpec
from discas.training.corpus import read_corpus


def converted(inputs, split):
    discas.convert(inputs, "out", to="jsonl", split=split)
    ids = [json.loads(line)["id"] for line in Path("out/output.jsonl").read_text().splitlines()]
    shutil.rmtree("out")
    return ids


def test_sub_folders_are_splits_at_any_depth(corpus):
    for name in ("x/train/a", "x/Dev/deep/b", "x/loose", "y/dev/c_test", "y/test/d"):
        corpus.add(f"{name}.txt", "One.")
    assert converted("texts", "dev") == ["b", "c_test"]
    assert converted(shutil.make_archive("all", "zip", "texts"), "dev") == ["b", "c_test"]
    assert converted("texts/x/Dev", "dev") == ["b"]
    assert len(converted("texts", "all")) == 5
    with pytest.raises(discas.ConfigurationError, match="split 'train'"):
        converted("texts", "train")


def test_files_may_be_named_by_their_split(corpus):
    files = [corpus.add(f"{name}.txt", "One.") for name in ("dev", "news_dev", "news-train")]
    assert converted("texts", "dev") == converted(files, "dev") == ["dev", "news_dev"]


@pytest.mark.parametrize("given", ["texts", "texts/a.txt"])
def test_an_input_without_splits_is_refused(corpus, capsys, given):
    corpus.add("a.txt", "One.")
    assert execute(["run", str(corpus.pipeline), given, "--split", "dev", "-o", "out"]) == 2
    assert "belongs to no split" in capsys.readouterr().err and not corpus.out.exists()
    with pytest.raises(discas.ConfigurationError, match="no split"):
        list(discas.load(corpus.pipeline).documents(given, split="dev"))


@pytest.mark.parametrize(("name", "count"), [("pcc", 17), ("gcdt", 5)])
def test_the_dev_split_of_real_corpora(corpora, corpus, name, count):
    assert len(converted(corpora / name, "dev")) == count


@pytest.mark.parametrize(
    "command",
    [["stats"], ["find"], ["sample", "-n", "1", "-o", "s"], ["inception-project", "-o", "p.zip"]],
)
def test_no_command_ignores_a_split(corpus, capsys, command):
    corpus.fill(1)
    assert corpus.run() == 0
    assert execute([*command, "out", "--split", "dev"]) == 2
    assert "belongs to no split" in capsys.readouterr().err


def test_a_corpus_to_learn_from_is_read_whole_only_if_no_split_is_named(corpus):
    def ids(split, **options):
        entries = read_corpus(corpus.texts, PipelineSpec(""), split, **options)
        return [(entry.document.id, entry.folder) for entry in entries]

    loose = corpus.add("a.txt", "One.")
    assert ids("dev") == [("a", "")]
    with pytest.raises(discas.ConfigurationError, match="no split"):
        ids("dev", must_have_split=True)
    loose.rename(corpus.texts / "a_train.txt")
    corpus.add("b_dev.txt", "Two.")
    assert ids("train") == [("a_train", "")]
    corpus.add("dev/news/c.txt", "Three.")
    assert ids("dev") == [("c", "news")]
