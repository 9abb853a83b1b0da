"""Any CAS, documents with every layer, and a CAS as plain values."""

import cassis
from hypothesis import strategies as st
from support import bridge, tokenised

from discas.core.cas import type_system, uima
from discas.core.cas.type_system import Feature, Type
from discas.core.values import Boundary, Chunk, Edu, Relation, Word

TEXT = st.text(
    st.sampled_from(list("ab <>&\"'\t\n\r]é😀\x85\u2028\ufeff")), min_size=1, max_size=12
)
FLOATS = st.floats(allow_nan=False)
VALUES = {
    "String": TEXT,
    "Boolean": st.booleans(),
    "Integer": st.integers(-(2**31), 2**31 - 1),
    "Double": FLOATS,
}
ARRAYS = {f"{name}Array": values for name, values in VALUES.items()} | {
    "ByteArray": st.integers(0, 255)
}
LISTS = {"StringList": TEXT, "IntegerList": VALUES["Integer"], "FloatList": FLOATS}
FEATURES = (
    *(Feature(f"a{name}", f"uima.cas.{name}") for name in (*VALUES, *ARRAYS, *LISTS, "FSArray")),
    Feature("aFSList", "uima.cas.FSList"),
    Feature("type", "uima.cas.String"),
    Feature("other", "uima.cas.TOP"),
    Feature("sharedArray", "uima.cas.FSArray", shared=True),
    Feature("sharedStrings", "uima.cas.StringArray", shared=True),
)
KINDS = (
    Type("Bare", "uima.tcas.Annotation", FEATURES),
    Type("one.type.Mark", "uima.tcas.Annotation", FEATURES),
    Type("two.type.Thing", "uima.cas.TOP", FEATURES),
)
SYSTEM = type_system.build(type_system.merge(KINDS, uima.declarations()))


def collection(cas, name, items):
    if name.endswith("Array"):
        return uima.create(cas, f"uima.cas.{name}", elements=items)
    node = uima.create(cas, f"uima.cas.Empty{name}")
    for item in reversed(items):
        node = uima.create(cas, f"uima.cas.NonEmpty{name}", head=item, tail=node)
    return node


@st.composite
def cases(draw, max_views=1):
    cas = cassis.Cas(SYSTEM, sofa_string=draw(TEXT))
    views = [cas, *(cas.create_view(f"v{n}") for n in range(draw(st.integers(0, max_views - 1))))]
    for view in views[1:]:
        view.sofa_string = draw(TEXT)
    structures = []
    for kind in draw(st.lists(st.sampled_from(KINDS), min_size=1, max_size=4)):
        view, fs = draw(st.sampled_from(views)), uima.create(cas, kind.name)
        if uima.is_annotation(fs):
            offset = st.integers(0, len(view.sofa_string))
            fs.begin, fs.end = sorted([draw(offset), draw(offset)])
        if uima.is_annotation(fs) or draw(st.booleans()):
            view.add(fs)
        structures.append(fs)
    others = st.sampled_from(structures)
    items = ARRAYS | LISTS | {"FSArray": others, "FSList": others}
    for fs in structures:
        for feature in draw(st.lists(st.sampled_from(FEATURES), max_size=6)):
            name = feature.range.removeprefix("uima.cas.")
            if name in items:
                least = int(name == "StringList" or feature.name == "sharedStrings")
                value = collection(
                    cas, name, draw(st.lists(items[name], min_size=least, max_size=3))
                )
            else:
                value = draw(VALUES.get(name, others))
            setattr(fs, "type_" if feature.name == "type" else feature.name, value)
    return cas


def content(cas, only=""):
    """A CAS as plain values, found without the code under test."""
    numbers, described = {}, []

    def plain(value):
        if isinstance(value, list | bytes):
            return [plain(item) for item in value]
        if not hasattr(value, "xmiID"):
            return value
        if value.type.name == "uima.cas.Sofa":
            return value.sofaID
        if id(value) not in numbers:
            numbers[id(value)] = len(numbers)
            features = {f.name: plain(getattr(value, f.name)) for f in value.type.all_features}
            # cassis leaves the Base64 of an empty byte array undecoded.
            if value.type.name == "uima.cas.ByteArray" and value.elements == "":
                features["elements"] = []
            described.append(
                (value.type.name, {k: v for k, v in features.items() if v is not None})
            )
        return f"#{numbers[id(value)]}"

    def order(fs):
        return fs.type.name, getattr(fs, "begin", 0), getattr(fs, "end", 0), fs.xmiID

    views = {
        view.sofa.sofaID: (
            view.sofa.sofaString,
            [plain(fs) for fs in sorted(view.get_all_fs(), key=order) if only in fs.type.name],
        )
        for view in cas.views
    }
    return views, described


def full():
    document = bridge()
    words = (Word("de", "de", "ADP"), Word("le", "le", "DET"))
    document.tokens = [document.tokens[0]._replace(words=words, feats="A=b"), *document.tokens[1:]]
    document.chunks = [Chunk(0, 2, "NP"), Chunk(0, 7, "NP", "projection")]
    document.boundaries = [Boundary("left", 0.25, 0.75, 0.0, 0.0)] + [Boundary()] * 11
    document.edus = [Edu(0, 8, 0.9123, "root"), Edu(3, 7, 0.0), Edu(8, 12)]
    document.relations += (
        Relation("Implicit", (), (0, 1, 7), (3, 4), ("A.B", "C & D", "E"), "so", 0.5, 0.25, 1e-05),
    )
    return document


def emoji():
    document = tokenised('😀 We <left>\r\n& 🎉 they "cheered".', "emoji")
    document.edus = [Edu(0, 5), Edu(5, 12)]
    document.relations = [Relation("Explicit", (5,), (0, 1), (6, 7), ("Expansion.Conjunction",))]
    return document
