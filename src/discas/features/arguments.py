"""Features of a run of segments as Arg2, and as the Arg1 of a given Arg2.

Columns are named after a segment and its attribute. `first` and `last` are the run's own edge
segments, `before` and `after` its neighbours, and `root` its highest segment. `anchor` is where the
connective stands, and `other` is the root of Arg2. A `link` is a segment's place in the dependency
tree, seen from the run. `roots` counts the run's segments that depend on none of the others, and
`strays` the segments outside that depend on it.
"""

from collections.abc import Iterable
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from discas.decoding.arguments.candidates import Numbers, Runs
from discas.features.segments import Segments
from discas.features.templates import Columns, Templates, magnitude
from discas.learners.rows import Keys

ARGUMENT_FAMILIES: Final = ("extent", "edges", "tree", "words")
_SHARED: Final = {
    "extent": """width+side width+side+kind size+side sentences+paragraphs+kind
        opens+closes+side+kind opens+closes+side+cue opens+closes+side+cue+place brackets+side
        quotes+closes+opens sentences+after.opens+first.opens+side size+opens+closes+side""",
    "edges": """last.end+closes+side before.end+opens+side last.end+after.link+side
        before.end+before.link+side after.tag+after.link+side first.tag+first.link+side
        last.tag+last.link+closes before.tag+before.link+opens after.size+after.link
        last.size+last.link+closes first.size+first.link+side before.size+before.link+side
        after.opens+after.link+side first.opens+first.link+side last.opens+last.link+side
        last.end+after.shape+after.deprel before.end+first.shape+first.deprel+side
        first.end+first.link+side after.tags+closes""",
    "tree": """roots+side roots+strays+side+kind strays+side+cue root.deprel+side+kind
        root.deprel+roots+side root.shape+root.pos+side root.deprel+cue+side
        after.link+after.deprel+side after.link+after.deprel+root.deprel+side
        after.link+after.deprel+after.shape+side after.link+after.deprel+kind+side
        after.link+cue+side before.link+before.deprel+side before.link+before.deprel+kind+side
        before.link+before.deprel+root.deprel+side before.link+before.shape+root.deprel+side
        before.link+cue+side first.link+first.deprel+side first.link+first.deprel+kind+side
        first.link+first.deprel+first.shape+side last.link+last.deprel+side
        last.link+last.deprel+last.shape+side last.link+last.deprel+kind+side
        root.link+root.deprel+opens+closes+side""",
    "words": """after.word+after.link+side after.connective+after.link+side
        first.word+opens+side first.connective+first.link+opens+side before.head+before.link
        before.connective+before.link+side first.head+first.link last.word+last.link+closes
        last.connective+last.link+side first.connective+cue+opens""",
}
_ARG2: Final = {
    "extent": """start+opens+cue start+place+anchor.size+kind start+end+kind start+end+cue
        end+closes+anchor.size end+closes+anchor.end start+anchor.opens+opens""",
    "tree": """holds+kind holds+cue holds+start+place holds+roots+strays
        start+anchor.deprel+roots""",
    "words": "anchor.word+closes+sentences anchor.head+end",
}
_ARG1: Final = {
    "extent": """gap+side+kind gap+side+cue distance+side+cue+other.opens
        distance+opens+closes+other.opens distance+gap+other.opens+kind apart+other.opens
        side+place+other.opens+cue distance+size+opens+closes side+other.end""",
    "tree": """holds+side+kind holds+side+cue holds+other.deprel+side+roots holds+gap+other.deprel
        holds+other.deprel+root.deprel+side holds+strays+other.deprel holds+opens+other.deprel
        other.link+other.deprel+side+kind other.link+other.shape+root.shape
        other.link+other.deprel+before.link+before.deprel root.verb+other.verb+distance
        other.link+other.deprel+first.link+first.deprel other.shape+root.shape+root.deprel""",
    "words": """same_subject+distance same_head+distance same_word+distance cue+root.word+side
        cue+last.end+distance cue+root.marker other.word+opens+distance""",
}
_EACH: Final = slice(None)
_DEEPEST: Final = 1 << 30
Flags: TypeAlias = NDArray[np.bool_]


def _templates(own: dict[str, str], families: Iterable[str]) -> Templates:
    merged = {family: f"{text} {own.get(family, '')}" for family, text in _SHARED.items()}
    return Templates({**merged, "always": "side"}, families)


class RunFeatures:
    """`cues` describe each relation: its `cue` (connective or type), `kind` and `place`."""

    def __init__(self, families: Iterable[str]) -> None:
        self.families = tuple(families)
        self._arg1, self._arg2 = _templates(_ARG1, self.families), _templates(_ARG2, self.families)

    def of_arg2(self, table: Segments, cues: Columns, runs: Runs) -> Keys:
        anchor, word = cues["anchor"][runs.owner], cues["word"][runs.owner]
        view = _View(table, runs)
        columns = view.columns(cues) | table.columns("anchor", anchor)
        columns |= {
            "side": np.zeros_like(anchor),
            "start": runs.first - anchor,
            "end": np.minimum(runs.last - anchor, 3),
            "holds": view.holds(word),
        }
        return self._arg2.keys(columns)

    def of_arg1(self, table: Segments, cues: Columns, runs: Runs, arg2: Runs) -> Keys:
        other = _View(table, arg2).root[runs.owner]
        _, first, last = taken = arg2.take(runs.owner)
        view = _View(table, runs, taken)
        columns = view.columns(cues) | table.columns("other", other)
        gap = np.maximum(first - runs.last, runs.first - last).clip(1)
        columns |= {
            "other.opens": table.attribute("opens")[first],
            "other.word": table.attribute("word")[first],
            "other.end": table.attribute("end")[last],
            "other.link": view.link(other),
            "side": (runs.first < first) + 2 * (runs.last > last),
            "gap": magnitude(gap),
            "distance": (table.sentence[first] - table.sentence[runs.last]).clip(0, 4),
            "apart": (table.paragraph[first] - table.paragraph[runs.last]).clip(0, 2),
            "holds": view.holds(table.parent[other]),
        }
        for name in ("subject", "head", "word"):
            columns[f"same_{name}"] = columns[f"root.{name}"] == columns[f"other.{name}"]
        return self._arg1.keys(columns)


class _View:
    """Runs of segments, less the segments of the other argument where one is given."""

    def __init__(self, table: Segments, runs: Runs, other: Runs | None = None) -> None:
        self.table, self.runs = table, runs
        nowhere = np.full(len(runs.first), -2)
        self.other = (other.first, other.last) if other else (nowhere, nowhere)
        # All the runs' segments in one array: `run` says whose each is.
        widths = runs.last - runs.first + 1
        starts = np.cumsum(widths) - widths
        run = np.repeat(np.arange(len(widths)), widths)
        members = np.arange(len(run)) + (runs.first - starts)[run]
        own, parent = ~self._in_other(members, run), table.parent[members]
        attached = self._contains(parent, run)
        ranks = np.where(own, table.depth[members], _DEEPEST) * table.count + members
        self.root: Numbers = np.minimum.reduceat(ranks, starts) % table.count
        counted = [own, ~attached, table.children[members] - attached, table.sizes[members]]
        self.width, self.roots, self.strays, self.size = np.add.reduceat(
            np.array(counted) * own, starts, axis=1
        )

    def _in_other(self, segments: Numbers, run: Numbers | slice = _EACH) -> Flags:
        return (segments >= self.other[0][run]) & (segments <= self.other[1][run])

    def _contains(self, segments: Numbers, run: Numbers | slice = _EACH) -> Flags:
        within = (segments >= self.runs.first[run]) & (segments <= self.runs.last[run])
        return within & ~self._in_other(segments, run)

    def holds(self, segment: Numbers) -> Numbers:
        """0 for no segment, 1 for one outside the run, 2 for one inside, 3 for its root."""
        return np.where(segment == self.root, 3, np.where(self._contains(segment), 2, segment >= 0))

    def link(self, segments: Numbers) -> Numbers:
        """The number of the first of these cases that applies to each segment."""
        table, root = self.table, self.root
        parent, governor = table.parent[segments], table.parent[root]
        sentence = table.sentence[segments]
        cases = [
            (sentence < table.sentence[self.runs.first])
            | (sentence > table.sentence[self.runs.last]),
            segments == root,
            parent == root,
            self._contains(parent),
            segments == governor,
            parent == governor,
            self._in_other(parent),
        ]
        links = np.full(segments.shape, len(cases), np.intp)
        for number, case in reversed(list(enumerate(cases))):
            links[case] = number
        return links

    def columns(self, cues: Columns) -> Columns:
        table, (owner, first, last) = self.table, self.runs
        columns = {name: cues[name][owner] for name in ("cue", "kind", "place")}
        places = table.inside(np.array([first, last, first - 1, last + 1]))
        links = np.where(self._in_other(places), -1, self.link(places))
        for row, name in enumerate(("first", "last", "before", "after")):
            columns |= table.columns(name, places[row])
            columns[f"{name}.link"] = links[row]
        governor = table.parent[self.root]
        direction = np.sign(governor - self.root) * (governor >= 0)
        columns |= table.columns("root", self.root)
        return columns | {
            "root.link": direction + 4 * self._in_other(governor),
            "width": self.width,
            "size": magnitude(self.size),
            "roots": np.minimum(self.roots, 3),
            "strays": np.minimum(self.strays, 3),
            "opens": table.sentence[first] != table.sentence[first - 1],
            "closes": table.sentence[last] != table.sentence[last + 1],
            "sentences": np.minimum(table.sentence[last] - table.sentence[first], 3),
            "paragraphs": table.paragraph[last] != table.paragraph[first],
            "brackets": np.sign(table.brackets[last + 1] - table.brackets[first]),
            "quotes": (table.quotes[last + 1] - table.quotes[first]) % 2,
        }
