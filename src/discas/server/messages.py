"""What the server and its worker processes send each other."""

import pickle
import struct
from typing import Final, NamedTuple

from discas.server.operations import Query
from discas.server.protocol import PredictionRequest

LENGTH: Final = struct.Struct("!Q")
DROP: Final = "drop"
"""Tells a worker that nobody waits for the task in hand any more."""


class Upload(NamedTuple):
    """A request's body, or one file of a form."""

    name: str
    """A file name, whose extension picks the reader; "" for a text to take as it is."""
    content: bytes
    charset: str | None = None
    is_named: bool = False
    """Whether the name is the client's own."""
    fault: str = ""
    """Why it is not read, if its type shows that."""


class Documents(NamedTuple):
    """The task of reading, analysing and answering."""

    uploads: list[Upload]
    query: Query
    is_batch: bool
    is_form: bool


Task = Documents | PredictionRequest


class Answer(NamedTuple):
    status: int
    body: bytes | str
    """The JSON to send, or the cause of a refusal."""


class TooLong:
    """A worker's answer to a task that it was given as a short one, and that is not."""


def framed(message: object) -> bytes:
    content = pickle.dumps(message)
    return LENGTH.pack(len(content)) + content
