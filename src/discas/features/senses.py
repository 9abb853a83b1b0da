"""Features of a relation's sense, from its connective and its two arguments."""

from collections.abc import Iterable, Sequence
from typing import Final

import numpy as np

from discas.algorithms.lexicon import entry_at, spellings
from discas.core.document import Document
from discas.core.layers import Relation
from discas.features.connectives import clause_shape, connective_head
from discas.features.index import Index, index_of
from discas.features.templates import Templates
from discas.learners.rows import Rows, joint_keys, name_keys

# `cue` is the connective, or else the type. 1 and 2 are the arguments.
_TEMPLATES: Final = {
    "connective": """cue cue+order cue+inner cue+deprel last_word key_word cue+before cue+after
        cue+after_tag cue+before_tag order+inner+deprel cue+order+inner+before_tag""",
    "syntax": """cue+2.deprel+2.tag cue+2.shape cue+1.verb+2.verb cue+1.tag+2.tag cue+1.deprel
        inner+2.deprel+2.tags inner+1.verb+2.verb cue+1.negated+2.negated cue+1.modal cue+2.modal
        cue+1.end cue+2.end inner+1.size+2.size inner+1.shape inner+2.shape cue+2.company
        inner+same_subject+2.verb cue+same_head cue+same_subject 1.negated+2.negated 2.modal""",
    "heads": """1.head 2.head cue+1.head cue+2.head 1.subject 2.subject cue+2.subject 1.word 2.word
        cue+2.word 2.words inner+2.word+2.deprel 1.subject+2.subject""",
    "words": "",
}
SENSE_FAMILIES: Final = tuple(_TEMPLATES)
_OF_ARGUMENT: Final = """head tag deprel shape verb modal subject negated company word words tags end
    size""".split()  # noqa: SIM905
_COLUMNS: Final = [
    *"cue last_word key_word deprel before after before_tag after_tag order inner".split(),  # noqa: SIM905
    *(f"{number}.{name}" for number in (1, 2) for name in _OF_ARGUMENT),
]
_NEGATIONS: Final = frozenset({"not", "n't", "no", "never", "nothing", "neither", "without"})
_WORDS: Final = 24
"""How many words of each argument are features."""


class SenseFeatures:
    def __init__(self, families: Iterable[str]) -> None:
        self.families = tuple(families)
        self._templates = Templates({**_TEMPLATES, "always": "inner"}, [*self.families, "always"])

    def of(self, document: Document, relations: Sequence[Relation]) -> Rows:
        index, words = index_of(document), spellings(document)
        names = [name for relation in relations for name in _row(index, words, relation)]
        columns = dict(zip(_COLUMNS, name_keys(names).reshape(-1, len(_COLUMNS)).T, strict=True))
        for name in ("subject", "head"):
            columns[f"same_{name}"] = columns[f"1.{name}"] == columns[f"2.{name}"]
        keys = self._templates.keys(columns)
        if "words" in self.families:
            known = document.derived(_word_keys, "tokens", "sentences")
            first, second = (
                known[_padded(getattr(relation, part) for relation in relations)]
                for part in ("arg1", "arg2")
            )
            keys = np.hstack([keys, _bag("arg1", first), _bag("arg2", second)])
        return Rows.from_keys(keys)


def _word_keys(document: Document) -> np.ndarray:
    return np.append(name_keys(index_of(document).lower), np.uint32(0))


def _padded(arguments: Iterable[tuple[int, ...]]) -> np.ndarray:
    filler = (-1,) * _WORDS
    return np.array([(tokens[:_WORDS] + filler)[:_WORDS] for tokens in arguments], np.intp).reshape(
        -1, _WORDS
    )


def _bag(name: str, words: np.ndarray) -> np.ndarray:
    words = np.sort(words, axis=1)
    return np.asarray(joint_keys(name, words) * (np.diff(words, axis=1, prepend=0) != 0))


def _row(index: Index, words: Sequence[str], relation: Relation) -> tuple[str, ...]:
    _, connective, arg1, arg2 = relation[:4]
    first, last = relation.anchor, (connective or (relation.anchor,))[-1]
    top = connective_head(index, connective)[0] if connective else first
    after = min(last + 1, index.size - 1)
    both = arg1 and arg2
    return (
        entry_at(connective, words) or relation.type,
        words[last],
        max((words[token] for token in connective), key=len, default=""),
        index.relations[top],
        index.lower[first - 1] if first else "",
        index.lower[after],
        index.tags[first - 1] if first else "",
        index.tags[after],
        str(arg1[0] < arg2[0]) if both else "",
        str(index.sentence_of[arg1[-1]] == index.sentence_of[arg2[0]]) if both else "",
        *_argument(index, arg1, connective),
        *_argument(index, arg2, connective),
    )


def _argument(index: Index, tokens: Sequence[int], connective: Sequence[int]) -> tuple[str, ...]:
    if not tokens:
        return ("",) * len(_OF_ARGUMENT)
    lower, tags, relations = index.lower, index.tags, index.relations
    opening = tokens[: 2 * _WORDS]
    content = [token for token in opening if relations[token] != "punct"] or opening
    head, first, second = min(content, key=index.depths.__getitem__), content[0], content[:2][-1]
    children = index.children[head][:_WORDS]
    verb = next((child for child in children if relations[child] in ("aux", "cop")), head)
    return (
        lower[head],
        tags[head],
        relations[head],
        clause_shape(index, head),
        tags[verb],
        "" if verb == head else lower[verb],
        next((lower[child] for child in children if relations[child] in ("nsubj", "expl")), ""),
        str(not _NEGATIONS.isdisjoint(lower[token] for token in content)),
        next((lower[c] for c in children if relations[c] == "advmod" and c not in connective), ""),
        lower[first],
        f"{lower[first]} {lower[second]}",
        f"{tags[first]} {tags[second]}",
        lower[tokens[-1]] if relations[tokens[-1]] == "punct" else "",
        str(len(tokens).bit_length()),
    )
