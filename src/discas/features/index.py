"""What features ask of a document's syntax, worked out once."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Final

from discas.core.document import Document
from discas.core.values import ROOT, Span

_PLAIN_MARKS: Final = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ", "'") | dict.fromkeys("“”„‟", '"') | {"\xa0": " ", "\xad": None}
)
_FRENCH_CONTRACTIONS: Final = {"du": "de", "des": "de", "au": "à", "aux": "à"}
_NOMINAL: Final = frozenset({"NOUN", "PROPN", "PRON"})
_NOUN_REACH: Final = 5


def normal_form(text: str) -> str:
    """A word with composed accents and straight quotes."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN_MARKS)


def index_of(document: Document) -> "Index":
    return document.derived(Index, "tokens", "sentences", "language")


class Index:
    """Lists with one item for each token. Treat them as read-only: every stage shares them.

    `sentences` cover every token. `heads` always make a forest within each sentence: a head that
    is missing, lies in another sentence or closes a cycle is ROOT.
    """

    def __init__(self, document: Document) -> None:
        tokens = document.tokens
        self.size = len(tokens)
        edges = {0, self.size}.union(edge for span in document.sentences for edge in span)
        self.sentences = [Span(*pair) for pair in pairwise(sorted(edges))]
        self.sentence_of = [
            number for number, span in enumerate(self.sentences) for _ in range(*span)
        ]
        self.forms = [normal_form(token.form) for token in tokens]
        self.lower = [form.lower() for form in self.forms]
        self.lemmas = [
            normal_form(token.lemma).lower() or lower
            for token, lower in zip(tokens, self.lower, strict=True)
        ]
        """In lower case; the form where there is no lemma."""
        self.upos = [token.upos or token.xpos for token in tokens]
        self.tags = [token.xpos or token.upos for token in tokens]
        """The treebank's own tag, or else the universal one."""
        self.feats = [token.feats for token in tokens]
        self.deprels = [token.deprel.lower() for token in tokens]
        self.heads = [
            token.head if token.head is not None and start <= token.head < stop else ROOT
            for start, stop in self.sentences
            for token in tokens[start:stop]
        ]
        _break_cycles(self.heads)
        if document.language.lower().replace("_", "-").partition("-")[0] in ("fr", "fra"):
            self._normalise_contractions()

    def _normalise_contractions(self) -> None:
        """Analyse du, des, au and aux in one way, whatever the parser made of them.

        Stanza splits them into two words. ANNODIS does not, so its parser often took them for
        nouns or verbs, and even hung other words from them.
        """
        contractions = [i for i, lower in enumerate(self.lower) if lower in _FRENCH_CONTRACTIONS]
        children = _children(self.heads)
        for token in contractions:
            if dependents := children[token]:
                heir = next((child for child in dependents if child > token), dependents[0])
                head = self.heads[token]
                for child in dependents:
                    self.heads[child] = heir
                self.heads[heir], self.heads[token] = head, heir
                if head == ROOT:
                    self.deprels[heir] = "root"
                else:
                    children[head][children[head].index(token)] = heir
                children[heir] += [child for child in (*dependents, token) if child != heir]
                children[token] = []
            self.upos[token] = "ADP"
        for token in contractions:
            stop = min(self.sentences[self.sentence_of[token]].stop, token + 1 + _NOUN_REACH)
            noun = next((i for i in range(token + 1, stop) if self.upos[i] in _NOMINAL), None)
            if noun is not None:
                self.heads[token] = noun
            article = (
                noun is not None
                and self.lower[token] in ("du", "des")
                and self.deprels[noun].startswith(("nsubj", "obj"))
            )
            self.upos[token] = self.tags[token] = "DET" if article else "ADP"
            self.deprels[token] = "det" if article else "case"
            self.lemmas[token], self.feats[token] = _FRENCH_CONTRACTIONS[self.lower[token]], ""

    @cached_property
    def relations(self) -> list[str]:
        """`deprels` without their subtypes: acl for acl:relcl."""
        return [deprel.partition(":")[0] for deprel in self.deprels]

    @cached_property
    def children(self) -> list[list[int]]:
        """Each token's dependents, in text order."""
        return _children(self.heads)

    @cached_property
    def top_down(self) -> list[int]:
        """The tokens, each after its head."""
        order = [token for token, head in enumerate(self.heads) if head == ROOT]
        for token in order:
            order.extend(self.children[token])
        return order

    @cached_property
    def depths(self) -> list[int]:
        depths = [0] * self.size
        for token in self.top_down:
            if (head := self.heads[token]) != ROOT:
                depths[token] = depths[head] + 1
        return depths

    @cached_property
    def extents(self) -> tuple[list[int], list[int]]:
        """Where each token's subtree starts, and where it stops."""
        starts, stops = list(range(self.size)), list(range(1, self.size + 1))
        for token in reversed(self.top_down):
            if (head := self.heads[token]) != ROOT:
                if starts[token] < starts[head]:
                    starts[head] = starts[token]
                if stops[token] > stops[head]:
                    stops[head] = stops[token]
        return starts, stops

    def subtree(self, token: int) -> Span:
        """The hull of a token and all that depends on it."""
        return Span(self.extents[0][token], self.extents[1][token])


def _children(heads: Sequence[int]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in heads]
    for token, head in enumerate(heads):
        if head != ROOT:
            children[head].append(token)
    return children


def _break_cycles(heads: list[int]) -> None:
    reached_from = [ROOT] * len(heads)
    for first in range(len(heads)):
        token = first
        while token != ROOT and reached_from[token] == ROOT:
            reached_from[token] = first
            token = heads[token]
        if token != ROOT and reached_from[token] == first:
            heads[token] = ROOT
