"""The SDRT links of the bundled `fr`, and the task that learns them."""

from pathlib import Path

import numpy as np
import pytest

import discas
from discas.core.document import Document
from discas.core.values import Edu, Link, Span
from discas.neural.passage import Passage
from discas.neural.tasks.links import GraphTask
from discas.testing import check_annotator
from discas.text.tokenizer.rules import tokenize

MUSEUM = (Path(__file__).parents[2] / "examples" / "musee.txt").read_text("utf-8")


@pytest.fixture(scope="module")
def fr():
    return discas.load("fr")


def links_by_text(document):
    texts = [document.text_of(edu) for edu in document.edus]
    return {(texts[each.head], texts[each.dependent]): each.relation for each in document.links}


def test_links_have_the_labels_of_annodis(fr):
    links = links_by_text(fr.document(MUSEUM))
    assert links["Le musée, n'expose que des horloges.", "qui a rouvert en mai,"] == "e-elaboration"
    assert links["Elle a écrit au maire", "pour obtenir une aide."] == "goal"


def test_every_edu_is_linked_backward_across_the_blocks_of_a_long_text(fr):
    document = fr.document(MUSEUM * 60)
    assert len(document.tokens) > 3000
    assert {max(link[:2]) for link in document.links} == set(range(1, len(document.edus)))
    assert all(0 <= link.confidence <= 1 for link in document.links)


def test_the_links_can_be_turned_off_and_change_no_edu(fr):
    bare = discas.load("fr", overrides="links.use=none").document(MUSEUM)
    assert (bare.edus, bare.links) == (fr.document(MUSEUM).edus, ())


def test_the_stage_keeps_the_contract():
    check_annotator("links-neural-fr")


def test_a_piece_of_a_document_is_taught_its_own_links():
    document = Document("a b c d e f")
    document.tokens, document.sentences = tokenize(document.text, "fr"), [Span(0, 6)]
    document.edus = [Edu(0, 1), Edu(1, 4), Edu(2, 3), Edu(4, 6)]
    document.links = [Link(0, 1, "frame"), Link(1, 2, "comment"), Link(3, 1, "background")]
    task, passage = GraphTask(), Passage.of(document)
    labels = task.labels([passage])
    answers = task.example(passage.select(range(1, 6)), labels).answers
    assert [(later, back, labels[label]) for later, back, label in np.argwhere(answers)] == [
        (1, 0, ">comment"),
        (2, 1, "<background"),
    ]


def test_a_corpus_of_another_scheme_replaces_the_labels(tmp_path):
    pytest.importorskip("torch", reason="needs the extra discas[train]")
    corpus = Path(__file__).parents[2] / "examples" / "tower.rs3"
    scheme = {link.relation for link in discas.load("fr", keep="links").document(corpus).links}
    path = discas.train("fr", corpus, tmp_path / "rst", stages="links", overrides="links.epochs=1")
    assert set() < {link.relation for link in discas.load(path).document(MUSEUM).links} <= scheme
