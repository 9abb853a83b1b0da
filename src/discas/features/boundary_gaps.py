"""Features of the gap before each token: does a segment start here?

Columns are named after a token and one of its values. `l1` is the token before the gap and `r1`
the one after it; `left` and `right` skip punctuation. `open` and `close` head the largest subtrees
that begin and end at the gap. `lclause` and `rclause` head the clauses on its two sides.
"""

from typing import Final

import numpy as np

from discas.features.boundary_columns import Places, TokenColumns, size_class
from discas.features.templates import Columns
from discas.learners.rows import joint_keys, name_key, name_keys

GAP_TEMPLATES: Final = {
    "words": """
        l1.word r1.word l2.word r2.word r3.word l1.word+r1.word r1.word+r2.word l2.word+l1.word
        r1.word+r2.word+r3.word l1.word+r1.class l1.class+r1.word r1.word+r2.class l2.class+l1.word
        l1.word+r1.word+r2.class l2.class+l1.word+r1.class r1.word+r2.class+r3.class
        r1.word+r1.dep l1.word+l1.dep gap+r1.ending+r1.pos gap+right.lemma gap+left.lemma
    """,
    "tags": """
        r1.tag l1.tag l1.tag+r1.tag r1.tag+r2.tag l2.tag+l1.tag l1.class+r1.class+r2.class
        l2.class+l1.class+r1.class r1.class+r2.class+r3.class l1.dep+r1.dep r1.dep+r2.dep
        gap+right.class gap+left.class gap+right.dep gap+right.class+r2.class
    """,
    "layout": """
        gap break+l1.word break+r1.shape break+l1.shape+r1.shape break+r1.word break+l1.pos+r1.pos
        break+l2.word+l1.word break+l1.shape+last.size+last.verbs
        break+l1.shape+after.size+after.verbs
        gap+before.size gap+after.size gap+left.shape+right.shape gap+quoted
    """,
    "markers": """
        r1.marker gap+r1.marked r1.marker+open.clausal r1.marker+next.verbs l1.marked+r1.marked
        gap+opener.marker+last.verbs gap+openhead.speech+open.dep gap+close.speech+close.dep
        gap+lclause.speech+rclause.speech+crossing
    """,
    "subtrees": """
        gap+open.dep gap+close.dep gap+open.dep+close.dep gap+open.dep+open.class
        gap+open.dep+open.clausal gap+open.dep+open.roles gap+open.dep+open.size
        gap+open.dep+open.intro open.dep+open.intro+open.class+openhead.pos
        open.dep+openhead.lemma open.dep+open.intro+openhead.lemma open.dep+open.lemma
        gap+open.dep+open.clausal+openhead.clausal open.dep+open.clausal+openhead.dep
        open.dep+open.clausal+openhead.roles gap+open.dep+right.word gap+open.dep+open.side
        open.dep+open.roles+openhead.dep+openhead.intro open.dep+open.clausal+open.adjacent
        open.dep+open.clausal+close.dep+close.clausal gap+open.dep+open.clausal+right.pos
        gap+close.dep+close.side gap+close.dep+close.side+close.class
        gap+close.dep+close.side+close.size gap+close.dep+close.side+close.intro
        close.dep+close.side+close.lemma gap+close.dep+close.side+close.roles
        close.dep+close.side+closehead.lemma gap+close.dep+close.side+close.clausal+closehead.dep
    """,
    "clauses": """
        gap+crossing gap+crossing+rclause.dep gap+crossing+lclause.dep
        gap+crossing+lclause.dep+rclause.dep crossing+rclause.dep+rclause.roles+rclause.form
        crossing+lclause.dep+lclause.roles+lclause.form crossing+rclause.dep+rclause.intro
        crossing+lclause.dep+lclause.intro crossing+rclause.dep+lclause.lemma
        crossing+lclause.dep+rclause.lemma crossing+rclause.dep+rclause.lemma
        crossing+lclause.dep+lclause.lemma crossing+rclause.dep+rclause.size
        crossing+lclause.dep+lclause.size crossing+rclause.dep+left.word gap+crossing+right.word
        crossing+rclause.dep+rparent.lemma crossing+lclause.dep+lparent.lemma
        crossing+rclause.dep+rparent.dep+rparent.pos crossing+lclause.dep+lparent.dep+lparent.pos
    """,
    "stretches": """
        gap+last.verbs+next.verbs gap+before.verbs+after.verbs gap+last.size gap+next.size
        gap+opener.word gap+opener.class+last.initial gap+opener.class+right.class
        gap+last.verbs+last.size+last.initial gap+right.class+next.verbs gap+right.word+next.verbs
        gap+right.class+before.verbs gap+next.size+ender.word gap+right.class+last.mark
        gap+next.verbs+ender.word+sequel.class gap+right.word+verb.distance+verb.form
        gap+right.class+verb.distance+verb.form gap+last.verbs+last.mark+verb.distance
        gap+last.year+last.verbs gap+next.year+right.pos+next.size r1.word+r2.shape+r3.shape
    """,
}


_NODE_VALUES: Final = "word lemma pos class form shape dep roles intro clausal size side speech"
_QUOTES: Final = name_keys(['"', "«", "»"])


def gap_columns(tokens: TokenColumns) -> Columns:
    size, heads = tokens.size, tokens.heads
    here = np.arange(size)
    columns: Columns = {"break": tokens.breaks[:-1]}
    for name, offset in {"l2": -2, "l1": -1, "r1": 0, "r2": 1, "r3": 2}.items():
        places = (here + offset).clip(-1, size)
        columns |= tokens.at(name, places, "word tag pos class dep shape ending marker")
        columns[f"{name}.marked"] = columns[f"{name}.marker"] > 0
    marks_beside = (
        columns["l1.word"] * np.roll(tokens.punctuation, 1)[:-1],
        columns["r1.word"] * tokens.punctuation[:-1],
    )
    columns["gap"] = joint_keys("gap", *marks_beside, columns["break"] > 0)
    quotes = np.isin(tokens.values["word"][:-1], _QUOTES)
    quotes_before: Places = np.cumsum(quotes) - quotes
    columns["quoted"] = (quotes_before - quotes_before[tokens.sentence_starts]) % 2

    left, right = tokens.previous(~tokens.punctuation), tokens.following(~tokens.punctuation)
    opened, closed = tokens.opened[right], tokens.closed[left]
    left_clause, right_clause = tokens.clauses[left], tokens.clauses[right]
    related = {"left": left, "right": right, "open": opened, "close": closed}
    related |= {"openhead": heads[opened], "closehead": heads[closed]}
    related |= {"lclause": left_clause, "lparent": heads[left_clause]}
    related |= {"rclause": right_clause, "rparent": heads[right_clause]}
    for name, places in related.items():
        columns |= tokens.at(name, places, _NODE_VALUES)
    columns["open.adjacent"] = heads[opened] == left
    above_left, above_right = (tokens.clauses[heads[c]] for c in (left_clause, right_clause))
    columns["crossing"] = np.select(
        [
            left_clause == right_clause,
            above_right == left_clause,
            above_left == right_clause,
            above_left == above_right,
            tokens.depths[left_clause] > tokens.depths[right_clause],
        ],
        [1, 2, 3, 4, 5],
    )
    return columns | _stretch_columns(tokens, left, right)


def _stretch_columns(tokens: TokenColumns, left: Places, right: Places) -> Columns:
    """The words from the last pause up to the gap, and from there to the next pause.

    They tell much where the parse is wrong.
    """
    here, word = np.arange(tokens.size), left.clip(0)
    sentence_start = tokens.sentence_starts[word]
    start = np.maximum(tokens.previous(tokens.pauses)[word] + 1, sentence_start)
    word = right.clip(None, tokens.size - 1)
    sentence_stop = tokens.sentence_stops[word]
    stop = np.minimum(tokens.following(tokens.pauses)[word], sentence_stop)
    verb = tokens.following(tokens.values["form"] > 0)
    years = np.append(0, np.cumsum(tokens.values["shape"] == name_key("year")))
    columns: Columns = {
        "last.initial": start == sentence_start,
        "last.mark": tokens.values["word"][start - 1],
        "verb.distance": np.where(verb < stop, size_class(verb - here), -1),
        "verb.form": np.where(verb < stop, tokens.values["form"][verb], 0),
    }
    spans = {"last": (start, here), "next": (here, stop)}
    spans |= {"before": (sentence_start, here), "after": (here, sentence_stop)}
    for name, (first, end) in spans.items():
        columns[f"{name}.size"] = size_class(end - first)
        columns[f"{name}.verbs"] = tokens.verbs(first, end)
        columns[f"{name}.year"] = years[end] > years[first]
    columns |= tokens.at("opener", start, "word class marker") | tokens.at("ender", stop, "word")
    return columns | tokens.at("sequel", np.where(stop + 1 < sentence_stop, stop + 1, -1), "class")
