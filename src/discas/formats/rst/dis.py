"""The bracketed trees of the RST Discourse Treebank (.dis)."""

import re
from typing import Final

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.core.tree_shape import UNATTACHED, leaves_of
from discas.core.values import ROOT, TreeNode
from discas.formats.rst.segments import Segmentation
from discas.formats.sources import lines_of

_PIECE: Final = re.compile(
    r"""
    \(\s*+(?P<open>root|nucleus|satellite)\b
    | \(\s*+text\s*+(?:_!(?P<text>.*?)_!|"(?P<quoted>.*?)")\)
    | \(\s*+rel2par\s(?P<relation>[^()]*+)\)
    | \(\s*+(?:span|leaf|prom)\s[^()]*+\)
    | (?P<close>\))
    | //TT_ERR  # The treebank has this mark after some leaves.
    | (?P<stray>\S{1,20})
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_MAX_INDENT: Final = 40
"""Deeper nodes are not indented further, or the file would grow as the square of the text."""


def parse_dis(source: Source, encoding: str = "utf-8") -> Segmentation:
    content = "\n".join(line for _, line in lines_of(source, encoding))
    texts: list[str] = []
    nodes: list[TreeNode] = []
    lines: list[int] = []
    opened: list[int] = []
    line, position = 1, 0
    for piece in _PIECE.finditer(content):
        line, position = line + content.count("\n", position, piece.start()), piece.start()
        kind, node = piece.lastgroup, nodes[opened[-1]] if opened else None
        in_leaf = node is not None and node.start < node.stop
        if kind == "open" and not in_leaf:
            role = piece["open"].lower() if opened else "root"
            nodes.append(TreeNode(0, 0, opened[-1] if opened else ROOT, role, ""))
            lines.append(line)
            opened.append(len(nodes) - 1)
        elif kind in ("text", "quoted") and node and not in_leaf and opened[-1] == len(nodes) - 1:
            nodes[-1] = node._replace(start=len(texts), stop=len(texts) + 1)
            texts.append(" ".join(piece[kind].removesuffix("<P>").split()))
        elif kind == "relation" and node:
            nodes[opened[-1]] = _related(node, piece[kind].strip())
        elif kind == "close" and node:
            if opened.pop() == len(nodes) - 1 and not in_leaf:
                raise InputError("this leaf has no (text _!..._!).", source.path, lines[-1])
        elif kind:
            raise InputError(
                f"'{piece[0][:20]}' is out of place. A .dis file is a tree of nodes such as "
                "( Nucleus (leaf 1) (rel2par span) (text _!It rains._!) ).",
                source.path,
                line,
            )
    if opened:
        raise InputError("this node's bracket is never closed.", source.path, lines[opened[-1]])
    return Segmentation.of_nodes(texts, nodes, lines)


def _related(node: TreeNode, relation: str) -> TreeNode:
    if node.parent == ROOT or (node.parent, relation) == (0, UNATTACHED):
        return node._replace(parent=ROOT, nuclearity="root")
    return node._replace(relation=relation)


def format_dis(document: Document) -> str:
    found = Segmentation.of_document(document)
    leaves = set(leaves_of(found.tree))
    lines: list[str] = []
    opened: list[int] = []

    def add(line: str) -> None:
        lines.append("  " * min(len(opened), _MAX_INDENT) + line + "\n")

    def close_up_to(parent: int) -> None:
        while opened and opened[-1] != parent:
            opened.pop()
            add(")")

    for index, node in enumerate(found.tree):
        close_up_to(node.parent)
        name = re.sub(r"[\s()]+", "-", node.relation)
        opening, relation = f"( {node.nuclearity.title()}", f" (rel2par {name})" if name else ""
        if index in leaves:
            # The format has no escapes, and these three characters would end the text.
            text = found.texts[node.start].replace("_!)", "_! )")
            add(f"{opening} (leaf {node.stop}){relation} (text _!{text}_!) )")
        else:
            add(f"{opening} (span {node.start + 1} {node.stop}){relation}")
            opened.append(index)
    close_up_to(ROOT)
    return "".join(lines)
