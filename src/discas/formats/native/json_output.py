"""Writing discas's own JSON."""

import json

from discas.core.json_form import FORMAT_VERSION, Json, to_json

__all__ = ["FORMAT_VERSION", "Json", "json_line", "to_json"]


def json_line(value: object) -> bytes:
    """Compact UTF-8 on one line, also for programs that take U+2028 and the like as line ends."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), check_circular=False)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return (text + "\n").encode(errors="backslashreplace")
