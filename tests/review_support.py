"""Working the editor without a browser."""

from discas.review.editor import Editor
from discas.review.edits import Request


class Person:
    """Sends what the page would send, and holds what it would show."""

    def __init__(self, folder, name="anna", blind=False, editor=None, tab="a"):
        self.editor = editor or Editor(folder, name, folder.parent, blind)
        self.tab, self.view = tab, {}
        self.do("show")

    def attempt(self, action, **fields):
        shown = {key: self.view[key] for key in ("position", "revision") if key in self.view}
        fields = {"tasks": ["relations"], "tab": self.tab} | shown | fields
        self.view = self.editor.answer(Request(action=action, **fields))
        return self.view.get("refusal")

    def do(self, action, **fields):
        assert self.attempt(action, **fields) is None
        return self
