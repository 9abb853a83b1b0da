"""What the classic boundary features know of each token, as arrays."""

from collections.abc import Iterable
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document
from discas.core.spans import paragraph_starts
from discas.core.values import ROOT
from discas.features.index import Index, index_of
from discas.features.templates import Columns
from discas.learners.rows import joint_keys, name_keys
from discas.lexicons.wordlists import WordLists

Places: TypeAlias = NDArray[np.intp]
"""Token indices. -1 is no token, and finds the extra item at the end of every array."""

_SIZE_STEPS: Final = np.array([1, 2, 3, 4, 6, 9, 14, 22])
_ROLES: Final = {
    relation: 1 << bit
    for bit, relations in enumerate(("nsubj csubj", "cop", "aux", "mark", "case", "obj", "ccomp"))
    for relation in relations.split()
}
_SUBJECT, _COPULA = _ROLES["nsubj"], _ROLES["cop"]
_VERB_FORMS: Final = ("VerbForm=Fin", "VerbForm=Inf", "VerbForm=Ger", "Tense=Pres", "Tense=Past")
_PAUSES: Final = frozenset(",;:.!?…()[]—–") | {"--", "..."}


def size_class(sizes: NDArray[Any]) -> NDArray[Any]:
    return np.searchsorted(_SIZE_STEPS, sizes, side="right")


def _flags(values: Iterable[object]) -> NDArray[np.bool_]:
    return np.array([*values, False], bool)


def _shape(form: str) -> str:
    first = form[:1]
    if first.isdigit():
        return "year" if len(form) == 4 else "number"
    return "upper" if first.isupper() else "lower" if first.isalpha() else "mark"


class TokenColumns:
    """`values` describe each token, and the other arrays lead from a token to related ones."""

    def __init__(self, document: Document, lists: WordLists) -> None:
        index = index_of(document)
        self.size = size = index.size
        self.heads: Places = np.array([*index.heads, ROOT])
        self.depths = np.array([*index.depths, 0])
        self.punctuation = _flags(tag == "PUNCT" for tag in index.upos)
        self.pauses = _flags(form in _PAUSES for form in index.forms)
        self.sentence_starts, self.sentence_stops = np.array(index.sentences).T[
            :, index.sentence_of
        ]
        self.breaks = np.zeros(size + 1, np.intp)
        """1 at the start of a sentence, 2 at that of a paragraph too."""
        self.breaks[self.sentence_starts] = 1
        self.breaks[paragraph_starts(document.text, document.tokens)] *= 2

        shapes = {form: _shape(form) for form in set(index.forms)}
        texts = {"word": index.lower, "lemma": index.lemmas, "pos": index.upos, "tag": index.tags}
        texts |= {"dep": index.deprels, "shape": [shapes[form] for form in index.forms]}
        texts["ending"] = [word[-2:] for word in index.lower]
        self.values: Columns = {name: name_keys([*column, ""]) for name, column in texts.items()}
        verbal = _flags(tag in ("VERB", "AUX") for tag in index.upos)
        forms = {
            feats: next((n for n, form in enumerate(_VERB_FORMS, 2) if form in feats), 1)
            for feats in set(index.feats)
        }
        verb_forms = verbal * np.array([*map(forms.__getitem__, index.feats), 0])
        self.verbs_before = np.append(0, np.cumsum(verbal[:-1]))
        self.finite_before = np.append(0, np.cumsum(verb_forms[:-1] == 2))
        self.values |= {
            "form": verb_forms,
            "class": joint_keys("class", self.values["pos"], verb_forms),
            "marker": np.append(lists.marker_starts(document), 0),
            "speech": np.append(lists.speech_verbs(document), False),
        }
        self._describe_dependents(index, verbal)
        self._find_edges(index)

    def _describe_dependents(self, index: Index, verbal: NDArray[np.bool_]) -> None:
        own_roles = np.array([_ROLES.get(relation, 0) for relation in index.relations])
        roles, introducers = np.zeros(self.size + 1, np.intp), np.full(self.size + 1, self.size)
        np.bitwise_or.at(roles, self.heads[:-1], own_roles)
        introducing = np.flatnonzero(own_roles & (_ROLES["mark"] | _ROLES["case"]))
        np.minimum.at(introducers, self.heads[introducing], introducing)
        roles[ROOT], introducers[ROOT] = 0, self.size
        self.subjects = own_roles == _SUBJECT
        auxiliary = np.append(own_roles & (_COPULA | _ROLES["aux"]), 0) > 0
        predicates = (verbal & ~auxiliary) | (roles & (_SUBJECT | _COPULA) > 0)
        self.values |= {
            "roles": roles,
            "intro": self.values["lemma"][introducers],
            "clausal": predicates.astype(np.intp) + (roles & _SUBJECT > 0),
        }
        clauses, heads, is_predicate = [ROOT] * (self.size + 1), index.heads, predicates.tolist()
        for token in index.top_down:
            head = heads[token]
            own = head == ROOT or (is_predicate[token] and index.deprels[token] != "xcomp")
            clauses[token] = token if own else clauses[head]
        self.clauses: Places = np.array(clauses)
        """The head of each token's clause."""

    def _find_edges(self, index: Index) -> None:
        """Subtrees are measured without punctuation, which parsers attach in many ways."""
        tokens, marks = np.arange(self.size), self.punctuation[:-1]
        firsts, lasts = (
            np.where(marks, self.size, tokens).tolist(),
            np.where(marks, -1, tokens).tolist(),
        )
        opened, closed, heads = [ROOT] * (self.size + 1), [ROOT] * (self.size + 1), index.heads
        for token in reversed(index.top_down):
            first, last, head = firsts[token], lasts[token], heads[token]
            opened[first] = closed[last] = token
            if head != ROOT:
                if first < firsts[head]:
                    firsts[head] = first
                if last > lasts[head]:
                    lasts[head] = last
        opened[ROOT] = closed[ROOT] = ROOT
        self.opened: Places = np.array(opened)
        """The highest token whose subtree starts at each token."""
        self.closed: Places = np.array(closed)
        """The highest token whose subtree ends at each token."""
        self.values["size"] = np.append(size_class(np.array(lasts) - np.array(firsts) + 1), 0)
        self.values["side"] = np.append(
            np.where(self.heads[:-1] == ROOT, 2, self.heads[:-1] > tokens), 3
        )

    def previous(self, wanted: NDArray[np.bool_]) -> Places:
        """For each token, the nearest wanted one before it, or -1."""
        places = np.where(wanted[: self.size - 1], np.arange(self.size - 1), -1)
        return np.append(-1, np.maximum.accumulate(places))

    def following(self, wanted: NDArray[np.bool_]) -> Places:
        """For each token, the nearest wanted one from it on, or `size`."""
        places = np.where(wanted[: self.size], np.arange(self.size), self.size)
        return np.minimum.accumulate(places[::-1])[::-1]

    def at(self, name: str, places: Places, values: str) -> Columns:
        """Columns such as `left.word`, for some tokens."""
        return {f"{name}.{value}": self.values[value].take(places) for value in values.split()}

    def verbs(self, starts: Places, stops: Places) -> NDArray[Any]:
        """0 for spans without a verb, 1 for those with no finite one, 2 for the others."""
        any_verb = self.verbs_before[stops] > self.verbs_before[starts]
        return np.asarray(any_verb + 1 * (self.finite_before[stops] > self.finite_before[starts]))
