import cassis
import numpy as np
import pytest
from support import bridge, layers, tokenised

from discas.core.cas import uima
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.core.spans import edu_parents, edu_parts, flat_segments, paragraph_starts
from discas.core.values import Boundary, Chunk, Edu, Relation, Span, Token, Word
from discas.storage.files import atomic_file, read_text
from discas.storage.model_files import load_model, save_model

OWN_TYPE = """<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types>
<typeDescription><name>my.Hedge</name><supertypeName>uima.tcas.Annotation</supertypeName>
</typeDescription></types></typeSystemDescription>"""


def test_every_layer_survives_xmi():
    document = bridge()
    words = (Word("de", "de", "ADP"), Word("le", "le", "DET"))
    document.tokens = [document.tokens[0]._replace(words=words), *document.tokens[1:]]
    document.chunks = [Chunk(0, 2, "NP"), Chunk(0, 7, "NP", "projection")]
    document.boundaries = [Boundary("left", 0.25, 0.75, 0.0, 0.0, 0.5)] + [Boundary()] * 11
    document.relations += (
        Relation("Implicit", (), (0, 1, 7), (3, 4), ("A.B", "C.D"), "so", 0.5, 0.25, 0.75),
    )
    expected = layers(document)
    loaded = Document.from_cas(cassis.load_cas_from_xmi(document.cas.to_xmi(), uima.typesystem()))
    assert layers(loaded) == expected
    assert (loaded.id, loaded.language) == ("note", "en")


def test_assigning_a_layer_replaces_it_and_keeps_unchanged_annotations():
    document = bridge()
    kept = uima.select(document.cas, uima.EDU)[-1]
    document.edus = [Edu(0, 3), Edu(3, 8), Edu(8, 12)]
    edus = uima.select(document.cas, uima.EDU)
    assert [edu.begin for edu in edus] == [0, 12, 33]
    assert edus[-1] is kept


def test_changes_made_through_cassis_are_seen():
    document = tokenised("Stay if you like.")
    assert document.relations == ()
    cas = document.cas
    cas.add(uima.create(cas, uima.CONNECTIVE, begin=5, end=7))
    assert document.relations == (Relation(connective=(1,)),)


def test_new_tokens_keep_the_characters_of_edus():
    document = tokenised("well-made things last.")
    document.edus = [Edu(0, 4), Edu(4, 6)]
    document.tokens = [Token(0, 9, "well-made"), *document.tokens[3:]]
    assert document.edus == (Edu(0, 2), Edu(2, 4))
    assert document.sentences == (Span(0, 4),)


def test_own_types_do_not_leak_into_other_documents():
    document = bridge()
    assert not document.cas.typesystem.contains_type("my.Hedge")
    document.declare_types(OWN_TYPE)
    document.cas.add(uima.create(document.cas, "my.Hedge", begin=0, end=3))
    assert document.has("my.Hedge")
    assert not bridge().cas.typesystem.contains_type("my.Hedge")
    document.clear("my.Hedge")
    assert not document.has("my.Hedge")


def test_without_discourse_keeps_syntax_alone():
    stripped = bridge().without_discourse()
    assert (stripped.edus, stripped.relations) == ((), ())
    assert stripped.tokens == bridge().tokens


def test_nesting_arithmetic():
    edus = bridge().edus
    assert edu_parents(edus) == [None, 0, None]
    assert edu_parts(edus) == [[(0, 3), (7, 8)], [(3, 7)], [(8, 12)]]
    assert flat_segments(edus, 12) == [(0, 3), (3, 7), (7, 8), (8, 12)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_only_a_blank_line_starts_a_paragraph(newline):
    document = tokenised("a\nb\n \nc\n\nd".replace("\n", newline))
    assert paragraph_starts(document.text, document.tokens) == [0, 2, 3]


def test_text_that_is_not_utf8_names_the_line_and_the_option(tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes("one\ndéjà".encode("cp1252"))
    with pytest.raises(InputError, match=r"old.txt:2: .*--encoding"):
        read_text(path)
    assert read_text(path, "cp1252") == "one\ndéjà"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.json"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out.json", "old")]


def test_a_model_with_a_pickle_is_refused(tmp_path):
    save_model(tmp_path, "sense", {"classes": ["a"]}, {"weights": np.ones(2)})
    assert load_model(tmp_path, "sense").arrays["weights"].tolist() == [1, 1]
    np.savez(tmp_path / "arrays.npz", weights=np.array([{}], dtype=object))
    with pytest.raises(ConfigurationError, match="damaged"):
        load_model(tmp_path, "sense")
