"""A recipe's file: the data, the base encoder, the steps and the seed that make one model."""

from pathlib import Path
from string import Template
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from discas.core.errors import ConfigurationError, unknown_name
from discas.engine.config.registry import is_file_name
from discas.engine.config.yaml_values import Entries, plain, read_yaml


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Part(_Strict):
    """Some documents of a corpus, which share a source and a licence."""

    source: str
    licence: str
    documents: list[str] = Field(min_length=1)


class Data(_Strict):
    """A corpus or a text at `path`, or a model on the `hub`. If it has `parts`, only those."""

    source: str
    version: str
    licence: str
    path: Path | None = None
    hub: str | None = None
    parts: list[Part] = []

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.path is None) == (self.hub is None):
            raise ValueError("give either `path` or `hub`")
        return self


class Base(_Strict):
    name: str
    revision: str
    licence: str


class Need(_Strict):
    """The model of another recipe, or of one of its steps."""

    recipe: str
    step: str | None = None


class Step(_Strict):
    """One `discas train`, or the making of some text. `$name` stands for a data, need or step."""

    id: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    train: str | None = None
    data: list[str] = []
    weights: list[float] = []
    stages: list[str] = []
    settings: dict[str, Any] = Field({}, alias="set")
    calibrate_on: str | None = None
    teacher: str | None = None
    unlabelled: list[str] = []
    make: Literal["unlabelled-text", "translated-text", "projected-connectives"] | None = None
    options: dict[str, Any] = Field({}, alias="with")

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if (self.train is None) == (self.make is None):
            raise ValueError("give either `train` or `make`")
        return self

    def names(self) -> set[str]:
        """What it takes from outside itself."""
        return {*self.data, *Template(self.model_dump_json()).get_identifiers()}


class Card(_Strict):
    about: str
    data: str
    licence: str
    notes: str = ""


class Recipe(_Strict):
    name: str
    seed: int = Field(ge=0)
    base: Base | None = None
    data: dict[str, Data]
    needs: dict[str, Need] = {}
    steps: list[Step] = Field(min_length=1)
    scores: list[str] = []
    card: Card

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        known = {*self.data, *self.needs}
        for step in self.steps:
            for name in sorted(step.names() - known):
                raise ValueError(f"in step '{step.id}': {unknown_name('name', name, known)}")
            if step.id in known:
                raise ValueError(f"the name '{step.id}' is given twice")
            known.add(step.id)
        for name in {*self.scores, *(n for step in self.steps for n in step.data)} - {*self.data}:
            raise ValueError(unknown_name("corpus", name, self.data))
        if not self.steps[-1].train:
            raise ValueError("the last step must `train`")
        return self

    def with_data_up_to(self, last: str) -> Self:
        """Without the data that only the steps after `last` take."""
        steps = self.steps[: [step.id for step in self.steps].index(last) + 1]
        taken = {name for step in steps for name in step.names()}
        return self.model_copy(update={"data": {k: v for k, v in self.data.items() if k in taken}})


def bundled_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}


def read_recipe(name: str | Path) -> Recipe:
    """A bundled recipe, or a YAML file."""
    bundled = bundled_recipes()
    if not (path := bundled.get(str(name), Path(name).expanduser())).is_file():
        if is_file_name(str(name)):
            raise ConfigurationError("there is no such recipe file.", path)
        raise ConfigurationError(unknown_name("recipe", str(name), bundled))
    entries = read_yaml(path)
    try:
        return Recipe.model_validate({"name": path.stem} | plain(entries))
    except ValidationError as error:
        fault, origin = error.errors()[0], entries.origin
        value: Any = entries
        for key in fault["loc"]:
            if isinstance(value, Entries):
                origin, value = value.origins.get(str(key), value.origin), value.get(str(key))
            elif isinstance(value, list):
                value = value[int(key)]
                origin = getattr(value, "origin", origin)
        keys = "".join(f"`{key}`: " for key in fault["loc"][-1:] if isinstance(key, str))
        message = fault["msg"].removeprefix("Value error, ")
        raise origin.error(keys + message + "." * (message[-1] not in ".?")) from None
