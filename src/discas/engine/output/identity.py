"""Telling which documents of a run are ones that its folder already holds."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

from discas.engine.output.journal import Journal
from discas.engine.output.ledger import Ledger
from discas.engine.output.plan import Plan

# What an input has in common with a known document, from the surest evidence down. A place is a
# file's name with the document's id. discas 0.1 recorded nothing more.
_SAME_FILE: Final = """place = :place AND origin = :origin AND origin != '""'"""
_EVIDENCE: Final = (
    f"{_SAME_FILE} AND content = :content",
    _SAME_FILE,
    "place = :place AND content = :content",
    "place = :place AND origin = 'null'",
)
# An earlier output that is converted in its folder stands for the document that it holds.
_EVIDENCE_OF_OUTPUTS: Final = ("key IN (SELECT key FROM files WHERE file = :origin)", "id = :id")


def assign_keys(plan: Plan, journal: Journal, ledger: Ledger | None) -> None:
    """Give each document its key in the journal, or else one that is not in it."""
    database = plan.database
    database.executescript(
        """
        CREATE TABLE known (key TEXT UNIQUE, place, id, origin, content);
        CREATE INDEX by_file ON known (place, origin);
        CREATE INDEX by_both ON known (place, origin, content);
        CREATE INDEX by_content ON known (place, content);
        CREATE INDEX by_id ON known (id);
        CREATE TABLE files (file TEXT, key TEXT, PRIMARY KEY (file, key)) WITHOUT ROWID;
        CREATE TABLE numbers (place TEXT PRIMARY KEY, last INTEGER) WITHOUT ROWID;
        """
    )
    for entry in journal.entries():
        place = entry.key.rstrip("0123456789")
        row = entry.key, place, json.dumps(entry.id), json.dumps(entry.origin), entry.content
        database.execute("INSERT INTO known VALUES (?, ?, ?, ?, ?)", row)
        files = ((json.dumps(file), entry.key) for file in entry.files())
        database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", files)
    if ledger and database.execute("SELECT 1 FROM known").fetchone():
        for evidence in (*_EVIDENCE, *_EVIDENCE_OF_OUTPUTS):
            for row_id, facts in _without_key(plan):
                if evidence in _EVIDENCE or _is_output(facts["origin"], ledger):
                    _match(plan, row_id, facts, evidence, ledger.folder)
    for row_id, facts in _without_key(plan):
        key = new_key(journal, facts["place"])
        database.execute("UPDATE plan SET key = ? WHERE rowid = ?", (key, row_id))


def new_key(journal: Journal, place: str) -> str:
    database = journal.database
    last = database.execute("SELECT last FROM numbers WHERE place = ?", (place,)).fetchone()
    number = last[0] + 1 if last else 1
    while journal.get(f"{place}{number}"):
        number += 1
    database.execute("INSERT OR REPLACE INTO numbers VALUES (?, ?)", (place, number))
    return f"{place}{number}"


def _without_key(plan: Plan) -> Iterator[tuple[int, dict[str, Any]]]:
    names = "place", "id", "origin", "content"
    query = f"SELECT {', '.join(names)} FROM plan WHERE rowid = ? AND key IS NULL"
    for row_id in range(1, plan.total + 1):
        if row := plan.database.execute(query, (row_id,)).fetchone():
            yield row_id, dict(zip(names, row, strict=True))


def _is_output(origin: str, ledger: Ledger) -> bool:
    path = ledger.folder / json.loads(origin)
    return path.is_relative_to(ledger.folder) and ledger.lists(path)


def _match(plan: Plan, row_id: int, facts: dict[str, Any], evidence: str, folder: Path) -> None:
    query = f"SELECT key, origin FROM known WHERE {evidence} ORDER BY rowid LIMIT 1"
    if known := plan.database.execute(query, facts).fetchone():
        key, origin = known
        # A copy of an input does not take its place for as long as the input is there.
        earlier = json.loads(origin)
        stays = evidence in _EVIDENCE_OF_OUTPUTS or (earlier and (folder / earlier).exists())
        row = key, origin if stays else facts["origin"], row_id
        plan.database.execute("UPDATE plan SET key = ?, origin = ? WHERE rowid = ?", row)
        plan.database.execute("DELETE FROM known WHERE key = ?", (key,))
