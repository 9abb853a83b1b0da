"""Annotation styles: one model learns each corpus's own conventions, and the user picks one."""

from collections.abc import Sequence
from typing import Final

from pydantic import Field

from discas.core.errors import ConfigurationError, unknown_name
from discas.neural.stage import HeadParameters

OTHER_LANGUAGES: Final = "other"


class StyleParameters(HeadParameters):
    style: str | None = Field(
        None, description="The corpus whose conventions to follow; by default as `styles` says."
    )
    styles: dict[str, str] = Field(
        {},
        description=f"The style for each language code, and for `{OTHER_LANGUAGES}`. In training, "
        "the style that a document teaches.",
    )

    def style_of(self, language: str) -> str:
        """Empty if the parameters name none."""
        return self.style or self.styles.get(language, self.styles.get(OTHER_LANGUAGES, ""))

    def check_styles(self, known: Sequence[str]) -> None:
        if self.style and not known:
            raise ConfigurationError(
                "this model knows one style only. Leave out `style`, or use the pipeline 'multi'.",
                self.model,
            )
        if self.style and self.style not in known:
            raise ConfigurationError(unknown_name("style", self.style, known), self.model)

    def chosen_style(self, language: str, known: Sequence[str]) -> str:
        """A model that was trained on fewer corpora than `styles` names takes its first."""
        wanted = self.style_of(language)
        return wanted if wanted in known else known[0]
