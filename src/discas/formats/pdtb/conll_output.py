"""Writing the JSON of the CoNLL-2015/16 shared tasks."""

from collections.abc import Sequence
from typing import Literal

from discas.core.document import Document
from discas.core.pdtb_senses import CONLL_TYPES, to_conll
from discas.core.values import ROOT, Relation
from discas.formats.alignment import character_spans, text_of_spans
from discas.formats.gold import is_complete
from discas.formats.losses import UNFINISHED
from discas.formats.native.json_output import Json
from discas.formats.treebanks.penn import format_trees

Inventory = Literal["conll", "pdtb3"]
TRIM_ADVICE = (
    "arguments end in punctuation, which the shared task's data leaves out, so its scorer counts "
    "them as wrong. Add --trim-punctuation."
)


def has_edge_punctuation(document: Document) -> bool:
    """Whether arguments end in a full stop or comma more often than the odd one in the PDTB."""
    ends = [part[-1] for relation in document.relations for part in relation[2:4] if part]
    return sum(document.tokens[end].form in (".", ",") for end in ends) * 4 > len(ends)


def exportable(document: Document, inventory: Inventory) -> tuple[list[Relation], list[str]]:
    """The relations in the chosen inventory, and what had no place in it."""
    relations, losses = [], []
    for relation in document.relations:
        if not is_complete(relation):
            losses.append(UNFINISHED)
        elif not relation.senses:
            losses.append("relations without a sense")
        elif inventory == "pdtb3":
            relations.append(relation)
        else:
            senses = [to_conll(sense) for sense in relation.senses]
            for sense, counterpart in zip(relation.senses, senses, strict=True):
                if counterpart is None:
                    losses.append(f"{sense} (no CoNLL sense; senses=pdtb3 keeps it)")
                elif counterpart != sense:
                    losses.append("PDTB-3's finer senses (senses=pdtb3 keeps them)")
            kind = "AltLex" if relation.type == "AltLexC" else relation.type
            if kind != relation.type:
                losses.append("the type AltLexC (written as AltLex)")
            if kind not in CONLL_TYPES and any(senses):
                losses.append(f"{kind} relations (no CoNLL type)")
            elif any(senses):
                held = tuple(dict.fromkeys(filter(None, senses)))
                relations.append(relation._replace(type=kind, senses=held))
    return relations, list(dict.fromkeys(losses))


def system_relation(relation: Relation) -> Json:
    """A line of a parser's output, still without its DocID."""
    return {
        "Type": relation.type,
        "Sense": relation.senses[:1],
        "Arg1": {"TokenList": relation.arg1},
        "Arg2": {"TokenList": relation.arg2},
        "Connective": {"TokenList": relation.connective},
    }


def gold_relations(document: Document, relations: Sequence[Relation]) -> list[Json]:
    """The lines of relations.json, still without DocID and ID."""
    tokens = document.tokens
    addresses = [
        (tokens[index].begin, tokens[index].end, index, number, index - sentence.start)
        for number, sentence in enumerate(document.sentences)
        for index in range(*sentence)
    ]

    def part(indices: Sequence[int], unspoken: str = "") -> Json:
        spans = character_spans(tokens, indices)
        return {
            "CharacterSpanList": spans,
            "RawText": text_of_spans(document.text, spans) or unspoken,
            "TokenList": [addresses[index] for index in indices],
        }

    return [
        {
            "Type": relation.type,
            "Sense": relation.senses,
            "Arg1": part(relation.arg1),
            "Arg2": part(relation.arg2),
            "Connective": part(relation.connective, relation.implicit_connective),
        }
        for relation in relations
    ]


def parses(document: Document) -> Json:
    """A document's entry in parses.json. Linkers, which repeat the gold relations, stay empty."""
    sentences = []
    for (start, stop), tree in zip(document.sentences, format_trees(document), strict=True):
        tokens = document.tokens[start:stop]
        names = {start + i: f"{token.form}-{i + 1}" for i, token in enumerate(tokens)}
        names[ROOT] = "ROOT-0"
        dependencies = [
            (token.deprel, names[token.head], names[index])
            for index, token in enumerate(tokens, start)
            if token.head is not None and token.head in names
        ]
        words = [
            (
                token.form,
                {
                    "CharacterOffsetBegin": token.begin,
                    "CharacterOffsetEnd": token.end,
                    "Linkers": (),
                    "PartOfSpeech": token.xpos or token.upos,
                },
            )
            for token in tokens
        ]
        sentences.append({"dependencies": dependencies, "parsetree": tree + "\n", "words": words})
    return {"sentences": sentences}
