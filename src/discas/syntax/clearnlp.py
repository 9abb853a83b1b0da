"""English dependencies from ClearNLP's style, which spaCy has, to Universal Dependencies.

ClearNLP lets prepositions and copulas be heads, chains conjuncts, and hangs punctuation high.
Models trained on GUM expect content words as heads.
"""

from collections.abc import Sequence
from typing import Final

from discas.core.values import ROOT, Token

_LABELS: Final = {
    "acomp": "xcomp",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "nmod": "compound",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
_PHRASES: Final = (
    "as well as, such as, out of, because of, according to, due to, rather than, instead of, "
    "depending on, prior to, as of, as to, as if, so that, in order"
)
_FIXED: Final = [phrase.split() for phrase in _PHRASES.split(",")]
_PREPOSITIONAL: Final = frozenset({"prep", "agent", "dative", "pcomp", "pobj"})
_NOMINAL: Final = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM", "DET", "X"})
_PAIRS: Final = {"-RRB-": "-LRB-", "''": "``"}
_REPORTING: Final = (
    "say ask tell think write add reply answer explain state note argue claim cry shout whisper "
    "guess believe suppose report continue declare"
)


def to_universal(tokens: Sequence[Token]) -> list[Token]:
    """One sentence, with heads counted from its own start."""
    tree = _Tree(tokens)
    tree.flatten_coordination()
    tree.join_fixed_phrases()
    for word in tree.bottom_up():
        tree.raise_free_relative(word)
    for word in tree.bottom_up():
        tree.lower_preposition(word)
    for word in tree.bottom_up():
        tree.lower_copula(word)
    for word in tree.bottom_up():
        tree.raise_first_clause(word)
        tree.raise_object(word)
        tree.mark_extraposition(word)
    tree.rename()
    tree.attach_punctuation()
    return [
        token._replace(upos=upos, head=head, deprel=label)
        for token, upos, head, label in zip(tokens, tree.upos, tree.heads, tree.labels, strict=True)
    ]


class _Tree:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.heads = [ROOT if token.head is None else token.head for token in tokens]
        self.labels = [token.deprel for token in tokens]
        self.upos = [token.upos for token in tokens]
        # One entry more than there are words, so that ROOT has its children too.
        self.children: list[set[int]] = [set() for _ in range(len(tokens) + 1)]
        for word, head in enumerate(self.heads):
            self.children[head].add(word)
        self.clauses: set[int] = set()
        """Predicates that took a copula's place."""

    def bottom_up(self) -> list[int]:
        order = sorted(self.children[ROOT])
        for word in order:
            order += sorted(self.children[word])
        return order[::-1]

    def dependents(self, head: int, *labels: str) -> list[int]:
        return sorted(word for word in self.children[head] if self.labels[word] in labels)

    def attach(self, word: int, head: int, label: str | None = None) -> None:
        self.children[self.heads[word]].remove(word)
        self.children[head].add(word)
        self.heads[word], self.labels[word] = head, label or self.labels[word]

    def promote(self, word: int, label_of_old_head: str, adopt: bool = True) -> None:
        """Put a word in its head's place."""
        old = self.heads[word]
        self.attach(word, self.heads[old], self.labels[old])
        for sibling in list(self.children[old]) if adopt else ():
            if self.labels[sibling] != "fixed":
                self.attach(sibling, word)
        self.attach(old, word, label_of_old_head)

    def is_clause(self, word: int) -> bool:
        return word in self.clauses or self.upos[word] in ("VERB", "AUX")

    def is_infinitive(self, word: int) -> bool:
        verbs = [*self.dependents(word, "aux", "auxpass", "cop", "mark"), word]
        return self.tokens[verbs[0]].xpos in ("TO", "VB")

    def flatten_coordination(self) -> None:
        for word in reversed(self.bottom_up()):
            conjuncts = self.dependents(word, "conj")
            for conjunction in self.dependents(word, "cc"):
                if following := [other for other in conjuncts if word < conjunction < other]:
                    self.attach(conjunction, following[0])
            for conjunct in conjuncts if self.labels[word] == "conj" else ():
                self.attach(conjunct, self.heads[word])

    def join_fixed_phrases(self) -> None:
        """The first word of a phrase such as `because of` takes over what the others had."""
        lower = [token.form.lower() for token in self.tokens]
        for first, form in enumerate(lower):
            for phrase in _FIXED:
                words = range(first, first + len(phrase))
                if form != phrase[0] or lower[first : words.stop] != phrase:
                    continue
                top = [word for word in words if self.heads[word] not in words]
                if len({self.heads[word] for word in top}) > 1 or self.labels[first] == "fixed":
                    continue
                self.attach(first, self.heads[top[-1]], self.labels[top[-1]])
                for word in words[1:]:
                    for child in self.children[word].difference(words):
                        self.attach(child, first)
                    self.attach(word, first, "fixed")

    def raise_free_relative(self, word: int) -> None:
        """In `about what it costs`, the preposition's object is `what`."""
        clause = self.heads[word]
        if self.labels[clause] == "pcomp" and self.heads[clause] == word - 1 and clause > word:
            label = {"WP": "relcl", "WRB": "advcl:relcl"}.get(self.tokens[word].xpos)
            if label:
                self.promote(word, label, adopt=False)

    def lower_preposition(self, word: int) -> None:
        if self.tokens[word].lemma == "in" and self.dependents(word, "fixed"):
            for purpose in self.dependents(word, "acl", "relcl"):
                self.labels[purpose] = "pcomp"
        objects = self.dependents(word, "pobj", "pcomp")
        if not objects and self.upos[word] == "ADP":
            objects = self.dependents(word, "prep")
        if objects:
            clausal = self.labels[objects[0]] == "pcomp" and self.is_clause(objects[0])
            if self.labels[word] == "dative":
                self.labels[word] = "prep"
            self.promote(objects[0], "mark" if clausal else "case")

    def lower_copula(self, word: int) -> None:
        if self.tokens[word].lemma != "be" or self.labels[word] in ("aux", "auxpass"):
            return
        if self.dependents(word, "expl"):
            self.upos[word] = "VERB"
            for subject in self.dependents(word, "attr"):
                self.labels[subject] = "nsubj"
            return
        later = (
            [other for other in self.dependents(word, *labels) if other > word]
            for labels in (("ccomp", "xcomp"), ("prep",), ("advmod", "npadvmod"))
        )
        candidates = self.dependents(word, "attr", "acomp") or next(filter(bool, later), [])
        if candidates:
            predicate = candidates[-1] if self.labels[candidates[0]] == "attr" else candidates[0]
            if self.labels[predicate] in ("ccomp", "xcomp"):
                for subject in self.dependents(word, "nsubj", "csubj"):
                    self.labels[subject] += ":outer"
            self.promote(predicate, "cop")
            self.upos[word] = "AUX"
            self.clauses.add(predicate)

    def raise_first_clause(self, word: int) -> None:
        """Of two clauses side by side, ClearNLP makes the first a complement of the second."""
        before = [clause for clause in self.dependents(word, "ccomp") if clause < word]
        if before and self.tokens[word].lemma not in _REPORTING.split():
            self.promote(before[0], "parataxis", adopt=False)
            for clause in before[1:]:
                self.attach(clause, before[0], "parataxis")

    def raise_object(self, word: int) -> None:
        """In `let it sit`, ClearNLP has `it` as the subject of `sit`."""
        head, subjects = self.heads[word], self.dependents(word, "nsubj", "nsubjpass")
        if self.labels[word] == "ccomp" and subjects and word > head and self.is_infinitive(word):
            self.labels[word] = "xcomp"
            self.attach(subjects[0], head, "dobj")

    def mark_extraposition(self, word: int) -> None:
        """In `it is clear that...`, the clause is the subject."""
        dummies = [s for s in self.dependents(word, "nsubj") if self.tokens[s].lemma == "it"]
        clauses = [c for c in self.dependents(word, "ccomp", "xcomp") if c > word]
        if dummies and clauses and word in self.clauses:
            self.labels[dummies[0]], self.labels[clauses[0]] = "expl", "csubj"

    def rename(self) -> None:
        for word, (head, label) in enumerate(zip(self.heads, self.labels, strict=True)):
            tag = self.tokens[word].xpos
            modifies_noun = self.upos[head] in _NOMINAL and (
                head not in self.clauses or word > head
            )
            if label in _PREPOSITIONAL - {"dative"}:
                if self.is_clause(word):
                    label = "acl" if modifies_noun else "advcl"
                else:
                    label = "obl:agent" if label == "agent" else "nmod" if modifies_noun else "obl"
            elif label == "npadvmod":
                label = "nmod:unmarked" if modifies_noun else "obl:unmarked"
            elif label == "aux" and tag == "TO":
                label = "mark"
            elif label == "relcl" and self.is_infinitive(word):
                label = "acl"
            else:
                label = _LABELS.get(label, label)
            self.labels[word] = label
            if tag == "WRB":
                self.upos[word] = "ADV"
            elif tag == "DT" and label == "det":
                self.upos[word] = "DET"
            elif tag == "IN" and label in ("mark", "case"):
                self.upos[word] = "SCONJ" if label == "mark" else "ADP"
            elif self.tokens[word].lemma in ("have", "do") and self.upos[word] in ("VERB", "AUX"):
                self.upos[word] = "AUX" if label.startswith("aux") else "VERB"

    def attach_punctuation(self) -> None:
        """A mark goes to the phrase that it encloses, or else to the lowest that it sets off."""
        marks = {
            word
            for word, label in enumerate(self.labels)
            if label == "punct" and not self.children[word]
        }
        words = [word for word in range(len(self.heads)) if word not in marks]
        (root,) = self.children[ROOT]
        opened: dict[str, list[int]] = {tag: [] for tag in _PAIRS.values()}
        for seen, mark in enumerate(sorted(marks)):
            neighbours = words[max(mark - seen - 1, 0) : mark - seen + 1]
            arcs = filter(None, (self._arc_over(mark, word) for word in neighbours))
            self.heads[mark] = min(arcs, default=(0, root))[1]
            tag = self.tokens[mark].xpos
            if tag in opened:
                opened[tag].append(mark)
            elif tag in _PAIRS and opened[_PAIRS[tag]]:
                inside = range(opened[_PAIRS[tag]].pop(), mark)
                tops = (w for w in inside if w not in marks and self.heads[w] not in inside)
                self.heads[inside.start] = self.heads[mark] = next(tops, self.heads[mark])

    def _arc_over(self, mark: int, word: int) -> tuple[int, int] | None:
        """The length and dependent of the first arc above a word that passes over a mark."""
        while (head := self.heads[word]) != ROOT:
            if (word < mark) != (head < mark):
                return abs(head - word), word
            word = head
        return None
