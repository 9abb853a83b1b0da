import re
import unicodedata
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import bridge, tokenised

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.values import Boundary, Edu, Relation, Token
from discas.evaluation.bootstrap import difference
from discas.evaluation.calibration import Calibration
from discas.evaluation.conll_heads import head_positions
from discas.evaluation.metrics import Counts, score, summary, total
from discas.evaluation.raw import french_spacing, raw_document
from discas.evaluation.relation_metrics import calibrate, sense_confusion

LETTERS = " ".join("abcdefghijklmnopqrst")
REASON, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
CONTRAST = "Comparison.Contrast"


def with_edus(*spans, text=LETTERS):
    document = tokenised(text)
    document.edus = [Edu(*span) for span in spans]
    return document


def with_relations(*relations, text=LETTERS):
    document = tokenised(text)
    document.relations = relations
    return document


def relation(*senses, type="Explicit", connective=(4,), arg1=range(4), arg2=range(5, 9)):
    return Relation(type, connective, tuple(arg1), tuple(arg2), senses)


def test_scores_come_from_summed_counts():
    counts = total([{"m": Counts(1, 1, 4)}, {"m": Counts(2, 3, 2)}])["m"]
    assert (counts.precision, counts.recall, counts.f1) == (75, 50, 60)
    assert (Counts().precision, Counts().recall, Counts().f1) == (0, 0, 0)


def test_a_flat_analysis_of_nested_edus_gets_the_segments_but_not_the_outer_edu():
    scores = score(
        with_edus((0, 12), (3, 7), (12, 20)), with_edus((0, 3), (3, 7), (7, 12), (12, 20))
    )
    assert scores["segment"] == Counts(4, 4, 4)
    assert scores["nested_edu"] == Counts(2, 4, 3)
    assert scores["embedded_edu"] == Counts(0, 0, 1)
    assert scores["left"] == scores["right"] == Counts(3, 4, 3)


def test_a_sentence_whose_brackets_do_not_balance_yields_no_edus_before_repair():
    text = "a b c . d e f . g h i ."
    gold = with_edus((0, 4), (4, 6), (6, 8), (8, 9), (9, 12), text=text)
    predicted = with_edus((0, 4), (4, 6), (6, 8), (8, 9), (9, 12), text=text)
    names = {"[": "left", "]": "right", "x": "both", "-": "nothing"}
    predicted.boundaries = [Boundary(names[mark]) for mark in "[--]" + "[]-]" + "x-[]"]
    scores = score(gold, predicted)
    assert scores["nested_edu_before_repair"] == Counts(2, 3, 5)
    assert scores["left_before_repair"] == Counts(2, 3, 4)
    assert scores["both_before_repair"] == Counts(1, 1, 1)
    assert scores["well_formed_before_repair"] == Counts(1, 3, 3)
    assert scores["well_formed"] == Counts(3, 3, 3)
    assert scores["nested_edu"] == Counts(5, 5, 5)


def test_crossing_edus_are_not_well_formed():
    assert score(with_edus((0, 20)), with_edus((0, 12), (8, 20)))["well_formed"] == Counts(0, 1, 1)


def test_only_the_first_predicted_sense_counts_and_at_level_two():
    gold = with_relations(relation(CONTRAST, REASON))
    assert score(gold, with_relations(relation(RESULT)))["parser"] == Counts(1, 1, 1)
    assert score(gold, with_relations(relation(RESULT.upper())))["parser"] == Counts(1, 1, 1)
    second = with_relations(relation("Expansion.Conjunction", REASON))
    assert score(gold, second)["parser"] == Counts(0, 1, 1)


def test_each_gold_relation_matches_once_and_norel_is_dropped():
    gold = with_relations(relation(REASON), relation(type="NoRel", connective=()))
    predicted = with_relations(relation(REASON), relation(REASON, connective=(10,)))
    assert score(gold, predicted)["parser"] == Counts(1, 2, 1)


def test_the_type_matters_only_within_explicit_and_non_explicit():
    scores = score(
        with_relations(relation(REASON)), with_relations(relation(REASON, type="AltLex"))
    )
    assert scores["parser"] == Counts(1, 1, 1)
    assert scores["explicit"] == scores["arg1"] == scores["connective"] == Counts(0, 0, 1)
    assert scores["non_explicit"] == Counts(0, 1, 0)


@given(
    st.lists(st.lists(st.sampled_from("ABC"), min_size=1, max_size=2), max_size=4),
    st.lists(st.sampled_from("ABC"), min_size=4, max_size=4),
)
def test_relations_are_matched_as_well_as_any_assignment_can(gold_senses, senses):
    gold = with_relations(*(relation(*each) for each in gold_senses))
    scores = score(gold, with_relations(*map(relation, senses)))
    best = max(
        sum(sense in allowed for sense, allowed in zip(order, gold_senses, strict=False))
        for order in permutations(senses)
    )
    assert scores["parser"].correct == best
    by_sense = [counts for metric, counts in scores.items() if metric.startswith("sense/")]
    assert sum(by_sense, Counts()) == scores["parser"]


@pytest.mark.parametrize(("stop", "matches"), [(17, 1), (15, 1), (12, 1), (11, 0)])
def test_partial_arguments_need_a_token_f1_of_seventy(stop, matches):
    gold = with_relations(relation(REASON, arg2=range(5, 18)))
    scores = score(gold, with_relations(relation(REASON, arg2=range(5, stop))))
    assert scores["arg2"].correct == scores["parser"].correct == 0
    assert scores["arg2_partial"].correct == scores["parser_partial"].correct == matches


def test_on_disrpt_files_a_connective_is_a_run_and_altlex_counts():
    gold = with_relations(*(Relation("Explicit", part) for part in [(0,), (5,), (8, 9)]))
    predicted = with_relations(Relation("Explicit", (0, 5)), Relation("AltLex", (8, 9)))
    assert score(gold, predicted, "disrpt")["connective"] == Counts(3, 3, 3)
    assert score(gold, predicted)["connective"] == Counts(0, 1, 3)


@pytest.mark.parametrize(
    ("connective", "right"), [((2, 3, 4), 1), ((4,), 1), ((3, 4), 1), ((2, 3), 0), ((4, 5), 0)]
)
def test_on_conll_data_a_connective_needs_the_head_and_nothing_outside(connective, right):
    text = "It fell two weeks after we left"
    gold = with_relations(Relation("Explicit", (2, 3, 4)), text=text)
    predicted = with_relations(Relation("Explicit", connective), text=text)
    assert score(gold, predicted, "conll")["connective"] == Counts(right, 1, 1)


@pytest.mark.parametrize(
    ("connective", "head"),
    [
        ("Largely as a result", "as a result"),
        ("even though", "though"),
        ("just as soon as", "as soon as"),
        ("If only", "If"),
        ("so much as", "much as"),
        ("in the meantime", "meantime"),
        ("either or", "either or"),
    ],
)
def test_heads_of_connectives(connective, head):
    words = connective.split()
    assert [words[at] for at in head_positions(words)] == head.split()


def test_on_conll_data_full_senses_count_and_pdtb3_is_mapped():
    def parser(gold, predicted):
        documents = with_relations(relation(gold)), with_relations(relation(predicted))
        return score(*documents, "conll")["parser"]

    assert parser(REASON, RESULT) == Counts(0, 1, 1)
    assert parser("Temporal.Synchrony", "Temporal.Synchronous") == Counts(1, 1, 1)
    assert parser("Contingency", REASON) == Counts(0, 0, 0)
    assert parser("Expansion.Instantiation", REASON) == Counts(0, 1, 1)


def test_sense_confusion_pairs_relations_by_connective_or_arguments():
    implicit = {"type": "Implicit", "connective": (), "arg1": [10], "arg2": [11]}
    gold = with_relations(relation(REASON), relation(CONTRAST, RESULT, **implicit))
    predicted = with_relations(
        relation(CONTRAST, arg1=[0]),
        relation(REASON, **implicit),
        relation(REASON, connective=(19,), arg1=[1]),
    )
    assert sense_confusion(gold, predicted, "pdtb") == {
        ("Contingency.Cause", CONTRAST): 1,
        ("Contingency.Cause", "Contingency.Cause"): 1,
    }


def cut(text, *forms):
    document, end, tokens = Document(text, "note"), 0, []
    for form in forms:
        end = text.index(form, end) + len(form)
        tokens.append(Token(end - len(form), end, form))
    document.tokens = tokens
    return document


def test_a_predicted_span_stands_for_the_gold_words_that_start_in_it():
    gold = cut("l' été , peut-être oui", "l'", "été", ",", "peut-être", "oui")
    gold.edus = [Edu(0, 3), Edu(3, 4), Edu(4, 5)]
    gold.relations = [Relation("Explicit", (3,), (0, 1, 2), (4,), (REASON,))]
    summer = unicodedata.normalize("NFD", "l'été,")
    predicted = cut(f"{summer}\r\npeut-être  oui", summer, "peut", "-être", "oui")
    predicted.edus = [Edu(0, 1), Edu(1, 2), Edu(2, 4)]
    predicted.relations = [Relation("Explicit", (1,), (0,), (2, 3), (REASON,))]
    scores = score(gold, predicted)
    assert scores["token"] == Counts(1, 4, 5)
    assert scores["nested_edu"] == Counts(3, 3, 3)
    assert scores["connective"] == scores["parser"] == Counts(1, 1, 1)
    predicted.edus = [Edu(0, 1), Edu(1, 2), Edu(2, 3), Edu(3, 4)]
    assert score(gold, predicted)["nested_edu"] == Counts(3, 4, 3)


def test_different_texts_are_refused_with_the_place():
    with pytest.raises(InputError, match=r"different texts.*cat.*dog"):
        score(tokenised("The cat sleeps."), tokenised("The dog sleeps."))


@pytest.mark.parametrize(
    ("spaced", "restored"),
    [
        ("Le chat d' Anne dort , je crois .", "Le chat d'Anne dort, je crois."),
        ("Où va - t - il ( l’ été ) ? Ici : « là » !", "Où va-t-il (l’été) ? Ici : « là » !"),
        ('Il dit " oui " - le soir ...', 'Il dit "oui" - le soir...'),
    ],
)
def test_french_spacing(spaced, restored):
    assert french_spacing(spaced) == restored


def test_raw_text_is_respaced_only_if_it_is_tokenised_french():
    assert raw_document(tokenised("Oui , merci .", language="fr")).text == "Oui, merci."
    assert raw_document(tokenised("Oui , merci.", language="fr")).text == "Oui , merci."
    assert raw_document(tokenised("Yes , thanks .")).text == "Yes , thanks ."
    assert not raw_document(bridge()).tokens


def test_tokenised_chinese_is_scored_from_text_without_spaces():
    gold = tokenised("渡轮 停 在 New York 。", language="zh")
    assert raw_document(gold).text == "渡轮停在New York。"


@pytest.mark.parametrize(
    ("text", "raw"), [("他 住在 港口 附近 。", "他住在港口附近。"), ("他住在港口 附近。",) * 2]
)
def test_chinese_loses_its_spaces_if_most_of_its_tokens_have_one(text, raw):
    gold = Document(text, language="zh")
    words = re.finditer("港口|附近|\\S", text)
    gold.tokens = [Token(*word.span(), word[0]) for word in words]
    assert raw_document(gold).text == raw


def test_the_bootstrap_is_paired():
    # The documents differ far more than the systems do, and yet the second wins on each.
    first = [Counts(correct, 100, 100) for correct in range(5, 95, 6)]
    steady = difference(first, [counts + Counts(2) for counts in first])
    assert (steady.f1, steady.low, steady.high) == pytest.approx((2, 2, 2))
    assert "*" in str(steady)
    noisy = difference(first, [c + Counts((-1) ** i * 4) for i, c in enumerate(first)])
    assert noisy.low < 0 < noisy.high
    assert "*" not in str(noisy)
    assert "*" not in str(difference(first[:5], [counts + Counts(2) for counts in first[:5]]))


def test_summary_totals_documents():
    assert "F1 100.0  gold 6" in summary([(bridge(), bridge())] * 2)


def test_a_half_finished_gold_relation_counts_only_for_what_it_has():
    gold = with_relations(relation(REASON, arg2=()), relation(connective=(10,)))
    predicted = with_relations(relation(REASON), relation(REASON, connective=(10,)))
    scores = score(gold, predicted)
    assert scores["connective"] == Counts(2, 2, 2)
    assert scores["arg1"] == scores["arg2"] == Counts(1, 1, 1)
    assert scores["parser"] == Counts(0, 0, 0)


def test_punctuation_in_an_argument_counts_only_on_conll_data():
    text = "It fell , and , we left ."
    gold = with_relations(
        relation(REASON, connective=(3,), arg1=range(3), arg2=range(4, 8)), text=text
    )
    trimmed = with_relations(relation(REASON, connective=(3,), arg1=(0, 1), arg2=(5, 6)), text=text)
    for metric in ("arg1", "arg2", "parser", "connective_arguments"):
        assert score(gold, trimmed)[metric] == Counts(1, 1, 1)
        assert score(gold, trimmed, "conll")[metric] == Counts(0, 1, 1)


def test_punctuation_in_a_connective_does_not_count_in_pipe_files():
    text = "It fell so , we left"
    gold = with_relations(Relation("Explicit", (2, 3)), text=text)
    predicted = with_relations(Relation("Explicit", (2,)), text=text)
    assert score(gold, predicted, "pipe")["connective"] == Counts(1, 1, 1)
    assert score(gold, predicted)["connective"] == Counts(0, 1, 1)


def test_a_connective_is_scored_with_its_sense_and_with_its_arguments_apart():
    gold = with_relations(*(relation(REASON, connective=(at,)) for at in (10, 11, 12, 13)))
    predicted = with_relations(
        relation(RESULT, connective=(10,), arg1=[0]),
        relation(REASON, connective=(11,), arg2=[5]),
        relation(CONTRAST, connective=(12,)),
        relation(REASON, connective=(14,)),
        relation(REASON, connective=(13,), type="AltLex"),
    )
    scores = score(gold, predicted)
    assert scores["connective"] == Counts(3, 4, 4)
    assert scores["connective_sense"] == Counts(2, 4, 4)
    assert scores["connective_arguments"] == Counts(1, 4, 4)


@pytest.mark.parametrize(("level", "right"), [(1, 3), (2, 2), (3, 1)])
def test_senses_count_at_the_chosen_level(level, right):
    senses = (REASON, RESULT, "Contingency.Purpose.Arg2-as-goal")
    gold = with_relations(*(relation(REASON, arg1=[at]) for at in range(3)))
    predicted = with_relations(*(relation(sense, arg1=[at]) for at, sense in enumerate(senses)))
    assert score(gold, predicted, sense_level=level)["parser"] == Counts(right, 3, 3)


def test_calibration_error_and_scores_by_threshold():
    gold = with_relations(*(relation(REASON, arg1=[at]) for at in range(4)))
    outcomes = [(REASON, 1.0), (CONTRAST, 0.9), (REASON, 0.3), (REASON, None)]
    predicted = with_relations(
        *(
            relation(sense, arg1=[at])._replace(sense_confidence=confidence)
            for at, (sense, confidence) in enumerate(outcomes)
        )
    )
    found = calibrate(gold, predicted)["parser"]
    assert found.error == pytest.approx(2 / 3 * (0.95 - 0.5) + 1 / 3 * (1 - 0.3))
    assert found.by_threshold[0.3] == Counts(2, 3, 4)
    assert found.by_threshold[0.4] == found.by_threshold[0.9] == Counts(1, 2, 4)


def test_calibration_is_pooled_over_documents_before_the_gaps_are_taken():
    right, wrong = Calibration.of([(0.5, True)], 1), Calibration.of([(0.5, False)], 2)
    assert right.error == wrong.error == 0.5
    assert (right + wrong).error == 0
    assert (right + wrong).by_threshold[0.5] == Counts(1, 2, 3)
