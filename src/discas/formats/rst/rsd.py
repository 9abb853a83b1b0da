"""RST as dependencies (.rsd), as in GUM: a segment a line, with its head and relation.

Column 3 orders the dependents of one head from the innermost outward, which makes the tree.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.core.rst_relations import CLASSIC, GUM
from discas.core.spans import edu_parts, flat_segments
from discas.core.tree_shape import (
    NUCLEUS,
    SAME_UNIT,
    SATELLITE,
    SPAN,
    UNATTACHED,
    Tree,
    dependencies,
    heads_of,
    is_same_unit,
)
from discas.core.values import ROOT, Link, TreeNode
from discas.formats.losses import one_cell
from discas.formats.rst.segments import Segmentation
from discas.formats.sources import lines_of


class _Attachment(NamedTuple):
    head: int
    relation: str
    multinuclear: bool
    height: int = 0


def parse_rsd(source: Source, encoding: str = "utf-8") -> Segmentation:
    rows = [
        (number, [column.strip() for column in line.split("\t")])
        for number, line in lines_of(source, encoding)
        if line.strip() and not line.startswith("#")
    ]
    index_of = {row[0]: index for index, (_, row) in enumerate(rows)}
    found = Segmentation([])
    attachments: dict[int, _Attachment] = {}
    for index, (number, row) in enumerate(rows):
        if len(row) < 8:
            raise InputError(
                f"a line needs 10 columns with tabs between them, and this one has {len(row)}.",
                source.path,
                number,
            )
        label = "" if row[7] == "_" else row[7].removesuffix("_r").removesuffix("_m")
        found.texts.append(row[1])
        found.labels.append(label)
        stray = f"the head (column 7) is '{row[6][:20]}', which is no segment's id."
        if row[6] in index_of:
            multinuclear = row[7].endswith("_m") or is_same_unit(label)
            height = int(row[2][:9]) if row[2].isdecimal() else 0
            attachments[index] = _Attachment(index_of[row[6]], label, multinuclear, height)
            found.links.append(Link(index_of[row[6]], index, label))
        elif is_same_unit(label):
            raise InputError(stray, source.path, number)
        elif row[6] not in ("0", "_", "", "-1"):
            found.notices.append(f"on line {number}, {stray}")
    if any(column not in ("", "_") for _, row in rows for column in row[8:10]):
        found.notices.append("left out eRST's signals and secondary edges. Read them from .rs4.")
    nodes, segments = _nodes(len(rows), attachments)
    found.set_tree(nodes, [rows[segment][0] for segment in segments])
    return found


def _nodes(count: int, attachments: dict[int, _Attachment]) -> tuple[list[TreeNode], list[int]]:
    """The leaves, then a node for each height at each head; and the segment that heads each."""
    nodes = [TreeNode(index, index + 1, ROOT, "root", "") for index in range(count)]
    segments, tops = list(range(count)), list(range(count))
    dependents = defaultdict(list)
    for dependent, attachment in attachments.items():
        dependents[attachment.head].append(dependent)
    parents = {}
    for head, own in dependents.items():
        for group in _by_height(head, own, attachments):
            first = attachments[group[0]]
            relation = first.relation if first.multinuclear else SPAN
            nodes[tops[head]] = TreeNode(*nodes[tops[head]][:2], len(nodes), NUCLEUS, relation)
            parents.update(dict.fromkeys(group, len(nodes)))
            tops[head] = len(nodes)
            nodes.append(TreeNode(0, 0, ROOT, "root", ""))
            segments.append(head)
    for dependent, (_, relation, multinuclear, _) in attachments.items():
        top, role = tops[dependent], NUCLEUS if multinuclear else SATELLITE
        nodes[top] = TreeNode(*nodes[top][:2], parents[dependent], role, relation)
    return nodes, segments


def _by_height(
    head: int, dependents: Sequence[int], attachments: dict[int, _Attachment]
) -> Iterator[list[int]]:
    """The dependents that join a head together, innermost first.

    At one height nuclei join before satellites. Whatever the file says, which may be nothing, no
    dependent joins after one that lies beyond it.
    """
    groups = defaultdict(list)
    before = [dependent for dependent in dependents if dependent <= head]
    for side in (before, reversed(dependents[len(before) :])):
        outer = None
        for dependent in side:
            multinuclear = attachments[dependent].multinuclear
            # The second number is odd for nuclei, so that they never share a node with satellites.
            level = attachments[dependent].height, -int(multinuclear)
            if outer and level > outer:
                level = outer[0], outer[1] - (outer[1] % 2 != multinuclear)
            groups[outer := level].append(dependent)
    return (sorted(groups[level]) for level in sorted(groups))


def format_rsd(document: Document) -> str:
    """The tree, or else each EDU's first link."""
    found = Segmentation.of_document(document)
    attachments = _of_tree(found.tree) if document.tree else _of_links(document)
    governing = {attachment.head for attachment in attachments.values()}
    lines = []
    for index, text in enumerate(found.texts):
        height, head, relation = 0, 0, "ROOT" if index in governing else "_"
        if own := attachments.get(index):
            height, head = own.height, own.head + 1
            relation = one_cell(own.relation) + ("_m" if own.multinuclear else "_r")
        lines.append(f"{index + 1}\t{text}\t{height}\t_\t_\t_\t{head}\t{relation}\t_\t_\n")
    return "".join(lines)


def _of_tree(tree: Tree) -> dict[int, _Attachment]:
    heads, heights = heads_of(tree), [0] * len(tree)
    for index in reversed(range(1, len(tree))):
        if heads[index] == heads[tree[index].parent]:
            heights[tree[index].parent] = heights[index] + 1
    return {
        tree[dependent].start: _Attachment(
            tree[head].start, node.relation, node.nuclearity == NUCLEUS, heights[node.parent] - 1
        )
        for head, dependent, node in dependencies(tree)
        if node.relation != UNATTACHED
    }


def _of_links(document: Document) -> dict[int, _Attachment]:
    segments = flat_segments(document.edus, len(document.tokens))
    numbers = {segment.start: number for number, segment in enumerate(segments)}
    parts = [[numbers[part.start] for part in own] for own in edu_parts(document.edus)]
    attachments = {part: _Attachment(own[0], SAME_UNIT, True) for own in parts for part in own[1:]}
    for head, dependent, relation, _ in document.links:
        if parts[head] and parts[dependent]:
            multinuclear = relation in GUM.multinuclear or relation in CLASSIC.multinuclear
            attachment = _Attachment(parts[head][0], relation, multinuclear)
            attachments.setdefault(parts[dependent][0], attachment)
    return attachments
