"""Checks that the author of an annotator can run in their own tests."""

from discas.formats.inception.checks import import_problems
from discas.testing.contract import check_annotator

__all__ = ["check_annotator", "import_problems"]
