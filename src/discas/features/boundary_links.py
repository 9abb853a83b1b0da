"""Features of two segments of one sentence: does the later resume the EDU of the earlier?

`a` and `b` are the two segments; `m` and `n` are the first and the last of those between them.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Final

import numpy as np

from discas.core.spans import edu_parts
from discas.core.values import ROOT, Edu
from discas.features.boundary_columns import Places, TokenColumns, size_class
from discas.features.templates import Columns
from discas.learners.rows import joint_keys

MOST_BETWEEN: Final = 6
"""The most segments that may interrupt an EDU at one place."""

LINK_TEMPLATES: Final = {
    "links": """
        between a>b b>a a>b+b>a a>b+between b>a+between a>b+a.verbs+b.verbs b>a+a.verbs+b.verbs
        b>a+bhead.class+bhead.roles b>a+bhead.clausal+bhead.intro b>a+bhead.clausal+ahead.clausal
        a>b+ahead.class+ahead.intro a>b+ahead.clausal+a.size a>b+ahead.lemma b>a+bfirst.word
        a>b+bfirst.class a>b+afirst.word b>a+ahead.lemma a>b+b>a+m>a a>b+b>a+m>b a>b+b>a+n>b
        a>b+b>a+b>n a>b+b>a+a>m a>b+b>a+a.reach+b.reach tied+a.reach+b.reach+between
        m>a+b>n tied+m>a tied+mhead.dep tied+nhead.dep ahead.dep+bhead.dep bhead.dep+b.reach
        a.verbs+m.verbs+b.verbs a.verbs+b.verbs+between a.verbs+bfirst.class a.verbs+b.subject
        a.subject+a.verbs+b.subject+b.verbs a.subject+a.verbs+bfirst.class+between
        a.verbs+a.size a.verbs+b.size a.verbs+afirst.class+bfirst.class a.verbs+afirst.word
        a.initial+a.verbs+bfirst.class a.verbs+mfirst.class+bfirst.class a.verbs+mfirst.word
        alast.word bfirst.word bfirst.class+bsecond.class bfirst.word+bsecond.class aword.class
        aword.word aword.class+alast.word aword.class+bfirst.class alast.word+nlast.word
        mfirst.word+nlast.word mfirst.word+nlast.word+bfirst.class mfirst.word+between
        nlast.word+bfirst.word nlast.word+bfirst.class nlast.word+b.size tied+bfirst.class
        tied+mfirst.word+nlast.word tied+a.verbs+b.verbs+b.subject gap.size n.verbs+bfirst.class
        n.subject+n.verbs+bfirst.class mfirst.word+nlast.word+between+b.verbs
    """
}


def candidate_links(tokens: TokenColumns, starts: Places) -> tuple[Places, Places]:
    """Pairs of segments, by their place in `starts`, with no sentence break between segments."""
    sentences = np.cumsum(tokens.breaks[starts] > 0)
    distances = range(2, MOST_BETWEEN + 2)
    earlier = [np.flatnonzero(sentences[:-d] == sentences[d:]) for d in distances]
    later = [first + distance for first, distance in zip(earlier, distances, strict=True)]
    return np.concatenate(earlier), np.concatenate(later)


def gold_links(edus: Sequence[Edu]) -> set[tuple[int, int]]:
    """Where each part of an EDU stops, and where its next part starts."""
    return {(one.stop, other.start) for own in edu_parts(edus) for one, other in pairwise(own)}


def link_columns(tokens: TokenColumns, starts: Places, earlier: Places, later: Places) -> Columns:
    count, stops = len(starts), np.append(starts[1:], tokens.size)
    segment_of = np.append(np.repeat(np.arange(count), stops - starts), -1)
    # Words before punctuation, and higher words first: the first of a kind stands for it.
    order = np.lexsort((tokens.depths[:-1], tokens.punctuation[:-1]))
    heads = order[np.unique(segment_of[order], return_index=True)[1]]
    words = order[~tokens.punctuation[order] & (tokens.heads[order] != ROOT)]
    arcs, firsts = np.unique(
        segment_of[words] * count + segment_of[tokens.heads[words]], return_index=True
    )
    arcs, dependents = np.append(arcs, count * count), np.append(words[firsts], -1)

    segments = {"a": earlier, "m": earlier + 1, "n": later - 1, "b": later}
    columns: Columns = {"between": later - earlier}
    for arc in ("a>b", "b>a", "m>a", "a>m", "m>b", "n>b", "b>n"):
        wanted = segments[arc[0]] * count + segments[arc[2]]
        places = np.searchsorted(arcs, wanted)
        dependent = np.where(arcs[places] == wanted, dependents[places], -1)
        columns[arc] = joint_keys("arc", *tokens.at("", dependent, "dep clausal").values())
        columns[f"{arc}?"] = dependent >= 0
    columns["tied"] = columns["a>b?"] + 2 * columns["b>a?"]
    subjects = np.append(0, np.cumsum(tokens.subjects))
    for name, segment in segments.items():
        start, stop = starts[segment], stops[segment]
        columns |= tokens.at(f"{name}head", heads[segment], "dep class roles clausal intro lemma")
        columns |= tokens.at(f"{name}first", start, "word class")
        columns |= tokens.at(f"{name}last", stop - 1, "word")
        columns[f"{name}.verbs"] = tokens.verbs(start, stop)
        columns[f"{name}.subject"] = subjects[stop] > subjects[start]
        columns[f"{name}.size"] = size_class(stop - start)
    for name in "ab":
        governor = segment_of[tokens.heads[heads[segments[name]]]]
        sides = [governor < 0, governor < earlier, governor == earlier, governor < later]
        columns[f"{name}.reach"] = np.select([*sides, governor == later], [1, 2, 3, 4, 5])
    columns["a.initial"] = tokens.breaks[starts[earlier]] > 0
    columns["gap.size"] = size_class((starts[later] - stops[earlier]) // 2)
    columns |= tokens.at(
        "aword", tokens.previous(~tokens.punctuation)[stops[earlier]], "word class"
    )
    return columns | tokens.at("bsecond", starts[later] + 1, "class")
