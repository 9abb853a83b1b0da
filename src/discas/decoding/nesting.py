"""Joining flat segments into nested EDUs, given which segment may resume which."""

from collections.abc import Iterable


def chain_segments(count: int, links: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Each EDU's segments. `links` pair an earlier segment with a later one, best first.

    A link is taken unless one of its ends is taken already or it crosses a link that is.
    """
    following: dict[int, int] = {}
    preceding: dict[int, int] = {}
    for earlier, later in links:
        crosses = any(
            following.get(between, between) >= later or preceding.get(between, between) <= earlier
            for between in range(earlier + 1, later)
        )
        if earlier not in following and later not in preceding and not crosses:
            following[earlier], preceding[later] = later, earlier
    chains = [[segment] for segment in range(count) if segment not in preceding]
    for chain in chains:
        while chain[-1] in following:
            chain.append(following[chain[-1]])
    return chains
