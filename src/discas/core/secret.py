"""Parameters that are never printed or stored, such as the key of a web service."""

import os
from typing import Any, Final

from pydantic import SecretStr
from pydantic_core import core_schema

MASK: Final = "**********"
# A shorter one would be found in ordinary words, and protects nothing.
_SHORTEST_SOUGHT: Final = 4
_given: set[str] = set()


class Secret(SecretStr):
    """The type of a parameter that discas never prints, stores or puts into a fingerprint.

    Users give it as text, or as `{env: NAME}` to take it from an environment variable. The stage
    reads it with `get_secret_value()`.
    """

    def __init__(self, secret_value: str) -> None:
        super().__init__(secret_value)
        if len(secret_value) >= _SHORTEST_SOUGHT:
            _given.add(secret_value)

    def __reduce__(self) -> tuple[Any, ...]:
        # Through `__init__`, so that a worker knows what to hide too.
        return type(self), (self.get_secret_value(),)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        masked = core_schema.plain_serializer_function_ser_schema(lambda _: MASK)
        return core_schema.no_info_plain_validator_function(cls._of, serialization=masked)

    @classmethod
    def _of(cls, value: object) -> "Secret":
        if isinstance(value, SecretStr):
            return cls(value.get_secret_value())
        if isinstance(value, dict) and list(value) == ["env"]:
            if value["env"] not in os.environ:
                raise ValueError(f"the environment variable {value['env']} is not set")
            return cls(os.environ[value["env"]])
        if not isinstance(value, str):
            raise ValueError("give it as text in quotes, or as {env: NAME}")
        return cls(value)


def without_secrets(text: str) -> str:
    """A message with every secret of this process masked: a library's error may quote one."""
    for secret in sorted(_given, key=len, reverse=True):
        text = text.replace(secret, MASK)
    return text
