"""Tokens, sentences, tags, lemmas and dependencies from spaCy."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final

from pydantic import Field

from discas.core.annotator import Annotator, Parameters
from discas.core.document import Document
from discas.core.errors import ConfigurationError, missing_extra
from discas.core.spans import paragraph_starts
from discas.core.values import ROOT, Span, Token
from discas.syntax.clearnlp import to_universal
from discas.syntax.long_sentences import join_roots, parts
from discas.syntax.parser_input import clean_form, paragraphs
from discas.text.sentences import line_starts, spans_from_starts

# These two bound the memory that spaCy takes.
_WORDS_AT_ONCE: Final = 1000
_BATCH_SIZE: Final = 16


class SpacyParameters(Parameters):
    package: str = Field("en_core_web_sm", description="The installed spaCy model to use.")
    folder: Path | None = Field(None, description="A saved spaCy pipeline, in place of `package`.")
    one_per_line: bool = Field(False, description="Take each line as one sentence.")


class SpacySyntax(Annotator[SpacyParameters]):
    """Keeps given tokens and sentences. English parses are converted to Universal Dependencies."""

    Parameters = SpacyParameters
    provides = frozenset({"Token", "Sentence", "Token:lemma", "Token:pos", "Dependency"})

    def dependencies(self) -> Iterator[str | Path]:
        yield from ("spacy", "thinc")
        package = self.parameters.package
        if not self.parameters.folder and package.isidentifier() and (spec := find_spec(package)):
            yield from map(Path, spec.submodule_search_locations or ())

    def load(self) -> None:
        try:
            import spacy
        except ImportError:
            raise missing_extra("The spaCy annotator", "spacy") from None
        package, folder = self.parameters.package, self.parameters.folder
        if not folder and not spacy.util.is_package(package):
            raise ConfigurationError(
                f"the spaCy model '{package}' is not installed. "
                f"Run: python -m spacy download {package}"
            )
        try:
            self._nlp = spacy.load(folder or package, exclude=["ner"])
        except Exception as error:  # Each of spaCy's file formats has its own.
            raise ConfigurationError(
                f"spaCy cannot load this model ({error}). Install or save it again.",
                folder or package,
            ) from None
        if "parser" not in self._nlp.pipe_names:
            raise ConfigurationError(
                "this spaCy model has no parser. Choose one that has, such as en_core_web_sm.",
                folder or package,
            )
        self._is_clearnlp = "pobj" in self._nlp.get_pipe("parser").labels

    def process(self, document: Document) -> None:
        # Otherwise spaCy keeps every word that it has seen.
        with self._nlp.memory_zone():
            self._annotate(document)
        if "lemmatizer" in self._nlp.pipe_names:
            getattr(self._nlp.get_pipe("lemmatizer"), "cache", {}).clear()

    def _annotate(self, document: Document) -> None:
        norms = dict(self._tokenise(document.text))
        tokens = list(document.tokens) or [Token(b, e, document.text[b:e]) for b, e in norms]
        given = [edge for sentence in document.sentences for edge in sentence]
        if self.parameters.one_per_line and not given:
            given = [0, *line_starts(document.text, tokens)]
        units = spans_from_starts(given or paragraph_starts(document.text, tokens), len(tokens))
        # The models have seen few curly apostrophes.
        forms = [clean_form(token.form).replace("’", "'") for token in tokens]
        spans = [part for unit in units for part in parts(unit, forms, _WORDS_AT_ONCE)]
        unparsed = (self._doc(tokens, forms, span, norms, bool(given)) for span in spans)
        starts = []
        for span, parsed in zip(
            spans, self._nlp.pipe(unparsed, batch_size=_BATCH_SIZE), strict=True
        ):
            for sentence in parsed.sents:
                start = span.start + sentence.start
                stop = start + len(sentence)
                tokens[start:stop] = self._analysed(tokens[start:stop], sentence, start)
                starts.append(start)
        sentences = spans_from_starts(given or starts, len(tokens))
        heads = [ROOT if token.head is None else token.head for token in tokens]
        deprels = [token.deprel for token in tokens]
        for sentence in sentences:
            join_roots(sentence, heads, deprels)
        document.tokens = [
            token._replace(head=head, deprel=deprel)
            for token, head, deprel in zip(tokens, heads, deprels, strict=True)
        ]
        document.sentences = document.sentences or sentences

    def _tokenise(self, text: str) -> Iterator[tuple[tuple[int, int], str]]:
        """Each token's offsets, and the normal form (`not` for `n't`) that the models rely on."""
        for paragraph in paragraphs(text):
            for token in self._nlp.tokenizer(paragraph.text):
                yield paragraph.offsets(token.idx, token.idx + len(token)), token.norm_

    def _doc(
        self,
        tokens: Sequence[Token],
        forms: Sequence[str],
        span: Span,
        norms: dict[tuple[int, int], str],
        one_sentence: bool,
    ) -> Any:
        from spacy.tokens import Doc

        start, stop = span
        doc = Doc(
            self._nlp.vocab,
            words=forms[start:stop],
            spaces=[i + 1 < stop and tokens[i].end < tokens[i + 1].begin for i in range(*span)],
            sent_starts=[i == start for i in range(*span)] if one_sentence else None,
        )
        for word, token in zip(doc, tokens[start:stop], strict=True):
            word.norm_ = norms.get((token.begin, token.end), word.norm_)
        return doc

    def _analysed(self, tokens: Sequence[Token], sentence: Any, start: int) -> list[Token]:
        """The tokens of one of spaCy's sentences, the first of which is the document's `start`."""
        heads = [
            word.head.i - sentence.start
            if word.head.i != word.i and sentence.start <= word.head.i < sentence.end
            else ROOT
            for word in sentence
        ]
        deprels = [word.dep_ for word in sentence]
        join_roots(Span(0, len(heads)), heads, deprels)
        analysed = [
            Token(
                t.begin,
                t.end,
                t.form,
                w.lemma_,
                w.pos_,
                w.tag_,
                str(w.morph),
                head,
                deprel,
                t.words,
            )
            for t, w, head, deprel in zip(tokens, sentence, heads, deprels, strict=True)
        ]
        return [
            token._replace(
                head=ROOT if token.head is None or token.head < 0 else start + token.head
            )
            for token in (to_universal(analysed) if self._is_clearnlp else analysed)
        ]
