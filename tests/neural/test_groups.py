"""Short documents share the work around the heads, and each gets what it would get alone."""

import random
from pathlib import Path

import pytest

import discas
from discas.neural import groups

EXAMPLES = Path(__file__).parents[2] / "examples"
# Each ends or starts with something that a rule reads beside it.
EDGES = ["We stayed, and so", "that it broke [1]", "nous", "nous voyons", "”. Then", "1. If", "Jo:"]


def layers(document):
    names = "sentences", "boundaries", "edus", "relations", "tree", "links", "marked_layers"
    return [getattr(document, name) for name in names]


def pieces(count, *files):
    """Stretches of any length, most of them cut in the middle of a sentence."""
    chance = random.Random(0)
    words = " ".join((EXAMPLES / name).read_text("utf-8") for name in files).split(" ")
    starts = (chance.randrange(len(words)) for _ in range(count))
    cut = [" ".join(words[at : at + chance.choice((1, 4, 12, 25, 60, 300))]) for at in starts]
    return chance.sample(cut + EDGES * 2, count + 2 * len(EDGES))


@pytest.mark.parametrize(
    ("pipeline", "count", "files"),
    [
        ("fast-en", 200, ["bridge.txt"]),
        ("fast-fr", 120, ["musee.txt"]),
        ("en", 25, ["bridge.txt"]),
        ("multi", 25, ["bridge.txt", "musee.txt"]),
    ],
)
def test_a_text_in_a_group_gets_what_it_gets_alone(pipeline, count, files, monkeypatch):
    parser, texts = discas.load(pipeline), pieces(count, *files)
    alone = [layers(parser.document(text)) for text in texts]
    faults, sizes, process_many = [], [], groups.GroupStage.process_many

    def watched(stage, documents):
        # The engine would try a failed group one by one, and so hide a fault here.
        faults.append(type(stage))
        sizes.append(len(documents))
        process_many(stage, documents)
        faults.pop()

    monkeypatch.setattr(groups.GroupStage, "process_many", watched)
    assert [layers(each) for each in parser.pipe(texts)] == alone
    assert not faults and max(sizes) > 10
    assert sum(len(own[3]) for own in alone) > count / 2


def test_a_text_on_which_a_stage_fails_costs_its_group_nothing(monkeypatch, tmp_path):
    from discas.annotators import boundary_neural

    heed = boundary_neural._heed

    def failing(group, gaps):
        if any("poison" in each.text for each in group.documents):
            raise ValueError("no such luck")
        heed(group, gaps)

    monkeypatch.setattr(boundary_neural, "_heed", failing)
    rows = ["We left because it rained."] * 9
    documents = discas.load("fast-en").pipe([*rows, "Some poison.", *rows])
    before = [layers(next(documents)) for _ in rows]
    with pytest.raises(ValueError, match="no such luck"):
        next(documents)
    assert list(map(layers, documents)) == before and before[0][3]
