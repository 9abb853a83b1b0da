"""`Parser.pipe`, `discas.table`, a document's own accessors, and the spaCy component."""

import json
import pickle
from itertools import count, islice

import pytest
from findings_support import essays, stored
from format_support import EXAMPLES, read, saved
from support import bridge
from tree_support import tower

import discas


@pytest.fixture
def toy(tmp_path):
    stages = "Words", "Segments", "Connectives", "Arguments", "Senses"
    lines = "".join(f"  - {{id: {name.lower()}, use: 'toy_stages:{name}'}}\n" for name in stages)
    return saved(tmp_path / "toy.yaml", f"reader: {{use: text}}\nstages:\n{lines}")


def test_pipe_streams_strings_and_pairs(toy):
    parser = discas.load(toy)
    endless = (f"It shook when truck {number} passed." for number in count())
    assert [len(each.relations) for each in islice(parser.pipe(endless), 2)] == [1, 1]
    assert "truck 2" in next(endless)
    documents = parser.pipe(["One.", ("Two.", {"id": 7, "year": 1999}), ("", {})])
    assert [(each.id, each.text, each.metadata) for each in documents] == [
        ("0", "One.", {}),
        ("7", "Two.", {"year": 1999}),
        ("2", "", {}),
    ]
    for wrong in ("One text.", [None], [("One.", "A")]):
        with pytest.raises(TypeError):
            list(parser.pipe(wrong))


def test_from_a_data_frame_to_a_data_frame(toy):
    pandas = pytest.importorskip("pandas")
    rows = pandas.DataFrame({"year": [1999, None], "day": pandas.to_datetime(["2020-03-04", None])})
    pairs = zip(
        ["Go when told.", "Stop when red."], (row for _, row in rows.iterrows()), strict=True
    )
    documents = list(discas.load(toy).pipe(pairs))
    assert [each.to_json().get("metadata") for each in documents] == [
        {"year": 1999, "day": "2020-03-04 00:00:00"},
        None,
    ]
    frame = discas.table(documents)
    assert frame["arg2"].tolist() == ["told", "red"]
    assert frame["year"].isna().tolist() == [False, True]


def test_a_table_of_documents_or_of_their_folder(tmp_path):
    pytest.importorskip("pandas")
    documents = sorted(essays(), key=lambda document: document.id)
    frame = discas.table(documents)
    assert frame.groupby("grade").size().to_dict() == {"A": 5, "B": 4}
    assert frame.equals(discas.table(stored(tmp_path, *documents)))
    assert discas.table(documents, of="documents")["words"].tolist() == [10, 15, 10, 10]
    edus = discas.table(tower(), of="edus")
    assert edus["text"].tolist()[:2] == ["The tower, … is closed", "which leans,"]
    assert edus["depth"].tolist() == [0, 1, 0, 0]
    links = discas.table(tower().cas, of="links").set_index("relation")
    assert links.loc["causal-cause", "dependent_text"] == "because it cracked."
    assert list(discas.table([]).columns) == list(frame.columns[:-2])
    with pytest.raises(discas.ConfigurationError, match="Did you mean 'edus'"):
        discas.table(documents, of="edu")


def test_a_document_gives_its_json_and_the_text_of_its_parts(tmp_path):
    document = bridge()
    discas.convert(stored(tmp_path / "in", document), tmp_path / "out", to="json")
    assert json.loads((tmp_path / "out/note.json").read_text()) == document.to_json()
    assert list(map(document.text_of, document.edus)) == [
        "The bridge, shakes",
        "which is old,",
        "when trucks pass.",
    ]
    assert document.text_of(document.relations[0].arg2) == "trucks pass."


@pytest.fixture
def nlp():
    return pytest.importorskip("spacy").blank("en")


def texts(doc, group):
    return [span.text for span in doc.spans[group]]


def test_spacy_gets_span_groups_on_its_own_tokens(nlp, toy):
    text = " It shakes  when\n\nU.S. trucks pass. We don't mind."
    nlp.add_pipe("sentencizer")
    before = [token.text for token in nlp(text)]
    component = nlp.add_pipe("discas", config={"pipeline": str(toy)})
    doc = nlp(text)
    assert [token.text for token in doc] == before
    assert texts(doc, "edus") == ["It shakes  when\n\nU.S. trucks pass.", "We don't mind."]
    parts = [texts(doc, group) for group in ("arg1", "connectives", "arg2")]
    assert parts == [["shakes"], ["when"], ["U.S."]]
    assert [(span.id_, span.label_) for span in doc.spans["relations"]] == [("0", "Toy")]
    stored_again = type(doc)(nlp.vocab).from_bytes(doc.to_bytes())
    assert list(stored_again.spans["relations"].attrs["type"]) == ["Explicit"]
    assert texts(pickle.loads(pickle.dumps(component))(nlp.make_doc("Go when told")), "arg2") == [
        "told"
    ]
    assert [len(doc.spans["edus"]) for doc in nlp.pipe(["", " \n", "Go"])] == [0, 0, 1]


def test_spacy_s_parse_feeds_the_classic_stages(nlp):
    from spacy.tokens import Doc

    (document,) = read(EXAMPLES / "bridge.conllu")
    tokens = document.tokens
    doc = Doc(
        nlp.vocab,
        words=[token.form for token in tokens],
        heads=[index if t.head < 0 else t.head for index, t in enumerate(tokens)],
        deps=["ROOT" if token.head < 0 else token.deprel for token in tokens],
        lemmas=[token.lemma for token in tokens],
        pos=[token.upos for token in tokens],
        tags=[token.xpos for token in tokens],
        morphs=[token.feats for token in tokens],
    )
    doc = nlp.add_pipe("discas", config={"pipeline": "paper-edu-en"})(doc)
    edus = discas.load("paper-edu-en").document(document).edus
    assert [(span.start, span.end) for span in doc.spans["edus"]] == [edu[:2] for edu in edus]
    assert any(parent is not None for parent in doc.spans["edus"].attrs["parent"])
    assert sum(map(len, doc.spans["segments"])) == len(doc)


def test_a_wrong_setting_fails_when_the_component_is_added(nlp):
    with pytest.raises(discas.ConfigurationError, match="classic-en"):
        nlp.add_pipe("discas", config={"pipeline": "clasic-en"})
