"""Raw text, XMI, corrections as INCEpTION would write them, a project ZIP, `train`, `run`."""

from pathlib import Path

from inception_support import NOTE, Editor, project, zipped

from discas.cli.main import execute
from discas.core.cas import uima
from discas.core.cas.discourse import anchor
from discas.core.cas.relation_links import PARTS
from discas.core.cas.uima import TokenOffsets
from discas.core.reader_writer import ReadOptions
from discas.core.spans import runs
from discas.engine.inputs.discovery import read_documents
from discas.evaluation.metrics import score, total
from discas.formats.inception.checks import import_problems

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
PIPELINE = """
language: en
reader: {use: text}
stages:
  - {id: tokens, use: tokenizer}
  - {id: sentences, use: sentences-rules}
  - {id: syntax, use: "inception_stages:ChainSyntax"}
  - {id: boundary, use: boundary-classic-en}
  - {id: repair, use: repair-best}
  - {id: connective, use: connective-classic-en}
  - {id: arguments, use: arguments-classic-en}
  - {id: nonexplicit, use: nonexplicit-classic-en}
  - {id: sense, use: sense-classic-en}
"""
OWN_SENSE = "Team.Reason"


def discas(*arguments):
    assert execute([str(argument) for argument in arguments]) == 0


def read(path):
    return list(read_documents([path], ReadOptions(gold=True)))


def correct(editor, wanted):
    """Keep the right EDUs, delete the rest and all relations, and draw what is missing."""
    offsets = TokenOffsets(wanted.tokens).offsets
    missing = {offsets(*edu[:2]) for edu in wanted.edus}
    for edu in editor.cas.select(uima.EDU):
        if (edu.begin, edu.end) not in missing:
            editor.cas.remove(edu)
        missing.discard((edu.begin, edu.end))
    for span in sorted(missing):
        editor.add(uima.EDU, span)
    for layer in uima.RELATION, uima.CONNECTIVE, uima.ARG1, uima.ARG2:
        uima.remove(editor.cas, editor.cas.select(layer))
    for relation in wanted.relations:
        sense = OWN_SENSE if relation.senses[0].endswith("Cause.Reason") else relation.senses[0]
        place = offsets(*anchor(relation))
        host = editor.add(uima.RELATION, place, relationType=relation.type, sense=sense)
        for name, layer, _ in PARTS:
            spans = runs(getattr(relation, name))
            editor.link(host, name, *(editor.add(layer, offsets(*span)) for span in spans))


def leave_unfinished(editor):
    editor.add(NOTE, "ferry", value="which one?")
    editor.link(editor.find(uima.RELATION, "when"), "arg2")
    editor.add(uima.EDU, "pier.\n\nDrivers")
    editor.add(uima.CONNECTIVE, "now")
    editor.cas.remove(editor.find(uima.EDU, "They lose an hour every morning."))
    implicit = editor.add(uima.RELATION, "Farmers", relationType="Implicit")
    editor.link(implicit, "arg1", editor.add(uima.ARG1, "Drivers now take the ferry"))


def test_corrections_made_in_inception_give_a_better_model(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("pipeline.yaml").write_text(PIPELINE)
    Path("texts").mkdir()
    gold = read(CORPUS)
    for document in gold:
        Path(f"texts/{document.id}.txt").write_bytes(document.text.encode())
    discas("train", "pipeline.yaml", CORPUS / "library.json", "-o", "first")
    discas("run", "first/pipeline.yaml", "texts", "-o", "before", "--to", "xmi")
    before = read("before")
    assert [import_problems(document.cas) for document in before] == [[]] * len(gold)

    editors = {}
    for document in gold:
        name = f"{document.id}.xmi"
        editors[document.id] = Editor(Path("before", name).read_bytes(), name)
        correct(editors[document.id], document)
    leave_unfinished(editors["bridge"])
    Path("project.zip").write_bytes(zipped(project(CURATION_USER=editors.values())))
    capsys.readouterr()
    discas("train", "first/pipeline.yaml", "project.zip", "-o", "second")
    report = capsys.readouterr().err
    assert "bridge: the Relation 'when' at character 33 has no Arg2" in report
    assert "crosses the EDU 'pier. Drivers'" in report

    discas("run", "second/pipeline.yaml", "texts", "-o", "after", "--to", "xmi")
    after = read("after")
    old, new = (total(map(score, gold, predicted)) for predicted in (before, after))
    for metric in "nested_edu", "connective":
        assert new[metric].f1 > old[metric].f1
    assert any(OWN_SENSE in r.senses for document in after for r in document.relations)

    # What is unfinished stops neither scoring nor later stages, and the team's own layer survives.
    discas("evaluate", "second/pipeline.yaml", "project.zip")
    keep = "--keep=edus", "--keep=relations"
    discas("run", "second/pipeline.yaml", "project.zip", "-o", "kept", "--to", "xmi", *keep)
    (kept,) = read("kept/bridge.xmi")
    assert [note.value for note in kept.cas.select(NOTE)] == ["which one?"]
    (when,) = (relation for relation in kept.relations if relation.connective == (8,))
    assert when.arg2
    assert import_problems(kept.cas) == []
