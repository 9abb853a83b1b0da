"""What lies on single tokens, as tables that XMI is written from with no cassis object.

That is most of a document's annotations. The tables hold what `cas_syntax.write_tokens` and
`cas_discourse.write_boundaries` would put in an empty CAS.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, compress
from typing import Any

from discas.core.cas import uima
from discas.core.cas.columns import column
from discas.core.cas.discourse import BOUNDARY_FEATURES
from discas.core.cas.syntax import TAGS
from discas.core.cas.uima import Cas
from discas.core.document import Document
from discas.core.layers.edus import BOUNDARIES
from discas.core.layers.layer import Layer
from discas.core.layers.tokens import TOKENS
from discas.core.values import ROOT, Boundary, Token
from discas.formats.inception.checks import takes_tokens
from discas.formats.uima.cas_output import Table


def cas_and_tables(document: Document, text: str) -> tuple[Cas, list[Table]]:
    """The whole CAS and no tables, unless the tokens are sound and nothing else points at them."""
    if not _can_be_tables(document, text):
        return document.cas_to_read(), []
    tables = list(_tables(document.tokens, document.boundaries))
    return document.cas_to_read(TOKENS, BOUNDARIES), tables


def _can_be_tables(document: Document, text: str) -> bool:
    if document.has_cas or document.constituents:
        return False
    if any(not layer.key and type(layer).write is not Layer.write for layer in document.layers):
        return False
    tokens = document.tokens
    return (
        takes_tokens(tokens, text)
        and len(document.boundaries) in (0, len(tokens))
        and not any(column(tokens, "words"))
        and all(ROOT <= head < len(tokens) for head in set(column(tokens, "head")) - {None})
    )


def _tables(tokens: Sequence[Token], boundaries: Sequence[Boundary]) -> Iterator[Table]:
    place = {edge: column(tokens, edge) for edge in ("begin", "end")}

    def on(chosen: Sequence[bool], **columns: list[Any]) -> dict[str, list[Any]]:
        return {name: list(compress(values, chosen)) for name, values in (place | columns).items()}

    tag_rows: dict[str, list[Any]] = {}
    for feature, type_name, fields in TAGS:
        values = {name: column(tokens, field) for name, field in fields.items()}
        if any(map(any, values.values())):
            tagged = list(map(any, zip(*values.values(), strict=True)))
            counts = zip(tagged, accumulate(tagged), strict=True)
            tag_rows[feature] = [count - 1 if has else None for has, count in counts]
            yield Table(type_name, on(tagged, **{k: _or_none(v) for k, v in values.items()}), {})
    yield Table(uima.TOKEN, place | tag_rows, {feature: name for feature, name, _ in TAGS})
    heads = column(tokens, "head")
    if heads.count(None) < len(heads):
        arcs = on(
            [head is not None for head in heads],
            Governor=[index if head == ROOT else head for index, head in enumerate(heads)],
            Dependent=list(range(len(heads))),
            DependencyType=_or_none(column(tokens, "deprel")),
            flavor=["basic"] * len(heads),
        )
        yield Table(uima.DEPENDENCY, arcs, dict.fromkeys(("Governor", "Dependent"), uima.TOKEN))
    if boundaries:
        decisions = {name: column(boundaries, field) for name, field in BOUNDARY_FEATURES.items()}
        yield Table(uima.BOUNDARY, place | decisions, {})


def _or_none(values: list[str]) -> list[str | None]:
    return [value or None for value in values]
