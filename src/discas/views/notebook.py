"""The HTML view inside a notebook."""

from html import escape

from discas.core.cas.uima import Cas
from discas.core.document import Document
from discas.views.html import analysis
from discas.views.text import render_text


class View:
    """An analysis that Jupyter shows as a page, and a plain Python prompt as text."""

    def __init__(self, document: Document) -> None:
        self._document = document.copy(layers_only=True)

    def __repr__(self) -> str:
        return render_text(self._document)

    def _repr_html_(self) -> str:
        # A frame keeps out the notebook's styles, its formula typesetting and other views.
        page = escape(analysis(self._document).html)
        return (
            f'<iframe title="Discourse analysis" srcdoc="{page}" '
            'style="width: 100%; height: 480px; border: 0"></iframe>'
        )


def show(analysed: Document | Cas) -> View:
    """The view of a document or CAS. End a cell with it, or pass it to `display`.

    Args:
        analysed: What a pipeline has returned.
    """
    if isinstance(analysed, Document):
        return View(analysed)
    if not hasattr(analysed, "sofa_string"):
        raise TypeError(
            f"show takes a CAS or a Document, not {type(analysed).__name__}. "
            "Run a pipeline first, and pass what it returns."
        )
    return View(Document.from_cas(analysed))
