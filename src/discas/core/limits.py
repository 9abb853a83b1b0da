"""Limits on input. Each is well above real use, and input past one is refused quickly."""

from typing import Final

MAX_XML_DEPTH: Final = 100
