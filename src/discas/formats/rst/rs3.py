"""The XML of RSTTool and rstWeb (.rs3), and eRST's extension of it (.rs4).

A satellite's parent is its nucleus. A nucleus's parent is a group, of the type span or multinuc.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Final, cast

from lxml import etree

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.core.rst_relations import CLASSIC, GUM, Inventory
from discas.core.spans import flat_segments
from discas.core.tree_shape import (
    NUCLEUS,
    SATELLITE,
    SPAN,
    UNATTACHED,
    Tree,
    children_of,
    is_same_unit,
)
from discas.core.values import ROOT, SecondaryEdge, Span, TreeNode
from discas.formats.alignment import CharacterSpan
from discas.formats.rst.erst import Erst, format_erst, parse_erst, words_of_tokens
from discas.formats.rst.segments import Segmentation
from discas.formats.sources import bytes_of, text_of
from discas.formats.xml import Element, parse_xml, xml_safe

_OWN_ENCODING: Final = re.compile(rb"<\?xml[^>]*encoding")
_DECLARATION: Final = re.compile(r"\A<\?xml[^>]*>")


def parse_rs3(source: Source, encoding: str = "utf-8") -> Segmentation:
    return parse_rs4(source, encoding)[0]


def parse_rs4(source: Source, encoding: str = "utf-8") -> tuple[Segmentation, Erst]:
    """`encoding` is for a file that states none, as RSTTool's do not."""
    content = bytes_of(source)
    if not _OWN_ENCODING.match(content):
        content = _DECLARATION.sub("", text_of(source, encoding)).encode()
    root = parse_xml(content, source.path)
    if root.tag != "rst" or root.find("body") is None:
        raise InputError("an RST file needs <body> inside its root element, <rst>.", source.path)
    segments = root.findall("body/segment")
    elements = segments + root.findall("body/group")
    parents = _parents(elements, source)
    nuclei = _nuclei(root, elements, parents)
    # Two nodes for each element: itself with its satellites, then itself alone.
    nodes = []
    for index, element in enumerate(elements):
        if index in parents:
            role = NUCLEUS if index in nuclei else SATELLITE
            parent = 2 * parents[index] + (index in nuclei)
            nodes.append(TreeNode(0, 0, parent, role, element.get("relname", "")))
        else:
            nodes.append(TreeNode(0, 0, ROOT, "root", ""))
        nodes.append(TreeNode(index, index + (index < len(segments)), 2 * index, NUCLEUS, SPAN))
    lines = [cast(int, element.sourceline) for element in elements for _ in range(2)]
    found = Segmentation.of_nodes([(each.text or "").strip() for each in segments], nodes, lines)
    if root.find("body/signals") is None and root.find("body/secedges") is None:
        return found, Erst()
    spans, alone, related = _extents(nodes, found.spans), {}, {}
    for index, element in enumerate(elements):
        id, is_only_nucleus = element.get("id", ""), element.get("relname") == SPAN
        alone[id], related[id] = spans[2 * index + 1], spans[2 * index + is_only_nucleus]
    return found, parse_erst(root, found.text, alone, related)


def _extents(nodes: list[TreeNode], segments: list[CharacterSpan]) -> list[Span]:
    """The characters of each node, from its first segment to its last."""
    begins: dict[int, int] = {}
    ends: dict[int, int] = {}
    filled = [(2 * index + 1, span) for index, span in enumerate(segments) if span[0] < span[1]]
    for edges, leaves, side in ((begins, filled, 0), (ends, filled[::-1], 1)):
        for node, span in leaves:
            while node != ROOT and node not in edges:
                edges[node], node = span[side], nodes[node].parent
    return [Span(begins.get(node, 0), ends.get(node, 0)) for node in range(len(nodes))]


def _parents(elements: list[Element], source: Source) -> dict[int, int]:
    index_of = {element.get("id"): index for index, element in enumerate(elements)}
    parents = {}
    for index, element in enumerate(elements):
        if name := element.get("parent"):
            if name not in index_of:
                message = f"the parent '{name[:20]}' is no segment's or group's id."
                raise InputError(message, source.path, cast(int, element.sourceline))
            parents[index] = index_of[name]
    return parents


def _nuclei(root: Element, elements: list[Element], parents: dict[int, int]) -> set[int]:
    """A name may be declared as both kinds of relation, or not at all: the parent then decides."""
    kinds = defaultdict(set)
    for declaration in root.iter("rel"):
        kinds[declaration.get("name")].add(declaration.get("type"))
    under: dict[int, dict[int, str]] = defaultdict(dict)
    for child, parent in parents.items():
        if elements[parent].tag == "group":
            under[parent][child] = elements[child].get("relname", "")
    nuclei: set[int] = set()
    for group, relations in under.items():
        names = {SPAN}
        if elements[group].get("type") == "multinuc":
            possible = Counter(r for r in relations.values() if kinds[r] != {"rst"})
            certain = {r for r in relations.values() if kinds[r] == {"multinuc"} or is_same_unit(r)}
            names |= certain or {name for name, _ in possible.most_common(1)}
        nuclei.update(child for child, relation in relations.items() if relation in names)
    return nuclei


def format_rs3(document: Document, *, with_erst: bool = False) -> bytes:
    found = Segmentation.of_document(document)
    segments = flat_segments(document.edus, len(document.tokens)) if with_erst else []
    if with_erst and document.signals:
        words = words_of_tokens(document)
        found.texts = [" ".join(chain.from_iterable(words[slice(*each)])) for each in segments]
    inventory = _inventory(found.tree, document.secondary_edges if with_erst else ())
    root = etree.Element("rst")
    relations = etree.SubElement(etree.SubElement(root, "header"), "relations")
    for kind, names in zip(("rst", "multinuc"), inventory, strict=True):
        for name in sorted(names):
            etree.SubElement(relations, "rel", name=xml_safe(name), type=kind)
    body = etree.SubElement(root, "body")
    for number, text in enumerate(found.texts, 1):
        etree.SubElement(body, "segment", id=str(number)).text = xml_safe(text)
    elements = _add_groups(body, found.tree, inventory)
    if with_erst and document.tree:
        ids = {
            (segments[node.start].start, segments[node.stop - 1].stop): str(elements[n].get("id"))
            for n, node in enumerate(found.tree)
            if n in elements
        }
        format_erst(root, document, ids)
    return etree.tostring(root, encoding="utf-8", pretty_print=True)


def _inventory(tree: Tree, edges: Sequence[SecondaryEdge]) -> Inventory:
    """The tree's relations, and the rest of their inventory for an annotator to choose from."""
    named = [node for node in tree if node.relation not in ("", SPAN, UNATTACHED)]
    used = Inventory(
        frozenset(node.relation for node in named if node.nuclearity == SATELLITE),
        frozenset(node.relation for node in named if node.nuclearity == NUCLEUS),
    )
    known = next((each for each in (CLASSIC, GUM) if used.names <= each.names), used)
    satellite, multinuclear = (ours | theirs for ours, theirs in zip(used, known, strict=True))
    further = {edge.relation for edge in edges if edge.relation} - multinuclear
    return Inventory(satellite | further, multinuclear)


def _add_groups(body: Element, tree: Tree, inventory: Inventory) -> dict[int, Element]:
    """Returns the element that stands for each node, and has its relation."""
    segments = list(body)
    last_id = len(segments)

    def group(kind: str) -> Element:
        nonlocal last_id
        last_id += 1
        return etree.SubElement(body, "group", id=str(last_id), type=kind)

    def attach(child: Element, parent: Element, relation: str) -> None:
        child.set("parent", parent.attrib["id"])
        child.set("relname", xml_safe(relation))

    children = children_of(tree)
    elements: dict[int, Element] = {}
    for index in reversed(range(len(tree))):
        own = children[index]
        if not own:
            elements[index] = segments[tree[index].start]
            continue
        if index == 0 and all(tree[child].relation == UNATTACHED for child in own):
            continue
        nuclei = [child for child in own if tree[child].nuclearity == NUCLEUS]
        satellites = [child for child in own if tree[child].nuclearity != NUCLEUS]
        target = elements[index] = group("multinuc" if len(nuclei) > 1 else SPAN)
        if len(nuclei) == 1:
            target = elements[nuclei[0]]
            names = {tree[child].relation for child in satellites}
            if target.get("type") == "multinuc" and ("" in names or names & inventory.multinuclear):
                # Attached to the multinuc itself, such a satellite would pass for a nucleus.
                target = group(SPAN)
                attach(elements[nuclei[0]], target, SPAN)
                elements[nuclei[0]] = target
        for child in nuclei:
            attach(elements[child], elements[index], tree[child].relation)
        for child in satellites:
            attach(elements[child], target, tree[child].relation)
    return elements
