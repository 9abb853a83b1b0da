import gzip

import pytest
from format_support import EXAMPLES, read, saved, table, write
from support import layers

from discas.core.errors import InputError
from discas.core.reader_writer import ReadOptions
from discas.core.values import ROOT, Span
from discas.engine.config.components import load_component

BRIDGE = (EXAMPLES / "bridge.conllu").read_text(encoding="utf-8")


def parse(tmp_path, rows):
    return read(saved(tmp_path / "note.conllu", table(rows)))


@pytest.mark.parametrize("name", ["bridge", "musee"])
def test_the_text_is_rebuilt_with_its_paragraphs(name):
    [document] = read(EXAMPLES / f"{name}.conllu")
    assert document.text + "\n" == (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8")
    assert all(document.text[t.begin : t.end] == t.form for t in document.tokens)


def test_words_that_spell_their_token_are_cut_and_empty_nodes_are_skipped(tmp_path):
    [document] = parse(
        tmp_path,
        """
        1-2 Don't
        1 Do do AUX VB _ 3 aux
        2 n't not PART RB _ 3 advmod
        2.1 go go VERB
        3 stop stop VERB VB _ 0 root | SpaceAfter=No
        4 . . PUNCT . _ 3 punct
        """,
    )
    assert document.text == "Don't stop."
    assert [(t.form, t.head) for t in document.tokens] == [
        ("Do", 2),
        ("n't", 2),
        ("stop", ROOT),
        (".", 2),
    ]


def test_a_token_that_cannot_be_cut_keeps_its_words():
    [document] = read(EXAMPLES / "musee.conllu")
    du = next(token for token in document.tokens if token.form == "du")
    assert [(word.form, word.upos) for word in du.words] == [("de", "ADP"), ("le", "DET")]
    assert (du.upos, du.deprel, document.tokens[du.head].form) == ("ADP", "case", "château")


def test_a_text_comment_that_disagrees_with_the_tokens_gives_way(tmp_path):
    [document] = parse(tmp_path, "# text = Something else\n1 Yes | SpaceAfter=No\n2 !")
    assert document.text == "Yes!"


def test_each_newdoc_starts_a_document(tmp_path):
    documents = parse(tmp_path, "1 a\n\n# newdoc id = x y\n1 b\n\n1 c\n\n# newdoc\n1 d")
    assert [(d.id, d.text) for d in documents] == [("note-1", "a"), ("x y", "b c"), ("note-3", "d")]
    assert documents[1].sentences == (Span(0, 1), Span(1, 2))


def test_a_bad_document_costs_only_itself(tmp_path):
    rows = table("# newdoc id = a\n1 a\n\n# newdoc id = b\n1 b\n\n# newdoc id = c\n1 c")
    path = saved(tmp_path / "all.conllu", rows.encode().replace(b"\tb\t", b"\t\xe9\t"))
    reader = load_component("conll-syntax", "reader").create()
    first, second, third = reader.scan(path, ReadOptions())
    assert [reader.read(source, ReadOptions()).text for source in (first, third)] == ["a", "c"]
    with pytest.raises(InputError, match=r"all.conllu:5: .*--encoding"):
        reader.read(second, ReadOptions())


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("\ufeff" + BRIDGE, "utf-8"),
        (BRIDGE.replace("\n", "\r\n"), "utf-8"),
        (BRIDGE.replace("\n", " \n"), "utf-8"),
        ("\n\n" + BRIDGE.replace("\n\n", "\n\n\n").rstrip(), "utf-8"),
        (BRIDGE, "utf-16"),
        (BRIDGE.replace("\t", "   "), "utf-8"),
        (BRIDGE.replace("\n\n", "\n"), "utf-8"),
    ],
    ids=["bom", "crlf", "trailing spaces", "blank lines", "utf-16", "spaces", "no blanks"],
)
def test_files_as_people_save_them(tmp_path, content, encoding):
    [clean] = read(saved(tmp_path / "clean.conllu", BRIDGE))
    [other] = read(saved(tmp_path / "other.CONLLU", content.encode(encoding)), encoding=encoding)
    assert (other.id, layers(other)) == ("bridge", layers(clean))


def test_files_joined_with_cat_each_with_its_mark(tmp_path):
    parts = ["# newdoc id = a\n1 One", "1 more", "# newdoc id = b\n1 Two"]
    documents = read(saved(tmp_path / "all.conllu", "".join("\ufeff" + table(p) for p in parts)))
    assert [(d.id, d.text) for d in documents] == [("a", "One more"), ("b", "Two")]


def test_a_stray_head_costs_the_dependencies_of_its_sentence():
    [document] = read(EXAMPLES.parent / "tests" / "cases" / "stray-head.conllu")
    assert [(t.upos, t.head, t.deprel) for t in document.tokens] == [
        (upos, None, "") for upos in ("INTJ", "PRON", "AUX")
    ]
    assert "dependencies of 1 sentence(s)" in document.notices[0]
    assert "line 3" in document.notices[0]


@pytest.mark.parametrize("head", [1, 7, -1])
def test_other_sentences_keep_their_dependencies(tmp_path, head):
    [document] = parse(tmp_path, f"1 a _ _ _ _ 2\n2 b _ _ _ _ {head}\n\n1 c _ _ _ _ 0")
    assert [token.head for token in document.tokens] == [None, None, ROOT]


def test_gzip_with_trees_beside_it(tmp_path):
    saved(tmp_path / "bridge.ptb", (EXAMPLES / "bridge.ptb").read_bytes())
    [document] = read(saved(tmp_path / "bridge.conllu.gz", gzip.compress(BRIDGE.encode())))
    assert document.constituents
    assert layers(document) == layers(read(EXAMPLES / "bridge.conllu")[0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# text = a\n1 a a X\n", r":2: this line has spaces for tabs"),
        ("1\ta\ta\n", r":1: .*10 columns.* has 3\."),
        (table("1 a\n3 b"), r":2: .*'3' where 2 should follow"),
        (table("1 a _ _ _ _ 0\n2 b _ _ _ _ obj"), r":2: the head .* is 'obj'"),
        (table("1 a\n2-3 du\n2 de"), r":2: .*2-3 reaches past"),
        ("1\t" + "\t_" * 8, r":1: .*form .* is empty"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match="note.conllu" + message):
        read(saved(tmp_path / "note.conllu", content))


def test_the_writer_keeps_multiword_tokens_and_says_what_it_loses(tmp_path):
    [document] = read(EXAMPLES / "musee.conllu")
    losses = write([document], tmp_path, "conllu")
    assert losses == {"all but one dependency of a multiword token (written as dep)"}
    assert "3-4\tdu\t" in (tmp_path / "musee.conllu").read_text(encoding="utf-8")
    assert layers(read(tmp_path)[0]) == layers(document)


def test_raw_text_is_cut_by_rule_for_the_writer(tmp_path):
    [raw] = read(EXAMPLES / "bridge.txt", language="en")
    write([raw], tmp_path, "conllu")
    [document] = read(tmp_path)
    assert (document.text, len(document.sentences), raw.tokens) == (raw.text, 8, ())
