"""Penn Treebank brackets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.limits import MAX_TREE_DEPTH
from discas.core.values import ROOT, Constituent, Span, Token
from discas.formats.sources import Excerpt, bytes_of, excerpt, stream_text

NO_TREE = "(())"
_PIECE = re.compile(r"\(\s*([^\s()]+)\s+([^()\s][^()]*?)\s*\)|\(\s*([^\s()]*)|(\))|[^\s()]+")
_ESCAPE = re.compile(r"-[LR][RSC]B-")
_FIRST_WORD = re.compile(rb"^1[\t ]", re.MULTILINE)
_LABEL = re.compile(r"(-[A-Z]+-|[^-=]*)(?:-([^\d=][^=]*?))?(?:[-=]\d+)*")


class Tree(NamedTuple):
    """Nodes in pre-order over the leaves, without preterminals and empty elements."""

    line: int
    nodes: list[Constituent]
    tags: list[str]
    leaves: list[str]


def parse_trees(text: str, path: Path, line: int = 1) -> Iterator[Tree]:
    tree, position = Tree(line, [], [], []), 0
    nodes = tree.nodes
    around: list[int] = []
    for piece in _PIECE.finditer(text):
        tag, leaf, label, closing = piece.groups()
        if not around:
            line += text.count("\n", position, piece.start())
            position = piece.start()
            tree = Tree(line, nodes := [], [], [])
        if leaf is not None:
            if tag != "-NONE-":
                tree.tags.append(tag)
                tree.leaves.append(leaf)
        elif label is not None:
            if len(around) == MAX_TREE_DEPTH:
                raise InputError(f"the tree is nested past the limit of {len(around)}.", path, line)
            parts = _LABEL.fullmatch(label)
            name, function = (parts[1], parts[2] or "") if parts else (label, "")
            parent = around[-1] if around else ROOT
            around.append(len(nodes))
            nodes.append(Constituent(len(tree.leaves), 0, name or "ROOT", parent, function))
        elif closing and around:
            index = around.pop()
            start, _, name, parent, function = nodes[index]
            if start == len(tree.leaves):
                del nodes[index:]
            else:
                nodes[index] = Constituent(start, len(tree.leaves), name, parent, function)
        else:
            raise InputError(
                f"'{piece[0][:20]}' is out of place in a Penn tree. Check that the brackets "
                "balance, and that each word stands with its tag, as in (NN bridge).",
                path,
                line + text.count("\n", position, piece.start()),
            )
        if not around:
            yield tree
    if around:
        raise InputError(f"the tree that starts here lacks {len(around)} ')'.", path, line)


def _tree_texts(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """A file cut after each line that closes a tree, with each piece's first line number."""
    lines: list[str] = []
    depth, first = 0, 1
    for number, line in enumerate(stream_text(path, encoding), 1):
        if depth > 0 and line.startswith(("(ROOT", "(TOP", "( (")):
            # The tree before lacks a bracket, which should not cost other documents theirs.
            yield first, "".join(lines)
            lines, depth, first = [], 0, number
        lines.append(line)
        depth += line.count("(") - line.count(")")
        if depth <= 0 and ")" in line:
            yield first, "".join(lines)
            lines, depth, first = [], 0, number + 1
    if "".join(lines).strip():
        yield first, "".join(lines)


def with_trees(documents: Iterator[Excerpt], path: Path, encoding: str) -> Iterator[Excerpt]:
    """Give each CoNLL-U document as many trees as it has sentences, and the last one the rest."""
    trees = _tree_texts(path, encoding)
    following = next(documents, None)
    while document := following:
        following = next(documents, None)
        count = len(_FIRST_WORD.findall(bytes_of(document))) if following else None
        own = list(islice(trees, count))
        text = "".join(tree for _, tree in own)
        yield replace(document, beside=(excerpt(document.id, path, own[0][0] if own else 1, text),))


def _letters(word: str) -> str:
    """What is left of a word whichever way its brackets, quotes and accents are written."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", _ESCAPE.sub("", word))))


def _fit(tree: Tree, tokens: Sequence[Token], sentence: Span) -> list[int] | None:
    """The token of each leaf, if the leaves are the sentence's words or its tokens."""
    surface = [(index, tokens[index].form) for index in range(*sentence)]
    if len(surface) != len(tree.leaves):
        surface = [(i, w.form) for i in range(*sentence) for w in tokens[i].words or [tokens[i]]]
    if len(surface) == len(tree.leaves) and all(
        form == leaf or _letters(form) == _letters(leaf)
        for (_, form), leaf in zip(surface, tree.leaves, strict=True)
    ):
        return [index for index, _ in surface]
    return None


def add_trees(document: Document, trees: Iterable[Tree], path: Path) -> None:
    """Give each sentence its tree. One that does not fit costs that sentence's tree alone."""
    tokens, sentences, waiting = list(document.tokens), document.sentences, list(trees)
    constituents: list[Constituent] = []
    used = 0
    for number, sentence in enumerate(sentences, 1):
        surplus = len(waiting) - used - (len(sentences) - number + 1)
        for skipped, tree in enumerate(waiting[used : used + 1 + min(max(surplus, 0), 10)]):
            if not tree.leaves and not skipped:
                # (()) stands for a sentence that has no parse.
                used += 1
                break
            if token_of := _fit(tree, tokens, sentence):
                if skipped:
                    place = f"{path}:{waiting[used].line}"
                    document.notices.append(f"{place}: a tree has no sentence, and is left out.")
                used += skipped + 1
                _place(tree, token_of, tokens, constituents)
                break
        else:
            # The user hears why a tree is missing, so a stage that needs trees does without.
            document.mark_annotated("Constituent")
            # With fewer trees than sentences, this tree may be the next sentence's.
            if surplus < 0:
                document.notices.append(f"{path}: sentence {number} has no tree.")
            else:
                document.notices.append(
                    f"{path}:{waiting[used].line}: the tree's words are not those of sentence "
                    f"{number}, which is left without a tree."
                )
                used += 1
    if used < len(waiting):
        place = f"{path}:{waiting[used].line}"
        document.notices.append(f"{place}: the trees from here on have no sentence.")
    document.tokens = tokens
    document.constituents = constituents


def _place(
    tree: Tree, token_of: list[int], tokens: list[Token], constituents: list[Constituent]
) -> None:
    for tag, index in zip(tree.tags, token_of, strict=True):
        if not tokens[index].xpos and tag not in ("_", tokens[index].upos):
            tokens[index] = tokens[index]._replace(xpos=tag)
    # A token of several words goes with the first, so a node over the others alone is dropped.
    edges = [
        index + (leaf > 0 and token_of[leaf - 1] == index) for leaf, index in enumerate(token_of)
    ]
    edges.append(token_of[-1] + 1)
    placed = {ROOT: ROOT}
    for index, (start, stop, label, parent, function) in enumerate(tree.nodes):
        if edges[start] < edges[stop]:
            placed[index] = len(constituents)
            constituents.append(
                Constituent(edges[start], edges[stop], label, placed[parent], function)
            )


def _escaped(word: str) -> str:
    return "_".join(word.replace("(", "-LRB-").replace(")", "-RRB-").split()) or "_"


def format_trees(document: Document) -> list[str]:
    """Each sentence's tree on one line, or (()) where it has none."""
    opening: dict[int, list[str]] = {}
    closing: Counter[int] = Counter()
    tops: list[Span] = []
    for start, stop, label, parent, function in document.constituents:
        name = f"{label}-{function}" if function else label
        opening.setdefault(start, []).append(f"({_escaped(name)} ")
        closing[stop] += 1
        if parent == ROOT:
            tops.append(Span(start, stop))

    def leaf(index: int) -> str:
        token = document.tokens[index]
        word = f"({_escaped(token.xpos or token.upos)} {_escaped(token.form)})"
        return "".join(opening.get(index, ())) + word + ")" * closing[index + 1]

    parsed = set(tops)
    return [
        " ".join(map(leaf, range(*sentence))) if sentence in parsed else NO_TREE
        for sentence in document.sentences
    ]
