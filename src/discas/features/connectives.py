"""Features of a possible connective, from its neighbours and its place in the dependency tree.

The connective depends on its `head`, and that on the `governor`. `rival` is the longest match that
overlaps it, and `company` the head's other conjunctions. `offset` is its place in its flat segment,
and `split` whether a segment edge parts the head from the governor.
"""

from bisect import bisect
from collections.abc import Iterable, Sequence
from typing import Final

from discas.core.document import Document
from discas.core.spans import runs
from discas.core.values import ROOT
from discas.features.clauses import MOST_DEPENDENTS, clause_shape, is_clause, segment_starts
from discas.features.index import Index, index_of
from discas.features.templates import Templates, named_columns
from discas.learners.rows import Rows
from discas.lexicons.matching import Match

# Templates without `entry` carry over to connectives that training never saw.
_TEMPLATES: Final = {
    "entry": "entry entry+case entry+tag entry+rival length+rival length+deprel",
    "neighbours": """entry+before entry+after entry+before_tag entry+after_tag entry+next_tags
        entry+before_tag+after_tag entry+earlier_tags before_tag+deprel after_tag+deprel
        before+after_tag next_tags+deprel entry+head_word entry+governor_word entry+last_tags""",
    "syntax": """entry+deprel entry+deprel+head_deprel entry+head_tag+head_deprel
        entry+clause+head_deprel deprel+clause+head_deprel deprel+head_tag+head_deprel
        entry+shape+head_tag deprel+shape+head_deprel entry+governor_tag+head_deprel+clause
        deprel+governor_tag+governor_deprel+clause entry+governor_deprel+head_deprel+shape
        entry+distance+clause entry+place+clause deprel+place+clause+head_deprel
        entry+size+clause+head_deprel deprel+size+shape+governor_shape entry+company
        deprel+company+clause entry+shape+governor_shape+clause entry+last_deprel+same_head
        deprel+clause+reach+size entry+reach+clause""",
    "position": "entry+start entry+start+head_deprel start+deprel+clause entry+opening+start",
    "segments": "entry+offset+split deprel+offset+split",
}
CONNECTIVE_FAMILIES: Final = tuple(_TEMPLATES)
_COLUMNS: Final = """entry rival length case tag deprel before after before_tag after_tag next_tags
    earlier_tags last_tags last_deprel same_head start opening place distance company head_word
    head_tag head_deprel clause shape size reach governor_word governor_tag governor_deprel
    governor_shape offset split""".split()  # noqa: SIM905


class ConnectiveFeatures:
    def __init__(self, families: Iterable[str]) -> None:
        self.families = tuple(families)
        self._templates = Templates(_TEMPLATES, self.families)

    def of(self, document: Document, matches: Sequence[Match]) -> Rows:
        index = index_of(document)
        longest = {t: m for m in sorted(matches, key=lambda m: len(m.indices)) for t in m.indices}
        starts = sorted(segment_starts(document))
        rows = (_row(index, match, longest, starts) for match in matches)
        return Rows.from_keys(self._templates.keys(named_columns(_COLUMNS, rows)))


def _row(
    index: Index, match: Match, longest: dict[int, Match], starts: Sequence[int]
) -> tuple[str, ...]:
    lower, tags, relations = index.lower, index.tags, index.relations
    first, last = match.indices[0], match.indices[-1]
    end = last if last - first < len(match.indices) else runs(match.indices)[0].stop - 1
    start, stop = index.sentences[index.sentence_of[first]]
    top = first if first == end else min(range(first, end + 1), key=index.depths.__getitem__)
    head = top if index.heads[top] == ROOT else index.heads[top]
    governor = head if index.heads[head] == ROOT else index.heads[head]
    phrase = index.subtree(head)
    rival = longest[first]
    earlier, before = ["", "", *tags[max(start, first - 2) : first]][-2:]
    after, later, *_ = [*tags[end + 1 : min(stop, end + 3)], "", ""]

    return (
        match.entry,
        "" if rival is match else rival.entry,
        str(min(len(match.indices), 3)),
        "upper" if index.forms[first][:1].isupper() else "",
        tags[top],
        relations[top],
        lower[first - 1] if first > start else "",
        lower[end + 1] if end + 1 < stop else "",
        before,
        after,
        f"{after} {later}",
        f"{earlier} {before}",
        "" if end == last else " ".join(tags[last - 1 : last + 2]),
        relations[last],
        "same" if index.heads[last] in (head, governor) else "",
        str(min(first - start, 3)),
        lower[start] if first > start else index.forms[start - 1] if start else "",
        str(min(first - phrase.start, 3)),
        str((head - first).bit_length() * (1 if head > first else -1)),
        " ".join(
            lower[child]
            for child in index.children[head][:MOST_DEPENDENTS]
            if relations[child] in ("cc", "mark") and child not in match.indices
        ),
        lower[head],
        tags[head],
        index.deprels[head],
        "clause" if is_clause(index, head) else "",
        clause_shape(index, head),
        str((phrase.stop - phrase.start).bit_length()),
        str(abs(head - governor).bit_length()),
        lower[governor],
        tags[governor],
        relations[governor],
        clause_shape(index, governor),
        str(min(first - starts[bisect(starts, first) - 1], 2)),
        "root" if head == governor else str(bisect(starts, head) != bisect(starts, governor)),
    )
