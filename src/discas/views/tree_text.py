"""The RST tree, or the links where there is no tree, drawn in characters."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from discas.core.document import Document
from discas.core.spans import edu_parts
from discas.core.tree_shape import NUCLEUS, Tree, children_of
from discas.core.values import Span
from discas.views import wording
from discas.views.wrapping import wrapped

# A span with more levels is drawn as a part of its own, so that no line grows with the text.
_MOST_LEVELS: Final = 24
_MOST_LEVELS_WHEN_SPACED: Final = 8
_WIDEST_ALIGNED_LABEL: Final = 28
# What each character of a row leaves in the rows that continue its text.
_BELOW: Final = str.maketrans("┬┼╭├╥╫╓╟─┴╰╨╙", "││││║║║║     ")


def tree_blocks(document: Document, width: int) -> Iterator[list[str]]:
    """A line for each segment. A first nucleus goes straight on, and what joins it is labelled."""
    tree = document.tree
    children = children_of(tree)
    levels, parts = _levels_and_parts(tree)
    for top, number in parts.items():
        nodes, waiting = {}, [top]
        while waiting:
            index = waiting.pop()
            nodes[index] = children[index] if index == top or index not in parts else []
            waiting += reversed(nodes[index])
        texts = [
            f"(part {parts[end]})"
            if children[end]
            else wording.joined(document, [Span(*tree[end][:2])])
            for end in nodes
            if not nodes[end]
        ]
        leads, labels = _branches(tree, nodes, levels)
        room = _label_width(labels) + 2
        lines = [f"Tree, part {number}" if len(parts) > 1 else "Tree"]
        for lead, label, text in zip(leads, labels, texts, strict=True):
            labelled = f"{lead}{f' {label} ' if label else '':─<{room}}─ "
            lines += wrapped(labelled, text, width, lead.translate(_BELOW))
        yield lines


def _levels_and_parts(tree: Tree) -> tuple[list[int], dict[int, int]]:
    """The levels below each node within its part, and the number of each part by its top node."""
    levels, tops = [0] * len(tree), [0] if tree else []
    for index in reversed(range(1, len(tree))):
        parent, seen = tree[index].parent, levels[index]
        if seen == _MOST_LEVELS:
            tops.append(index)
            seen = 0
        levels[parent] = max(levels[parent], seen + 1)
    return levels, {top: number for number, top in enumerate(sorted(tops), 1)}


def _branches(
    tree: Tree, nodes: Mapping[int, Sequence[int]], levels: Sequence[int]
) -> tuple[list[str], list[str]]:
    """The lines and the label of each row. `nodes` has each node's children, in pre-order."""
    top = next(iter(nodes))
    height = levels[top]
    step = 2 if height <= _MOST_LEVELS_WHEN_SPACED else 1
    rows = {end: row for row, end in enumerate(index for index in nodes if not nodes[index])}
    cells = [["─"] * (height * step + 1) for _ in rows]
    labels = [""] * len(rows)
    for index in reversed([inner for inner in nodes if nodes[inner]]):
        own, column = nodes[index], (height - levels[index]) * step
        nuclei = [rows[child] for child in own if tree[child].nuclearity == NUCLEUS]
        first, last = rows[own[0]], rows[own[-1]]
        head = rows[index] = nuclei[0] if nuclei else first
        for row in range(first, last + 1):
            cells[row][column] = "║" if nuclei and head < row < nuclei[-1] else "│"
        for child in own:
            row, joint = rows[child], len(nuclei) > 1 and tree[child].nuclearity == NUCLEUS
            place = 0 if row == first else 2 if row == last else 1
            if row == head:
                cells[row][column] = ("╥╫╨" if joint else "┬┼┴")[place]
            else:
                cells[row][: column + 1] = " " * column + ("╓╟╙" if joint else "╭├╰")[place]
                labels[row] = wording.one_line(tree[child].relation)
    labels[rows[top]] = "" if top else "root"
    return ["".join(row) for row in cells], labels


def link_lines(document: Document, width: int) -> list[str]:
    """A numbered line for each EDU, with the relation and the head of each link to it."""
    heads = defaultdict(list)
    for link in document.links:
        heads[link.dependent].append(f"{wording.one_line(link.relation)} ← {link.head + 1}")
    labels = [", ".join(heads[index]) for index in range(len(document.edus))]
    digits, room = len(str(len(labels))), _label_width(labels)
    lines = ["Links"]
    for index, parts in enumerate(edu_parts(document.edus)):
        lead = f"{index + 1:>{digits}}  {labels[index]:<{room}}  "
        lines += wrapped(lead, wording.joined(document, parts), width)
    return lines


def _label_width(labels: Sequence[str]) -> int:
    return min(_WIDEST_ALIGNED_LABEL, max(map(len, labels), default=0))


def enhancement_blocks(document: Document, width: int) -> Iterator[list[str]]:
    """eRST's secondary edges and signals, with spans named by the numbers of their segments."""
    tree = document.tree
    if not (document.secondary_edges or document.signals):
        return
    segments = wording.segment_numbers(document)
    relations: dict[tuple[Span, Span | None], str] = {
        (Span(*node[:2]), None): node.relation for node in tree
    }
    relations |= {(edge.source, edge.target): edge.relation for edge in document.secondary_edges}

    def named(source: Span, target: Span | None) -> str:
        ends = " → ".join(segments(span) for span in (source, target) if span)
        return f"{ends} {wording.one_line(relations[source, target])}"

    if document.secondary_edges:
        yield ["Secondary edges", *(named(*edge[:2]) for edge in document.secondary_edges)]
    lines = ["Signals"]
    for signal in document.signals:
        lead = f"{named(signal.source, signal.target)} ({wording.signal_kind(signal)})"
        words = wording.quote(document, signal.tokens)
        lines += wrapped(f"{lead}  ", words, width, "  ") if words else [lead]
    if document.signals:
        yield lines
