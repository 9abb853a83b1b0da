"""Functions of a document's RST tree."""

from discas.algorithms.rst_trees import binarised, links_of, reduced

__all__ = ["binarised", "links_of", "reduced"]
