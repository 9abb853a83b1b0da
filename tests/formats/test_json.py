import gzip
import json

import pytest
from format_support import EXAMPLES, edu_texts, read, saved, write
from support import bridge, layers, tokenised

from discas.annotators.readers.json import JsonReader
from discas.core.errors import InputError
from discas.formats.native.json_output import to_json


def test_the_documented_fields(tmp_path):
    assert write([bridge()], tmp_path, "json") == set()
    fields = json.loads((tmp_path / "note.json").read_bytes())
    assert [fields[name] for name in ("format_version", "id", "language")] == [1, "note", "en"]
    assert fields["sentences"] == [{"begin": 0, "end": 50}]
    assert fields["edus"] == [
        {"begin": 0, "end": 32, "parent": None, "spans": [[0, 11], [26, 32]]},
        {"begin": 12, "end": 25, "parent": 0, "spans": [[12, 25]]},
        {"begin": 33, "end": 50, "parent": None, "spans": [[33, 50]]},
    ]
    assert fields["relations"] == [
        {
            "type": "Explicit",
            "senses": ["Temporal.Synchronous"],
            "confidence": None,
            "connective": {"spans": [[33, 37]], "text": "when"},
            "arg1": {"spans": [[0, 32]], "text": "The bridge, which is old, shakes"},
            "arg2": {"spans": [[38, 50]], "text": "trucks pass."},
        }
    ]


def test_without_gold_there_is_only_syntax(tmp_path):
    write([bridge()], tmp_path, "json")
    assert layers(read(tmp_path, gold=False)[0]) == layers(bridge().without_discourse())


def test_spans_without_tokens_are_enough(tmp_path):
    fields = {"text": "Rainwe stay", "edus": [{"begin": 0, "end": 4}, {"begin": 4, "end": 11}]}
    [document] = read(saved(tmp_path / "own.json", json.dumps(fields)))
    assert (document.id, edu_texts(document)) == ("own", ["Rain", "we stay"])


def test_json_lines_with_id_and_text(tmp_path):
    lines = '\ufeff{"id": 7, "text": "A\\r\\nb", "url": "x"}\r\n\r\n{"text": "c\u2028d"}'
    documents = read(saved(tmp_path / "all.jsonl.gz", gzip.compress(lines.encode())))
    assert [(d.id, d.text) for d in documents] == [("7", "A\r\nb"), ("all-3", "c\u2028d")]


def test_a_document_stays_on_one_line(tmp_path):
    write([tokenised("a\u2028b\x85c\nd")], tmp_path, "jsonl")
    assert len((tmp_path / "output.jsonl").read_text(encoding="utf-8").splitlines()) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "b"}', "text: field required"),
        ('{"text": 3}', "text: input should be a valid string"),
        ('{"text": "a"', "invalid JSON"),
        ('["a"]', "input should be an object"),
        ("[" * 100_000, "invalid JSON: recursion limit"),
    ],
    ids=["no text", "number", "cut", "list", "deep"],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=f"all.jsonl:2: {message}"):
        read(saved(tmp_path / "all.jsonl", '{"text": "Fine."}\n' + line))


@pytest.mark.parametrize(
    ("layer", "change", "message"),
    [
        ("tokens", {"end": 6}, r"tokens\[1\] is 4\.\.10"),
        ("tokens", {"head": 99}, r"tokens\[0\]\.head is 99"),
        ("tokens", {"head": 0}, "circle"),
        ("edus", {"end": 99}, r"edus\[0\] has the span 0\.\.99"),
        ("edus", {"confidence": 2}, r"edus\[0\]\.confidence"),
        ("constituents", {"parent": 3}, r"constituents\[0\]\.parent"),
        ("relations", {"type": "Explict"}, "Did you mean 'Explicit'"),
        ("relations", {"arg1": {"spans": [[3, 4]]}}, r"relations\[0\] .* holds no token"),
    ],
)
def test_a_wrong_field_is_named(tmp_path, layer, change, message):
    fields = to_json(bridge())
    fields[layer][0].update(change)
    with pytest.raises(InputError, match=f"note.json: .*{message}"):
        read(saved(tmp_path / "note.json", json.dumps(fields)))


def test_a_later_version_is_refused(tmp_path):
    with pytest.raises(InputError, match="format_version is 2"):
        read(saved(tmp_path / "note.json", '{"format_version": 2, "text": ""}'))


def test_other_json_is_left_to_its_reader(tmp_path):
    write([bridge()], tmp_path, "json", "cas-json", "conll-json")
    assert [path.name for path in tmp_path.iterdir() if JsonReader.claims(path)] == ["note.json"]


def test_offsets_that_an_edit_has_moved_get_a_notice(tmp_path):
    fields = to_json(bridge())
    fields["text"] = "So " + fields["text"]
    [document] = read(saved(tmp_path / "note.json", json.dumps(fields)))
    assert "begin or end with a space" in document.notices[0]


CASES = EXAMPLES.parent / "tests" / "cases"


def test_an_array_holds_several_documents(tmp_path):
    assert [(d.id, d.text) for d in read(CASES / "array.json")] == [
        ("one", "It rained, so we stayed in."),
        ("two", "Then it stopped."),
    ]
    path = saved(tmp_path / "all.json", '\ufeff[\r\n {"text": "a"},\r\n {"text": "b"}\r\n]\r\n')
    assert [(d.id, d.text) for d in read(path)] == [("all-1", "a"), ("all-2", "b")]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (',\n{"txt": "b"}]', ":3: text: field required"),
        ('\n{"text": "b"}]', ":2: invalid JSON: expecting a comma"),
        (',\n{"text": "b"}', ":3: invalid JSON"),
        (']\n[{"text": "b"}]', ":2: invalid JSON"),
    ],
)
def test_a_fault_in_an_array_is_placed(tmp_path, rest, message):
    with pytest.raises(InputError, match="all.json" + message):
        read(saved(tmp_path / "all.json", '[\n{"text": "a"}' + rest))


def test_tokens_may_be_strings(tmp_path):
    [document] = read(CASES / "string-tokens.jsonl", gold=False)
    assert " ".join(token.form for token in document.tokens) == "It rained , so we stayed in ."
    assert (document.tokens[2][:2], document.metadata["year"]) == ((9, 10), 2019)
    for tokens, message in (('"Go", "in"', r"tokens\[1\] is 'in' where"), ('"Go"', "end before")):
        with pytest.raises(InputError, match=message):
            read(saved(tmp_path / "a.jsonl", f'{{"text": "Go on", "tokens": [{tokens}]}}'))
