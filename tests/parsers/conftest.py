import importlib.util

import pytest

from discas.annotators.syntax_spacy import SpacyParameters, SpacySyntax


@pytest.fixture(scope="session")
def spacy_syntax():
    """Gives the loaded annotator for a model."""
    loaded = {}

    def load(package):
        if not all(map(importlib.util.find_spec, ("spacy", package))):
            pytest.skip(f"needs spaCy and its model: python -m spacy download {package}")
        if package not in loaded:
            loaded[package] = SpacySyntax(SpacyParameters(package=package))
            loaded[package].load()
        return loaded[package]

    return load
