from random import Random

import pytest

from discas.decoding.calibration import Calibration, from_log_odds


def test_a_model_that_is_too_sure_is_brought_down_to_the_truth():
    random = Random(0)
    odds = [random.uniform(-3, 3) for _ in range(4000)]
    cases = [((from_log_odds(3 * x),), random.random() < from_log_odds(x)) for x in odds]
    calibrated = Calibration.fitted(cases)
    for x in (-2, 0, 2):
        assert calibrated(from_log_odds(3 * x)) == pytest.approx(from_log_odds(x), abs=0.03)


def test_further_evidence_counts():
    cases = [((0.9, far), n % 10 < (3 if far else 9)) for far in (0, 1) for n in range(500)]
    calibrated = Calibration.fitted(cases)
    assert [calibrated(0.9, far) for far in (0, 1)] == pytest.approx([0.9, 0.3], abs=0.02)


def test_cases_that_are_all_right_promise_no_certainty():
    assert 0.9 < Calibration.fitted([((1.0,), True)] * 20)(1.0) < 0.97


def test_too_few_cases_change_nothing():
    assert Calibration.fitted([((0.9,), False)] * 3)(0.9) == 0.9


def test_without_its_bias_it_leaves_even_odds_even():
    calibrated = Calibration([0.5, -1]).without_bias()
    assert [calibrated(0.5), calibrated(0.9)] == pytest.approx([0.5, 0.75])
    assert Calibration().without_bias()(0.9) == 0.9
