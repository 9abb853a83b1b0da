"""One person's pass through a folder: where they are, what they have done, and how to undo it."""

import logging
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, Final, NamedTuple

from discas.core.errors import ConfigurationError, InputError
from discas.core.layers.relations import RELATIONS
from discas.engine.failures import explain
from discas.review import edits
from discas.review.coverage import TASKS, Task
from discas.review.edits import Request
from discas.review.errors import RefusedEdit
from discas.review.suggestions import Suggestions
from discas.review.texts import Entry, Text, Work, entries_of
from discas.storage.corrections import CORRECTIONS
from discas.views.editor import Listed, sentence_view

Answer = dict[str, Any]
_MOST_UNDONE: Final = 200

log = logging.getLogger("discas")


class _Step(NamedTuple):
    position: int
    before: Work
    after: Work


@dataclass
class _Tab:
    undo: deque[_Step] = field(default_factory=lambda: deque(maxlen=_MOST_UNDONE))
    redo: deque[_Step] = field(default_factory=deque)
    last: tuple[int, Answer] | None = None


class Editor:
    """It is not thread-safe. The files are the only record: a new Editor goes on from them."""

    def __init__(
        self,
        folder: Path,
        checker: str,
        spool: Path,
        blind: bool = False,
        progress: Callable[[str, int, int], None] = lambda *_: None,
    ) -> None:
        self.folder, self.checker, self.blind, self.failed = folder, checker, blind, 0
        self._entries: list[Entry] = []
        self._firsts = [0]
        """The position of each entry's first sentence, and then the number of sentences."""
        self._checked: dict[Task, set[int]] = {task: set() for task in TASKS}
        self._suggestions, self._has_relations = Suggestions(), False
        self._tabs: dict[str, _Tab] = defaultdict(_Tab)
        self._open: tuple[Entry, tuple[int, ...], Text] | None = None
        found = list(entries_of(folder, checker, spool))
        for done, entry in enumerate(found, 1):
            self._add(entry)
            progress("reading", done, len(found))
        if not self._entries:
            raise ConfigurationError(
                "there are no analysed documents here. Give a folder that `discas sample` or "
                "`discas run` wrote.",
                folder,
            )

    def _add(self, entry: Entry) -> None:
        try:
            text = entry.load(self.blind)
            count = len(text.sentences)
        except (InputError, OSError) as error:
            log.error("failed: %s", entry.locate(explain(error)))
            self.failed += 1
            return
        if count:
            self._entries.append(entry)
            self._firsts.append(self._firsts[-1] + count)
            self._note_progress(len(self._entries) - 1, text)
            self._suggestions.learn(text.model)
            self._has_relations |= any(map(text.model.is_annotated, RELATIONS.names))
            # Someone who began without the model's answers must not see them by a slip.
            self.blind |= text.is_blind

    @property
    def size(self) -> int:
        return self._firsts[-1]

    @property
    def tasks(self) -> list[Task]:
        """What the person has been checking, or else what the analyses suggest."""
        begun = [task for task in TASKS if self._checked[task]]
        return begun or ["relations" if self._has_relations else "edus"]

    @property
    def done(self) -> int:
        return len(self._checked[self.tasks[0]])

    def answer(self, request: Request) -> Answer:
        """Carry out a request, and give what the page is to show then."""
        tab = self._tabs[request.tab]
        if request.number and tab.last and tab.last[0] == request.number:
            return tab.last[1]
        task = next(task for task in TASKS if task in (request.tasks or self.tasks))
        position = self._unchecked(task, -1) if request.position is None else request.position
        position = min(position, self.size - 1)
        outcome: Answer = {}
        try:
            position, outcome = self._carry_out(request, position, task, tab)
        except RefusedEdit as refusal:
            outcome = {"refusal": str(refusal)}
        except OSError as error:
            outcome = {"refusal": f"Not saved: {explain(error)}", "saved": False}
        answer = self._view(position, task, request.context) | outcome
        answer |= {"canUndo": bool(tab.undo), "canRedo": bool(tab.redo)}
        tab.last = request.number, answer
        return answer

    def _carry_out(
        self, request: Request, position: int, task: Task, tab: _Tab
    ) -> tuple[int, Answer]:
        match request.action:
            case "show":
                return position, {}
            case "next-unchecked":
                return self._unchecked(task, position), {}
            case "undo":
                return self._retrace(tab.undo, tab.redo), {"saved": True}
            case "redo":
                return self._retrace(tab.redo, tab.undo), {"saved": True}
        index, text, number = self._at(position)
        if request.action == "suggest":
            words = sorted({word for word in request.words if word < len(text.model.tokens)})
            suggestions = Suggestions() if text.is_blind else self._suggestions
            return position, {"suggested": suggestions.senses(text.model, words)}
        if request.revision != text.work.revision:
            raise RefusedEdit(
                "This document was changed in another tab. Here is its latest state; please make "
                "your edit again."
            )
        if request.action == "restart":
            return self._restart(index, text), {"saved": True}
        before, after = text.work, edits.edited(text, number, request)
        self._save(index, text, after)
        if after != before:
            tab.undo.append(_Step(position, before, after))
            tab.redo.clear()
        if request.action == "confirm":
            return self._unchecked(task, position), {"saved": True}
        changed = after.accepted - before.accepted
        listed = edits.relations_of(after.relations, text.sentences[number])
        chosen = next((at for at, own in enumerate(listed) if own in changed), None)
        return position, {"saved": True, "chosen": chosen}

    def _retrace(self, source: deque[_Step], target: deque[_Step]) -> int:
        if not source:
            raise RefusedEdit("There is no such step to take back.")
        position, before, after = source[-1]
        index, text, _ = self._at(position)
        if text.work.revision != after.revision:
            source.clear()
            raise RefusedEdit("That document was changed in another tab since, so it stays.")
        self._save(index, text, before)
        source.pop()
        target.append(_Step(position, after, before))
        return position

    def _restart(self, index: int, text: Text) -> int:
        """Drop the correction of a text that has since been edited."""
        if not text.is_outdated:
            raise RefusedEdit("The text has not changed.")
        self._entries[index].discard()
        entries, self._entries, self._firsts = self._entries, [], [0]
        self._tabs.clear()
        for checked in self._checked.values():
            checked.clear()
        for entry in entries:
            self._add(entry)
        return min(self._firsts[index], self.size - 1)

    def _save(self, index: int, text: Text, work: Work) -> None:
        entry = self._entries[index]
        entry.save(text, work)
        self._open = entry, entry.stamp(), text
        self._note_progress(index, text)

    def _note_progress(self, index: int, text: Text) -> None:
        first, stop = self._firsts[index : index + 2]
        for task, checked in self._checked.items():
            checked.difference_update(range(first, stop))
            checked.update(first + number for number in text.work.checked(task))

    def _at(self, position: int) -> tuple[int, Text, int]:
        """The entry's index, its text, and the sentence's number in that."""
        index = bisect_right(self._firsts, position) - 1
        entry = self._entries[index]
        if self._open is None or self._open[:2] != (entry, entry.stamp()):
            text = entry.load(self.blind)
            if len(text.sentences) != self._firsts[index + 1] - self._firsts[index]:
                raise InputError(entry.locate("it has changed. Start `discas review` again."))
            self._open = entry, entry.stamp(), text
            self._note_progress(index, text)
        return index, self._open[2], position - self._firsts[index]

    def _unchecked(self, task: Task, after: int) -> int:
        """The next sentence that is still to check, going round to the start if need be."""
        order = chain(range(after + 1, self.size), range(after + 1))
        return next((at for at in order if at not in self._checked[task]), max(after, 0))

    def _view(self, position: int, task: Task, context: int) -> Answer:
        index, text, number = self._at(position)
        work, sentence = text.work, text.sentences[number]
        listed = [
            Listed(own, "accepted" if own in work.accepted else "open")
            for own in edits.relations_of(work.relations, sentence)
        ]
        listed += [Listed(own, "rejected") for own in edits.rejected(text, sentence)]
        return sentence_view(text.model, work.edus, sentence, listed, context) | {
            "position": position,
            "size": self.size,
            "done": len(self._checked[task]),
            "name": self._entries[index].name,
            "checked": [own for own in TASKS if number in work.checked(own)],
            "outdated": text.is_outdated,
            "revision": work.revision,
        }


def check_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise ConfigurationError("there is no such folder.", folder)
    parts = folder.resolve().parts
    if CORRECTIONS in parts:
        analyses = Path(*parts[: parts.index(CORRECTIONS)])
        raise ConfigurationError(
            f"these are corrections. To go on with them, give {analyses} and your --name.", folder
        )
