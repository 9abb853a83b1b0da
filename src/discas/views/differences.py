"""Which predicted relation answers to which gold one, and how the two differ."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Final, NamedTuple

from discas.core.pdtb_senses import at_level
from discas.core.values import Relation


class Pair(NamedTuple):
    gold: Relation | None
    predicted: Relation | None


# From the surest sign that two relations are the same to the weakest. A false key matches nothing.
_KEYS: Final[tuple[Callable[[Relation], Hashable], ...]] = (
    lambda r: (r.connective, r.arg1, r.arg2, r.senses[:1]),
    lambda r: (r.connective, r.arg1, r.arg2),
    lambda r: r.connective,
    lambda r: r.arg1 and r.arg2 and (r.arg1, r.arg2),
    lambda r: r.connective[-1:],
    lambda r: r.connective[:1],
    lambda r: not r.connective and r.arg2[:1],
)


def pair_up(gold: Sequence[Relation], predicted: Sequence[Relation]) -> list[Pair]:
    """Every relation once, with its counterpart if it has one, in the order of the text."""
    missed, extra = dict(enumerate(gold)), dict(enumerate(predicted))
    pairs = []
    for key in _KEYS:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, relation in missed.items():
            waiting[key(relation)].append(index)
        for index, relation in list(extra.items()):
            if (value := key(relation)) and waiting[value]:
                pairs.append(Pair(missed.pop(waiting[value].popleft()), extra.pop(index)))
    pairs += [Pair(relation, None) for relation in missed.values()]
    pairs += [Pair(None, relation) for relation in extra.values()]
    return sorted(pairs, key=lambda pair: next(filter(None, pair)).anchor)


def errors(pair: Pair, layers: Collection[str], sense_level: int) -> list[str]:
    """What is wrong with a prediction, as far as `layers` go."""
    gold, predicted = pair
    if gold is None or predicted is None:
        return ["extra" if gold is None else "missed"]
    wanted, found = (
        [at_level(sense, sense_level) for sense in relation.senses]
        for relation in (gold, predicted)
    )
    right_sense = found[0] in wanted if found else not wanted
    checks = {
        "type": gold.type != predicted.type,
        "connective": gold.connective != predicted.connective,
        "Arg1": "Arg1" in layers and gold.arg1 != predicted.arg1,
        "Arg2": "Arg2" in layers and gold.arg2 != predicted.arg2,
        "sense": "Relation:sense" in layers and not right_sense,
    }
    return [f"wrong {name}" for name, differs in checks.items() if differs]
