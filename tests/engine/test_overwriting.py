"""discas replaces only files that it wrote, and a later run loses nothing of an earlier one."""

import gzip
import io
import json
import random
import shutil
import sys
from pathlib import Path

import pytest
from batch_support import collected, contents, text_of, visible

import discas
from discas.cli.main import execute

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("name", "to"),
    [
        ("d001.json", "json"),
        ("index.html", "html"),
        ("TypeSystem.xml", "xmi"),
        ("relations.csv", "csv"),
        ("raw/d001", "conll"),
    ],
)
def test_a_strangers_file_is_refused_before_any_work(corpus, write, capsys, name, to):
    corpus.fill(2)
    theirs = write(f"out/{name}", "mine")
    assert corpus.run("--to", to) == 2
    error = capsys.readouterr().err
    assert str(theirs) in error and "--overwrite" in error
    assert corpus.diary("loads") == [] and contents(corpus.out) == {name: b"mine"}
    assert corpus.run("--to", to, "--overwrite") == 0
    assert theirs.read_bytes() != b"mine"
    assert corpus.run("--to", to) == 0


def test_the_name_is_foreseen_from_the_id_inside_a_file(corpus, write):
    corpus.add("file.json", json.dumps({"id": "inner", "text": "One."}))
    write("out/file.json", "mine")
    assert corpus.run() == 0
    write("other/inner.json", "mine")
    assert corpus.run(out="other") == 2


@pytest.mark.parametrize("name", ["d000.json", "output.jsonl"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda path: path.write_text(path.read_text().replace("ends", "ENDS")), "edited"),
        (lambda path: path.chmod(0o444), "read-only"),
        (lambda path: path.symlink_to(path.rename(path.with_name("moved"))), "no record"),
    ],
)
def test_a_file_that_the_user_has_changed_is_theirs(corpus, capsys, name, change, cause):
    corpus.fill(2)
    assert corpus.run() == 0
    change(corpus.out / name)
    before = contents(corpus.out)
    assert corpus.run() == 2
    assert cause in capsys.readouterr().err and contents(corpus.out) == before


def test_resume_leaves_an_edited_file_that_is_up_to_date(corpus):
    corpus.fill(1)
    assert corpus.run() == 0
    (corpus.out / "d000.json").write_text("corrected")
    corpus.fill(2)
    assert corpus.redone() == ["d001"]
    assert (corpus.out / "d000.json").read_text() == "corrected"


def test_gold_beside_a_packed_input_stays(corpus):
    for name in ("bridge.conllu", "bridge.ptb"):
        shutil.copy(EXAMPLES / name, corpus.texts)
    packed = corpus.add(
        "bridge.conllu.gz", gzip.compress((EXAMPLES / "bridge.conllu").read_bytes())
    )
    before = contents(corpus.texts)
    with pytest.raises(discas.ConfigurationError, match=r"bridge.conllu .*bridge.ptb "):
        discas.convert(packed, corpus.texts, to="conllu")
    assert contents(corpus.texts) == before


def test_later_runs_keep_the_earlier_documents(corpus, write, monkeypatch):
    formats = ["json", "jsonl", "html"]
    first, second = write("x/a.txt", "First."), write("y/a.txt", "Second.")
    for path in (first, second, write("y/b.txt", "Third.")):
        discas.convert(path, "out", to=formats)
    for text in (b"Piped.", b"Piped again."):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
        discas.convert("-", "out", to=formats)
    first.write_text("Mended.")
    discas.convert(first, "out", to=formats)
    assert collected("out") == ["Mended.", "Second.", "Third.", "Piped.", "Piped again."]
    names = ["a", "a-2", "b", "stdin", "stdin-2"]
    assert [text_of(f"out/{name}.json") for name in names] == collected("out")
    assert all(f"{name}.html" in Path("out/index.html").read_text() for name in names)
    Path("out/b.html").unlink()
    discas.convert(first, "out", to="html")
    assert "b.html" not in Path("out/index.html").read_text()


def test_an_input_that_holds_another_document_each_time(corpus, write):
    for id in ("one", "two", "three"):
        path = write("in.json", json.dumps({"id": id, "text": id}))
        discas.convert(path, "out", to=["json", "jsonl"], keep_missing=True)
    assert sorted(collected("out")) == ["one", "three", "two"]


def test_a_document_and_a_collection_never_share_a_file(corpus, write):
    discas.convert(write("output.txt", "One."), "out", to="json")
    with pytest.raises(discas.ConfigurationError, match="other results"):
        discas.convert(write("b.txt", "Two."), "out", to="conll-json")


@pytest.mark.parametrize("output", ["a.json", "output.jsonl"])
def test_an_output_that_is_converted_in_place_is_the_same_document(corpus, write, output):
    discas.convert(write("a.txt", "One."), "out", to=["json", "jsonl"])
    discas.convert(f"out/{output}", "out", to="brackets")
    assert sorted(visible(Path("out"))) == ["a.brackets", "a.json", "output.jsonl"]


def test_a_folder_that_was_emptied_starts_anew(corpus, write):
    discas.convert(write("x/a.txt", "First."), "out", to=["json", "jsonl"])
    for name in visible(Path("out")):
        Path("out", name).unlink()
    discas.convert(write("y/a.txt", "Second."), "out", to=["json", "jsonl"])
    assert collected("out") == [text_of("out/a.json")] == ["Second."]


def test_without_its_record_a_collection_is_not_replaced(corpus, write):
    discas.convert(write("a.txt", "First."), "out", to="jsonl")
    Path("out/.discas-record").unlink()
    for _ in range(2):
        with pytest.raises(discas.ConfigurationError, match="--overwrite"):
            discas.convert(write("b.txt", "Second."), "out", to="jsonl")


def test_companions_stay_only_with_the_analysis_that_they_are_of(corpus, caplog):
    given = Path(shutil.copy(EXAMPLES / "corpus/bridge.json", corpus.texts))
    discas.convert(given, "out", to="rels")
    discas.convert(given, "out", to="conllu")
    assert sorted(visible(Path("out"))) == ["bridge.conllu", "bridge.ptb", "bridge.rels"]
    given.write_text(json.dumps({"id": "bridge", "text": "Another text."}))
    discas.convert(given, "out", to="conllu")
    assert sorted(visible(Path("out"))) == ["bridge.conllu", "bridge.rels"]
    assert Path("out/bridge.rels").read_text().count("\n") == 1
    assert "bridge.ptb was of an earlier analysis" in caplog.text
    Path("out/bridge.rels").unlink()
    discas.convert(given, "out", to="conllu")
    Path("out/bridge.rels").write_text("mine")
    with pytest.raises(discas.ConfigurationError, match=r"bridge\.rels"):
        discas.convert(given, "out", to="conllu")
    discas.convert(given, "out", to="conllu", overwrite=True)
    assert sorted(visible(Path("out"))) == ["bridge.conllu", "bridge.rels.old"]
    assert Path("out/bridge.rels.old").read_text() == "mine"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["inception-layers", "-o"], "TypeSystem.xml"),
        (["evaluate", *[str(EXAMPLES / "corpus")] * 2, "--html"], "bridge.html"),
        (["evaluate", *[str(EXAMPLES / "corpus")] * 2, "--html"], "index.html"),
    ],
)
def test_the_other_commands(corpus, write, capsys, command, name):
    for _ in range(2):
        write(f"out/{name}", "mine")
        before = contents(corpus.out)
        assert execute([*command, "out"]) == 2
        assert "--overwrite" in capsys.readouterr().err and contents(corpus.out) == before
        assert execute([*command, "out", "--overwrite"]) == execute([*command, "out"]) == 0


@pytest.mark.parametrize("seed", range(6))
def test_random_runs_change_nothing_of_the_users_and_lose_no_document(corpus, write, seed):
    chance, out = random.Random(seed), corpus.out
    inputs = [f"{folder}/{name}.txt" for folder in "xy" for name in ("a", "A", "b", "index")]
    targets = ["a.json", "a-2.json", "b.brackets", "b.rels", "output.jsonl", "notes.txt"]
    current = {name: f"{name} first" for name in inputs}
    expected = {"json": {}, "jsonl": {}, "brackets": {}, "conllu": {}}
    users, edited, runs = {}, {}, 0
    for step in range(36):
        action, name = chance.random(), chance.choice(inputs)
        if action < 0.25:
            current[name] = f"{name} step {step}"
        elif action < 0.35 and not (out / (target := chance.choice(targets))).exists():
            users[target] = write(f"out/{target}", f"mine {step}").read_bytes()
        elif action < 0.45 and users:
            (out / users.popitem()[0]).unlink()
        elif action < 0.55 and edited:
            target, content = edited.popitem()
            (out / target).write_bytes(content[:-1])
        elif action < 0.55 and (ours := sorted(visible(out).keys() - users.keys())):
            target = chance.choice(ours)
            edited[target] = (out / target).read_bytes() + b" "
            (out / target).write_bytes(edited[target])
        else:
            names, formats = chance.sample(inputs, 2), chance.sample(sorted(expected), 2)
            before = contents(out)
            try:
                paths = [write(name, current[name]) for name in names]
                summary = discas.convert(paths, out, to=formats, resume=chance.random() < 0.5)
            except discas.ConfigurationError as error:
                assert any(name in str(error) for name in users | edited)
                assert contents(out) == before
            else:
                assert not summary.failed
                runs += 1
                # The other formats in which the folder has any of them are written too.
                for format in {*formats, *(f for f in expected if expected[f].keys() & names)}:
                    expected[format] |= {name: current[name] for name in names}
        assert {name: (out / name).read_bytes() for name in users | edited} == users | edited
        for format, texts in expected.items():
            files = [path for path in out.glob(f"*.{format}") if path.name not in users]
            whole = "".join(path.read_text() for path in files)
            assert all(whole.count(text) == 1 for text in texts.values())
            assert (whole.count("\n") if format == "jsonl" else len(files)) == len(texts)
    assert runs > 1


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_stage_that_calls_exit_fails_its_document(corpus, capsys, workers):
    corpus.fill(3, d001="EXIT")
    assert corpus.run("--workers", workers) == 1
    assert "d001.txt: in stage 'cue': the code called sys.exit(0)" in capsys.readouterr().err
    assert len(collected(corpus.out)) == 2


def test_printed_documents_stand_apart(corpus, capsys):
    def printed(to):
        discas.convert([EXAMPLES / f"corpus/{name}.json" for name in ("bridge", "orchard")], to=to)
        return capsys.readouterr().out

    assert "\n\n# orchard\n" in printed("text")
    assert printed("cas-json").count('\n{"%TYPES"') == 1
    assert printed("rels").count("unit1_toks") == 1
    corpus.fill(2)
    discas.convert(corpus.texts, to="brackets")
    assert capsys.readouterr().out.startswith("This is d000. It ends here.\n\nThis is d001.")


@pytest.mark.parametrize("more", [[], ["--overwrite"]])
def test_one_format_never_replaces_anothers_file(tmp_path, capsys, more):
    formats = ["--to", "conllu", "--to", "disrpt"]
    given = str(EXAMPLES / "bridge.conllu")
    assert execute(["convert", given, "-o", str(tmp_path / "out"), *formats, *more]) == 2
    assert "two of the formats both write bridge.conllu" in capsys.readouterr().err
