"""Tables for the user's own statistics."""

import pytest
from findings_support import analysed, essay, essays, stored
from tree_support import tower

import discas

pandas = pytest.importorskip("pandas")


def test_pandas_reads_a_row_for_each_document(command, folder, tmp_path):
    stored(folder, essay("five", None, grade="C"))
    command("stats", folder, "--per-document", "-o", tmp_path / "table.csv")
    frame = pandas.read_csv(tmp_path / "table.csv").set_index("document")
    assert all(map(str.isidentifier, frame.columns))
    wanted = ["grade", "words", "count_but", "rate_but", "relations_per_1000_words"]
    assert frame.loc["four", wanted].tolist() == ["B", 10, 1, 100, 200]
    assert frame.loc["five", wanted].tolist() == ["C", 5, 0, 0, 200]
    assert frame["count_but"].sum() == command.counts(folder)["but"]
    own = discas.table(folder, of="connectives").set_index("document")
    assert own[wanted].equals(frame[wanted])


def test_the_depths_of_nesting_and_of_the_tree(command, tmp_path):
    (row,) = command.rows("stats", stored(tmp_path, tower()), "--of=edus", "--per-document")
    (whole,) = discas.table(tower(), of="documents").to_dict("records")
    assert (row["edus"], row["max_edu_depth"], row["mean_edu_depth"]) == ("4", "1", "0.25")
    assert int(row["tree_depth"]) == whole["tree_depth"] == 4
    assert row["relations"] == ""


def test_a_table_of_pairs_has_what_pairs_gives():
    documents = essays()
    frame = discas.table(documents, of="cause")
    expected = [
        (document.id, pair.cause, pair.effect, pair.cause.begin, document.metadata["grade"])
        for document in documents
        for pair in discas.pairs(document, "cause")
    ]
    columns = ["document", "cause", "effect", "cause_begin", "grade"]
    assert list(frame[columns].itertuples(index=False, name=None)) == expected
    assert set(frame["cause"]) == {"we stay", "It shakes"}
    assert len(discas.table(documents, of="effect", min_confidence=0.5)) == len(frame) - 1
    assert discas.table(documents, of="pairs")["first_role"].value_counts().to_dict() == {
        "cause": 5,
        "concession": 4,
    }


def test_a_table_refuses_unlike_analyses():
    documents = [analysed(essay("a", "so")), analysed(essay("b", "so"), "other", "bbbbbbbb")]
    with pytest.raises(discas.ConfigurationError, match="allow_mixed=True"):
        discas.table(documents)
    assert discas.table(documents, allow_mixed=True)["pipeline"].tolist() == ["toy", "other"]
