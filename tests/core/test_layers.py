"""A plug-in's layer, declared once: all that follows from it, with and without the plug-in."""

import json
from typing import NamedTuple

import pytest
from format_support import read, saved
from hypothesis import given
from hypothesis import strategies as st
from support import bridge, tokenised

import discas
from discas import Annotator, Edu, InputError, Layer, Token
from discas.evaluation.counts import Counts
from discas.evaluation.metrics import score
from discas.formats.native.json_output import json_line, to_json
from discas.testing import check_annotator
from discas.testing.trial import through_json, through_xmi


class Hedge(NamedTuple):
    start: int
    stop: int
    kind: str
    strength: int = 1
    negated: bool = False
    confidence: float | None = None


class Topic(NamedTuple):
    start: int
    stop: int
    edu: int


class Topics(Layer):
    def moved(self, values, move):
        now = move.positions("EDU")
        kept = (topic for topic in values if now[topic.edu] is not None)
        return [Topic(*move.span(*topic[:2]), now[topic.edu]) for topic in kept]


HEDGES = Layer("org.example.Hedge", Hedge)
SOME = (Hedge(3, 6, "aside", 2, True, 0.5), Hedge(8, 9, "time"))


def hedged(values=SOME):
    document = bridge()
    document.set(HEDGES, values)
    return document


def stored(path, document):
    return saved(path, json_line(to_json(document)).decode())


@st.composite
def hedges(draw):
    start = draw(st.integers(0, 11))
    return Hedge(
        start,
        draw(st.integers(start + 1, 12)),
        draw(st.text('aé<&" \n😀', max_size=4)),
        draw(st.integers(-3, 3)),
        draw(st.booleans()),
        draw(st.none() | st.floats(0, 1)),
    )


@given(st.lists(hedges(), max_size=4))
def test_it_survives_json_and_xmi_in_any_order_without_its_declaration(values):
    expected = hedged(values).get(HEDGES)
    assert through_xmi(through_json(hedged(values))).get(HEDGES) == expected
    assert through_json(through_xmi(hedged(values))).get(HEDGES) == expected


def test_convert_carries_it_or_says_that_it_cannot(tmp_path):
    source = stored(tmp_path / "note.json", hedged())
    summary = discas.convert(source, tmp_path / "out", to=["cas-json", "json", "conllu"])
    assert (tmp_path / "out/note.json").read_text() == source.read_text()
    assert read(tmp_path / "out/note.cas.json")[0].get(HEDGES) == SOME
    assert [name for name, lost in summary.losses.items() if HEDGES.plural in lost] == ["conllu"]


def test_a_run_passes_it_on(tmp_path):
    source = stored(tmp_path / "note.json", hedged())
    assert discas.load("paper-edu-en").document(source).get(HEDGES) == SOME
    assert hedged().without_discourse().get(HEDGES) == ()


def test_saved_sets_are_scored_by_span_and_labels_without_the_plug_in(tmp_path):
    gold = stored(tmp_path / "gold.json", hedged())
    guess = [SOME[0]._replace(confidence=0.1), SOME[1]._replace(kind="cause"), Hedge(0, 1, "")]
    result = discas.evaluate(stored(tmp_path / "guess.json", hedged(guess)), gold).results[0]
    assert result.metrics[HEDGES.name] == Counts(correct=1, predicted=3, gold=2)


def test_it_follows_new_tokens_and_is_scored_across_them():
    document = hedged()
    document.tokens = [Token(0, 10, "The bridge"), *tokenised(document.text).tokens[2:]]
    assert [hedge[:2] for hedge in document.get(HEDGES)] == [(2, 5), (7, 8)]
    assert score(hedged(), document)[HEDGES.name] == Counts(2, 2, 2)


@pytest.mark.parametrize(("kind", "expected"), [(Layer, ()), (Topics, (Topic(9, 10, 1),))])
def test_a_dependent_layer_follows_the_edus_or_goes(kind, expected):
    topics = kind("org.example.Topic", Topic, depends_on=("EDU",))
    document = bridge()
    document.set(topics, [Topic(3, 4, 1), Topic(9, 10, 2)])
    document.edus = [edu._replace(label="other") for edu in document.edus]
    assert len(document.get(topics)) == 2
    document.edus = [Edu(0, 8), Edu(8, 12)]
    assert document.get(topics) == expected


def test_check_annotator_finds_an_invalid_value():
    class Hedger(Annotator):
        own_layers = (HEDGES,)
        requires, provides = ("Token",), (HEDGES.name,)
        length = 1

        def process(self, document):
            document.set(HEDGES, [Hedge(0, self.length, "first")] if document.tokens else [])

    check_annotator(Hedger(Hedger.Parameters()))
    Hedger.length = 1000
    with pytest.raises(AssertionError, match="reaches past"):
        check_annotator(Hedger(Hedger.Parameters()))


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("Hedge", [], "must be like org.example.Doubt"),
        ("discas.type.EDU", [], "is taken"),
        ("my.Hedge", [("type", str)], "cannot have a field named 'type'"),
        ("my.Hedge", [("words", tuple)], "must be a str, int, float or bool"),
    ],
)
def test_a_declaration_that_no_file_could_hold_is_refused(name, fields, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Layer(name, NamedTuple("Value", [("start", int), ("stop", int), *fields]))


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ({"my.X": [{"begin": 0}]}, r"my.X\[0\] needs the integers"),
        ({"my.X": [{"begin": 0, "end": 99}]}, r"my.X\[0\] has the span 0..99"),
        ({"my.X": [{"begin": 0, "end": 2, "a": [1]}]}, r"layers.my.X\[0\].a"),
        ({"my.X": [{"begin": 0, "end": 2, "a": v} for v in (1, "b")]}, "must have one type"),
        ({"<b>": [{"begin": 0, "end": 2}]}, "a layer's name must be like"),
        ([], "layers: input should be"),
    ],
)
def test_a_damaged_layer_in_json_names_its_place(tmp_path, layers, message):
    content = json.dumps({"format_version": 1, "text": "So it is.", "layers": layers})
    with pytest.raises(InputError, match=f"a.json: .*{message}"):
        read(saved(tmp_path / "a.json", content))
