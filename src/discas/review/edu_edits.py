"""Splitting, joining and nesting EDUs. Each edit leaves them well nested."""

from collections.abc import Iterable, Sequence

from discas.core.values import Edu, Span
from discas.review.errors import RefusedEdit


def split(edus: Sequence[Edu], sentence: Span, token: int) -> list[Edu]:
    """Start a new EDU at `token`, by cutting the smallest EDU that runs across it."""
    edus = covering(edus, sentence)
    cut = _smallest(edu for edu in edus if edu.start < token < edu.stop)
    if cut is None:
        raise RefusedEdit("An EDU starts at this word already.")
    others = [edu for edu in edus if edu != cut]
    inside = [edu for edu in others if cut.start <= edu.start and edu.stop <= cut.stop]
    halves = (_own_hull(Edu(*half), inside) for half in ((cut.start, token), (token, cut.stop)))
    return _ordered([*others, *filter(None, halves)])


def join(edus: Sequence[Edu], token: int) -> list[Edu]:
    """Join the EDU of `token` to the one before it, or else to the one around it."""
    own = _smallest(edu for edu in edus if edu.start <= token < edu.stop)
    if own is None:
        raise RefusedEdit("This word is in no EDU.")
    others = [edu for edu in edus if edu != own]
    parent = _smallest(edu for edu in others if edu.start <= own.start and own.stop <= edu.stop)
    before = next((edu for edu in others if edu.stop == own.start), None)
    if before and (parent is None or parent.start <= before.start):
        others.remove(before)
        return _ordered([*others, Edu(before.start, own.stop)])
    if parent is None:
        raise RefusedEdit("There is no EDU before this one to join it to.")
    return others


def nest(edus: Sequence[Edu], sentence: Span, words: Span) -> list[Edu]:
    """Make `words` an EDU that interrupts another, whose parts are what stands on either side."""
    start, stop = words
    if start <= sentence.start or stop >= sentence.stop:
        raise RefusedEdit("A nested EDU needs words of its sentence on both sides of it.")
    edus = covering(edus, sentence)
    kept, first, last = [], start - 1, stop + 1
    is_surrounded = any(edu.start < start and stop < edu.stop for edu in edus)
    for edu in edus:
        left, right = edu.start < start <= edu.stop, edu.start <= stop < edu.stop
        if left != right and not is_surrounded:
            first, last = min(first, edu.start), max(last, edu.stop)
        elif left and not right:
            kept.append(edu if edu.stop == start else Edu(edu.start, start))
        elif right and not left:
            kept.append(edu if edu.start == stop else Edu(stop, edu.stop))
        elif left or edu.stop <= start or edu.start >= stop:
            kept.append(edu)
    return _ordered([*kept, Edu(start, stop), *([] if is_surrounded else [Edu(first, last)])])


def covering(edus: Sequence[Edu], sentence: Span) -> list[Edu]:
    """A sentence without EDUs starts as one."""
    has_some = any(edu.start < sentence.stop and sentence.start < edu.stop for edu in edus)
    return list(edus) if has_some else _ordered([*edus, Edu(*sentence)])


def _smallest(edus: Iterable[Edu]) -> Edu | None:
    return min(edus, key=lambda edu: edu.stop - edu.start, default=None)


def _own_hull(edu: Edu, inside: Sequence[Edu]) -> Edu | None:
    """Without the nested EDUs at its edges, which no longer interrupt it."""
    nested = {token for other in inside for token in range(other.start, other.stop)}
    own = [token for token in range(edu.start, edu.stop) if token not in nested]
    return Edu(own[0], own[-1] + 1) if own else None


def _ordered(edus: Iterable[Edu]) -> list[Edu]:
    return sorted({edu[:2]: edu for edu in edus}.values(), key=lambda edu: (edu.start, -edu.stop))
