"""Parsing JSON against a schema, with errors that name the place."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from discas.core.errors import InputError
from discas.core.reader_writer import Source

Value = TypeVar("Value")

_POSITION = re.compile(r" at line (\d+) column (\d+)")


def validated(schema: TypeAdapter[Value], text: str, source: Source) -> Value:
    try:
        return schema.validate_json(text)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
    message, line = first["msg"], None if source.content is None else source.line
    if position := _POSITION.search(message):
        line = source.line + int(position[1]) - 1
        message = f"{message[: position.start()]} at column {position[2]}"
    raise InputError(_placed(message, first["loc"]), source.path, line)


def validated_field(kind: Any, value: object, name: str) -> Any:
    """One field of parsed JSON, checked. A ValueError says what is wrong with it."""
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
    raise ValueError(_placed(first["msg"], (name, *first["loc"])))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _placed(message: str, steps: Iterable[str | int]) -> str:
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    message = message[0].lower() + message[1:]
    return f"{field.lstrip('.')}: {message}." if field else f"{message}."
