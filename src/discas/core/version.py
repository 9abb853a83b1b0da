"""The version of discas."""

__version__ = "0.3.0"
