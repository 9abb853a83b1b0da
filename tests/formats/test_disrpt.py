import pytest
from format_support import EXAMPLES, edu_texts, read, saved, table, words, write
from support import bridge

from discas.core.errors import ConfigurationError, InputError
from discas.core.layers.relations import RELATIONS

HEADER = "doc\tunit1_toks\tunit2_toks\tdir\trel_type\torig_label\n"
SEGMENTS = table("""
    # newdoc id = a
    1 Paul | Seg=B-seg
    2 tired | Seg=B-seg
    3 left | MSeg=B-seg|Seg=B-seg
    4 town | MSeg=B-seg|Seg=O
    5 smiling | Seg=B-seg
""")
NESTING = HEADER + "a\t1,3-4\t2\t1<2\tnone\tcomment\na\t1,3-4\t5\t1>2\tnone\tframe\n"


def corpus(tmp_path, marks=SEGMENTS, rels=NESTING, name="fra.sdrt.toy_dev.conllu"):
    saved((tmp_path / name).with_suffix(".rels"), rels)
    return saved(tmp_path / name, marks)


def test_units_with_a_comma_are_nested_edus(tmp_path):
    [document] = read(corpus(tmp_path))
    assert edu_texts(document) == ["Paul tired left town", "tired", "smiling"]
    assert [edu.label for edu in document.edus] == ["frame", "comment", ""]
    assert (document.language, document.relations) == ("fr", ())


def test_without_gold_nothing_is_read_from_the_marks(tmp_path):
    [document] = read(corpus(tmp_path, rels="not even a header"), gold=False)
    assert (document.text, document.edus) == ("Paul tired left town smiling", ())


def test_tok_has_no_sentences_and_rels_finds_its_words(tmp_path):
    [document] = read(corpus(tmp_path, name="toy.tok").with_suffix(".rels"))
    assert (len(document.tokens), document.sentences, len(document.edus)) == (5, (), 3)


def test_rels_alone_says_what_is_missing(tmp_path):
    with pytest.raises(InputError, match=r"toy\.conllu or toy\.tok"):
        read(saved(tmp_path / "toy.rels", NESTING))


def test_a_folder_has_splits_and_gives_each_document_once(tmp_path):
    corpus(tmp_path)
    corpus(tmp_path, name="fra.sdrt.toy_dev.tok")
    saved(tmp_path / "fra.sdrt.toy_train.conllu", table("# newdoc id = b\n1 Oui"))
    assert [document.id for document in read(tmp_path)] == ["a", "b"]
    assert [document.id for document in read(tmp_path, split="train")] == ["b"]
    with pytest.raises(ConfigurationError, match="Valid choices: dev, train"):
        read(tmp_path, split="valid")


def test_a_folder_with_other_documents_is_no_corpus(tmp_path):
    saved(tmp_path / "my_train.conllu", table("1 Choo"))
    saved(tmp_path / "note.txt", "Hello")
    assert [document.text for document in read(tmp_path)] == ["Choo", "Hello"]


def test_masked_documents_are_left_out_with_a_notice(tmp_path, caplog):
    documents = read(corpus(tmp_path, SEGMENTS + table("# newdoc id = m\n1 ___\n2 ____\n3 _")))
    assert [document.id for document in documents] == ["a"]
    assert "left out 1 document(s) whose text is masked" in caplog.text


def test_masked_chinese_with_its_punctuation(tmp_path):
    forms = ["_", "__", "\uff0c", "_", "\u201c", "_", "\u201d", "12", "。"]
    rows = "\n".join(f"{number} {form}" for number, form in enumerate(forms, 1))
    prose = "# newdoc id = form\n1 Sign\n2 here\n3 ____"
    documents = read(saved(tmp_path / "a.conllu", table(rows) + table(prose)))
    assert [document.id for document in documents] == ["form"]


@pytest.mark.parametrize(
    ("name", "links"),
    [
        ("deu.rst.toy_dev.conllu", [(2, 0, "frame"), (0, 1, "comment")]),
        ("fra.sdrt.annodis_dev.conllu", [(1, 0, "comment"), (0, 2, "frame")]),
    ],
)
def test_rows_between_edus_are_links(tmp_path, name, links):
    [document] = read(corpus(tmp_path, name=name))
    assert [link[:3] for link in document.links] == links
    assert not any(map(document.is_annotated, RELATIONS.names))


def test_rows_without_a_direction(tmp_path):
    [document] = read(EXAMPLES.parent / "tests" / "cases" / "no-direction.rels")
    [relation] = document.relations
    assert [words(document, part) for part in relation[1:4]] == ["but", "We voted", "we lost"]
    marks = table("1 If | Conn=B-conn\n2 wet\n3 stay")
    rels = HEADER + "toy\t1-2\t3\t_\texplicit\tcontingency.condition\n"
    assert read(corpus(tmp_path, marks, rels, "toy.conllu"))[0].relations[0][1:4] == (
        (0,),
        (2,),
        (1,),
    )


@pytest.mark.parametrize(
    ("kind", "layers"),
    [
        (None, ["Connective"]),
        ("explicit", ["Connective", "Arg1", "Arg2", "Relation:sense"]),
        ("implicit", list(RELATIONS.names)),
    ],
)
def test_a_document_without_relations_is_annotated_as_its_corpus_is(tmp_path, kind, layers):
    marks = "# newdoc id = a\n1 Go | Conn=O\n\n# newdoc id = b\n1 Go\n2 and | Conn=B-conn\n3 see"
    saved(tmp_path / "toy.conllu", table(marks))
    if kind:
        saved(tmp_path / "toy.rels", f"{HEADER}b\t1\t2-3\t1<2\t{kind}\texpansion.conjunction\n")
    assert read(tmp_path)[0].marked_layers == layers


def test_a_tok_file_that_is_masked_otherwise_has_the_same_words(tmp_path, caplog):
    saved(corpus(tmp_path).with_suffix(".tok"), SEGMENTS.replace("Paul", "____"))
    assert (len(read(tmp_path)), caplog.messages) == (1, [])


def test_a_tok_file_with_other_words_is_not_dropped(tmp_path, caplog):
    corpus(tmp_path / "loose", name="toy.conllu")
    saved(tmp_path / "loose" / "toy.tok", table("# newdoc id = a\n1 Other"))
    assert [d.text for d in read(tmp_path / "loose")] == ["Paul tired left town smiling", "Other"]
    saved(corpus(tmp_path / "whole").with_suffix(".tok"), table("1 Other"))
    assert len(read(tmp_path / "whole")) == 1
    assert "toy_dev.tok: passed over, for its words are not" in caplog.text


def test_each_row_takes_its_connective(tmp_path):
    marks = "1 If | Conn=B-conn\n2 wet\n3 stay\n4 and | Conn=B-conn\n5 then | Conn=B-conn\n6 read"
    rows = [
        "1-2\t3\t1>2\texplicit\tcontingency.condition.arg2-as-cond",
        "3\t4-6\t1<2\texplicit\texpansion.conjunction",
        "3\t4-6\t1<2\taltlex\ttemporal.asynchronous;expansion",
    ]
    rels = HEADER + "".join(f"toy\t{row}\r\n" for row in rows)
    [document] = read(corpus(tmp_path, table(marks), "\ufeff" + rels, "toy.conllu"))
    assert [
        (r.type, *(words(document, p) for p in r[1:4]), r.senses) for r in document.relations
    ] == [
        ("Explicit", "If", "stay", "wet", ("Contingency.Condition.Arg2-as-cond",)),
        ("Explicit", "and", "stay", "then read", ("Expansion.Conjunction",)),
        ("AltLex", "then", "stay", "and read", ("Temporal.Asynchronous", "Expansion")),
    ]


def test_an_edited_seg_mark_wins_over_the_brackets(tmp_path):
    write([bridge()], tmp_path, "conllu")
    path = tmp_path / "note.conllu"
    saved(path, path.read_text(encoding="utf-8").replace("Seg=O", "Seg=B-seg", 1))
    [document] = read(path)
    assert edu_texts(document)[:2] == ["The", "bridge,"]
    assert "Seg= alone is read" in document.notices[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t5\t", "\t5-9\t", ":3: '5-9' is not a list of ranges"),
        ("1>2", "left", ":3: the direction is 'left'"),
        ("\tframe", "", ":3: the header has 6 columns, and this line has 5"),
        ("unit1_toks", "first", ":1: the first line must name the columns"),
    ],
)
def test_a_malformed_row_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match="dev.rels" + message):
        read(corpus(tmp_path, rels=NESTING.replace(old, new)))


def test_an_empty_table_is_refused(tmp_path):
    saved(corpus(tmp_path).with_suffix(".rels"), "")
    with pytest.raises(InputError, match=r"dev\.rels: it is empty"):
        read(tmp_path)


def test_a_mistyped_relation_does_not_become_a_link_unnoticed(tmp_path):
    write([bridge()], tmp_path, "conllu", "rels")
    path = tmp_path / "note.rels"
    saved(path, path.read_text(encoding="utf-8").replace("\texplicit\t", "\texplict\t"))
    assert "such as 'explict', is no PDTB relation type" in read(tmp_path)[0].notices[-1]


def test_rows_of_an_unknown_document_get_a_notice(tmp_path, caplog):
    read(corpus(tmp_path, rels=NESTING.replace("\na\t", "\nA\t")))
    assert "rows of 1 document(s) that are not in fra.sdrt.toy_dev.conllu" in caplog.text


def test_a_discontinuous_connective_comes_back_whole(tmp_path):
    document = bridge()
    document.relations = [document.relations[0]._replace(connective=(0, 8), arg1=(1, 7))]
    write([document], tmp_path, "conllu", "rels")
    assert read(tmp_path)[0].relations == document.relations
