"""Metadata as GUM has it in CoNLL-U: `# meta::genre = news`.

Numbers and booleans are spelt as in JSON, and so is a string that could not stand as it is.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Final

from discas.core.layers.plain_spans import is_plain

_FIELD: Final = re.compile(r'("(?:[^"\\]|\\.)*+"\s*+|[^=]++)=(.*)')


def metadata_comments(metadata: Mapping[str, Any]) -> Iterator[str]:
    for key, value in metadata.items():
        name = key if re.fullmatch(r"[\w.-]+( [\w.-]+)*", key) else json.dumps(key)
        stands = isinstance(value, str) and value.isprintable() and _value(value.strip()) == value
        yield f"# meta::{name} = {value if stands and value else json.dumps(value)}"


def read_metadata(fields: Iterable[str]) -> dict[str, Any]:
    """From what follows each `meta::`."""
    matches = filter(None, map(_FIELD.match, fields))
    pairs = ((match[1].strip(), match[2].strip()) for match in matches)
    return {_value(key) if key.startswith('"') else key: _value(value) for key, value in pairs}


def _value(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        # 1.10 stays a string, as a number would lose its last digit.
        if is_plain(value := json.loads(text)) and json.dumps(value) == text:
            return value
    return text
