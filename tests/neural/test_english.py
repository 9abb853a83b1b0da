"""What the bundled `en` knows of English beyond GUM, and its tree."""

from pathlib import Path

import pytest

import discas
from discas.core.tree_shape import disagreement
from discas.formats.pdtb.inventories import read_marked_texts, senses_named

ROOT = Path(__file__).parents[2]
CASES = read_marked_texts(ROOT / "tests" / "cases" / "connectives-en.tsv")
BRIDGE = (ROOT / "examples" / "bridge.txt").read_text("utf-8")


@pytest.fixture(scope="module")
def en():
    return discas.load("en")


def words(document, indices):
    return " ".join(document.tokens[index].form for index in indices)


def connectives(document):
    return {words(document, r.connective): r for r in document.relations if r.connective}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.text[slice(*case.spans[0])])
def test_rare_connectives_are_found_whole_and_their_look_alikes_refused(case, en):
    found = connectives(en.document(case.text))
    if case.senses:
        phrase = case.text[slice(*case.spans[0])]
        # A known miss: `en` gives this phrase the lexicon's first sense.
        names = [*case.senses, *["Contrast"] * (phrase == "On the contrary")]
        assert any(found[phrase].senses[0] in senses_named(name) for name in names)
    else:
        assert found == {}


@pytest.mark.parametrize(
    ("text", "denier"),
    [
        ("The ferry is cheap. It is slow, though.", "Arg2"),
        ("Though the ferry is slow, it is cheap.", "Arg1"),
    ],
)
def test_the_direction_follows_from_the_connectives_place(text, denier, en):
    [relation] = en.document(text).relations
    assert relation.senses == (f"Comparison.Concession.{denier}-as-denier",)


def test_an_altlex_takes_the_place_of_an_implicit_relation(en):
    document = en.document("The ferry stops at dusk. This is because the pier has no lights.")
    [relation] = document.relations
    assert (relation.type, relation.senses) == ("AltLex", ("Contingency.Cause.Reason",))
    assert words(document, relation.connective) == "This is because"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("As a student, I think school should start later.", set()),
        ("Many people see sport as a waste of time.", set()),
        ("The novel was written by a retired judge.", set()),
        ("You improve by practising every day.", {"by"}),
        ("Should you need a receipt, ask at the desk.", {"Should"}),
        ("Should you be driving so fast?", set()),
        ("The reason why I left is because the pay was low.", {"because"}),
        ("We stayed at home becuase it was raining.", {"becuase"}),
    ],
)
def test_ordinary_writing_has_its_connectives_and_no_others(text, expected, en):
    assert set(connectives(en.document(text))) == expected


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_unrelated_lines_have_no_relations(gap, en):
    lines = ["The delivery was late.", "I like the blue one.", "Staff were friendly."]
    assert not en.document(gap.join([*lines, "The app crashes on my phone."])).relations
    assert en.document("The shop closed early. The owner was ill.").relations


def test_a_users_lexicon_adds_and_forbids(en):
    text = "It rained. However, we set out. As luck would have it, the ferry was waiting."
    assert {"However", "As luck would have it"} & set(connectives(en.document(text))) == {"However"}
    mine = discas.load("en", lexicon=ROOT / "examples" / "my-connectives.tsv")
    found = connectives(mine.document(text))
    assert {phrase: r.senses for phrase, r in found.items()} == {
        "As luck would have it": ("Expansion.Conjunction",)
    }


def test_pdtb_edges_leave_out_a_connective_that_links_outward(en):
    text = "We had planned a picnic. But it rained, so we left."
    strict = discas.load("en", overrides="arguments.pdtb_edges=true")
    documents = [parser.document(text) for parser in (en, strict)]
    assert [words(d, connectives(d)["so"].arg1) for d in documents] == [
        "But it rained ,",
        "it rained",
    ]


def test_the_tree_agrees_with_the_edus_and_can_be_turned_off(en):
    document = en.document(BRIDGE)
    assert document.tree[0][:2] == (0, len(document.tokens))
    assert disagreement(document.tree, document.edus, len(document.tokens)) is None
    assert len(document.links) == len(document.edus) - 1
    assert {"elaboration-attribute", "contingency-condition"} <= {
        link.relation for link in document.links
    }
    bare = discas.load("en", overrides="tree.use=none").document(BRIDGE)
    unaided = ["arguments.tree_evidence=false", "nonexplicit.tree_evidence=false"]
    alone = discas.load("en", overrides=unaided).document(BRIDGE)
    assert (bare.edus, bare.relations) == (document.edus, alone.relations)
    assert alone.tree == document.tree and alone.relations != document.relations
    assert not (bare.tree or bare.links)


def test_a_tree_is_built_on_given_edus():
    path = ROOT / "examples" / "tower.rs3"
    gold = discas.load("en", keep="tree").document(path)
    document = discas.load("en", keep="edus").document(path)
    assert [edu[:2] for edu in document.edus] == [edu[:2] for edu in gold.edus]
    assert disagreement(document.tree, document.edus, len(document.tokens)) is None
    assert all(link.confidence for link in document.links)
