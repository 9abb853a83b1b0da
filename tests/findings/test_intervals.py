"""The intervals and tests beside exact results. benchmarks/intervals.py measures their coverage."""

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array

from discas.findings.counts.intervals import Comparison, Holm, Rates, Units, estimates


def rates(counts, words):
    return Rates.of(Units(np.arange(len(words)), np.array(words, float), csr_array(counts * 1.0)))


@pytest.mark.parametrize("count", [0, 5, 40])
def test_rare_events_in_many_documents_get_the_exact_poisson_interval(count):
    counts = (np.arange(2000) < count)[:, None]
    _, low, high = estimates(rates(counts, [500] * 2000))
    exact = stats.gamma.ppf(0.025, count) if count else 0, stats.gamma.ppf(0.975, count + 1)
    assert (1000 * low[0], 1000 * high[0]) == pytest.approx(exact, rel=0.02)


def test_ten_unlike_documents_are_enough_for_rates_differences_and_ratios():
    """Each column is a trial of its own."""
    random = np.random.default_rng(0)
    words = np.ceil(random.lognormal(6, 0.7, 10))
    one, other = (
        rates(
            random.poisson(rate * random.gamma(2, 0.5, (10, 4000)) * words[:, None] / 1000), words
        )
        for rate in (10, 5)
    )
    comparison = Comparison(one, other)
    truths = (estimates(one), 10), (comparison.difference(), 5), (comparison.ratio(), 2)
    for (_, low, high), truth in truths:
        assert 0.93 < np.mean((low <= truth) & ~(high < truth)) < 0.99
    gap, p = comparison.difference(), comparison.p_values()
    is_clear = abs(p - 0.05) > 0.001
    assert ((p < 0.05) == ((gap.low > 0) | (gap.high < 0)))[is_clear].all()


def test_holm_s_correction():
    p = np.array([0.01, 0.04, np.nan, 0.03, 0.005])
    assert Holm(p).adjusted(p) == pytest.approx([0.03, 0.06, np.nan, 0.06, 0.02], nan_ok=True)
