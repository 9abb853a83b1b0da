"""The files of the DISRPT shared tasks."""

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.io import Rendered, Writer
from discas.formats.disrpt.rels_output import format_rels
from discas.formats.gold import is_complete
from discas.formats.losses import UNFINISHED, exact_bytes, lost
from discas.formats.plain import in_sentences
from discas.formats.treebanks.conllu_output import format_conllu, format_tok, mark_losses
from discas.formats.treebanks.penn import format_trees


def _losses(document: Document) -> list[str]:
    losses = lost(document, "EDU labels", "confidences") + mark_losses(document)
    if any(relation.arg1 or relation.arg2 or relation.senses for relation in document.relations):
        losses.append("relations but for their connectives (the format rels holds the rest)")
    return losses


class ConlluWriter(Writer[Parameters]):
    """CoNLL-U with EDUs and connectives in MISC, and any trees in a .ptb file beside it."""

    def render(self, document: Document) -> Rendered:
        document = in_sentences(document)
        files = {"{name}.conllu": exact_bytes(format_conllu(document))}
        if document.constituents:
            files["{name}.ptb"] = exact_bytes("\n".join(format_trees(document)) + "\n")
        losses = _losses(document)
        if any(token.words and token.head is not None for token in document.tokens):
            losses.append("all but one dependency of a multiword token (written as dep)")
        return Rendered(files, losses=tuple(losses))


class TokWriter(Writer[Parameters]):
    def render(self, document: Document) -> Rendered:
        losses = lost(
            document,
            "sentences",
            "lemmas",
            "part-of-speech tags",
            "dependencies",
            "constituency trees",
        )
        content = exact_bytes(format_tok(in_sentences(document)))
        return Rendered({"{name}.tok": content}, losses=(*losses, *_losses(document)))


class RelsWriter(Writer[Parameters]):
    def render(self, document: Document) -> Rendered:
        losses = [
            "all but the relations (the format conllu holds words, EDUs and connectives)",
            *lost(document, "implicit connectives", "confidences"),
        ]
        if not all(map(is_complete, document.relations)):
            losses.append(UNFINISHED)
        content = exact_bytes(format_rels(in_sentences(document)))
        return Rendered({"{name}.rels": content}, losses=tuple(losses))
