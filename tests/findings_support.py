"""A small analysed corpus whose counts can be done by hand, and the commands that read it."""

import csv
import io
import json

from format_support import saved
from support import tokenised

from discas.cli.main import execute
from discas.core.values import Analysis, Edu, Relation

CONCESSION = "Comparison.Concession.Arg2-as-denier"
REASON, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
SENSES = {"but": CONCESSION, "yet": CONCESSION, "because": REASON, "so": RESULT}


def essay(id, *connectives, confidence=None, **metadata):
    """A sentence of five words and two EDUs for each connective. None makes it Implicit."""
    text = " ".join(f"It shakes {connective or 'and'} we stay." for connective in connectives)
    document = tokenised(text, id)
    document.metadata = metadata
    relations, edus = [], []
    for (start, stop), connective in zip(document.sentences, connectives, strict=True):
        arguments = (start, start + 1), (start + 3, start + 4)
        kind = ("Explicit", (start + 2,)) if connective else ("Implicit", ())
        senses = (SENSES[(connective or "so").lower()],)
        relations.append(Relation(*kind, *arguments, senses, "", confidence))
        edus += [Edu(start, start + 2), Edu(start + 2, stop)]
    document.edus, document.relations = edus, relations
    document.mark_annotated("EDU", "Connective", "Arg1", "Arg2", "NonExplicit", "Relation:sense")
    return document


def analysed(document, pipeline="toy", fingerprint="aaaaaaaa", **details):
    document.analysis = Analysis("0.3.0", pipeline, fingerprint, details)
    return document


def check(sample, correct=lambda fields: None, most=None):
    """Mark a sample's sentences as checked, after `correct` has changed each one's JSON."""
    for path in sorted(sample.glob("*.json"))[:most]:
        fields = json.loads(path.read_text())
        correct(fields)
        fields["metadata"]["checked"] = True
        path.write_text(json.dumps(fields))
    return sample


def stored(folder, *documents):
    for document in documents:
        saved(folder / f"{document.id}.json", json.dumps(document.to_json()))
    return folder


def essays():
    """Grade A has 25 words and three concessions. Grade B has 20 words and one."""
    return [
        essay("one", "but", "But", "because", grade="A", score=80, confidence=0.9),
        essay("two", "yet", None, grade="A", score=70.5, confidence=0.4),
        essay("three", "because", "so", grade="B", score=9),
        essay("four", "but", "because", grade="B", score=55, confidence=0.9),
    ]


class Command:
    """Runs discas, checks its exit status, and keeps what it wrote to standard error."""

    def __init__(self, capfd):
        self._capfd, self.messages = capfd, ""

    def __call__(self, *arguments, status=0):
        found = execute(list(map(str, arguments)))
        output, messages = self._capfd.readouterr()
        self.messages = " ".join(messages.split())
        assert found == status, messages
        return output

    def rows(self, *arguments, status=0):
        return list(csv.DictReader(io.StringIO(self(*arguments, "--to=csv", status=status))))

    def counts(self, *arguments, status=0):
        rows = self.rows("stats", *arguments, status=status)
        return {row["item"]: int(row["count"]) for row in rows}
