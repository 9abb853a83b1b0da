import gzip
import json
import shutil
import tracemalloc
from pathlib import Path

from batch_support import contents, visible
from hypothesis import given
from hypothesis import strategies as st

import discas
from discas.cli.main import execute
from discas.core import limits
from discas.engine.output.names import safe_name

EXAMPLES = Path(__file__).parents[2] / "examples"


def texts(folder):
    files = visible(folder).items()
    return {name: json.loads(content)["text"] for name, content in files if name.endswith(".json")}


def json_lines(*pairs):
    return "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in pairs)


def test_folders_keep_their_structure(corpus, capsys):
    corpus.add("a.txt", "One.")
    corpus.add("deep/er/a.TXT", "Two.")
    corpus.add("deep/b.txt.gz", gzip.compress(b"Three."))
    corpus.add("c.jsonl.gz", gzip.compress(json_lines(("d", "Four.")).encode()))
    corpus.add(".hidden/e.txt", "No.")
    corpus.add("photo.png", b"\x89PNG")
    (corpus.texts / "deep/loop").symlink_to(corpus.texts)
    assert corpus.run() == 0
    assert texts(corpus.out) == {
        "a.json": "One.",
        "deep/er/a.json": "Two.",
        "deep/b.json": "Three.",
        "d.json": "Four.",
    }
    assert set(contents(corpus.out)) - set(texts(corpus.out)) == {
        "output.jsonl",
        ".discas-record",
    }
    assert "Passed over 1 file(s) in no known format, such as photo.png" in capsys.readouterr().err


def test_a_packed_file_finds_its_trees(corpus):
    for name in ("bridge.conllu", "bridge.ptb"):
        corpus.add(f"{name}.gz", gzip.compress((EXAMPLES / name).read_bytes()))
    discas.convert(corpus.texts, "packed", to="json")
    discas.convert(EXAMPLES / "bridge.conllu", "plain", to="json")
    assert visible(Path("packed")) == visible(Path("plain"))
    assert json.loads(Path("packed/bridge.json").read_text())["constituents"]


def test_from_reads_files_of_any_name(corpus):
    corpus.add("wsj_0001", "One.")
    corpus.add("notes.md", "Two.")
    assert corpus.run("--from", "text") == 0
    assert texts(corpus.out) == {"wsj_0001.json": "One.", "notes.json": "Two."}


def test_the_same_id_never_overwrites(corpus, capsys):
    ids = ["x", "x", "X", "x-2", "é", "e\u0301", "index"]
    corpus.add("all.jsonl", json_lines(*((id, f"Text {n}.") for n, id in enumerate(ids))))
    assert corpus.run("--to", "json", "--to", "html") == 0
    names = ["x", "x-2", "X-3", "x-2-2", "é", "e\u0301-2", "index-2"]
    assert texts(corpus.out) == {f"{name}.json": f"Text {n}." for n, name in enumerate(names)}
    assert (
        "texts/all.jsonl:2: the name x is taken, so it is written as x-2" in capsys.readouterr().err
    )


def test_an_id_cannot_lead_outside(corpus):
    ids = ["../up", str(corpus.root / "absolute"), "..", ".discas-journal", "a\0b", "é" * 500]
    corpus.add("all.jsonl", json_lines(*((id, "Text.") for id in ids)))
    assert corpus.run() == 0
    written = list(corpus.root.rglob("*.json"))
    assert {path.parent for path in written} == {corpus.out}
    assert {json.loads(path.read_text())["id"] for path in written} == set(ids)


@given(st.text(st.characters() | st.sampled_from("./\\ ")))
def test_a_safe_name_is_one_visible_part(document_id):
    name = safe_name(document_id)
    assert Path(name).parts == (name,) and name[0] != "." and len(name.encode()) < 220


def test_an_input_is_never_overwritten(corpus, capsys):
    original = json.dumps({"id": "a", "text": "One."})
    first, second = corpus.add("a.json", original), corpus.add("b.txt", "Two.")
    Path("link").symlink_to(corpus.texts)
    assert execute(["run", str(corpus.pipeline), str(first), str(second), "-o", "link"]) == 1
    assert first.read_text() == original
    assert (corpus.texts / "b.json").exists()
    assert "would replace an input" in capsys.readouterr().err
    before = (corpus.texts / "output.jsonl").read_bytes()
    assert execute(["convert", "texts/output.jsonl", "-o", "link", "--to", "jsonl"]) == 2
    assert (corpus.texts / "output.jsonl").read_bytes() == before
    assert corpus.run(out=corpus.texts) == 2


def test_an_output_folder_inside_the_input_is_not_read(corpus):
    corpus.fill(2)
    for _ in range(2):
        assert corpus.run(out=corpus.texts / "out") == 0
    assert set(texts(corpus.texts / "out")) == {"d000.json", "d001.json"}


def test_a_bad_document_costs_only_itself(corpus, capsys):
    corpus.fill(3, d001="RAISE")
    corpus.add("latin.txt", "Fine.\nÉté.".encode("cp1252"))
    corpus.add("lines.jsonl", json_lines(("good", "Yes.")) + "{oops\n" + json_lines(("z", "Yes.")))
    corpus.add("torn.txt.gz", gzip.compress(b"Never read.")[:-9])
    corpus.add("vast.txt.gz", gzip.compress(b" " * (limits.MAX_DOCUMENT_CHARACTERS + 1)))
    with corpus.add("wide.txt", "").open("wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    assert corpus.run() == 1
    assert set(texts(corpus.out)) == {"d000.json", "d002.json", "good.json", "z.json"}
    report = (corpus.out / "discas-failures.log").read_text().splitlines()
    expected = [
        ("texts/d001.txt: ", "in stage 'cue': KeyError: 'on cue' (at toy_stages.py:"),
        ("texts/latin.txt:2: ", "--encoding"),
        ("texts/lines.jsonl:2: ", "JSON"),
        ("texts/torn.txt.gz: ", "damaged"),
        ("texts/vast.txt.gz: ", f"limit of {limits.MAX_GZIP_RATIO} times"),
        ("texts/wide.txt: ", f"limit of {limits.MAX_FILE_BYTES:,} bytes"),
    ]
    error = capsys.readouterr().err
    for line, (place, cause) in zip(report, expected, strict=True):
        assert line.startswith(place) and cause in line and line in error


def test_resume_redoes_only_what_changed(corpus):
    corpus.fill(4)
    everything = ["d000", "d001", "d002", "d003"]
    assert corpus.redone() == everything
    (corpus.texts / "d000.txt").touch()
    assert corpus.redone() == []
    corpus.add("d001.txt", "Changed.")
    corpus.add("c.txt", "New.")
    (corpus.out / "d003.json").unlink()
    assert corpus.redone() == ["c", "d001", "d003"]
    assert contents(corpus.out) == corpus.undisturbed()
    (corpus.model / "label").write_text("other")
    assert corpus.redone() == ["c", *everything]
    assert corpus.redone("--threshold", "0.9") == ["c", *everything]
    assert corpus.redone("--threshold", "0.9") == []


def test_resume_sees_a_changed_line_or_companion_and_survives_a_move(corpus):
    for name in ("bridge.conllu", "bridge.ptb"):
        shutil.copy(EXAMPLES / name, corpus.texts)
    corpus.add("all.jsonl", json_lines(("a", "One."), ("b", "Two.")))
    assert corpus.redone() == ["a", "b", "bridge"]
    corpus.add("all.jsonl", json_lines(("new", "Zero."), ("a", "One."), ("b", "Three.")))
    corpus.add("bridge.ptb", (EXAMPLES / "bridge.ptb").read_text().replace("(NP", "(NX", 1))
    assert corpus.redone() == ["new", "b", "bridge"]
    corpus.texts = corpus.texts.rename(corpus.root / "moved")
    assert corpus.redone() == []


def test_a_run_that_never_starts_costs_no_progress(corpus):
    corpus.fill(2)
    assert corpus.run() == 0
    assert corpus.run("--set", "edus.model=nowhere") == 2
    assert corpus.redone() == []


def test_other_inputs_do_not_take_a_name(corpus):
    first = corpus.add("x.txt", "First.")
    assert corpus.run() == 0
    first.unlink()
    other = corpus.add("all.jsonl", json_lines(("x", "Other.")))
    assert corpus.run("--keep-missing") == 0
    other.unlink()
    corpus.add("x.txt", "First.")
    assert corpus.redone("--keep-missing") == []
    assert texts(corpus.out) == {"x.json": "First.", "x-2.json": "Other."}


def test_resume_retries_failures_and_gives_no_name_twice(corpus):
    corpus.add("all.jsonl", json_lines(("x", "RAISE."), ("x", "Second.")))
    assert corpus.run() == 1
    (corpus.cues / "mended").touch()
    assert corpus.redone() == ["x"]
    assert texts(corpus.out) == {"x.json": "Second.", "x-2.json": "RAISE."}
    assert not (corpus.out / "discas-failures.log").exists()


def test_a_document_that_now_fails_leaves_the_collection(corpus):
    corpus.fill(2)
    assert corpus.run() == 0
    corpus.fill(2, d000="RAISE")
    assert corpus.run("--resume") == 1
    assert json.loads((corpus.out / "output.jsonl").read_text())["id"] == "d001"


def test_documents_are_not_held_in_memory(corpus):
    def peak(count):
        corpus.add("all.jsonl", json_lines(*((f"d{n}", f"{n}" * 5000) for n in range(count))))
        tracemalloc.start()
        assert discas.convert(corpus.texts, corpus.out, to="jsonl", prune=True).written == count
        held = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return held

    peak(1)
    # Both files fill the readers' buffers. The further texts are five times the margin.
    assert peak(500) < peak(150) + 1_000_000
