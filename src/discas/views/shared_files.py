"""One style sheet and one script for the short pages of a large corpus.

A page carries its own, so that it can be mailed. For a table of one-sentence rows they would be
nine tenths of the folder.
"""

import re
from collections.abc import Iterator
from typing import Final

from discas.views.templates import asset

LONGEST_SHORT_TEXT: Final = 1000
_STYLE: Final = "discas-pages.css"
_SCRIPT: Final = "discas-pages.js"
_FEWEST_SHARING: Final = 200
# Users' text cannot hold any of these: its < is always escaped.
_SHORT: Final = b'<html lang="en" data-short>'
_POLICY: Final = re.compile(rb"style-src '[^']*'; script-src '[^']*'")
_OWN_STYLE: Final = re.compile(rb"<style>.*?</style>", re.DOTALL)
_OWN_SCRIPT: Final = re.compile(rb"<script>.*?</script>", re.DOTALL)


def sharing(page: bytes, way_up: str, page_count: int) -> bytes:
    """The page as it is stored among `page_count`, with `way_up` leading to the folder's top."""
    if page_count < _FEWEST_SHARING or _SHORT not in page:
        return page
    page = _POLICY.sub(b"style-src 'self' file:; script-src 'self' file:", page, 1)
    page = _OWN_STYLE.sub(f'<link rel="stylesheet" href="{way_up}{_STYLE}">'.encode(), page, 1)
    return _OWN_SCRIPT.sub(f'<script src="{way_up}{_SCRIPT}"></script>'.encode(), page, 1)


def shared_files(page_count: int) -> Iterator[tuple[str, list[bytes]]]:
    """Also for a folder that has shrunk since its pages were written."""
    if 2 * page_count >= _FEWEST_SHARING:
        yield _STYLE, [asset("css", "base", "text", "page", "diagram").source.encode()]
        yield _SCRIPT, [asset("js", "base", "page", "signals", "diagram").source.encode()]
