"""Tiny trainable components and corpora, for the tests of training and evaluation."""

from collections import Counter

import yaml
from format_support import EXAMPLES, write
from support import tokenised

from discas.core.annotator import Annotator, ModelParameters, Resource, Trainable
from discas.core.spans import flat_segments
from discas.core.values import Chunk, Edu, Relation
from discas.storage.model_files import load_model, save_model

CORPUS = EXAMPLES / "corpus"
RELATION_STAGES = ("connective", "arguments", "nonexplicit", "sense")
EVENTS = []
"""What the components were asked to do. A test clears it first."""


class ToyParameters(ModelParameters):
    note: str = ""


class Toy(Trainable):
    """Learns a set of words."""

    Parameters = ToyParameters
    interrupt = False

    def load(self):
        EVENTS.append(f"load {type(self).__name__}")
        self.words = load_model(self.parameters.model, "toy").settings["words"]

    def fit(self, training):
        checkpoint = training.checkpoints / "step"
        EVENTS.append(f"{'resume' if checkpoint.exists() else 'fit'} {type(self).__name__}")
        checkpoint.touch()
        type(self).training = training
        if self.interrupt:
            raise KeyboardInterrupt
        training.progress("words", 1, 1)
        self.words = sorted({d.tokens[i].form for d in training.documents for i in self.marked(d)})

    def save(self, folder):
        save_model(folder, "toy", {"words": self.words}, {})

    def found(self, document):
        return [index for index, token in enumerate(document.tokens) if token.form in self.words]


class Vocabulary(Toy, Resource):
    def marked(self, document):
        return range(len(document.tokens))


class Segmenter(Toy, Annotator):
    requires, provides = frozenset({"Token", "Sentence"}), frozenset({"EDU"})

    def marked(self, document):
        return [edu.start for edu in document.edus]

    def process(self, document):
        starts = [Edu(index, index) for index in self.found(document)]
        spans = flat_segments([*starts, *document.sentences], len(document.tokens))
        document.edus = [Edu(*span) for span in spans]


class Connectives(Toy, Annotator):
    requires, provides = frozenset({"Token", "Chunk"}), frozenset({"Connective"})
    needs = ("vocabulary",)

    def marked(self, document):
        assert self.resources["vocabulary"].words
        return [token for relation in document.relations for token in relation.connective]

    def process(self, document):
        document.relations = [Relation("Explicit", (index,)) for index in self.found(document)]


class Meddler(Annotator):
    """Makes chunks, and tags of its own besides."""

    requires, provides = frozenset({"Token"}), frozenset({"Chunk", "Token:pos"})

    def process(self, document):
        document.chunks = [Chunk(0, 1, "NP")]
        document.tokens = [token._replace(upos="X") for token in document.tokens]


class Spy(Annotator):
    """Notes what it is shown, and fails on a document that asks for it."""

    provides = frozenset({"Connective", "Arg1", "Arg2", "Relation:sense"})

    def process(self, document):
        EVENTS.append(document.copy())
        if "fail" in document.text:
            raise RuntimeError("asked to fail")


def component(id, factory, **parameters):
    return {"id": id, "use": f"learning_support:{factory.__name__}", **parameters}


def turned_off(*ids):
    return [f"{id}.use=none" for id in ids]


def write_yaml(path, *stages, resources=()):
    content = {"language": "en", "resources": list(resources), "stages": list(stages)}
    path.write_text(yaml.safe_dump(content))
    return path


def toy_pipeline(folder):
    return write_yaml(
        folder / "toy.yaml",
        component("chunks", Meddler),
        component("boundary", Segmenter, model="not-yet-made"),
        component("connective", Connectives),
        resources=[component("vocabulary", Vocabulary)],
    )


def annotated(id="a", connective="because", edus=True, relations=True):
    document = tokenised(f"We left {connective} it rained. Nobody minded.", id)
    if edus:
        document.edus = [Edu(0, 2, label="nucleus"), Edu(2, 6, label="cause"), Edu(6, 9)]
    if relations:
        document.relations = [
            Relation("Explicit", (2,), (0, 1), (3, 4, 5), ("Contingency.Cause.Reason",)),
            Relation("Implicit", (), (3, 4, 5), (6, 7, 8), ("Comparison.Concession",), "but"),
        ]
    return document


def write_corpus(folder, *documents):
    write(documents, folder, "json")
    return folder


def words_of(model):
    return load_model(model, "toy").settings["words"]


def fits():
    return Counter(event for event in EVENTS if event.startswith("fit"))
