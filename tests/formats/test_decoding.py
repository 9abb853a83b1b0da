"""Every reader takes a byte order mark, then valid UTF-8, then the named encoding."""

import json

import pytest
from format_support import read, saved, table
from hypothesis import given, settings
from hypothesis import strategies as st

from discas.core import limits
from discas.core.errors import InputError
from discas.formats import sources
from discas.storage import files

WORD = "Café’s"
FILES = {
    "a.txt": WORD,
    "a.md": WORD,
    "a.srt": f"1\n00:00:01,000 --> 00:00:02,000\n{WORD}\n",
    "a.csv": f"id,text\n1,{WORD}\n",
    "a.tsv": f"id\ttext\n1\t{WORD}\n",
    "a.json": json.dumps({"text": WORD}, ensure_ascii=False),
    "a.jsonl": json.dumps({"text": WORD}, ensure_ascii=False),
    "a.conllu": table(f"1 {WORD}"),
    "a.tok": table(f"1 {WORD}"),
    "a.brackets": f"[{WORD}]",
    "a.rs3": f'<rst><header/><body><segment id="1">{WORD}</segment></body></rst>',
}
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("name", FILES)
def test_a_named_encoding_garbles_no_file_beside_it(tmp_path, name):
    marked = [("\ufeff" + FILES[name]).encode(each) for each in MARKED]
    for content in (*marked, FILES[name].encode(), FILES[name].encode("cp1252")):
        assert read(saved(tmp_path / name, content), encoding="cp1252")[0].text == WORD


@pytest.mark.parametrize("name", FILES)
def test_a_mark_needs_no_option_and_nothing_is_guessed(tmp_path, name):
    assert read(saved(tmp_path / name, FILES[name].encode("utf-16")))[0].text == WORD
    with pytest.raises(InputError, match=rf"{name}:\d: the text is not utf-8.*--encoding"):
        read(saved(tmp_path / name, FILES[name].encode("cp1252")))


@pytest.mark.parametrize(("text", "encoding"), [("Go on", "utf-16-be"), ("日本語", "iso2022_jp")])
def test_an_encoding_that_passes_for_utf_8(text, encoding):
    assert files.decode(text.encode(encoding), "a", encoding) == text
    assert files.decode(WORD.encode(), "a", encoding) == WORD


def test_a_damaged_file_with_a_mark_is_not_read_in_the_named_encoding():
    content = "\ufeffé\n".encode() + b"\xe9"
    with pytest.raises(InputError, match="a:2: the text is not utf-8"):
        files.decode(content, "a", "cp1252")
    assert files.decode(content, "a", "cp1252", errors="replace") == "é\n\ufffd"


@pytest.mark.parametrize("encoding", MARKED)
def test_a_mark_alone_is_an_empty_text(encoding, caplog):
    assert files.decode("\ufeff".encode(encoding), "a") == ""
    assert not caplog.records


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.text("aé€’\n", max_size=30), st.sampled_from(["utf-8", "cp1252", "utf-16", "utf-8-sig"]))
def test_a_streamed_file_is_decoded_like_a_whole_one(tmp_path_factory, text, encoding):
    path = saved(tmp_path_factory.mktemp("text") / "a", text.encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "_BLOCK_BYTES", 4)
        patch.setattr(sources, "_PIECE_LENGTH", 3)
        streamed = list(sources.stream_text(path, "cp1252"))
    assert streamed == files.read_text(path, "cp1252").splitlines(keepends=True)


def test_a_line_past_the_limit_is_named_and_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_PIECE_LENGTH", 4)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 20)
    path = saved(tmp_path / "a.jsonl", f'{{"text": "One"}}\n{"x" * 30}\n{{"text": "Two"}}')
    assert [line and line[10:13] for line in sources.lines_within_limit(path, "utf-8")] == [
        "One",
        None,
        "Two",
    ]
    with pytest.raises(InputError, match=r"a.jsonl:2: .*limit of 20 bytes"):
        list(sources.stream_text(path, "utf-8"))
