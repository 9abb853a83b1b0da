"""Keeping apart the documents that must not be counted together."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError, InputError
from discas.core.languages import base_language
from discas.engine.language_detection import other_language
from discas.engine.language_names import NAMES
from discas.engine.output.contents import output_folders
from discas.findings.corpus.outline import Outline
from discas.findings.corpus.passages import checked_sentence

_SHOWN_OF_FINGERPRINT: Final = 8

log = logging.getLogger("discas")


def fingerprint_of(document: Outline) -> str:
    return document.analysis.fingerprint if document.analysis else ""


def short_fingerprint(document: Outline) -> str:
    return fingerprint_of(document)[:_SHOWN_OF_FINGERPRINT]


def described(document: Outline) -> str:
    """What analysed it, in words."""
    if analysis := document.analysis:
        return f"'{analysis.pipeline}' ({short_fingerprint(document)}, discas {analysis.discas})"
    return "no recorded pipeline (people's annotation, or discas 0.2)"


class Comparability:
    """Refuses unlike analyses and unfinished runs, and leaves out texts in the wrong language.

    `remedy` is what else the user can do about unlike analyses.
    """

    def __init__(
        self,
        allow_mixed: bool = False,
        any_language: bool = False,
        remedy: str = "compare them with --by pipeline, or pool them with --allow-mixed",
    ) -> None:
        self._remedy, self._allow_mixed, self._any_language = remedy, allow_mixed, any_language
        self._first: dict[str, tuple[str, str, str]] = {}
        """For each language, its first document's name, fingerprint and analysis in words."""
        self._by_being_sample: dict[bool, str] = {}
        self.wrong_language = 0
        """The number of documents that were left out."""

    def check_runs(self, paths: Iterable[Path]) -> None:
        """Raise ConfigurationError if a run that wrote to the inputs has not finished."""
        folders = {own.folder: own for path in paths for own in output_folders(path)}
        for folder, state in folders.items():
            if not state.finished:
                raise ConfigurationError(
                    "the run that writes this folder has not finished, so it holds only some of "
                    "the documents. Wait for it, or repeat its command with --resume.",
                    folder,
                )
            if state.failures:
                log.warning(
                    "Some texts failed to be analysed, and are not here: see %s.", state.failures
                )

    def admits(self, name: str, document: Outline) -> bool:
        if not self._any_language and self._is_in_wrong_language(name, document):
            self.wrong_language += 1
            return False
        self._by_being_sample.setdefault(checked_sentence(document) is not None, name)
        if len(self._by_being_sample) > 1:
            raise ConfigurationError(
                f"{self._by_being_sample[True]} is a sentence of a sample, and "
                f"{self._by_being_sample[False]} is a whole document. Name only the documents' "
                "folder; `discas stats` takes the sample with --checked."
            )
        own = name, fingerprint_of(document), described(document)
        first = self._first.setdefault(base_language(document.language), own)
        if own[1] != first[1] and not self._allow_mixed:
            raise ConfigurationError(
                f"these documents were not analysed alike: {first[0]} has {first[2]}, and {name} "
                f"has {own[2]}. Analyse them all in the same way, {self._remedy}."
            )
        return True

    def _is_in_wrong_language(self, name: str, document: Outline) -> bool:
        expected = base_language(document.language)
        if analysis := document.analysis:
            expected = base_language(str(analysis.details.get("language", expected)))
            other = analysis.details.get("detected_language")
        else:
            is_unrecorded = document.is_predicted and expected in NAMES
            other = other_language(document.text, expected) if is_unrecorded else None
        if other:
            names = (NAMES.get(str(code), str(code)) for code in (other, expected))
            log.warning("Left out %s: its text is in %s, but it was analysed as %s.", name, *names)
        return bool(other)

    def report(self) -> None:
        """After the documents: raise InputError if each was in the wrong language."""
        if self.wrong_language and not self._first:
            raise InputError(
                "every document was analysed in the wrong language. Run the pipeline for their "
                "language (see `discas list`)."
            )
