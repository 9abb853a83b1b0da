"""Each check must fail for an annotator that breaks it, and pass for every bundled one."""

import itertools
import json
import re
from pathlib import Path

import pytest
from support import bridge

from discas import Annotator, Edu, ModelParameters, Parameters, Trainable
from discas.core.validity import faults
from discas.core.values import Boundary, Chunk, Constituent, Relation, Span, Token
from discas.engine.config import registry
from discas.engine.config.components import follow, load_component
from discas.engine.config.yaml_values import Origin
from discas.testing import check_annotator, samples

TYPES = Path(__file__).parents[1] / "promises/released/d97575d/released_flat/types.xml"
DOUBT = "org.example.Doubt"
COUNTER = itertools.count(1)


class SentenceEdus(Annotator):
    requires = frozenset({"Token", "Sentence"})
    provides = frozenset({"EDU"})

    def label(self, document):
        return ""

    def process(self, document):
        document.edus = [Edu(*span, None, self.label(document)) for span in document.sentences]
        self.afterwards(document)

    def afterwards(self, document):
        pass


class Learner(SentenceEdus, Trainable):
    Parameters = ModelParameters

    def label(self, document):
        return self.learnt

    def fit(self, training):
        self.learnt = training.documents[0].id

    def save(self, folder):
        (folder / "learnt.json").write_text(json.dumps(self.learnt))

    def load(self):
        self.learnt = json.loads((self.parameters.model / "learnt.json").read_text())


def variant(base=SentenceEdus, **members):
    return type("Variant", (base,), members)(base.Parameters())


def add_doubt(self, document, probability=0.5):
    cas = document.cas
    cas.add(cas.typesystem.get_type(DOUBT)(begin=0, end=0, probability=probability))


def count_documents(self, document):
    self.seen = getattr(self, "seen", 0) + 1
    return str(self.seen)


def retokenise(self, document):
    document.clear("Sentence", "Token")
    document.tokens = [Token(*m.span(), m[0]) for m in re.finditer(r"\w+", document.text)]
    document.sentences = [Span(0, len(document.tokens))] if document.tokens else ()


BREACHES = {
    "declarations: 'Tokens' is neither": variant(requires=frozenset({"Tokens"})),
    "declarations: it provides nothing": variant(provides=frozenset()),
    f"declarations: its `typesystem` does not declare {DOUBT}": variant(provides={DOUBT}),
    "declarations: it needs the resources encoder": variant(needs=("encoder",)),
    "validity: it declares Chunk, but gave none": variant(provides=frozenset({"EDU", "Chunk"})),
    "validity: on 'bridge', it fails with ZeroDivisionError": variant(label=lambda *_: 1 / 0),
    "validity: on 'bridge', two EDUs cross": variant(
        afterwards=lambda _, d: setattr(d, "edus", [Edu(0, 4), Edu(2, 6)])
    ),
    "validity: on 'bridge', it fails with ValueError(\"a document's text cannot change": variant(
        afterwards=lambda _, d: setattr(d.cas, "sofa_string", d.text + "!")
    ),
    "determinism: a second instance": variant(label=lambda *_: str(next(COUNTER))),
    "independence: the result for 'rain' depends": variant(label=count_documents),
    "provides: it changes Chunk,": variant(afterwards=lambda _, d: d.clear("Chunk")),
    f"provides: it changes {DOUBT},": variant(typesystem=TYPES, afterwards=add_doubt),
    "requires: it reads Connective, NonExplicit,": variant(
        label=lambda _, d: str(len(d.relations))
    ),
    "requires: it reads Token:lemma,": variant(label=lambda _, d: d.tokens[0].lemma),
    "requires: given only what it requires, on 'bridge', it fails with IndexError": variant(
        label=lambda _, d: d.chunks[0].label
    ),
    f"second run: on 'bridge', it doubles or changes {DOUBT}": variant(
        typesystem=TYPES,
        requires={"Sentence", DOUBT},
        provides={"EDU", DOUBT},
        afterwards=add_doubt,
    ),
    "given tokens: on 'bridge', it does not keep the given Token": variant(
        requires=frozenset(), provides=frozenset({"Token", "Sentence"}), process=retokenise
    ),
    "awkward documents: on 'empty', it fails with IndexError": variant(
        afterwards=lambda _, d: d.tokens[0]
    ),
    "awkward documents: on 'one word', it fails with IndexError": variant(
        afterwards=lambda _, d: d.tokens and d.tokens[1]
    ),
    "awkward documents: on 'odd characters', it fails with UnicodeEncodeError": variant(
        afterwards=lambda _, d: d.text.encode("latin-1")
    ),
    "xmi: 'bridge' cannot be written and read": variant(
        typesystem=TYPES, provides={"EDU", DOUBT}, afterwards=lambda s, d: add_doubt(s, d, "high")
    ),
    "xmi: on 'bridge', writing and reading changes EDU": variant(label=lambda *_: "a\x00"),
    "training: `fit` changes the training documents": variant(
        Learner, fit=lambda _, training: training.documents[0].clear("EDU")
    ),
    "training: the same documents and seed give another model": variant(
        Learner, fit=lambda self, _: setattr(self, "learnt", str(next(COUNTER)))
    ),
    "training: after `save` and `load`, it predicts something else": variant(
        Learner, load=lambda self: setattr(self, "learnt", "nothing")
    ),
}


@pytest.mark.parametrize("finding", BREACHES)
def test_a_breach_is_found(finding):
    with pytest.raises(AssertionError) as raised:
        check_annotator(BREACHES[finding])
    assert finding in str(raised.value)


def test_sound_annotators_pass_and_the_given_documents_stay_as_they_are():
    document = bridge()
    check_annotator(SentenceEdus(Parameters()), [document])
    assert document.edus == bridge().edus
    check_annotator(Learner(ModelParameters()))
    check_annotator(variant(label=lambda _, d: d.tokens[0].lemma), optional=["Token:lemma"])
    with pytest.raises(ValueError, match="at least one document"):
        check_annotator("tokenizer", [])


def with_token(index, **changes):
    tokens = list(bridge().tokens)
    tokens[index] = tokens[index]._replace(**changes)
    return tokens


@pytest.mark.parametrize(
    ("layer", "values", "fault"),
    [
        ("tokens", with_token(1, form="Bridge"), "form is not its text"),
        ("tokens", with_token(1, begin=2, form="e bridge"), "overlaps another"),
        ("tokens", with_token(1, head=12), "outside its sentence"),
        ("tokens", with_token(7, head=1), "in a circle"),
        ("sentences", [Span(0, 11)], "do not cover"),
        ("constituents", [Constituent(0, 2, "S"), Constituent(1, 3, "NP", 0)], "its parent"),
        ("chunks", [Chunk(0, 2, "NP"), Chunk(1, 3, "NP")], "base chunks overlap"),
        ("boundaries", [Boundary()], "for each token"),
        ("boundaries", [Boundary("open")] * 12, "unknown label"),
        ("edus", [Edu(3, 13)], "reaches past"),
        ("edus", [Edu(0, 3), Edu(0, 3)], "are the same"),
        ("edus", [Edu(0, 3, float("nan"))], "between 0 and 1"),
        ("relations", [Relation(connective=(8,))] * 2, "twice"),
        ("relations", [Relation(arg1=(2, 1))], "ascending"),
        ("relations", [Relation(arg1=(12,))], "ascending"),
        ("relations", [Relation("explicit")], "type is none of"),
        ("relations", [Relation(sense_confidence=70)], "between 0 and 1"),
    ],
)
def test_an_invalid_layer_is_named(layer, values, fault):
    document = bridge()
    setattr(document, layer, values)
    assert fault in next(faults(document))


def test_the_samples_are_valid():
    assert [
        f for d in samples.annotated() + samples.awkward() for f in (*faults(d), *d.notices)
    ] == []


def is_light(name):
    """The parsers have tests of their own, and the neural stages are too slow to train here."""
    factory = follow(name, "annotator", Origin()).factory
    return issubclass(factory, Annotator) and not factory.needs and not name.startswith("syntax-")


@pytest.mark.parametrize("name", [*filter(is_light, registry.bundled_descriptors("annotator"))])
def test_bundled_annotators_keep_the_contract(name, tmp_path):
    annotator = load_component(name, "annotator").create()
    if name == "connective-lexicon":
        (tmp_path / "lexicon.txt").write_text("when\nbecause\n")
        parameters = annotator.parameters.model_copy(update={"lexicon": tmp_path / "lexicon.txt"})
        annotator = type(annotator)(parameters)
    # Any stage may use lemmas, and a classic relation stage EDUs, where the input has them.
    relational = annotator.provides & {"Connective", "Arg1", "NonExplicit", "Relation:sense"}
    edus = ["EDU"] if relational and "classic" in name else []
    check_annotator(annotator, optional=["Token:lemma", *edus])
