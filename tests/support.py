"""Small documents for tests."""

import re

from discas.core.document import Document
from discas.core.values import ROOT, Constituent, Edu, Relation, Span, Token

LAYER_ATTRIBUTES = "tokens sentences constituents chunks boundaries edus relations".split()  # noqa: SIM905


def tokenised(text, id="note", language="en"):
    """A document cut into words and marks, with a sentence end at each . ! or ?"""
    document = Document(text, id, language)
    document.tokens = [Token(m.start(), m.end(), m[0]) for m in re.finditer(r"\w+|[^\w\s]", text)]
    count = len(document.tokens)
    stops = [i for i, token in enumerate(document.tokens, 1) if token.form in ".!?" or i == count]
    document.sentences = [Span(*pair) for pair in zip([0, *stops], stops, strict=False)]
    return document


def bridge():
    """One sentence with syntax, an embedded EDU and an explicit relation."""
    document = tokenised("The bridge, which is old, shakes when trucks pass.")
    syntax = [
        ("the", "DET", "DT", 1, "det"),
        ("bridge", "NOUN", "NN", 7, "nsubj"),
        (",", "PUNCT", ",", 5, "punct"),
        ("which", "PRON", "WDT", 5, "nsubj"),
        ("be", "AUX", "VBZ", 5, "cop"),
        ("old", "ADJ", "JJ", 1, "acl:relcl"),
        (",", "PUNCT", ",", 5, "punct"),
        ("shake", "VERB", "VBZ", ROOT, "root"),
        ("when", "ADV", "WRB", 10, "advmod"),
        ("truck", "NOUN", "NNS", 10, "nsubj"),
        ("pass", "VERB", "VBP", 7, "advcl"),
        (".", "PUNCT", ".", 7, "punct"),
    ]
    document.tokens = [
        token._replace(lemma=lemma, upos=upos, xpos=xpos, head=head, deprel=deprel)
        for token, (lemma, upos, xpos, head, deprel) in zip(document.tokens, syntax, strict=True)
    ]
    document.constituents = [
        Constituent(0, 12, "ROOT"),
        Constituent(0, 12, "S", 0),
        Constituent(0, 7, "NP", 1, "SBJ"),
        Constituent(0, 2, "NP", 2),
        Constituent(3, 6, "SBAR", 2),
        Constituent(7, 11, "VP", 1),
        Constituent(8, 11, "SBAR", 5, "TMP"),
        Constituent(8, 9, "WHADVP", 6),
        Constituent(9, 11, "S", 6),
    ]
    document.edus = [Edu(0, 8), Edu(3, 7), Edu(8, 12)]
    document.relations = [
        Relation("Explicit", (8,), tuple(range(8)), (9, 10, 11), ("Temporal.Synchronous",))
    ]
    return document


def layers(document):
    """Everything that a document holds, for comparing two."""
    return {"text": document.text} | {name: getattr(document, name) for name in LAYER_ATTRIBUTES}
