"""The output folders of earlier releases go on, with the one record in place of theirs.

In released-folders, 0.1 is what that release left after a run on a.txt and then one on b.txt and
c.txt. In 0.2, that release ran fast-en on texts/ to json, jsonl, csv and brackets, and `find` wrote
hits.csv. anna.txt was then edited and run to brackets alone, which left its old text in the rest.
"""

import os
import shutil
from pathlib import Path

import pytest
from batch_support import collected, contents, holding, text_of, visible

import discas
from discas.engine.output.contents import output_folders
from discas.engine.output.ledger import Ledger, is_output

RELEASED = Path(__file__).with_name("released-folders")


@pytest.fixture
def released(corpus):
    shutil.copytree(RELEASED / "0.1", corpus.out)
    for path in corpus.out.iterdir():
        os.utime(path, (1e9, 1e9))
    return corpus.out


def test_a_folder_of_the_release_goes_on(released, write):
    assert is_output(released / "relations.csv") and not is_output(write("out/mine.csv", "a,b"))
    inputs = [write("a.txt", "New one."), write("b.txt", "New two.")]
    for _ in range(2):
        discas.convert(inputs, released, to=["json", "jsonl", "csv", "brackets"], resume=True)
        assert collected(released) == ["New two.", "Old three.", "New one."]
        assert text_of(released / "a.json") == "New one."
    assert discas.convert(write("c.txt", "New."), released, to="brackets").written == 1


def test_a_file_edited_since_the_release_wrote_it_is_the_users(released, write):
    write("out/b.brackets", "[Old] [two.]")
    for other in ("d.txt", "e.txt"):
        with pytest.raises(discas.ConfigurationError, match="edited"):
            discas.convert(write("b.txt", "New."), released, to="brackets")
        discas.convert(write(other, "Other."), released, to="brackets")


def test_a_text_that_has_left_the_first_releases_input_folder_is_noticed(released, corpus):
    corpus.add("b.txt", "Old two.")
    assert corpus.run() == 2
    assert corpus.run("--prune") == 0
    assert holding(released, "Old three") == [] and collected(released) == ["Old two."]


@pytest.fixture
def second(corpus):
    shutil.copytree(RELEASED / "0.2", corpus.root, dirs_exist_ok=True)
    corpus.out = corpus.root / "analyses"
    return corpus


def test_the_second_releases_folder_is_read_without_being_changed(second):
    before = contents(second.out)
    (folder,) = output_folders(second.out)
    held = {
        document.name: [file.name for file in document.files] for document in folder.documents()
    }
    assert folder.finished and list(held) == ["anna", "later/boris", "carla", "dev"]
    assert sorted(held["dev"]) == ["dev.brackets", "dev.json", "output.jsonl", "relations.csv"]
    (second.texts / "anna.txt").unlink()
    assert second.run() == 2
    assert contents(second.out) == before


@pytest.mark.parametrize("first", ["run", "another command"])
def test_its_documents_stay_whole_beside_new_ones(second, write, first):
    before = visible(second.out)
    if first != "run":
        Ledger(second.out, "findings").write(second.out / "counts.csv", b"")
    discas.convert(write("other/anna.txt", "New."), second.out, to=["json", "jsonl", "csv"])
    after = contents(second.out)
    assert [name for name in after if name[0] == "."] == [".discas-record"]
    assert all(after[name].startswith(before[name]) for name in before if name != "relations.csv")
    assert after["relations.csv"] == before["relations.csv"]
    assert collected(second.out)[4:] == [text_of(second.out / "anna-2.json")] == ["New."]


def test_a_run_clears_what_the_release_left_stale(second):
    assert holding(second.out, "rained") == [
        "anna.json",
        "hits.csv",
        "output.jsonl",
        "relations.csv",
    ]
    assert second.run("--to", "brackets", "--resume") == 0
    assert holding(second.out, "rained") == ["hits.csv"]
    assert collected(second.out)[0] == text_of(second.out / "anna.json")


def test_its_documents_can_be_pruned_after_a_move(second):
    second.texts = second.texts.rename(second.root / "moved")
    shutil.rmtree(second.texts / "later")
    assert second.run() == 2
    assert second.run("--prune") == 0
    assert holding(second.out, "boris", "later") == []
    assert sorted(path.stem for path in second.out.rglob("*.json")) == ["anna", "carla", "dev"]


def test_its_edited_files_are_still_the_users(second, capsys):
    (second.out / "dev.json").write_text("corrected")
    assert second.run() == 2
    assert "dev.json (it has been edited" in capsys.readouterr().err


@pytest.mark.parametrize("damage", [b'{"key": "to', b"\0\0\0\n", b"[]\n"])
def test_a_torn_journal_loses_only_its_last_line(second, damage):
    for name in (".discas-journal", ".discas-files"):
        with (second.out / name).open("ab") as file:
            file.write(damage)
    assert len(list(output_folders(second.out)[0].documents())) == 4
