"""What `--to disrpt` hands to DISRPT's scorer, which compares files line by line."""

import json

import pytest
from format_support import read, saved, table
from support import tokenised

from discas.cli.main import execute
from discas.core.pdtb_senses import PDTB3_SENSES
from discas.core.rst_relations import GUM
from discas.core.values import Relation
from discas.formats.disrpt.labels import UNIFIED_LABELS, unified
from discas.formats.disrpt.rels_output import COLUMNS, CONTEXT_TOKENS, HEADER, relation_rows

NAME = "eng.pdtb.toy_dev"
WORDS = table("""
    # newdoc id = masked
    1 ___ | Conn=B-conn
    2 ____ | Conn=O

    # newdoc id = z
    1 We | Conn=O
    2 left | Conn=O
    3 and | Conn=B-conn
    4 slept | Conn=O

    1 It | Conn=O
    2 rained | Conn=O

    # newdoc id = a
    1 Go | Conn=O

    # newdoc id = masked-too
    1 __ | Conn=O
""")
ROWS = [
    ("masked", "1", "2", "explicit", "comparison.contrast", "contrast"),
    ("z", "1-4", "5-6", "implicit", "contingency.cause.reason", "causal"),
    ("z", "1-2", "3-4", "explicit", "expansion.conjunction", "conjunction"),
    ("z", "1-2", "3-4", "explicit", "temporal.asynchronous.precedence", "temporal"),
]


@pytest.fixture
def corpus(tmp_path):
    rows = ("\t".join([*row[:3], *"abcdefgh", "1<2", *row[3:]]) + "\n" for row in ROWS)
    saved(tmp_path / "in" / f"{NAME}.rels", HEADER + "".join(rows))
    saved(tmp_path / "in" / "eng.pdtb.toy_train.conllu", table("# newdoc id = t\n1 Stop"))
    return saved(tmp_path / "in" / f"{NAME}.conllu", WORDS)


def cells(path):
    return [line.split("\t") for line in path.read_text("utf-8").splitlines() if "\t" in line]


def test_a_corpus_comes_back_file_by_file_and_in_order(corpus, tmp_path):
    out = tmp_path / "out"
    assert execute(["convert", str(corpus.parent), "-o", str(out), "--to", "disrpt"]) == 0
    assert sorted(path.name for path in out.glob("[!.]*")) == [
        f"eng.pdtb.toy_{split}.{suffix}"
        for split in ("dev", "train")
        for suffix in ("conllu", "rels", "tok")
    ]
    for suffix in ("conllu", "tok"):
        assert [(row[1], row[9].split("|")[0]) for row in cells(out / f"{NAME}.{suffix}")] == [
            (row[1], row[9]) for row in cells(corpus)
        ]
    assert cells(out / f"{NAME}.rels") == cells(corpus.with_suffix(".rels"))


def test_with_kept_arguments_the_rows_are_golds_and_the_labels_are_not(corpus, tmp_path):
    pipeline = saved(tmp_path / "p.yaml", "stages: [{id: sense, use: 'toy_stages:Senses'}]")
    command = ["run", str(pipeline), str(corpus), "-o", f"{tmp_path}/out", "--to", "disrpt"]
    assert execute([*command, "--keep", "arguments"]) == 0
    written, gold = cells(tmp_path / "out" / f"{NAME}.rels"), cells(corpus.with_suffix(".rels"))
    assert [row[:-2] for row in written] == [row[:-2] for row in gold]
    assert [row[-2:] for row in written[1:]] == [["_", "_"], *[["toy", "toy"]] * 3]
    assert "B-conn" not in cells(tmp_path / "out" / f"{NAME}.conllu")[0][9]


def test_a_label_of_an_unknown_scheme_is_unified_as_the_input_does(corpus, tmp_path):
    rels = corpus.with_suffix(".rels")
    saved(rels, rels.read_text().replace("contingency.cause.reason", "kausa"))
    command = ["run", str(saved(tmp_path / "p.yaml", "stages: []")), str(corpus), "--to", "disrpt"]
    assert execute([*command, "-o", f"{tmp_path}/out", "--keep", "relations"]) == 0
    assert cells(tmp_path / "out" / rels.name)[2][-2:] == ["kausa", "causal"]


def test_other_input_gives_its_own_rows(tmp_path):
    text = {"text": "We left and slept", "tokens": [{"begin": 0, "end": 2}, {"begin": 3, "end": 7}]}
    parts = {"arg1": {"spans": [[0, 2]]}, "arg2": {"spans": [[3, 7]]}}
    relations = [
        {"type": "EntRel", "senses": ["EntRel"], **parts},
        {"type": "Implicit", "senses": ["Expansion.Manner.Arg2-as-manner"], **parts},
    ]
    lines = (json.dumps({"id": id, **text, "relations": relations}) + "\n" for id in "ba")
    saved(tmp_path / "in" / "news" / "all.jsonl", "".join(lines))
    assert execute(["convert", f"{tmp_path}/in", "-o", f"{tmp_path}/out", "--to", "disrpt"]) == 0
    assert [(*row[:3], *row[-4:]) for row in cells(tmp_path / "out/news/all.rels")[1:]] == [
        (id, "1", "2", "1<2", "implicit", "expansion.manner.arg2-as-manner", "mode") for id in "ba"
    ]


@pytest.mark.parametrize("name", ["fra.sdrt.annodis_dev", "deu.rst.toy_dev"])
def test_links_keep_their_corpus_s_direction(tmp_path, name):
    marks = table("# newdoc id = a\n1 Paul | Seg=B-seg\n2 left | Seg=B-seg")
    saved(tmp_path / "in" / f"{name}.conllu", marks)
    saved(
        tmp_path / "in" / f"{name}.rels",
        "doc\tunit1_toks\tunit2_toks\tdir\torig_label\na\t1\t2\t1>2\tgoal",
    )
    pipeline = saved(tmp_path / "p.yaml", "stages: []")
    command = ["run", str(pipeline), f"{tmp_path}/in", "-o", f"{tmp_path}/out", "--to", "disrpt"]
    assert execute([*command, "--keep", "links"]) == 0
    [row] = cells(tmp_path / "out" / f"{name}.rels")[1:]
    assert row[3:5] + row[-4:] == ["Paul", "left", "1>2", "none", "goal", "purpose"]
    assert read(tmp_path / "out")[0].links == read(tmp_path / "in")[0].links


def test_a_row_does_not_repeat_all_of_an_endless_sentence():
    document = tokenised("word " * 1000)
    document.relations = [Relation("Implicit", (), (500,), (501,), ("Expansion",))]
    [row] = (dict(zip(COLUMNS, line.split("\t"), strict=True)) for line in relation_rows(document))
    assert row["s1_toks"] == f"{501 - CONTEXT_TOKENS}-{501 + CONTEXT_TOKENS}"
    assert len(row["unit1_sent"].split()) == 2 * CONTEXT_TOKENS + 1


def test_every_sense_has_a_unified_label():
    assert None not in map(unified, (*PDTB3_SENSES, "Hypophora", *set(GUM.names) - {"same-unit"}))
    assert [unified(label) for label in ("joint-sequence", "joint-list", "mine")] == [
        "temporal",
        "conjunction",
        None,
    ]


def test_the_unified_labels_are_the_shared_task_s(format_samples, corpora):
    official = json.loads((format_samples / "disrpt" / "mapping_disrpt25.json").read_bytes())
    assert set(UNIFIED_LABELS) == set(official.values())
    assert {name: unified(name) or label for name, label in official.items()} == official
    for corpus in ("eng.pdtb.gum", "eng.pdtb.tedm", "fra.sdrt.annodis", "spa.rst.rststb"):
        rows = cells(corpora / "disrpt" / corpus / f"{corpus}_dev.rels")[1:]
        assert [unified(row[-2].split(";")[0]) for row in rows] == [row[-1] for row in rows]
