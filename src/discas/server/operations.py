"""What can be asked of a document: each route's parameters, and its answer."""

from abc import abstractmethod
from typing import Any, ClassVar, Final, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

from discas.core.document import Document
from discas.core.json_form import Json, to_json
from discas.extracts.chunks import chunks
from discas.extracts.pairs import KIND_NAMES, pairs
from discas.extracts.summaries import summary

LayerName = Literal[
    "tokens", "sentences", "constituents", "edus", "relations", "tree", "links", "layers"
]


class Query(BaseModel):
    """The parameters in a request's URL. A subclass's docstring describes its route."""

    model_config = ConfigDict(extra="forbid")
    needs: ClassVar[tuple[str, ...]] = ()
    """The pipeline must provide one of these layers."""

    filename: str = Field("", description="The body's file name, whose extension gives its format.")

    @abstractmethod
    def answer(self, document: Document) -> Json: ...


class Analyse(Query):
    """The analysis of a document, in discas's JSON."""

    layers: list[LayerName] = Field(
        [], description="The layers to send, separated by commas. By default, all of them."
    )

    @field_validator("layers", mode="before")
    @classmethod
    def _split(cls, value: str) -> list[str]:
        return [name.strip() for name in value.split(",") if name.strip()]

    def answer(self, document: Document) -> Json:
        fields = to_json(document)
        if not self.layers:
            return fields
        unwanted = set(get_args(LayerName)).difference(self.layers)
        # A layer that is not sent must not read as one in which nothing was found.
        unsent = {
            name
            for layer in document.layers
            if (layer.key or "layers") in unwanted
            for name in layer.names
        }
        fields["annotated"] = [name for name in fields.get("annotated", ()) if name not in unsent]
        return {key: value for key, value in fields.items() if key not in unwanted}


class Summary(Query):
    """The most central parts of a document, as readable sentences."""

    needs = ("Tree", "Link")
    words: int = Field(100, ge=1, description="The most words that the summary may have.")

    def answer(self, document: Document) -> Json:
        return _about(document) | {"summary": summary(document, self.words)}


class Chunks(Query):
    """A document cut into chunks for retrieval."""

    needs = ("EDU", "Connective")
    words: int = Field(200, ge=1, description="The most words that a chunk may have.")

    def answer(self, document: Document) -> Json:
        pieces = chunks(document, self.words)
        return _about(document) | {"chunks": [piece._asdict() for piece in pieces]}


_Kind: Any = Literal[tuple(sorted(KIND_NAMES))]


class Pairs(Query):
    """A document's relations as pairs of roles, such as cause and effect."""

    needs = ("Relation:sense",)
    kind: _Kind = Field(None, description="Either role of the pairs. By default, every kind.")
    min_confidence: float = Field(0, ge=0, le=1, description="Leave out what is less sure.")

    def answer(self, document: Document) -> Json:
        found = pairs(document, self.kind, min_confidence=self.min_confidence)
        return _about(document) | {"pairs": [pair.to_json() for pair in found]}


def _about(document: Document) -> Json:
    return {"id": document.id} | ({"metadata": document.metadata} if document.metadata else {})


OPERATIONS: Final[dict[str, type[Query]]] = {
    "analyse": Analyse,
    "summary": Summary,
    "chunks": Chunks,
    "pairs": Pairs,
}
