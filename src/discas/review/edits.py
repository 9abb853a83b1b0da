"""What the page can ask for, and what each edit does to the work on a document."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from discas.core.layers.relations import RELATIONS
from discas.core.values import Relation, Span
from discas.review import edu_edits, relation_edits
from discas.review.coverage import Task
from discas.review.errors import RefusedEdit
from discas.review.texts import Text, Work
from discas.views.differences import pair_up

_Index = Annotated[int, Field(ge=0)]


class Request(BaseModel):
    """One action of the person's, on the sentence that they have before them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    action: Literal[
        "show", "next-unchecked", "suggest", "undo", "redo", "restart",
        "confirm", "reopen", "accept", "reject", "restore", "add", "add-implicit",
        "sense", "second-sense", "type", "connective", "arg1", "arg2",
        "edge-arg1", "edge-arg2", "exclude", "split", "join", "nest",
    ]  # fmt: skip
    position: _Index | None = None
    """The sentence's number in the whole folder. None is where the person left off."""
    revision: str = ""
    """Of the work that the page showed."""
    tab: Annotated[str, Field(max_length=64)] = ""
    number: int = 0
    """Counts the tab's requests, so that one which is sent again is not carried out twice."""
    tasks: tuple[Task, ...] = ()
    relation: _Index = 0
    """Among the sentence's relations, or among its rejected ones."""
    words: tuple[_Index, ...] = ()
    label: str = ""
    """A sense, a type, or the edge of an argument."""
    sense: str = ""
    """For a relation that a new type or connective leaves without one."""
    context: Annotated[int, Field(ge=1, le=200)] = 2


def relations_of(relations: tuple[Relation, ...], sentence: Span) -> list[Relation]:
    return [own for own in relations if sentence.start <= own.anchor < sentence.stop]


def rejected(text: Text, sentence: Span) -> list[Relation]:
    """The model's relations that have no counterpart in the person's work."""
    offered = [] if text.is_blind else relations_of(text.model.relations, sentence)
    pairs = pair_up(offered, relations_of(text.work.relations, sentence))
    return [pair.gold for pair in pairs if pair.gold and not pair.predicted]


def edited(text: Text, number: int, request: Request) -> Work:
    """The work after an edit to the text's sentence of this number."""
    work, sentence = text.work, text.sentences[number]
    if any(word >= len(text.model.tokens) for word in request.words):
        raise RefusedEdit("The selection is not in this text.")
    match request.action:
        case "confirm":
            return _confirmed(text, number, request.tasks)
        case "reopen":
            return work._replace(
                checked_relations=work.checked_relations - {number},
                checked_edus=work.checked_edus - {number},
            )
        case "split" | "join" | "nest":
            return _with_edus(work, sentence, request)
        case "add" | "add-implicit":
            return _replaced(work, sentence, None, _added(text, sentence, request))
        case "restore":
            return _replaced(work, sentence, None, _chosen(rejected(text, sentence), request))
    old = _chosen(relations_of(work.relations, sentence), request)
    new = None if request.action == "reject" else _changed(old, request)
    return _replaced(work, sentence, old, new)


def _chosen(relations: list[Relation], request: Request) -> Relation:
    if request.relation >= len(relations):
        raise RefusedEdit("There is no such relation in this sentence.")
    return relations[request.relation]


def _selection(request: Request) -> tuple[int, ...]:
    if not request.words:
        raise RefusedEdit("Select a word first, with the mouse or the left and right arrows.")
    return tuple(sorted(set(request.words)))


def _added(text: Text, sentence: Span, request: Request) -> Relation:
    words = _selection(request)
    if request.action == "add":
        return relation_edits.with_connective(words, request.label)
    before = next((own for own in text.all_sentences if own.stop == sentence.start), None)
    return relation_edits.without_connective(words, request.label, sentence, before)


def _changed(relation: Relation, request: Request) -> Relation:
    match request.action:
        case "sense" | "second-sense":
            as_second = request.action == "second-sense"
            relation = relation_edits.with_sense(relation, request.label, as_second=as_second)
        case "type":
            words = _selection(request) if request.words else ()
            relation = relation_edits.with_type(relation, request.label, words)
        case "connective" | "arg1" | "arg2" as part:
            relation = relation_edits.with_part(relation, part, _selection(request))
        case "edge-arg1":
            relation = _with_edge(relation, "arg1", request)
        case "edge-arg2":
            relation = _with_edge(relation, "arg2", request)
        case "exclude":
            relation = relation_edits.without_words(relation, _selection(request))
    return relation_edits.with_sense(relation, request.sense) if request.sense else relation


def _with_edge(relation: Relation, part: relation_edits.Argument, request: Request) -> Relation:
    return relation_edits.with_edge(relation, part, _selection(request)[-1], request.label)


def _replaced(work: Work, sentence: Span, old: Relation | None, new: Relation | None) -> Work:
    others = [own for own in work.relations if own != old]
    accepted = work.accepted - {old}
    if new is not None:
        new = relation_edits.confirmed(new)
        is_same = old is not None and RELATIONS.identity(old) == RELATIONS.identity(new)
        _check(new, [] if is_same else others, sentence)
        others, accepted = list(dict.fromkeys([*others, new])), accepted | {new}
    return work._replace(relations=RELATIONS.ordered(others), accepted=frozenset(accepted))


def _check(relation: Relation, others: list[Relation], sentence: Span) -> None:
    if not (relation.connective or relation.arg2):
        raise RefusedEdit("A relation without a connective needs an Arg2.")
    if not sentence.start <= relation.anchor < sentence.stop:
        part = "connective" if relation.connective else "Arg2"
        raise RefusedEdit(f"The relation's {part} must start in the sentence that you check.")
    if not relation.senses:
        raise RefusedEdit("Give the relation a sense first.")
    if RELATIONS.identity(relation) in map(RELATIONS.identity, others):
        raise RefusedEdit("The sentence has this relation already.")


def _with_edus(work: Work, sentence: Span, request: Request) -> Work:
    words = _selection(request)
    if words[0] < sentence.start or words[-1] >= sentence.stop:
        raise RefusedEdit("Select words of the sentence that you check.")
    if request.action == "split":
        edus = edu_edits.split(work.edus, sentence, words[0])
    elif request.action == "join":
        edus = edu_edits.join(work.edus, words[0])
    else:
        edus = edu_edits.nest(work.edus, sentence, Span(words[0], words[-1] + 1))
    return work._replace(edus=tuple(edus))


def _confirmed(text: Text, number: int, tasks: tuple[Task, ...]) -> Work:
    work, sentence = text.work, text.sentences[number]
    if not tasks:
        raise RefusedEdit("Tick what you check: relations, EDUs or both.")
    if "relations" in tasks:
        own = relations_of(work.relations, sentence)
        if not all(relation.senses for relation in own):
            raise RefusedEdit("Give each relation a sense first, or reject it.")
        others = (relation for relation in work.relations if relation not in own)
        judged = set(map(relation_edits.confirmed, own))
        work = work._replace(
            relations=RELATIONS.ordered([*others, *sorted(judged)]),
            accepted=work.accepted | judged,
            checked_relations=work.checked_relations | {number},
        )
    if "edus" in tasks:
        edus = tuple(
            edu._replace(confidence=None) if sentence.start <= edu.start < sentence.stop else edu
            for edu in edu_edits.covering(work.edus, sentence)
        )
        work = work._replace(edus=edus, checked_edus=work.checked_edus | {number})
    return work
