"""`nlp.add_pipe("discas")`. spaCy imports this for every pipeline that it makes, so it is light."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy.language import Language

if TYPE_CHECKING:
    from discas.parser import Parser


class Component:
    """Adds span groups to a `Doc`. Its pickle holds the settings, and not the models."""

    def __init__(self, pipeline: str, overrides: Sequence[str], threshold: float | None) -> None:
        self.pipeline, self.overrides, self.threshold = pipeline, tuple(overrides), threshold

    def __reduce__(self) -> tuple[Any, ...]:
        return Component, (self.pipeline, self.overrides, self.threshold)

    @cached_property
    def parser(self) -> "Parser":
        from discas.parser import load

        return load(self.pipeline, overrides=self.overrides, threshold=self.threshold)

    def __call__(self, doc: Any) -> Any:
        from discas.formats.spacy_docs import add_span_groups, from_spacy

        add_span_groups(doc, self.parser.document(from_spacy(doc)))
        return doc


def make_component(
    nlp: Any, name: str, pipeline: str | None, overrides: list[str], threshold: float | None
) -> Component:
    from discas.engine.config.registry import bundled_pipelines

    bundled = bundled_pipelines()
    by_language = "multi" if nlp.lang not in bundled and "multi" in bundled else nlp.lang
    component = Component(pipeline or by_language, overrides, threshold)
    # A wrong setting is an error now, and not at the first text.
    _ = component.parser
    return component


Language.factory(
    "discas",
    default_config={"pipeline": None, "overrides": [], "threshold": None},
    assigns=["doc.spans"],
    func=make_component,
)
