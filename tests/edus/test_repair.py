from itertools import product
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import tokenised

from discas.core.errors import InputError
from discas.core.spans import edu_parents
from discas.core.values import BOUNDARY_LABELS, Boundary, Span
from discas.decoding.best_bracketing import gap_table, token_table
from discas.decoding.brackets import Decisions, boundary_layer, classes_of
from discas.engine.config.components import load_component

BOTH_STAGES = pytest.mark.parametrize("stage", ["repair", "repair-best"])


def repair(stage, document, boundaries, **parameters):
    default = load_component(stage, "annotator").create()
    document.boundaries = boundaries
    type(default)(default.Parameters(**parameters)).process(document)
    assert document.boundaries == tuple(boundaries)
    return [edu[:2] for edu in document.edus]


def words(count):
    return tokenised(" ".join("w" * count))


def labelled(marked):
    """`[a b] c` as a document and its hard decisions."""
    pieces = marked.split()
    labels = [BOUNDARY_LABELS[p.startswith("[") + 2 * p.endswith("]")] for p in pieces]
    document = tokenised(marked.replace("[", "").replace("]", ""))
    return document, [Boundary(label) for label in labels]


def from_gaps(*gaps):
    """Boundaries from the probability of (none, open, resume, next) after the first token."""
    table = np.array([(0, 0, 0, 1), *gaps], float)
    return boundary_layer(token_table(table), 1 - table[:, 0])


def test_figure_2_of_afantenos_et_al_2010():
    document, boundaries = labelled(
        "[The pieces ,] worldwide famous ,] thus hard to resell ,] had been located "
        "[at a rich japanese art lover ’ s]"
    )
    assert [document.covered_text(*span) for span in repair("repair", document, boundaries)] == [
        "The pieces ,",
        "worldwide famous ,",
        "thus hard to resell ,",
        "had been located",
        "at a rich japanese art lover ’ s",
    ]


@BOTH_STAGES
def test_a_well_formed_bracketing_is_kept(stage):
    document, boundaries = labelled("[a [b c] [d] e] [f]")
    assert repair(stage, document, boundaries) == [(0, 5), (1, 3), (3, 4), (5, 6)]
    assert {edu.confidence for edu in document.edus} == {1}


SHARES = st.lists(st.integers(1, 50), min_size=4, max_size=4).map(lambda w: np.divide(w, sum(w)))
ANY_BOUNDARY = st.builds(
    Boundary,
    st.sampled_from(BOUNDARY_LABELS),
    *[st.floats(0, 1)] * 4,
    st.shared(st.booleans()).flatmap(lambda given: st.floats(0, 1) if given else st.none()),
)


@BOTH_STAGES
@given(
    st.lists(st.tuples(st.sampled_from(["w", "w", ".", ".\n\n"]), ANY_BOUNDARY)), st.floats(0, 1)
)
def test_any_decisions_give_nested_edus_that_cover_every_token(stage, tokens, threshold):
    document = tokenised(" ".join(form for form, _ in tokens))
    spans = repair(stage, document, [boundary for _, boundary in tokens], threshold=threshold)
    parents = edu_parents(document.edus)
    outermost = [span for span, parent in zip(spans, parents, strict=True) if parent is None]
    assert [token for span in outermost for token in range(*span)] == list(range(len(tokens)))
    assert not any(a < c < b < d for a, b in spans for c, d in spans)
    assert all(0 <= edu.confidence <= 1 for edu in document.edus)


def well_formed(classes, max_depth):
    depth = 0
    for brackets in classes:
        depth += brackets & 1
        if not 1 <= depth <= max_depth:
            return False
        depth -= brackets >> 1
    return depth == 0


def assert_is_best(boundaries, max_depth, score):
    count = len(boundaries)
    spans = repair("repair-best", words(count), boundaries, max_depth=max_depth)
    chosen = classes_of([Span(*span) for span in spans], count)
    every = [c for c in product(range(4), repeat=count) if well_formed(c, max_depth)]
    assert tuple(chosen) in every
    assert score(chosen) == pytest.approx(max(map(score, every)), abs=0.02)


@given(st.lists(SHARES, min_size=1, max_size=6), st.integers(1, 3))
def test_best_repair_equals_brute_force_over_token_classes(table, max_depth):
    def score(classes):
        return sum(log(row[brackets]) for row, brackets in zip(table, classes, strict=True))

    assert_is_best(boundary_layer(np.array(table)), max_depth, score)


@given(st.lists(SHARES, max_size=5), st.integers(1, 3))
def test_best_repair_equals_brute_force_over_gaps(gaps, max_depth):
    def score(classes):
        return sum(log(row[(classes[i] & 2) + (classes[i + 1] & 1)]) for i, row in enumerate(gaps))

    assert_is_best(from_gaps(*gaps), max_depth, score)


@given(st.lists(SHARES, min_size=1, max_size=5))
def test_the_boundary_layer_holds_all_of_a_gap_model(gaps):
    document = words(len(gaps) + 1)
    document.boundaries = from_gaps(*gaps)
    decisions = Decisions.of(document)
    assert gap_table(decisions, decisions.starts)[1:] == pytest.approx(np.array(gaps), abs=1e-4)


def test_only_the_best_repair_crosses_a_doubtful_break_and_never_a_blank_line():
    doubted = from_gaps((1, 0, 0, 0), (0.7, 0, 0, 0.3))
    assert repair("repair-best", tokenised("Dr. Who"), doubted) == [(0, 3)]
    apart = [(0, 2), (2, 3)]
    assert repair("repair-best", tokenised("Dr.\n\nWho"), doubted) == apart
    assert repair("repair-best", tokenised("Dr. Who"), doubted, cross_sentences=False) == apart
    assert repair("repair", tokenised("Dr. Who"), doubted) == apart


@BOTH_STAGES
@pytest.mark.parametrize("with_start", [False, True])
def test_a_lower_threshold_gives_more_boundaries(stage, with_start):
    none = (1, 0, 0, 0)
    boundaries = from_gaps(none, (0.7, 0, 0, 0.3), none, (0.3, 0, 0, 0.7), none)
    if not with_start:
        boundaries = [boundary._replace(start=None) for boundary in boundaries]
    counts = [len(repair(stage, words(6), boundaries, threshold=t)) for t in (0.2, 0.5, 0.8)]
    assert counts == [3, 2, 1]


def test_confidence_is_the_probability_of_the_edges_and_of_no_cut_between():
    document = words(3)
    repair("repair-best", document, from_gaps((0.8, 0, 0, 0.2), (0.1, 0, 0, 0.9)))
    assert [edu.confidence for edu in document.edus] == [0.72, 0.9]


@BOTH_STAGES
def test_a_faulty_boundary_layer_is_explained(stage):
    with pytest.raises(InputError, match="1 boundary decisions for 2 tokens"):
        repair(stage, words(2), [Boundary()])
    with pytest.raises(InputError, match="labelled 'B-seg'"):
        repair(stage, words(1), [Boundary("B-seg")])
