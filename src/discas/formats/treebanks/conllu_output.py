"""Writing CoNLL-U and .tok files with DISRPT's marks."""

from collections import Counter
from collections.abc import Iterator

from discas.core.document import Document
from discas.core.spans import flat_segments, paragraph_starts, runs
from discas.core.values import ROOT, Token
from discas.formats.gold import crossing_edus, is_complete
from discas.formats.losses import CROSSING, UNFINISHED, one_cell
from discas.formats.treebanks.conllu import SPACE_ESCAPES
from discas.formats.treebanks.conllu_metadata import metadata_comments


def words_of(token: Token) -> list[str]:
    return [one_cell(word.form) for word in token.words or [token]]


def mark_losses(document: Document) -> list[str]:
    losses = [CROSSING] if crossing_edus(document.edus) else []
    unfinished = [relation for relation in document.relations if not is_complete(relation)]
    if any(r.type != "Explicit" or len(runs(r.connective)) > 1 for r in unfinished):
        losses.append(UNFINISHED)
    if any(one_cell(token.form) != token.form for token in document.tokens):
        losses.append("tabs and line breaks inside a token")
    return losses


def _marks(document: Document, names_rows: bool) -> list[list[str]]:
    """Each token's entries for the MISC column."""
    count, edus = len(document.tokens), document.edus
    marks: list[list[str]] = [[] for _ in range(count)]
    if document.relations or document.is_annotated("Connective"):
        tags = ["Conn=O"] * count
        for relation in document.relations:
            for start, stop in runs(relation.connective):
                tags[start:stop] = ["Conn=B-conn"] + ["Conn=I-conn"] * (stop - start - 1)
        marks = [[tag] for tag in tags]
        rows: dict[int, list[str]] = {}
        for row, relation in enumerate(filter(is_complete, document.relations), 1):
            for index in relation.connective:
                rows.setdefault(index, []).append(str(row))
        for index, own in rows.items() if names_rows else ():
            marks[index].append("ConnRow=" + ",".join(own))
    if edus:
        segments = flat_segments(edus, count)
        if [edu[:2] for edu in edus] != segments:
            opened, closed = Counter(e.start for e in edus), Counter(e.stop - 1 for e in edus)
            for index in opened.keys() | closed.keys():
                marks[index].append("Edu=" + "(" * opened[index] + ")" * closed[index])
        starts = {segment.start for segment in segments}
        for index, entries in enumerate(marks):
            entries.append("Seg=B-seg" if index in starts else "Seg=O")
    return marks


def _escaped(spaces: str) -> str:
    return "".join(
        SPACE_ESCAPES.get(c) or (c if c.isprintable() or c > "\uffff" else f"\\u{ord(c):04X}")
        for c in spaces
    )


def _spacing(document: Document, implied: dict[int, str]) -> list[list[str]]:
    """Each token's MISC entries for the text around it. `implied` is the gap before sentences."""
    text, tokens = document.text, document.tokens
    entries: list[list[str]] = []
    for index, token in enumerate(tokens, 1):
        last = index == len(tokens)
        gap = text[token.end : None if last else tokens[index].begin]
        if gap == ("" if last else implied.get(index, " ")):
            entries.append([])
        elif gap:
            entries.append([f"SpacesAfter={_escaped(gap)}"])
        else:
            entries.append(["SpaceAfter=No", *(["SpacesAfter="] if index in implied else [])])
    if tokens and tokens[0].begin:
        entries[0].append(f"SpacesBefore={_escaped(text[: tokens[0].begin])}")
    return entries


def _row(*cells: object) -> str:
    return "\t".join(one_cell(str(cell)) or "_" for cell in cells)


def _rows(
    document: Document, start: int, stop: int, misc: tuple[list[list[str]], ...], syntax: bool
) -> Iterator[str]:
    tokens, (marks, spacing) = document.tokens, misc
    numbers, count = {ROOT: 0}, 0
    for index in range(start, stop):
        numbers[index] = count + _leader(tokens[index]) + 1
        count += len(tokens[index].words) or 1
    count = 0
    for index in range(start, stop):
        token, entries = tokens[index], marks[index] + spacing[index]
        head = "" if token.head is None else numbers.get(token.head, "")
        if token.words:
            span = f"{count + 1}-{count + len(token.words)}"
            yield _row(span, token.form, *[""] * 7, "|".join(spacing[index]))
            entries = marks[index]
        for word in token.words or [token]:
            count += 1
            link: tuple[object, str] = (head, token.deprel)
            if count != numbers[index] and head != "":
                # Only the word that stands for a multiword token has kept its own dependency.
                link = (head if head and count > numbers[index] else numbers[index], "dep")
            columns = (word.lemma, word.upos, word.xpos, word.feats, *link) if syntax else [""] * 6
            yield _row(count, word.form, *columns, "", "|".join(entries))
            entries = [
                entry.replace("B-conn", "I-conn").replace("B-seg", "O")
                for entry in entries
                if not entry.startswith("Edu=")
            ]


def _leader(token: Token) -> int:
    return next((i for i, word in enumerate(token.words) if word[1:] == token[3:7]), 0)


def _header(document: Document) -> list[str]:
    return [f"# newdoc id = {one_cell(document.id)}", *metadata_comments(document.metadata)]


def format_conllu(document: Document, names_rows: bool = True) -> str:
    """For a document whose tokens all lie in sentences. `names_rows` adds ConnRow=."""
    paragraphs = set(paragraph_starts(document.text, document.tokens))
    implied = {start: "\n\n" if start in paragraphs else " " for start, _ in document.sentences}
    misc = (_marks(document, names_rows), _spacing(document, implied))
    lines = _header(document)
    if document.language:
        lines.append(f"# language = {one_cell(document.language)}")
    for number, (start, stop) in enumerate(document.sentences, 1):
        if start in paragraphs:
            lines.append("# newpar")
        lines.append(f"# sent_id = {'_'.join(document.id.split())}-{number}")
        lines.append(f"# text = {one_cell(document.covered_text(start, stop))}")
        lines += [*_rows(document, start, stop, misc, syntax=True), ""]
    return "\n".join(lines) + "\n"


def format_tok(document: Document, names_rows: bool = True) -> str:
    misc = (_marks(document, names_rows), _spacing(document, {}))
    rows = _rows(document, 0, len(document.tokens), misc, syntax=False)
    return "\n".join([*_header(document), *rows]) + "\n\n"
