"""Documents with RST trees: one by hand, and any number at random."""

from hypothesis import strategies as st
from support import tokenised

import discas
from discas.core.document import Document
from discas.core.spans import flat_segments
from discas.core.tree_shape import SAME_UNIT, dependencies, leaves_of, links_of, tidied
from discas.core.values import ROOT, Edu, Span, Token, TreeNode
from discas.formats.gold import nested_edus

ROLES = {"N": "nucleus", "S": "satellite"}


def with_tree(document, tree):
    """Give the document a tree, with the EDUs and links that it implies."""
    leaves = leaves_of(tree)
    number = {leaf: at for at, leaf in enumerate(leaves)}
    same_unit = [
        (number[head], number[dependent])
        for head, dependent, node in dependencies(tree)
        if node.relation == SAME_UNIT
    ]
    segments = [Span(*tree[leaf][:2]) for leaf in leaves]
    document.edus = nested_edus(segments, same_unit, [""] * len(leaves))
    document.tree, document.links = tree, links_of(tree, document.edus)
    return document


def tree_of(*rows):
    """From rows such as (0, 3, "N span"), in pre-order. The first is the root, with no label."""
    tree = [TreeNode(*rows[0], ROOT, "root", "")]
    for start, stop, label in rows[1:]:
        parent = max(i for i, node in enumerate(tree) if node.start <= start and stop <= node.stop)
        tree.append(TreeNode(start, stop, parent, ROLES[label[0]], label[2:]))
    return tree


def tower(confidence=None):
    document = tokenised("The tower, which leans, is closed because it cracked. Tourists wait.")
    tree = tree_of(
        (0, 15),
        (0, 12, "N joint-other"),
        (0, 8, "N span"),
        (0, 6, "N same-unit"),
        (0, 3, "N span"),
        (3, 6, "S elaboration-attribute"),
        (6, 8, "N same-unit"),
        (8, 12, "S causal-cause"),
        (12, 15, "N joint-other"),
    )
    return with_tree(document, [node._replace(confidence=confidence) for node in tree])


def words(count):
    document = Document(" ".join(["w"] * count), "note", "en")
    document.tokens = [Token(2 * index, 2 * index + 1, "w") for index in range(count)]
    return document


def chain(count):
    """As deep as a tree can be: each word is a satellite of all that follows it."""
    tree = []
    for index in range(count):
        role = ("nucleus", "span") if index else ("root", "")
        tree.append(TreeNode(index, count, len(tree) - 2 if index else ROOT, *role))
        if index < count - 1:
            tree.append(TreeNode(index, index + 1, len(tree) - 1, "satellite", "cause"))
    return with_tree(words(count), tree)


def outline(document):
    """The tree in a form that does not depend on tokens or spacing."""
    return [
        ("".join(document.covered_text(node.start, node.stop).split()), *node[2:5])
        for node in document.tree
    ]


FORMS = st.text('aé#()_!<&"🌉', min_size=1, max_size=3)
# `contrast` is of both kinds, as in the Potsdam corpus.
WITH_SATELLITE = st.sampled_from(["cause", "contrast", "élaboration-e"])
MULTINUCLEAR = st.sampled_from(["joint", "contrast"])


@st.composite
def documents_with_trees(draw):
    forms = draw(st.lists(FORMS, min_size=2, max_size=12))
    document, tokens, at = Document(" ".join(forms), "note", "en"), [], 0
    for form in forms:
        tokens.append(Token(at, at + len(form), form))
        at += len(form) + 1
    document.tokens, document.sentences, tree = tokens, [Span(0, len(forms))], []

    def grow(start, stop, parent, *labels, interrupted=False):
        here = len(tree)
        tree.append(TreeNode(start, stop, parent, *labels, draw(st.sampled_from([None, 0.0, 0.5]))))
        if interrupted:
            grow(start, start + 1, here, "nucleus", "span")
            grow(start + 1, stop, here, "satellite", draw(WITH_SATELLITE))
        elif stop - start > 2 and draw(st.integers(0, 3)) == 3:
            cut = draw(st.integers(start + 2, stop - 1))
            grow(start, cut, here, "nucleus", SAME_UNIT, interrupted=True)
            grow(cut, stop, here, "nucleus", SAME_UNIT)
        elif stop - start > 1 and (parent == ROOT or draw(st.integers(0, 4)) < 4):
            cuts = draw(st.sets(st.integers(start + 1, stop - 1), min_size=1, max_size=3))
            edges = [start, *sorted(cuts), stop]
            nucleus, shared = draw(st.integers(-2, len(cuts))), draw(MULTINUCLEAR)
            for child in range(len(cuts) + 1):
                own = "nucleus", shared if nucleus < 0 else "span"
                if 0 <= nucleus != child:
                    own = "satellite", draw(WITH_SATELLITE)
                grow(edges[child], edges[child + 1], here, *own)

    grow(0, len(forms), ROOT, "root", "")
    return with_tree(document, tree)


class Sentences(discas.Annotator):
    requires = frozenset({"Sentence"})
    provides = frozenset({"EDU"})

    def process(self, document):
        document.edus = [Edu(*sentence) for sentence in document.sentences]


class Joiner(discas.Annotator):
    requires = frozenset({"EDU"})
    provides = frozenset({"Tree", "Link"})

    def process(self, document):
        assert not document.tree and not document.links
        segments = flat_segments(document.edus, len(document.tokens))
        leaves = (TreeNode(*segment, 0, "nucleus", "joint-list") for segment in segments)
        document.tree = tidied([TreeNode(0, 0, ROOT, "root", ""), *leaves])
        document.links = links_of(document.tree, document.edus)
