"""Parsing in parts what is too long for a parser, and joining the parts again."""

from collections.abc import Iterator, Sequence

from discas.core.values import ROOT, Span


def parts(span: Span, forms: Sequence[str], limit: int) -> Iterator[Span]:
    """A span in parts of at most `limit` words, cut after the strongest punctuation in reach."""
    start, stop = span
    while stop - start > limit:
        reach = range(start + limit, start + limit // 2, -1)
        cuts = (at for marks in (".!?", ";:", ",") for at in reach if forms[at - 1][-1] in marks)
        cut = next(cuts, start + limit)
        yield Span(start, cut)
        start = cut
    yield Span(start, stop)


def join_roots(sentence: Span, heads: list[int], deprels: list[str]) -> None:
    """Hang a sentence's later roots from its first."""
    first, *others = (word for word in range(*sentence) if heads[word] == ROOT)
    deprels[first] = "root"
    for word in others:
        heads[word], deprels[word] = first, "parataxis"
