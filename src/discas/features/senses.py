"""Features of a relation's sense, from its connective and its two arguments."""

from collections.abc import Iterable, Sequence
from typing import Final

from discas.core.document import Document
from discas.core.values import Relation
from discas.features.clauses import MOST_DEPENDENTS, clause_shape
from discas.features.index import Index, index_of
from discas.features.templates import Templates, named_columns
from discas.learners.rows import Rows
from discas.lexicons.matching import entry_at, spellings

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
}
SENSE_FAMILIES: Final = tuple(_TEMPLATES)
_OF_ARGUMENT: Final = """head tag deprel shape verb modal subject negated company word words tags
    end size""".split()  # noqa: SIM905
_COLUMNS: Final = [
    *"cue last_word key_word deprel before after before_tag after_tag order inner".split(),  # noqa: SIM905
    *(f"{number}.{name}" for number in (1, 2) for name in _OF_ARGUMENT),
]
_NEGATIONS: Final = frozenset({"not", "n't", "no", "never", "nothing", "neither", "without"})
_OPENING: Final = 48
"""How many of an argument's tokens are looked at."""


class SenseFeatures:
    def __init__(self, families: Iterable[str]) -> None:
        self.families = tuple(families)
        self._templates = Templates({**_TEMPLATES, "always": "inner"}, self.families)

    def of(self, document: Document, relations: Sequence[Relation]) -> Rows:
        index, words = index_of(document), spellings(document)
        columns = named_columns(_COLUMNS, (_row(index, words, relation) for relation in relations))
        for name in ("subject", "head"):
            columns[f"same_{name}"] = columns[f"1.{name}"] == columns[f"2.{name}"]
        return Rows.from_keys(self._templates.keys(columns))


def _row(index: Index, words: Sequence[str], relation: Relation) -> tuple[str, ...]:
    _, connective, arg1, arg2 = relation[:4]
    first, last = relation.anchor, (connective or (relation.anchor,))[-1]
    top = min(connective, key=index.depths.__getitem__, default=first)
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
    opening = tokens[:_OPENING]
    content = [token for token in opening if relations[token] != "punct"] or opening
    head, first, second = min(content, key=index.depths.__getitem__), content[0], content[:2][-1]
    children = index.children[head][:MOST_DEPENDENTS]
    verb = next((child for child in children if relations[child] in ("aux", "cop")), head)
    return (
        lower[head],
        tags[head],
        relations[head],
        clause_shape(index, head),
        tags[verb],
        "" if verb == head else lower[verb],
        next((lower[child] for child in children if relations[child] in ("nsubj", "expl")), ""),
        str(not _NEGATIONS.isdisjoint(map(lower.__getitem__, content))),
        next((lower[c] for c in children if relations[c] == "advmod" and c not in connective), ""),
        lower[first],
        f"{lower[first]} {lower[second]}",
        f"{tags[first]} {tags[second]}",
        lower[tokens[-1]] if relations[tokens[-1]] == "punct" else "",
        str(len(tokens).bit_length()),
    )
