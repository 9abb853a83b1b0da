"""What a plug-in gives is checked, and what it is given in secret stays so."""

from pathlib import Path

import pytest

import discas
from discas.cli.main import execute

CORPUS = str(Path(__file__).parents[2] / "examples/corpus")
KEY = "sk-3f9a1c77"
TEXT = "We left because it rained."
STAGE = """
import discas

class Sense(discas.Annotator):
    requires, provides, own_senses = {"Connective"}, {"Relation:sense"}, ("Mine.Own",)

    class Parameters(discas.Parameters):
        label: str = "Contingency.Cause.Reason"
        type: str = ""
        key: discas.Secret | None = None

    def process(self, document):
        own = self.parameters
        if own.label == "fail":
            raise ValueError(f"the server refused {own.key.get_secret_value()}")
        document.metadata["key_length"] = len(own.key.get_secret_value()) if own.key else 0
        document.relations = [
            r._replace(senses=(own.label,), type=own.type or r.type) for r in document.relations
        ]
"""


@pytest.fixture
def swap(tmp_path):
    (tmp_path / "own_sense.py").write_text(STAGE)
    return f"sense.use={tmp_path}/own_sense.py:Sense"


def analysed(*overrides):
    return discas.load("fast-en", overrides=overrides).document(TEXT)


def test_a_sense_without_a_confidence_does_not_raise_the_relations(swap):
    [before], [after] = analysed().relations, analysed(swap, "sense.label=Mine.Own").relations
    assert after.senses == ("Mine.Own",)
    assert after.confidences == (*before.confidences[:2], None)
    assert after.confidence is None


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("label=Cause", "unknown sense 'Cause'"),
        ("label=contingency.cause.reason", "Did you mean 'Contingency.Cause.Reason'"),
        ("type=Causal", "type is none of"),
    ],
)
def test_an_invalid_label_is_refused(swap, setting, cause):
    with pytest.raises(discas.InputError, match=cause):
        analysed(swap, f"sense.{setting}")


def test_a_secret_reaches_the_stage_and_not_the_fingerprint(swap, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "abcde")
    documents = [analysed(swap, f"sense.key={key}") for key in (KEY, "123456", "{env: OWN_KEY}")]
    assert [document.metadata["key_length"] for document in documents] == [len(KEY), 6, 5]
    assert len({document.analysis.fingerprint for document in documents}) == 1


@pytest.mark.parametrize(
    ("call", "status"),
    [
        (["describe", "classic-en"], 0),
        (["describe", "classic-en", "--yaml"], 0),
        (["describe", "classic-en", "--set", f"sense.kye={KEY}"], 2),
        (["evaluate", "classic-en", CORPUS, "--json", "--html", "OUT"], 0),
        (["run", "classic-en", CORPUS, "-o", "OUT", "--to=json", "--to=xmi", "--to=html"], 0),
        (["run", "classic-en", CORPUS, "-o", "OUT", "--workers=2", "--set=sense.label=fail"], 1),
        (["train", "paper-clac", CORPUS, "-o", "OUT"], 0),
    ],
)
def test_a_secret_is_never_printed_or_stored(swap, tmp_path, capfd, call, status):
    out = tmp_path / "out"
    call = [str(out) if word == "OUT" else word for word in call]
    assert execute([*call, "--set", swap, "--set", f"sense.key={KEY}"]) == status
    printed = "".join(capfd.readouterr())
    stored = [path.read_bytes() for path in out.rglob("*") if path.is_file()]
    assert printed or stored
    assert KEY not in printed
    assert not any(KEY.encode() in content for content in stored)
