"""The path under which the manual teaches the check before an import into INCEpTION."""

from discas.formats.inception.checks import import_problems

__all__ = ["import_problems"]
