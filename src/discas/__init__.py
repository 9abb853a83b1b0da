"""discas: nested EDUs and shallow discourse parsing over the UIMA CAS."""

__version__ = "0.1.0"
