"""How INCEpTION 41.4 asks an external recommender, and what it makes of the answers."""

import json
from typing import NamedTuple

import cassis
from inception_support import LINKS, PREDICTED, types_xml

from discas.core.cas import uima
from discas.core.cas.relation_links import link_targets


class Suggested(NamedTuple):
    layer: str
    feature: str
    place: tuple[int, int]
    value: object
    """For a link, the place of its target."""
    score: float


def request(editor, layer=uima.EDU, feature="label", **metadata):
    """Each request's type system has the description of its own layer, and so differs."""
    name = f"<name>{layer}</name>"
    types = types_xml(editor.types).replace(name, f"{name}<description>{feature}</description>")
    return {
        "typeSystem": types,
        "document": {"xmi": editor.xmi().decode(), "documentId": 1, "userId": "anna"},
        "metadata": {"layer": layer, "feature": feature, "projectId": 1, **metadata},
    }


def _at(cas, layer, place):
    return [fs for fs in cas.select(layer) if (fs.begin, fs.end) == place]


class Recommenders:
    """A project's recommenders, at work on one editor. `post(path, body)` gives the answer."""

    def __init__(self, settings, editor, post):
        self.settings, self.editor, self.post = settings["recommenders"], editor, post
        self._answers = {}

    def suggestions(self):
        """As after an edit. Without training, a recommender is asked once and never again."""
        for own in self.settings:
            layer, feature = own["layerName"], own["feature"]
            is_trained = json.loads(own["traits"])["trainingCapability"] == "training-supported"
            if is_trained or own["name"] not in self._answers:
                body = request(self.editor, layer, feature)
                if is_trained and self.editor.cas.select(layer):
                    self.post("/train", body | {"documents": [body["document"]]})
                answer = self.post("/predict", body)["document"]
                self._answers[own["name"]] = list(self._extracted(answer, layer, feature))
        return [each for found in self._answers.values() for each in found]

    def _extracted(self, answer, layer, feature):
        for fs in uima.select(cassis.load_cas_from_xmi(answer, self.editor.types), layer):
            if not fs[PREDICTED]:
                continue
            place, value = (fs.begin, fs.end), fs[feature]
            if feature in LINKS:
                target = link_targets(fs, feature)[0]
                value, own = (target.begin, target.end), self.editor.cas
                if not (_at(own, layer, place) and _at(own, target.type.name, value)):
                    continue
            yield Suggested(layer, feature, place, value, fs[f"{feature}_score"])

    def accept(self, suggested):
        layer, feature, place, value, _ = suggested
        cas = self.editor.cas
        if feature in LINKS:
            host = _at(cas, layer, place)[0]
            target = _at(cas, f"discas.type.{feature.capitalize()}", value)[0]
            self.editor.link(host, feature, *link_targets(host, feature), target)
            return
        empty = next((fs for fs in _at(cas, layer, place) if not fs[feature]), None)
        (empty or self.editor.add(layer, place))[feature] = value
