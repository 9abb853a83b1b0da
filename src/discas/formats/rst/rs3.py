"""The XML of RSTTool and rstWeb (.rs3), and eRST's extension of it (.rs4).

A satellite's parent is its nucleus. A nucleus's parent is a group, of the type span or multinuc.
"""

import re
from collections import Counter, defaultdict
from typing import Final, cast

from lxml import etree

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.core.rst_relations import CLASSIC, GUM, Inventory
from discas.core.tree_shape import (
    NUCLEUS,
    SATELLITE,
    SPAN,
    UNATTACHED,
    Tree,
    children_of,
    is_same_unit,
)
from discas.core.values import ROOT, TreeNode
from discas.formats.rst.segments import Segmentation
from discas.formats.sources import bytes_of, text_of
from discas.formats.xml import Element, parse_xml, xml_safe

_OWN_ENCODING: Final = re.compile(rb"<\?xml[^>]*encoding")
_DECLARATION: Final = re.compile(r"\A<\?xml[^>]*>")


def parse_rs3(source: Source, encoding: str = "utf-8") -> Segmentation:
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
    if extras := len(root.findall("body/signals/signal") + root.findall("body/secedges/secedge")):
        found.notices.append(f"left out {extras} signals and secondary edges.")
    return found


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


def format_rs3(document: Document) -> bytes:
    found = Segmentation.of_document(document)
    inventory = _inventory(found.tree)
    root = etree.Element("rst")
    relations = etree.SubElement(etree.SubElement(root, "header"), "relations")
    for kind, names in zip(("rst", "multinuc"), inventory, strict=True):
        for name in sorted(names):
            etree.SubElement(relations, "rel", name=xml_safe(name), type=kind)
    body = etree.SubElement(root, "body")
    for number, text in enumerate(found.texts, 1):
        etree.SubElement(body, "segment", id=str(number)).text = xml_safe(text)
    _add_groups(body, found.tree, inventory)
    return etree.tostring(root, encoding="utf-8", pretty_print=True)


def _inventory(tree: Tree) -> Inventory:
    """The tree's relations, and the rest of their inventory for an annotator to choose from."""
    named = [node for node in tree if node.relation not in ("", SPAN, UNATTACHED)]
    used = Inventory(
        frozenset(node.relation for node in named if node.nuclearity == SATELLITE),
        frozenset(node.relation for node in named if node.nuclearity == NUCLEUS),
    )
    known = next((each for each in (CLASSIC, GUM) if used.names <= each.names), used)
    return Inventory(*(ours | theirs for ours, theirs in zip(used, known, strict=True)))


def _add_groups(body: Element, tree: Tree, inventory: Inventory) -> None:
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
