"""The inventories of RST relations that annotators choose from."""

from typing import Final, NamedTuple

from discas.core.tree_shape import SAME_UNIT


class Inventory(NamedTuple):
    with_satellite: frozenset[str]
    multinuclear: frozenset[str]

    @property
    def names(self) -> frozenset[str]:
        return self.with_satellite | self.multinuclear


def _inventory(with_satellite: str, multinuclear: str) -> Inventory:
    return Inventory(frozenset(with_satellite.split()), frozenset(multinuclear.split()))


CLASSIC: Final = _inventory(
    "antithesis background cause circumstance concession condition elaboration enablement "
    "evaluation evidence interpretation justify means motivation otherwise preparation purpose "
    "restatement result solutionhood summary",
    "contrast joint list same-unit sequence",
)
GUM: Final = _inventory(
    "adversative-antithesis adversative-concession attribution-negative attribution-positive "
    "causal-cause causal-result context-background context-circumstance contingency-condition "
    "elaboration-additional elaboration-attribute evaluation-comment explanation-evidence "
    "explanation-justify explanation-motivation mode-manner mode-means organization-heading "
    "organization-phatic organization-preparation purpose-attribute purpose-goal "
    "restatement-partial topic-question topic-solutionhood",
    "adversative-contrast joint-disjunction joint-list joint-other joint-sequence "
    "restatement-repetition same-unit",
)


def coarse_class(relation: str) -> str:
    """`context` for `context-circumstance`. `same-unit` is a class of its own."""
    # PCC's and ANNODIS's e-elaboration elaborates on an entity.
    name = relation.lower().removeprefix("e-")
    return name if name == SAME_UNIT else name.partition("-")[0]
