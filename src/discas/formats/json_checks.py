"""Parsing JSON against a schema, with errors that name the place."""

import re
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from discas.core.errors import InputError
from discas.core.io import Source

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
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
    message = message[0].lower() + message[1:]
    raise InputError(
        f"{field.lstrip('.')}: {message}." if field else f"{message}.", source.path, line
    )
