import pytest
from support import tokenised

from discas.core.layers import Edu, Relation


@pytest.fixture
def story():
    """An embedded EDU, a discontinuous connective and argument, and an implicit relation."""
    document = tokenised(
        "The bridge, which is old, shakes when trucks pass. "
        "If it falls, then we swim. Nobody minds."
    )
    document.edus = [Edu(0, 8), Edu(3, 7), Edu(8, 12), Edu(12, 16), Edu(16, 20), Edu(20, 23)]
    document.relations = [
        Relation("Explicit", (8,), (0, 1, 7), (9, 10), ("Temporal.Synchronous",), "", 0.91),
        Relation("Explicit", (12, 16), (17, 18), (13, 14), ("Contingency.Condition.Arg2-as-cond",)),
        Relation("Implicit", (), (17, 18), (20, 21), ("Contingency.Cause.Reason",), "because"),
    ]
    return document
