"""Markdown, with YAML front matter."""

import re
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, Final

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from discas.core import limits
from discas.core.errors import InputError
from discas.formats.documents.html import BLOCKS, read_fragment
from discas.formats.documents.html_tree import VOID
from discas.formats.documents.prose import Prose
from discas.formats.tables.values import Value, typed

# Without a key on its first line, comments aside, this is a rule above ordinary text.
_FRONT_MATTER: Final = re.compile(
    r"\s*+---[ \t]*\n(?=(?:#.*\n|\n)*+[\w\"'][^\n:]{0,40}:\s)((?s:.*?))^(?:---|\.\.\.)[ \t]*$", re.M
)
_TAG: Final = re.compile(r"<(/?)([A-Za-z][\w:-]*+)[^<>]*>")
# Pandoc's fenced divisions, and attributes such as {#methods .unnumbered} after a heading or span.
_PANDOC_MARKUP: Final = re.compile(
    r"(?m)^:{3,}[ \t]*+(?:\{[^{}\n]*\}|[\w-]+)?[ \t:]*$|(?<=[ \])])\{(?:-|[#.][A-Za-z][^{}\n]*)\}"
)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.MAX_XML_DEPTH})
    # Writers indent their paragraphs, so only fenced blocks are code.
    parser.disable("code").enable(["table", "strikethrough"])
    return parser.use(footnote_plugin).use(tasklists_plugin)


def read_markdown(text: str, path: Path) -> Prose:
    text = re.sub(r"\r\n?", "\n", text)
    front = _FRONT_MATTER.match(text)
    parser = _parser()
    body = _PANDOC_MARKUP.sub("", text[front.end() :] if front else text)
    notes_and_links: dict[str, Any] = {}
    tokens = parser.parse(body, notes_and_links)
    # A note that nothing points to would be dropped.
    notes = notes_and_links.get("footnotes", {}).get("refs", {})
    if marks := "".join(f"[^{label[1:]}]" for label, uses in notes.items() if uses < 0):
        tokens = parser.parse(f"{body}\n\n{marks}", notes_and_links := {})
    # markdown-it drops what lies deeper, without a word.
    if any(token.level >= limits.MAX_XML_DEPTH - 1 for token in tokens):
        raise InputError(
            f"lists or quotations nest deeper than the limit of {limits.MAX_XML_DEPTH} levels.",
            path,
        )
    _escape_mentioned_tags(tokens)
    html = parser.renderer.render(tokens, parser.options, notes_and_links)
    prose = read_fragment(re.sub(r"<(/?)s>", r"<\1del>", html), path)
    if front:
        prose.metadata = _front_matter(front[1], path, text.count("\n", 0, front.start(1)) + 1)
    return prose


def _escape_mentioned_tags(tokens: list[Token]) -> None:
    """List<String> and "the <title> tag" are text: markup is HTML's own, and gets closed."""
    raw = [
        (each, block)
        for block in tokens
        for each in block.children or [block]
        if each.type in ("html_inline", "html_block")
    ]
    # A tag within a paragraph ends there, whereas one on a line of its own may enclose several.
    closed = {
        (None if each is block else id(block), name.lower())
        for each, block in raw
        for slash, name in _TAG.findall(each.content)
        if slash
    }
    for each, block in raw:

        def shown(
            tag: re.Match[str], scope: int | None = None if each is block else id(block)
        ) -> str:
            name = tag[2].lower()
            is_closed = not closed.isdisjoint([(scope, name), (None, name)])
            is_implied = scope is None and name in BLOCKS
            is_markup = is_closed or is_implied or VOID.fullmatch(name) or tag[0].endswith("/>")
            return tag[0] if is_markup else escape(tag[0])

        each.content = _TAG.sub(shown, each.content)
        if each is block and "-->" not in each.content:
            each.content = each.content.replace("<!--", "&lt;!--")
        if each is block and each.content.lstrip().startswith("&lt;"):
            # It is no HTML after all, so its blank lines end paragraphs.
            each.content = _parser().render(each.content)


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
