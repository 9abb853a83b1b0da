"""Small English documents that have every layer."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from discas.core.document import Document
from discas.core.values import BOUNDARY_LABELS, ROOT, Boundary, Chunk, Edu, Relation, Span, Token
from discas.formats.treebanks.penn import add_trees, parse_trees

_TREES: Final = """
(S (NP (NP (DT The) (NN bridge)) (, ,) (SBAR (WHNP (WDT which)) (S (VP (VBZ is) (ADJP (JJ old)))))
 (, ,)) (VP (VBZ shakes) (SBAR (WHADVP (WRB when)) (S (NP (NNS trucks)) (VP (VBP pass))))) (. .))
(S (NP (NNS Cars) (CC and) (NNS buses)) (VP (VBP avoid) (NP (PRP it))) (. .))
(S (CC But) (NP (DT the) (NN mayor)) (VP (VBZ likes) (NP (PRP it))) (. .))
(S (NP (PRP She)) (VP (VBZ crosses) (NP (PRP it)) (ADVP (RB daily))) (. .))
(S (S (NP (PRP We)) (VP (VBD stayed) (PP (IN at) (NP (NN home))) (SBAR (IN because)
 (S (NP (PRP it)) (VP (VBD rained)))))) (, ,) (CC and) (S (NP (PRP we)) (VP (VBD read))) (. .))
(S (NP (DT The) (NN house)) (VP (VBD was) (ADJP (JJ quiet))) (. .))
(S (NP (NN Nobody)) (VP (VBD asked) (ADVP (WRB when))) (. .))
"""
# For each word, the number of its head within the sentence, and its relation.
_ARCS: Final = """
2:det 8:nsubj 6:punct 6:nsubj 6:cop 2:acl:relcl 6:punct 0:root 11:advmod 11:nsubj 8:advcl 8:punct
4:nsubj 3:cc 1:conj 0:root 4:obj 4:punct
4:cc 3:det 4:nsubj 0:root 4:obj 4:punct
2:nsubj 0:root 2:obj 2:advmod 2:punct
2:nsubj 0:root 4:case 2:obl 7:mark 7:nsubj 2:advcl 11:punct 11:cc 11:nsubj 2:conj 2:punct
2:det 4:nsubj 4:cop 0:root 4:punct
2:nsubj 0:root 2:advmod 2:punct
"""
_UPOS: Final = {
    **{"DT": "DET", "NN": "NOUN", "WD": "PRON", "PR": "PRON", "VB": "VERB", "JJ": "ADJ"},
    **{"WR": "ADV", "RB": "ADV", "CC": "CCONJ", "IN": "ADP", "cop": "AUX", "mark": "SCONJ"},
}
_LEMMAS: Final = {"is": "be", "was": "be", "buses": "bus", "crosses": "cross"}
_AWKWARD: Final = {
    "empty": "",
    "spaces": " \r\n\t",
    "one word": "Yes",
    "marks alone": "... ?! )(",
    "odd characters": "\ufeff Cafe\u0301 😀 <b>&amp;</b>\x0c\x00 “so”\xa0when\r\n\r\n日本語 and ",
    "no sentence end": "and it goes on when we stop " * 40,
}


def annotated() -> list[Document]:
    return [
        _document(
            "bridge",
            "The bridge, which is old, shakes when trucks pass. Cars and buses avoid it. "
            "But the mayor likes it. She crosses it daily.",
            slice(0, 4),
            [(0, 8), (3, 7), (8, 12), (12, 18), (18, 24), (24, 29)],
            [
                _relation((8,), (0, 8), (9, 12), "Temporal.Synchronous"),
                _relation((), (0, 12), (12, 18), "Contingency.Cause.Result"),
                _relation((18,), (12, 18), (19, 24), "Comparison.Contrast"),
                _relation((), (18, 24), (24, 29), "Contingency.Cause.Result"),
            ],
        ),
        _document(
            "rain",
            "We stayed at home because it rained, and we read. The house was quiet.\n\n"
            "Nobody asked when.",
            slice(4, 7),
            [(0, 4), (4, 8), (8, 12), (12, 17), (17, 21)],
            [
                _relation((4,), (0, 4), (5, 8), "Contingency.Cause.Reason"),
                _relation((8,), (0, 8), (9, 12), "Expansion.Conjunction"),
                _relation((), (0, 12), (12, 17), "Expansion.Conjunction"),
            ],
        ),
    ]


def awkward() -> list[Document]:
    """Texts that trip annotators up, each as one sentence with a flat analysis."""
    documents = []
    for name, text in _AWKWARD.items():
        document = Document(text, name, "en")
        documents.append(document)
        words = list(re.finditer(r"[^\s\x00\ufeff]+", text))
        if not words:
            continue
        document.tokens = [
            Token(
                *word.span(),
                word[0],
                word[0],
                "X",
                "FW",
                "",
                *((0, "dep") if n else (ROOT, "root")),
            )
            for n, word in enumerate(words)
        ]
        document.sentences = [Span(0, len(words))]
        (tree,) = parse_trees(f"(ROOT (X {'(FW w)' * len(words)}))", Path(name))
        document.constituents = tree.nodes
        _add_units(document, [(0, len(words))])
        # Connectives at the very edges of the text, which leave no room for an argument.
        edges = {0, len(words) - 1}
        document.relations = [Relation(connective=(index,)) for index in edges]
    return documents


def _relation(
    connective: tuple[int, ...], arg1: tuple[int, int], arg2: tuple[int, int], sense: str
) -> Relation:
    kind = "Explicit" if connective else "Implicit"
    return Relation(kind, connective, tuple(range(*arg1)), tuple(range(*arg2)), (sense,))


def _document(
    name: str, text: str, own: slice, edus: Sequence[tuple[int, int]], relations: list[Relation]
) -> Document:
    rooted = "(ROOT " + _TREES.strip().replace("\n(", ") (ROOT (") + ")"
    trees = list(parse_trees(rooted, Path(name)))[own]
    tokens: list[Token] = []
    sentences = []
    for tree, arcs in zip(trees, _ARCS.strip().splitlines()[own], strict=True):
        start = len(tokens)
        for form, tag, arc in zip(tree.leaves, tree.tags, arcs.split(), strict=True):
            begin = text.index(form, tokens[-1].end if tokens else 0)
            number, deprel = arc.split(":", 1)
            head = ROOT if number == "0" else start + int(number) - 1
            upos = _UPOS.get(deprel) or _UPOS.get(tag[:2], "PUNCT")
            end, lemma = begin + len(form), _LEMMAS.get(form, re.sub("(s|ed)$", "", form.lower()))
            tokens.append(Token(begin, end, form, lemma, upos, tag, "", head, deprel))
        sentences.append(Span(start, len(tokens)))
    document = Document(text, name, "en")
    document.tokens, document.sentences = tokens, sentences
    add_trees(document, trees, Path(name))
    _add_units(document, edus)
    document.relations = relations
    return document


def _add_units(document: Document, edus: Sequence[tuple[int, int]]) -> None:
    """EDUs, with the boundary decisions and the chunks that go with them and with the trees."""
    document.edus = [Edu(*span) for span in edus]
    starts, lasts = {start for start, _ in edus}, {stop - 1 for _, stop in edus}
    labels = (
        BOUNDARY_LABELS[(i in starts) + 2 * (i in lasts)] for i in range(len(document.tokens))
    )
    document.boundaries = [
        Boundary(label, *(0.97 if other == label else 0.01 for other in BOUNDARY_LABELS))
        for label in labels
    ]
    parents = {node.parent for node in document.constituents}
    document.chunks = [
        Chunk(node.start, node.stop, node.label, "projection" if index in parents else "base")
        for index, node in enumerate(document.constituents)
        if node.label in ("NP", "VP", "PP", "X")
    ]
