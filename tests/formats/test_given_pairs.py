"""DISRPT's relation task gives pairs of units, and its scorer wants a label for each."""

import numpy as np
from format_support import read, saved, table
from support import tokenised

from discas import Edu
from discas.cli.main import execute
from discas.core.values import Link
from discas.neural.tasks.given_links import relation_chances, splits_of

HEADER = "doc\tunit1_toks\tunit2_toks\tdir\trel_type\torig_label\tlabel\n"


def corpus(folder, name, words, rows):
    saved(folder / "in" / f"{name}.conllu", table("# newdoc id = a\n" + words))
    lines = ("\t".join(["a", *row.split()]) + "\n" for row in rows)
    return saved(folder / "in" / f"{name}.rels", HEADER + "".join(lines))


def labels_by(pipeline, rels):
    out = rels.parent.parent / "out"
    command = ["run", str(pipeline), str(rels.parent), "-o", str(out), "--to", "disrpt"]
    assert execute([*command, "--keep", "arguments"]) == 0
    rows = (out / rels.name).read_text("utf-8").splitlines()[1:]
    return [row.split("\t")[-1] for row in rows]


def words(text):
    """A * marks the start of a segment."""
    return "\n".join(
        f"{n} {word.lstrip('*')} | Seg={'B-seg' if word[0] == '*' else 'O'}"
        for n, word in enumerate(text.split(), 1)
    )


FRENCH = words("*Paul est parti *parce qu' il pleuvait . *Puis il est rentré *pour dormir .")
PAIRS = ["1-3 4-8 1>2", "1-3 9-12 1>2", "9-12 13-15 1>2", "4-8 13-15 1>2", "_ 4-8 1>2"]


def test_every_pair_gets_a_label_that_owes_nothing_to_the_gold_ones(tmp_path):
    found = []
    for gold in ("goal purpose", "contrast contrast"):
        rows = [f"{pair} none {gold}" for pair in PAIRS]
        rels = corpus(tmp_path / gold, "fra.sdrt.annodis_dev", FRENCH, rows)
        found.append(labels_by("fast-fr", rels))
    assert found[0] == found[1]
    assert "_" not in found[0]
    assert found[0][2] == "purpose"


def test_a_tree_s_stage_labels_pairs_that_its_own_tree_lacks(tmp_path):
    text = words("*We left *because it rained . *Then we went home *to sleep .")
    pairs = ["1-2 3-6 1<2", "1-2 7-10 1<2", "7-10 11-13 1<2", "3-6 11-13 1>2"]
    rels = corpus(tmp_path, "eng.rst.toy_dev", text, [f"{p} none joint conjunction" for p in pairs])
    labels = labels_by("fast-en", rels)
    assert "_" not in labels
    assert labels[2] == "purpose"


def test_a_pipeline_that_predicts_no_relation_says_that_labels_are_missing(tmp_path, caplog):
    rels = corpus(tmp_path, "fra.sdrt.toy_dev", FRENCH, ["1-3 4-8 1>2 none goal purpose"])
    assert labels_by(saved(tmp_path / "p.yaml", "stages: []"), rels) == ["_"]
    assert "the labels of some rows" in caplog.text


LUNA = "1 Ok | Conn=O\n2 però | Conn=B-conn\n3 non | Conn=O\n4 va | Conn=O"
LUNA_ROWS = [
    "_ 2-4 1<2 explicit comparison.concession concession",
    "1 _ 1<2 implicit expansion.conjunction conjunction",
    "_ _ _ implicit expansion.conjunction conjunction",
]


def test_a_row_may_lack_a_unit(tmp_path):
    [document] = read(corpus(tmp_path, "ita.pdtb.toy_dev", LUNA, LUNA_ROWS).parent)
    assert sorted(relation[:4] for relation in document.relations) == [
        ("Explicit", (1,), (), (2, 3)),
        ("Implicit", (), (0,), ()),
    ]
    assert document.notices == ["left out 1 .rels row(s) that have `_` for both units."]


def test_a_row_that_lacks_a_unit_gets_a_label_too(tmp_path):
    text = LUNA.replace("però", "but").replace("non", "it").replace("va", "fails")
    labels = labels_by("fast-en", corpus(tmp_path, "eng.pdtb.toy_dev", text, LUNA_ROWS))
    assert len(labels) == 3
    assert "_" not in labels


def test_a_link_stands_for_the_node_that_joins_its_dependent_to_its_head():
    document = tokenised("a b c d")
    document.edus = [Edu(n, n + 1) for n in range(4)]
    links = [Link(1, 0, ""), Link(1, 2, ""), Link(2, 3, "")]
    splits = splits_of(document, links, np.array([0, 0, 1, 0]))
    assert splits.tolist() == [[0, 1, 2], [0, 2, 4], [2, 3, 4]]


def test_a_relation_against_the_given_direction_has_no_chance():
    labels = [("cause", True), ("cause", True), ("goal", False), ("same-unit", True)]
    assert relation_chances(labels, np.zeros(4, "f4")) == {"cause": 1}
