"""An output folder matches its inputs as they are now."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from batch_support import collected, contents, holding, text_of, visible

import discas
from discas.cli.main import execute
from discas.core.annotator import Parameters
from discas.core.reader_writer import Rendered, Writer
from discas.engine.output.contents import output_folders
from discas.storage.corrections import correction_path

MANY = ["json", "jsonl", "html", "csv", "edus-csv", "xmi", "text", "disrpt"]
TABLE = "id,text\nanna,Anna stayed.\nwithdrawn,A confession.\n"


def to(*formats):
    return [word for format in formats for word in ("--to", format)]


def ids(folder):
    return [document.id for document in output_folders(folder)[0].documents()]


class Lines(Writer):
    Parameters = Parameters

    def render(self, document):
        return Rendered(part=document.text.encode())

    def collect(self, parts):
        yield "lines.out", (part for _, part in parts)


def test_after_pruning_no_byte_holds_the_text_or_its_name(corpus, capsys):
    corpus.add("kept.txt", "It stays.")
    gone = corpus.add("secretgroup/withdrawn.txt", "A confession. " * 300)
    assert corpus.run(*to(*MANY, f"{__name__}:Lines")) == 0
    assert execute(["stats", "out", "--of", "edus", "--by", "id", "-o", "out/counts.csv"]) == 0
    gone.unlink()
    before, loads = contents(corpus.out), corpus.diary("loads")
    assert corpus.run() == 2
    error = capsys.readouterr().err
    assert "withdrawn (from texts/secretgroup/withdrawn.txt)" in error and "--prune" in error
    assert contents(corpus.out) == before and corpus.diary("loads") == loads
    assert corpus.run("--keep-missing") == 0 and len(collected(corpus.out)) == 2
    assert {"index.html", "lines.out", "counts.csv"} < set(
        holding(corpus.out, "withdrawn", "confession")
    )
    assert corpus.run("--prune", "--resume") == 0
    assert holding(corpus.out, "withdrawn", "confession", "secretgroup") == []
    assert corpus.run(*to(*MANY), out=corpus.root / "fresh") == 0
    assert visible(corpus.out) == visible(corpus.root / "fresh")


@pytest.mark.parametrize("given", ["folder", "file", "zip"])
@pytest.mark.parametrize("change", ["row", "all rows", "name"])
def test_a_deleted_row_or_a_renamed_table_is_noticed(corpus, write, given, change):
    def convert(name, table, **options):
        shutil.rmtree(corpus.texts)
        path = corpus.add(name, table)
        with zipfile.ZipFile("all.zip", "w") as archive:
            archive.write(path, name)
        inputs = {"folder": corpus.texts, "file": path, "zip": "all.zip"}[given]
        return discas.convert(inputs, "out", to=["json", "jsonl"], **options)

    convert("rows.csv", TABLE)
    name, rows = {"row": ("rows", 1), "all rows": ("rows", 0), "name": ("new", 2)}[change]
    changed = f"{name}.csv", "".join(TABLE.splitlines(True)[: rows + 1])
    with pytest.raises(discas.ConfigurationError, match="--keep-missing"):
        convert(*changed)
    assert convert(*changed, prune=True).pruned == (1 if change == "row" else 2)
    names = ["anna", "withdrawn"][:rows]
    assert sorted(visible(corpus.out).keys() - {"output.jsonl"}) == [f"{n}.json" for n in names]
    assert len(collected("out")) == rows


def test_a_table_that_cannot_be_read_costs_no_stored_document(corpus, capsys):
    corpus.add("rows.csv", TABLE)
    assert corpus.run() == 0
    assert corpus.run("--set", "reader.text=absent") == 2
    assert "no column 'absent'" in capsys.readouterr().err and len(collected(corpus.out)) == 2


def test_a_deleted_link_is_a_deleted_input(corpus, write):
    corpus.fill(1)
    (corpus.texts / "linked.txt").symlink_to(write("store/linked.txt", "Linked."))
    assert corpus.run() == 0
    (corpus.texts / "linked.txt").unlink()
    assert corpus.run() == 2


def test_documents_of_other_inputs_and_splits_are_not_missing(corpus, write):
    for name in ("train/a.txt", "dev/b.txt"):
        corpus.add(name, "One.")
    for split in ("train", "dev"):
        assert corpus.run("--split", split) == 0
    discas.convert(write("elsewhere/c.txt", "Two."), "out", to="json", prune=True)
    assert ids(corpus.out) == ["a", "b", "c"]


def test_a_file_that_is_run_alone_is_the_document_that_its_folder_gave(corpus):
    path = corpus.add("group/a.txt", "Old.")
    assert corpus.run() == 0
    path.write_text("New.")
    discas.run(corpus.pipeline, path, "out")
    assert collected("out") == ["New."]
    assert json.loads(Path("out/group/a.json").read_text())["metadata"]["folder"] == "group"


def test_a_corpus_that_has_moved_may_also_have_been_edited(corpus):
    corpus.fill(2)
    assert corpus.run() == 0
    corpus.texts = corpus.texts.rename(corpus.root / "moved")
    corpus.add("d001.txt", "Edited.")
    assert corpus.redone() == ["d001"] and ids(corpus.out) == ["d000", "d001"]


def test_another_format_brings_the_earlier_ones_up_to_date(corpus):
    corpus.add("a.txt", "The former wording.")
    assert corpus.run(*to("json", "jsonl", "text"), "--set", "text.width=12") == 0
    corpus.add("a.txt", "The present wording of it.")
    corpus.add("b.txt", "Added.")
    assert corpus.run("--to", "brackets") == 0
    formats = to("json", "jsonl", "text", "brackets")
    assert corpus.run(*formats, "--set", "text.width=12", out=corpus.root / "fresh") == 0
    assert contents(corpus.out) == contents(corpus.root / "fresh")


def test_a_format_whose_files_were_deleted_stays_away(corpus):
    corpus.fill(1)
    assert corpus.run() == 0
    (corpus.out / "output.jsonl").unlink()
    corpus.add("d000.txt", "Changed.")
    assert corpus.run("--to", "brackets") == 0
    assert sorted(visible(corpus.out)) == ["d000.brackets", "d000.json"]
    assert holding(corpus.out, "It ends") == []


def test_another_format_undoes_neither_an_edit_nor_an_analysis(corpus):
    corpus.fill(2)
    assert corpus.run() == 0
    (corpus.out / "d000.json").write_text("corrected")
    before = visible(corpus.out)
    discas.convert(corpus.texts, "out", to="brackets")
    assert corpus.run("--to", "text") == 0
    assert before.items() < visible(corpus.out).items()
    corpus.add("d000.txt", "Changed.")
    assert corpus.run("--to", "text") == 2


def test_a_failed_document_leaves_every_format_if_its_text_has_changed(corpus):
    corpus.fill(2)
    assert corpus.run(*to("json", "jsonl", "html")) == 0
    before = visible(corpus.out)
    assert corpus.run("--set", "cue.use=toy_stages:NeedsTrees", "--from", "conll-syntax") == 1
    assert before.items() < visible(corpus.out).items()
    corpus.add("d001.txt", "RAISE")
    assert corpus.run("--to", "brackets") == 1
    assert holding(corpus.out, "This is d001") == [] and ids(corpus.out) == ["d000"]
    assert output_folders(corpus.out)[0].failures == corpus.out / "discas-failures.log"


def test_a_document_deleted_by_hand_does_not_come_back(corpus):
    corpus.fill(2)
    assert corpus.run() == 0
    for path in (corpus.texts / "d001.txt", corpus.out / "d001.json", corpus.out / "output.jsonl"):
        path.unlink()
    assert corpus.run("--resume") == 0
    assert holding(corpus.out, "d001") == [] and len(collected(corpus.out)) == 1


def test_pruning_removes_no_edited_file_unasked(corpus):
    corpus.fill(2)
    assert corpus.run() == 0
    (corpus.texts / "d001.txt").unlink()
    (corpus.out / "d001.json").write_text("corrected")
    before = contents(corpus.out)
    assert corpus.run("--prune") == 2 and contents(corpus.out) == before
    assert corpus.run("--prune", "--overwrite") == 0 and holding(corpus.out, "d001") == []


def test_corrections_go_with_a_withdrawn_text_and_follow_a_renamed_one(corpus, capsys):
    corpus.fill(2)
    assert corpus.run() == 0
    for name in ("d000", "d001"):
        correction_path(corpus.out, "ann", name).parent.mkdir(parents=True, exist_ok=True)
        model = json.loads((corpus.out / f"{name}.json").read_text())
        correction = json.dumps(model | {"review": {"model": model}})
        correction_path(corpus.out, "ann", name).write_text(correction)
    (corpus.texts / "d000.txt").rename(corpus.texts / "renamed.txt")
    (corpus.texts / "d001.txt").unlink()
    assert corpus.run() == 2 and "corrected 2 of them" in capsys.readouterr().err
    assert corpus.run("--prune") == 0
    moved = correction_path(corpus.out, "ann", "renamed")
    model = json.loads(Path("out/renamed.json").read_text())
    assert json.loads(moved.read_text()) == model | {"review": {"model": model}}
    assert holding(corpus.out, "d001", "d000.txt", "d000.json", '"d000"') == []
    corrected = moved.read_bytes()
    corpus.add("renamed.txt", "Edited.")
    assert corpus.run("--prune", "--overwrite") == 0 and moved.read_bytes() == corrected


def test_charts_and_counts_by_group_go_with_a_withdrawn_text(corpus):
    corpus.add("stays/a.txt", "One.")
    gone = corpus.add("boris/b.txt", "Two.")
    assert corpus.run() == 0
    counting = ["stats", "out", "--of", "edus", "--by", "folder"]
    assert execute([*counting, "-o", "out/tables/counts.csv", "--plot", "out/chart.svg"]) == 0
    gone.unlink()
    assert corpus.run("--prune") == 0 and holding(corpus.out, "boris") == []


@pytest.mark.parametrize("source", ["out", "texts"])
def test_a_copy_in_an_inner_folder_stops_the_pruning(corpus, capsys, source):
    corpus.fill(2)
    assert corpus.run("--to", "json") == 0
    discas.convert(source, "out/inner", to="xmi")
    (corpus.texts / "d001.txt").unlink()
    assert corpus.run("--prune") == 2
    assert "inner: this folder also holds d001" in capsys.readouterr().err
    shutil.rmtree("out/inner")
    assert corpus.run("--prune") == 0 and holding(corpus.out, "d001") == []


def test_earlier_results_below_an_input_folder_are_not_its_texts(corpus, capsys):
    corpus.add("a.txt", "One.")
    assert corpus.run(*to("text", "json", "pdtb"), out=corpus.texts / "first") == 0
    corpus.add("first/mine.txt", "Two.")
    assert corpus.run() == 0 and collected(corpus.out) == ["One.", "Two."]
    assert "results for these same texts: first" in capsys.readouterr().err
    discas.convert(corpus.texts / "a.txt", "results/read", to="text")
    discas.convert(corpus.texts / "a.txt", "results/stored", to="json")
    assert discas.convert("results", "again", to="jsonl").written == 1


@pytest.mark.parametrize("formats", [["json"], ["json", "conll"]])
def test_no_name_keeps_a_text_out_of_the_counts(corpus, capsys, formats):
    names = ["parses", "relations", "pdtb-parses", "output", "x.cas", "sub/parses", "x_dev"]
    for name in names:
        corpus.add(f"{name}.txt", f"This is {name}")
    corpus.add("rows.jsonl", '{"id": "~$row", "text": "A row", "DocID": 1}\n')
    assert corpus.run(*to(*formats)) == 0
    capsys.readouterr()
    assert execute(["stats", "out", "--of", "edus", "--by", "path", "--to", "csv"]) == 0
    printed = capsys.readouterr()
    counted = {line.partition(",")[0] for line in printed.out.splitlines()[1:]}
    assert counted == {"", *(f"{name}.txt" for name in names)}
    assert "Passed over" not in printed.err


def test_an_unfinished_run_is_not_finished_by_one_on_other_inputs(corpus, write):
    def interrupt(summary):
        if summary.done:
            raise KeyboardInterrupt

    corpus.fill(2)
    with pytest.raises(KeyboardInterrupt):
        discas.run(corpus.pipeline, corpus.texts, "results/out", progress=interrupt)
    discas.convert(write("other.txt", "Other."), "results/out", to="json")
    for path in ("results", "results/out", "results/out/d000.json"):
        assert [folder.finished for folder in output_folders(Path(path))] == [False]
    discas.run(corpus.pipeline, sorted(corpus.texts.iterdir()), "results/out", resume=True)
    assert output_folders(Path("results"))[0].finished
    assert output_folders(corpus.texts) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 2", "Upgrade discas"),
        ("DROP TABLE outputs", "no such table"),
        ("""UPDATE outputs SET files = '["../texts/d000.txt"]'""", "outside the folder"),
        (None, "record cannot be read"),
    ],
)
def test_a_record_that_cannot_be_trusted_stops_the_run(corpus, capsys, change, cause):
    corpus.fill(1)
    assert corpus.run() == 0
    with closing(sqlite3.connect(corpus.out / ".discas-record")) as record:
        record.executescript(change or "")
    if not change:
        (corpus.out / ".discas-record").write_text("damaged" * 100)
    assert corpus.run("--overwrite") == 2 and cause in capsys.readouterr().err
    assert text_of(corpus.out / "d000.json") == (corpus.texts / "d000.txt").read_text()


def test_names_that_are_not_unicode_are_recorded(corpus):
    gone = corpus.add("caf\udce9/a.txt", "One.")
    corpus.add("b.txt", "Two.")
    assert corpus.run() == 0 and corpus.redone() == []
    gone.unlink()
    assert corpus.run("--prune") == 0 and ids(corpus.out) == ["b"]
