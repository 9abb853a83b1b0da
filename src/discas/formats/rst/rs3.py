"""The XML of RSTTool and rstWeb (.rs3), and eRST's extension of it (.rs4)."""

from typing import Final, cast

from lxml import etree

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.io import Source
from discas.core.layers import ROOT, TreeNode
from discas.core.spans import flat_segments
from discas.core.trees import NUCLEUS, SATELLITE, SPAN, is_same_unit, tidied
from discas.formats.rst.segments import Segmentation
from discas.formats.sources import bytes_of
from discas.formats.xml import Element, parse_xml, xml_safe

# The names of classic RST, so that an annotator has relations to choose from.
_RELATIONS: Final = {
    "rst": "antithesis background cause circumstance concession condition elaboration enablement "
    "evaluation evidence interpretation justify means motivation otherwise preparation purpose "
    "restatement result solutionhood summary",
    "multinuc": "contrast joint list same-unit sequence",
}


class _Tree:
    """Finds each node's head segment, as in the conversion of RST trees to dependencies."""

    def __init__(self, root: Element, source: Source) -> None:
        self.segments = root.findall("body/segment")
        nodes = {node.get("id"): node for node in self.segments + root.findall("body/group")}
        multinuclear = {r.get("name") for r in root.iter("rel") if r.get("type") == "multinuc"}
        self.elements = list(nodes.values())
        self.parent: dict[Element, Element] = {}
        self.nuclei: set[Element] = set()
        for node in nodes.values():
            if name := node.get("parent"):
                if name not in nodes:
                    message = f"the parent '{name[:20]}' is no segment's or group's id."
                    raise InputError(message, source.path, cast(int, node.sourceline))
                self.parent[node] = parent = nodes[name]
                relation = node.get("relname", "")
                if relation == "span" or (
                    parent.get("type") == "multinuc"
                    and (relation in multinuclear or is_same_unit(relation))
                ):
                    self.nuclei.add(node)
        self.head: dict[Element, int] = {}

    def climb(self, index: int) -> Element:
        """Make a segment the head of the nodes above that have none yet; gives the highest."""
        node = self.segments[index]
        self.head[node] = index
        while node in self.nuclei and self.parent[node] not in self.head:
            node = self.parent[node]
            self.head[node] = index
        return node

    def nodes(self) -> list[TreeNode]:
        """Two for each element: itself with its satellites, then itself alone."""
        place = {element: 2 * index for index, element in enumerate(self.elements)}
        nodes = []
        for index, element in enumerate(self.elements):
            nucleus = element in self.nuclei
            parent = place[self.parent[element]] + nucleus if element in self.parent else ROOT
            role = NUCLEUS if nucleus else SATELLITE
            nodes.append(TreeNode(0, 0, parent, role, element.get("relname", "")))
            stop = index + (element.tag == "segment")
            nodes.append(TreeNode(index, stop, place[element], NUCLEUS, SPAN))
        return nodes


def parse_rs3(source: Source) -> Segmentation:
    root = parse_xml(bytes_of(source), source.path)
    if root.tag != "rst" or root.find("body") is None:
        raise InputError("an RST file needs <body> inside its root element, <rst>.", source.path)
    tree = _Tree(root, source)
    tops = [tree.climb(index) for index in range(len(tree.segments))]
    parents = set(tree.parent.values())
    found = Segmentation([(segment.text or "").strip() for segment in tree.segments], [], [])
    for index, top in enumerate(tops):
        parent, label = tree.parent.get(top), top.get("relname", "")
        if parent is None:
            label = "ROOT" if top in parents else ""
        elif is_same_unit(label) and parent in tree.head:
            found.same_unit.append((index, tree.head[parent]))
            label = ""
        found.labels.append(label)
    if tree.parent:
        found.tree = tidied(tree.nodes())
    return found


def format_rs3(document: Document) -> bytes:
    """The flat segments, not yet joined into a tree."""
    root = etree.Element("rst")
    relations = etree.SubElement(etree.SubElement(root, "header"), "relations")
    for kind, names in _RELATIONS.items():
        for name in names.split():
            etree.SubElement(relations, "rel", name=name, type=kind)
    body = etree.SubElement(root, "body")
    segments = flat_segments(document.edus or document.sentences, len(document.tokens))
    for number, segment in enumerate(segments, 1):
        text = xml_safe(" ".join(document.covered_text(*segment).split()))
        etree.SubElement(body, "segment", id=str(number)).text = text
    return etree.tostring(root, encoding="utf-8", pretty_print=True)
