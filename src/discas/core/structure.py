"""The structure that a file gives its text: headings, list items, notes and speakers' turns."""

from collections.abc import Iterable

from discas.core.errors import unknown_name
from discas.core.values import BLOCK_KINDS, Block


def checked_blocks(blocks: Iterable[Block], text: str) -> tuple[Block, ...]:
    """The blocks in the order of the text, without the white space that INCEpTION refuses."""
    trimmed = []
    for block in blocks:
        if block.kind not in BLOCK_KINDS:
            raise ValueError(unknown_name("kind of block", block.kind[:40], BLOCK_KINDS))
        if not 0 <= block.begin <= block.end <= len(text):
            raise ValueError(
                f"the {block.kind} at {block.begin}..{block.end} lies outside the text's "
                f"{len(text):,} characters."
            )
        covered = text[block.begin : block.end]
        if words := covered.strip():
            begin = block.end - len(covered.lstrip())
            trimmed.append(block._replace(begin=begin, end=begin + len(words)))
    return tuple(sorted(trimmed, key=lambda block: (block.begin, -block.end, *block[2:])))
