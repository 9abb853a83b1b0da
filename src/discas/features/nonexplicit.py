"""Features of a segment as the start of the Arg2 of a relation that has no connective.

Columns are named as in `features.arguments`: `this` is the segment, `before` and `after` are its
neighbours, `parent` governs it, and `main` and `earlier` are the highest segments of its sentence
and of the sentence before.
"""

from collections.abc import Iterable
from typing import Final

import numpy as np

from discas.features.segments import Segments
from discas.features.templates import Templates, magnitude
from discas.learners.rows import Rows

_TEMPLATES: Final = {
    "position": """this.opens inner+before.end inner+before.end+closing this.opens+before.end
        this.opens+before.end+closing this.opens+length+earlier_length
        this.opens+earlier_opens+earlier.pos this.opens+place this.opens+this.size+closes
        this.opens+brackets+this.word this.opens+earlier_opens+before.end this.opens+closing+length
        this.opens+quoted+earlier_quoted""",
    "syntax": """inner+before.end+earlier.tag inner+before.end+closing+main.shape
        inner+this.deprel+this.shape inner+this.deprel+this.tags inner+this.deprel+this.pos
        inner+this.deprel+before.end+this.tag inner+this.deprel+direction+parent.deprel
        inner+this.deprel+this.marker+parent.pos this.opens+main.pos+earlier.pos
        this.opens+main.shape+earlier.shape this.opens+main.verb+earlier.verb
        inner+this.deprel+before.deprel+direction inner+this.deprel+after.deprel+this.end
        inner+this.deprel+this.verb+this.shape+parent.verb this.opens+main.shape+length
        inner+before.end+earlier.verb+earlier.shape inner+this.deprel+this.size+direction""",
    "words": """inner+this.word inner+this.words inner+this.word+this.deprel inner+this.head
        inner+this.word+before.end inner+main.subject inner+parent.head+this.deprel
        inner+before.last inner+before.word+before.end inner+earlier.word+before.end
        inner+same_subject+same_head inner+this.last inner+earlier.head""",
    "connectives": """inner+this.connective inner+this.connective+this.deprel inner+main.connective
        inner+marked+this.deprel+this.marker this.opens+marked+main_marked
        inner+after.connective+after.deprel inner+before.connective+before.deprel""",
}
START_FAMILIES: Final = tuple(_TEMPLATES)


class StartFeatures:
    def __init__(self, families: Iterable[str]) -> None:
        self._templates = Templates({**_TEMPLATES, "always": "inner"}, families)

    def of(self, table: Segments) -> Rows:
        """A row for each segment but the first."""
        this = np.arange(1, table.count)
        sentence = table.sentence[this]
        edges = np.searchsorted(table.sentence[:-1], np.arange(table.sentence.max() + 2))
        mains = np.lexsort((table.depth[:-1], table.sentence[:-1]))[edges[:-1]]
        lengths = magnitude(np.diff(np.array(table.edges)[edges]))
        previous = table.sentence[this - 1]
        main, earlier, parent = mains[sentence], mains[previous], table.parent[this]
        unmarked = table.attribute("connective")[-1]
        columns = {
            "inner": sentence == previous,
            "closes": sentence != table.sentence[this + 1],
            "closing": table.attribute("end")[edges[sentence + 1] - 1],
            "length": lengths[sentence],
            "earlier_length": lengths[previous],
            "earlier_opens": table.attribute("opens")[edges[previous]],
            "place": magnitude(sentence).clip(0, 4),
            "direction": np.where(parent < 0, 9, (parent - this).clip(-3, 1)),
            "brackets": (table.brackets[this] - table.brackets[edges[sentence]]).clip(0, 1),
            "quoted": table.quotes[this + 1] > table.quotes[this],
            "earlier_quoted": table.quotes[this] > table.quotes[edges[previous]],
            "marked": table.attribute("connective")[this] != unmarked,
            "main_marked": table.attribute("connective")[main] != unmarked,
        }
        places = {"this": this, "before": this - 1, "after": this + 1, "parent": parent}
        for name, segments in {**places, "main": main, "earlier": earlier}.items():
            columns |= table.columns(name, segments)
        for name in ("subject", "head"):
            columns[f"same_{name}"] = columns[f"main.{name}"] == columns[f"earlier.{name}"]
        return Rows.from_keys(self._templates.keys(columns))
