import re

import pytest
from format_support import EXAMPLES

from discas.core import pdtb_senses


def test_the_inventories():
    assert (len(pdtb_senses.PDTB3_SENSES), len(pdtb_senses.LEVEL2_SENSES)) == (36, 22)
    assert len(pdtb_senses.CONLL_SENSES) == 15


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("Comparison.Contrast ", "Comparison.Contrast"),
        ("Cmparison.Concession", "Comparison.Concession"),
        ("contingency.cause+belief.reason+belief", "Contingency.Cause+Belief.Reason+Belief"),
        ("My.Own", "My.Own"),
    ],
)
def test_spelling(written, standard):
    assert pdtb_senses.canonical(written) == standard


@pytest.mark.parametrize(
    ("sense", "counterpart"),
    [
        ("Temporal.Synchronous", "Temporal.Synchrony"),
        ("Temporal.Synchrony", "Temporal.Synchrony"),
        ("Expansion.Level-of-detail", "Expansion.Restatement"),
        ("Contingency.Cause", None),
        ("Hypophora", None),
    ],
)
def test_conll_counterparts(sense, counterpart):
    assert pdtb_senses.to_conll(sense) == counterpart


def test_the_documented_table_is_the_one_in_use():
    page = (EXAMPLES.parent / "docs" / "formats.md").read_text(encoding="utf-8")
    documented = {}
    for left, right in re.findall(r"^\| (`[A-Z]\w+\..*) \| (.*) \|$", page, re.MULTILINE):
        for prefix in re.findall("`(.*?)`", left):
            below = [s for s in pdtb_senses.PDTB3_SENSES if f"{s}.".startswith(f"{prefix}.")]
            documented |= dict.fromkeys(below, None if right == "none" else right)
    assert documented == {sense: pdtb_senses.to_conll(sense) for sense in pdtb_senses.PDTB3_SENSES}
