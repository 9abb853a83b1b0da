import json

import pytest
from format_support import EXAMPLES, read, saved, words, write
from support import bridge, layers, tokenised

from discas.annotators.writers.conll import ConllJsonWriter, ConllParameters
from discas.cli.main import execute
from discas.core.errors import InputError
from discas.core.layers.relations import RELATIONS
from discas.core.values import Relation


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def folder(tmp_path, text, *spans, id="note"):
    entries = [[w, {"CharacterOffsetBegin": b, "CharacterOffsetEnd": e}] for w, b, e in spans]
    parses = {id: {"sentences": [{"words": entries, "parsetree": "(())\n"}]}}
    saved(tmp_path / "set" / "raw" / "note", text)
    return saved(tmp_path / "set" / "parses.json", json.dumps(parses, indent=1)).parent


def test_the_scorers_lines(tmp_path):
    write([bridge()], tmp_path, "conll-json")
    assert lines(tmp_path / "output.json") == [
        {
            "DocID": "note",
            "Type": "Explicit",
            "Sense": ["Temporal.Synchrony"],
            "Arg1": {"TokenList": list(range(8))},
            "Arg2": {"TokenList": [9, 10, 11]},
            "Connective": {"TokenList": [8]},
        }
    ]


def test_what_has_no_counterpart_is_reported_or_kept(tmp_path):
    document = tokenised("a b c d e")
    manner = "Expansion.Manner.Arg2-as-manner"
    document.relations = [
        Relation("Hypophora", (), (0,), (1,), ("Hypophora",)),
        Relation("Implicit", (), (1,), (2,), (manner,)),
        Relation(
            "AltLexC", (3,), (2,), (4,), (manner, "Comparison.Contrast", "Expansion.Conjunction")
        ),
        Relation("Explicit", (4,)),
    ]
    losses = " ".join(write([document], tmp_path, "conll-json"))
    [line] = lines(tmp_path / "output.json")
    assert (line["Type"], line["Sense"]) == ("AltLex", ["Comparison.Contrast"])
    for cause in ("Hypophora", manner, "AltLexC", "senses after the first", "lack an argument"):
        assert cause in losses
    write([document], tmp_path, "conll-json", senses="pdtb3")
    kept = [line["Sense"] for line in lines(tmp_path / "output.json")]
    assert kept == [["Hypophora"], [manner], [manner]]


def test_two_documents_of_one_id_stay_apart():
    writer = ConllJsonWriter(ConllParameters())
    part = writer.render(bridge()).part
    [(_, pieces)] = writer.collect([("a/note", part), ("b/note", part)])
    assert [json.loads(piece)["DocID"] for piece in pieces] == ["note", "b/note"]


def test_a_folder_gives_relations_only_as_gold(tmp_path):
    write([bridge()], tmp_path, "conll", senses="pdtb3")
    assert lines(tmp_path / "relations.json")[0]["Connective"] == {
        "CharacterSpanList": [[33, 37]],
        "RawText": "when",
        "TokenList": [[33, 37, 8, 0, 8]],
    }
    [gold], [plain] = read(tmp_path), read(tmp_path, gold=False)
    assert (gold.relations, gold.constituents) == (bridge().relations, bridge().constituents)
    assert layers(plain) == layers(gold.without_discourse())


def test_a_full_stop_given_twice_keeps_the_token_numbers(tmp_path):
    [document] = read(folder(tmp_path, "Acme Inc.", ("Acme", 0, 4), ("Inc.", 5, 9), (".", 8, 9)))
    assert words(document, range(3)) == "Acme Inc ."


def test_a_raw_text_may_have_other_line_ends_but_no_other_words(tmp_path):
    [document] = read(folder(tmp_path, "Oh\r\nyes", ("Oh", 0, 2), ("yes", 3, 6)))
    assert [token[:3] for token in document.tokens] == [(0, 2, "Oh"), (4, 7, "yes")]
    with pytest.raises(InputError, match=r"'yes' is not at 3\.\.6 .*is the original"):
        read(folder(tmp_path, "Oh my yes", ("Oh", 0, 2), ("yes", 3, 6)))


def test_an_id_cannot_name_a_file_outside_raw(tmp_path):
    saved(tmp_path / "other", "Oh")
    with pytest.raises(InputError, match="is not in the folder raw/"):
        read(folder(tmp_path, "Oh", ("Oh", 0, 2), id="../../other"))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("parses.json", '"words"', '"wards"', r":1: sentences\[0\]\.words: field required"),
        ("parses.json", '"words"', "words", ":1: invalid JSON"),
        ("parses.json", "ROOT-0", "ROOT-77", ":1: in sentence 1 .*dependency"),
        ("relations.json", "37,8,", "37,80,", ":1: a TokenList points past"),
        ("relations.json", '"DocID"', '"Doc"', ":1: DocID: field required"),
    ],
)
def test_faults_are_named(tmp_path, file, old, new, message):
    write([bridge()], tmp_path, "conll")
    saved(tmp_path / file, (tmp_path / file).read_text(encoding="utf-8").replace(old, new))
    with pytest.raises(InputError, match=file + message):
        read(tmp_path)


def test_the_trial_set_comes_back_as_it_was(format_samples, tmp_path):
    sample = format_samples / "conll2016"
    [document] = read(sample)
    assert (len(document.relations), document.notices) == (29, [])
    write([document], tmp_path, "conll")
    assert layers(read(tmp_path)[0]) == layers(document)

    def essence(path):
        return sorted(
            (r["Type"], r["Sense"], *(r[p]["TokenList"] for p in ("Connective", "Arg1", "Arg2")))
            for r in lines(path / "relations.json")
        )

    assert essence(tmp_path) == essence(sample)


def test_a_document_without_relations_is_annotated_if_its_folder_is(tmp_path, caplog):
    path = folder(tmp_path, "Go", ("Go", 0, 2))
    assert not read(path)[0].is_annotated("Connective")
    saved(path / "relations.json", '{"DocID": "other"}\n')
    assert (read(path, gold=False)[0].marked_layers, caplog.messages) == ([], [])
    assert read(path)[0].marked_layers == list(RELATIONS.names)
    assert "relations of 1 document(s) that are not in parses.json, such as 'other'" in caplog.text


def test_a_run_on_the_tasks_data_says_what_its_scorer_needs(tmp_path, capsys):
    write(read(EXAMPLES / "bridge.conllu"), tmp_path / "set", "conll")
    command = ["run", "paper-clac", f"{tmp_path}/set", "--to", "conll-json", "-o"]
    assert execute([*command, f"{tmp_path}/a"]) == 0
    assert capsys.readouterr().err.count("Add --trim-punctuation") == 1
    assert execute([*command, f"{tmp_path}/b", "--trim-punctuation"]) == 0
    assert "--trim-punctuation" not in capsys.readouterr().err
    assert len(lines(tmp_path / "a/output.json")) == len(lines(tmp_path / "b/output.json")) > 0
