"""The messages of INCEpTION's external recommender protocol. Unknown fields are passed over."""

from typing import Any

from pydantic import BaseModel, Field


class Range(BaseModel):
    """In UTF-16 units."""

    begin: int
    end: int


class Metadata(BaseModel):
    layer: str
    feature: str
    range: Range | None = None


class XmiDocument(BaseModel):
    xmi: str


class PredictionRequest(BaseModel):
    typesystem: str = Field(alias="typeSystem")
    document: XmiDocument
    metadata: Metadata


class TrainingRequest(BaseModel):
    typesystem: str = Field(alias="typeSystem")
    documents: list[Any]
    metadata: Metadata
