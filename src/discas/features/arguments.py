"""Features of a run of segments as Arg2, and as the Arg1 of a given Arg2.

Columns are named after a segment and its attribute. `first` and `last` are the run's own edge
segments, `before` and `after` its neighbours, and `root` its highest segment. `anchor` is where the
connective stands, and `other` is the root of Arg2. A `link` is a segment's place in the dependency
tree, seen from the run.
"""

from collections.abc import Iterable
from typing import Final

import numpy as np

from discas.algorithms.argument_spans import WIDEST, Numbers, Runs
from discas.features.segments import Segments
from discas.features.templates import Columns, Templates
from discas.learners.rows import Keys, Rows, joint_keys

ARGUMENT_FAMILIES: Final = ("extent", "edges", "tree", "words", "interior")
_SHARED: Final = {
    "extent": """width+side width+side+kind size+side sentences+paragraphs+kind opens+closes+side+kind
        opens+closes+side+cue opens+closes+side+cue+place brackets+side quotes+closes+opens
        sentences+after.opens+first.opens+side size+opens+closes+side""",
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
    "words": """after.word+after.link+side after.connective+after.link+side after.word+closes
        after.connective+closes+cue first.word+opens+side first.connective+first.link+opens+side
        before.word+before.link+side before.connective+before.link+side before.head+before.link
        first.head+first.link last.word+last.link+closes last.connective+last.link+side
        after.head+after.link after.words+closes first.words+first.link before.words+before.link
        root.head+side first.connective+cue+opens before.last+opens""",
    "interior": "",
}
_ARG2: Final = {
    "extent": """start+opens+cue start+place+anchor.size+kind start+end+kind start+end+cue
        end+closes+anchor.size end+closes+anchor.end start+anchor.opens+opens""",
    "tree": """holds+kind holds+cue holds+start+place holds+roots+strays start+anchor.deprel+roots""",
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
_INSIDE, _UNDER_ROOT, _GOVERNS, _SIBLING, _IN_SENTENCE, _ELSEWHERE, _UNDER_OTHER, _OTHER = range(8)


def _templates(own: dict[str, str], families: Iterable[str]) -> Templates:
    merged = {family: f"{text} {own.get(family, '')}" for family, text in _SHARED.items()}
    return Templates({**merged, "always": "side"}, [*families, "always"])


class RunFeatures:
    """`cues` describe each relation: its `cue` (connective or type), `kind` and `place`."""

    def __init__(self, families: Iterable[str]) -> None:
        self.families = tuple(families)
        self._arg1, self._arg2 = _templates(_ARG1, self.families), _templates(_ARG2, self.families)

    def of_arg2(self, table: Segments, cues: Columns, runs: Runs) -> Rows:
        anchor, word = cues["anchor"][runs.owner], cues["word"][runs.owner]
        nowhere = np.full(len(anchor), -2)
        view = _View(table, runs, nowhere, nowhere)
        columns = view.columns(cues) | table.columns("anchor", anchor)
        columns |= {
            "side": np.zeros_like(anchor),
            "start": runs.first - anchor,
            "end": np.minimum(runs.last - anchor, 3),
            "holds": view.holds(word),
        }
        return self._rows(self._arg2, view, columns)

    def of_arg1(self, table: Segments, cues: Columns, runs: Runs, arg2: Runs) -> Rows:
        nowhere = np.full(len(arg2.first), -2)
        other = _View(table, arg2, nowhere, nowhere).root[runs.owner]
        first, last = arg2.first[runs.owner], arg2.last[runs.owner]
        view = _View(table, runs, first, last)
        columns = view.columns(cues) | table.columns("other", other)
        gap = np.maximum(first - runs.last, runs.first - last).clip(1)
        columns |= {
            "other.opens": table.attribute("opens")[first],
            "other.word": table.attribute("word")[first],
            "other.end": table.attribute("end")[last],
            "other.link": view.link(other, plain=True),
            "side": (runs.first < first) + 2 * (runs.last > last),
            "gap": _magnitude(gap),
            "distance": (table.sentence[first] - table.sentence[runs.last]).clip(0, 4),
            "apart": (table.paragraph[first] - table.paragraph[runs.last]).clip(0, 2),
            "holds": view.holds(table.parent[other]),
        }
        for name in ("subject", "head", "word"):
            columns[f"same_{name}"] = columns[f"root.{name}"] == columns[f"other.{name}"]
        return self._rows(self._arg1, view, columns)

    def _rows(self, templates: Templates, view: "_View", columns: Columns) -> Rows:
        keys = templates.keys(columns)
        if "interior" in self.families:
            keys = np.hstack([keys, *view.interior(columns["side"])])
        return Rows.from_keys(keys)


class _View:
    """Runs of segments, less the segments `hole_first` to `hole_last` of the other argument."""

    def __init__(
        self, table: Segments, runs: Runs, hole_first: Numbers, hole_last: Numbers
    ) -> None:
        self.table, self.runs = table, runs
        self.hole = hole_first[:, None], hole_last[:, None]
        steps = runs.first[:, None] + np.arange(WIDEST)
        skipped = (hole_last - hole_first + 1) * (runs.first < hole_first)
        steps = np.where(steps >= self.hole[0], steps + skipped[:, None], steps)
        self.used = steps <= runs.last[:, None]
        self.members = np.where(self.used, steps, -1)
        self.attached = self.used & self._contains(table.parent[self.members])
        depths = np.where(self.used, table.depth[self.members], np.iinfo(np.intp).max)
        self.root: Numbers = steps[np.arange(len(steps)), depths.argmin(axis=1)]

    def _in_hole(self, segments: Numbers) -> Numbers:
        return np.asarray((segments >= self.hole[0]) & (segments <= self.hole[1]))

    def _contains(self, segments: Numbers) -> Numbers:
        within = (segments >= self.runs.first[:, None]) & (segments <= self.runs.last[:, None])
        return np.asarray(within & ~self._in_hole(segments))

    def holds(self, segment: Numbers) -> Numbers:
        """0 for no segment, 1 for one outside the run, 2 for one inside, 3 for its root."""
        inside = self._contains(segment[:, None])[:, 0]
        return np.asarray((segment >= 0).astype(np.intp) + inside + (segment == self.root))

    def links(self, segments: Numbers, plain: bool = False) -> Numbers:
        table, root = self.table, self.root[:, None]
        parent, governor = table.parent[segments], table.parent[root]
        edges = table.sentence[self.runs.first][:, None], table.sentence[self.runs.last][:, None]
        sentence = table.sentence[segments]
        cases = {
            _OTHER: self._in_hole(segments) & (not plain),
            _ELSEWHERE: (sentence < edges[0]) | (sentence > edges[1]),
            -1: segments == root,
            _UNDER_ROOT: parent == root,
            _INSIDE: self._contains(parent),
            _GOVERNS: segments == governor,
            _SIBLING: parent == governor,
            _UNDER_OTHER: self._in_hole(parent),
        }
        return np.select(list(cases.values()), list(cases), _IN_SENTENCE)

    def link(self, segment: Numbers, plain: bool = False) -> Numbers:
        return self.links(segment[:, None], plain)[:, 0]

    def columns(self, cues: Columns) -> Columns:
        table, (owner, first, last) = self.table, self.runs
        columns = {name: cues[name][owner] for name in ("cue", "kind", "place")}
        places = {"first": first, "last": last, "before": first - 1, "after": last + 1}
        links = self.links(table.inside(np.stack(list(places.values()), axis=1)))
        for (name, segment), link in zip(places.items(), links.T, strict=True):
            columns |= table.columns(name, segment) | {f"{name}.link": link}
        attached = self.attached.sum(axis=1)
        governor = table.parent[self.root]
        return (
            columns
            | table.columns("root", self.root)
            | {
                "root.link": np.sign(governor - self.root) * (governor >= 0)
                + 4 * self._in_hole(governor[:, None])[:, 0],
                "width": self.used.sum(axis=1),
                "size": _magnitude(table.sizes[self.members].sum(axis=1)),
                "roots": np.minimum(self.used.sum(axis=1) - attached, 3),
                "strays": np.minimum(table.children[self.members].sum(axis=1) - attached, 3),
                "opens": table.sentence[first] != table.sentence[first - 1],
                "closes": table.sentence[last] != table.sentence[last + 1],
                "sentences": np.minimum(table.sentence[last] - table.sentence[first], 3),
                "paragraphs": table.paragraph[last] != table.paragraph[first],
                "brackets": np.sign(table.brackets[last + 1] - table.brackets[first]),
                "quotes": (table.quotes[last + 1] - table.quotes[first]) % 2,
            }
        )

    def interior(self, side: Numbers) -> list[Keys]:
        """What each segment of the run is, and the boundary that the run passes to take it in."""
        table, members = self.table, self.members
        links = self.links(members) + 16 * side[:, None]
        deprel, shape, connective = (
            table.attribute(name)[members] for name in ("deprel", "shape", "connective")
        )
        passed = table.attribute("end")[members - 1] * (np.arange(WIDEST) > 0)
        return [
            joint_keys(template, links, *columns) * self.used
            for template, columns in {
                "syntax": (deprel, shape),
                "connective": (connective,),
                "passed": (passed,),
            }.items()
        ]


def _magnitude(counts: Numbers) -> Numbers:
    return np.asarray(np.frexp(counts)[1], np.intp)
