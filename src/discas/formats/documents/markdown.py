"""Markdown, with YAML front matter."""

import re
from functools import cache
from pathlib import Path
from typing import Final

import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from discas.core import limits
from discas.core.errors import InputError
from discas.formats.documents.html import read_fragment
from discas.formats.documents.prose import Prose
from discas.formats.tables.values import Value, typed

# Without a key on its first line, comments aside, this is a rule above ordinary text.
_FRONT_MATTER: Final = re.compile(
    r"\s*+---[ \t]*\n(?=(?:#.*\n|\n)*+[\w\"'][^\n:]{0,40}:\s)((?s:.*?))^(?:---|\.\.\.)[ \t]*$", re.M
)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.MAX_XML_DEPTH})
    return parser.enable(["table", "strikethrough"]).use(footnote_plugin).use(tasklists_plugin)


def read_markdown(text: str, path: Path) -> Prose:
    text = re.sub(r"\r\n?", "\n", text)
    front = _FRONT_MATTER.match(text)
    parser = _parser()
    notes_and_links: dict[str, object] = {}
    tokens = parser.parse(text[front.end() :] if front else text, notes_and_links)
    # markdown-it drops what lies deeper, without a word.
    if any(token.level >= limits.MAX_XML_DEPTH - 1 for token in tokens):
        raise InputError(
            f"lists or quotations nest deeper than the limit of {limits.MAX_XML_DEPTH} levels.",
            path,
        )
    html = parser.renderer.render(tokens, parser.options, notes_and_links)
    prose = read_fragment(re.sub(r"<(/?)s>", r"<\1del>", html), path)
    if front:
        prose.metadata = _front_matter(front[1], path, text.count("\n", 0, front.start(1)) + 1)
    return prose


def _front_matter(text: str, path: Path, first_line: int) -> dict[str, Value]:
    """Plain values, and lists of them joined by semicolons."""
    if len(text.encode()) > limits.MAX_YAML_BYTES:
        raise InputError(
            f"the front matter is larger than the limit of {limits.MAX_YAML_BYTES:,} bytes.", path
        )
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text, yaml.BaseLoader)):
            raise yaml.YAMLError
        # Every value as its text: YAML's own types would make 007 a 7, and the language no False.
        fields = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            "the front matter is not plain YAML. Write each line as key: value, with quotes "
            "around a value that holds a colon or starts with a sign.",
            path,
            first_line + (mark.line if mark else 0),
        ) from None
    metadata = {}
    for key, value in fields.items() if isinstance(fields, dict) else ():
        if isinstance(value, list):
            value = "; ".join(item for item in value if isinstance(item, str))
        if isinstance(value, str) and value.strip() not in ("", "~", "null"):
            metadata[key] = typed(value)
    return metadata
