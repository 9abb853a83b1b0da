"""Tokens, sentences, tags, lemmas, dependencies and trees from Stanza."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Final, NamedTuple

from pydantic import Field

from discas.core.annotator import Annotator, Parameters
from discas.core.document import Document
from discas.core.errors import ConfigurationError, missing_extra
from discas.core.values import ROOT, Span, Token, Word
from discas.formats.treebanks import multiwords, penn
from discas.syntax.long_sentences import join_roots, parts
from discas.syntax.parser_input import Paragraph, clean_form, paragraphs
from discas.text.sentences import line_starts, spans_from_starts

# Stanza's parser takes memory in proportion to the square of a sentence's length.
_WORDS_AT_ONCE: Final = 250


class StanzaParameters(Parameters):
    language: str = Field("en", description="Stanza's code for the language.")
    package: str = Field("default", description="Which of Stanza's sets of models to use.")
    folder: Path | None = Field(
        None,
        description="Where the models are, if not in Stanza's cache.",
        json_schema_extra={"affects_analysis": False},
    )
    trees: bool = Field(False, description="Also give constituency trees, which is slow.")
    one_per_line: bool = Field(False, description="Take each line as one sentence.")
    gpu: bool = Field(False, description="Use a GPU if there is one.")


class _Surface(NamedTuple):
    """A token as it stands in the text, and the words that Stanza is given for it."""

    begin: int
    end: int
    forms: list[str]


class StanzaSyntax(Annotator[StanzaParameters]):
    """Keeps given tokens and sentences, and never downloads a model."""

    Parameters = StanzaParameters

    def __init__(self, parameters: StanzaParameters) -> None:
        super().__init__(parameters)
        self.provides = frozenset({"Token", "Sentence", "Token:lemma", "Token:pos", "Dependency"})
        self._processors = ["pos", "lemma", "depparse"]
        if parameters.trees:
            self.provides |= {"Constituent"}
            self._processors.append("constituency")

    def dependencies(self) -> Iterator[str | Path]:
        yield from ("stanza", "torch", "transformers")
        if self.parameters.folder:
            yield self.parameters.folder / self.parameters.language
            return
        with suppress(ImportError):
            from stanza.resources.common import DEFAULT_MODEL_DIR

            yield Path(DEFAULT_MODEL_DIR, self.parameters.language)

    def load(self) -> None:
        try:
            import stanza
        except ImportError:
            raise missing_extra("The Stanza annotator", "stanza") from None
        settings = self.parameters
        folder = {"model_dir": str(settings.folder)} if settings.folder else {}
        # Stanza adds its mwt processor where the language has one.
        wanted = ["tokenize", *self._processors]
        try:
            self._nlp = stanza.Pipeline(
                settings.language,
                package=settings.package,
                processors=wanted,
                download_method=None,
                use_gpu=settings.gpu,
                verbose=False,
                **folder,
            )
            lacking = [name for name in wanted if name not in self._nlp.processors]
        except stanza.pipeline.core.UnsupportedProcessorError as error:
            lacking = [error.processor]
        except Exception as error:  # A missing or damaged model can raise almost anything.
            raise ConfigurationError(
                f"Stanza cannot load its models for '{settings.language}' "
                f"({str(error).strip().partition('  ')[0]}). {_advice(settings, wanted, error)}"
            ) from None
        if lacking:
            fix = "Set `trees` to false" if lacking == ["constituency"] else "Set another `package`"
            raise ConfigurationError(
                f"Stanza's package '{settings.package}' has no {lacking[0]} model for "
                f"'{settings.language}'. {fix}."
            )

    def process(self, document: Document) -> None:
        found = list(self._segment(document.text, cut=not document.tokens))
        surfaces = [surface for sentence in found for surface in sentence]
        if document.tokens:
            surfaces = _given(document.tokens, surfaces)
        starts = [edge for sentence in document.sentences for edge in sentence]
        if not starts and self.parameters.one_per_line:
            starts = line_starts(document.text, [Token(s.begin, s.end, "") for s in surfaces])
        elif not starts:
            begins = {sentence[0].begin for sentence in found}
            starts = [index for index, surface in enumerate(surfaces) if surface.begin in begins]
        spans = spans_from_starts(starts, len(surfaces))
        sentences = [surfaces[start:stop] for start, stop in spans]
        tokens: list[Token] = []
        trees = []
        for sentence, parsed in zip(sentences, self._parse(sentences), strict=True):
            own = _tokens(document.text, sentence, parsed, len(tokens))
            tokens += own
            if self.parameters.trees:
                trees.append(_tree(parsed, own))
        given = document.sentences
        document.tokens, document.sentences = tokens, spans
        if self.parameters.trees:
            penn.add_trees(document, trees, Path(document.id))
        # Given sentences may leave tokens out, which were parsed as sentences of their own.
        document.sentences = given or spans

    def _segment(self, text: str, cut: bool) -> Iterator[list[_Surface]]:
        import stanza

        clean = list(paragraphs(text))
        unsplit = [stanza.Document([], text=paragraph.text) for paragraph in clean]
        for paragraph, split in zip(clean, self._nlp(unsplit, processors="tokenize"), strict=True):
            for sentence in split.sentences:
                yield [own for token in sentence.tokens for own in _surfaces(paragraph, token, cut)]

    def _parse(self, sentences: Sequence[Sequence[_Surface]]) -> list[list[Any]]:
        """For each sentence, Stanza's sentences for its parts."""
        import stanza

        rows, owners = [], []
        for number, surfaces in enumerate(sentences):
            forms = [form for surface in surfaces for form in surface.forms]
            for start, stop in parts(Span(0, len(forms)), forms, _WORDS_AT_ONCE):
                rows.append([{"id": n, "text": f} for n, f in enumerate(forms[start:stop], 1)])
                owners.append(number)
        parsed: list[list[Any]] = [[] for _ in sentences]
        if rows:
            analysed = self._nlp(stanza.Document(rows), processors=self._processors)
            for owner, part in zip(owners, analysed.sentences, strict=True):
                parsed[owner].append(part)
        return parsed


def _advice(settings: StanzaParameters, processors: list[str], error: Exception) -> str:
    """The command that fetches what is missing, in quotes that every shell takes."""

    def literal(text: object) -> str:
        escaped = re.sub(r"""[\\'"$`%!]""", lambda mark: f"\\x{ord(mark[0]):x}", str(text))
        return f"'{escaped}'"

    if isinstance(error, ImportError):
        return (
            'This package of models needs more libraries. Run: pip install "stanza[transformers]"'
        )
    arguments = {"lang": settings.language, "package": settings.package}
    if settings.folder:
        arguments["model_dir"] = settings.folder.as_posix()
    call = ", ".join(f"{name}={literal(value)}" for name, value in arguments.items())
    program = f"import stanza; stanza.download({call})"
    # stanza.download leaves out the transformer under some packages, such as default_accurate.
    if "accurate" in settings.package or re.search(r"huggingface|hf\.co|transformer", str(error)):
        program += f"; stanza.Pipeline({call}, processors={literal(','.join(processors))})"
    return f'Run: python -c "{program}"'


def _surfaces(paragraph: Paragraph, token: Any, cut: bool) -> Iterator[_Surface]:
    begin, end, forms = token.start_char, token.end_char, [word.text for word in token.words]
    if not cut:
        yield _Surface(*paragraph.offsets(begin, end), forms)
        return
    for piece in multiwords.cut(paragraph.text[begin:end], forms, 0, [None] * len(forms)):
        offsets = paragraph.offsets(begin + piece.offset, begin + piece.offset + len(piece.form))
        yield _Surface(*offsets, [forms[word] for word in piece.words])


def _given(tokens: Sequence[Token], found: Sequence[_Surface]) -> list[_Surface]:
    """The given tokens, with Stanza's words for a multiword token that brings none."""
    words = {(begin, end): forms for begin, end, forms in found if len(forms) > 1}
    return [
        _Surface(
            token.begin,
            token.end,
            [clean_form(word.form) for word in token.words]
            or words.get((token.begin, token.end), [clean_form(token.form)]),
        )
        for token in tokens
    ]


def _tokens(
    text: str, surfaces: Sequence[_Surface], parsed: Sequence[Any], first: int
) -> list[Token]:
    """One sentence's tokens, of which the first has the index `first` in the document."""
    words: list[Word] = []
    heads: list[int] = []
    deprels: list[str] = []
    for part in parsed:
        heads += [len(words) + word.head - 1 if word.head else ROOT for word in part.words]
        deprels += [word.deprel or "dep" for word in part.words]
        words += [
            Word(w.text, w.lemma or "", w.upos or "", w.xpos or "", w.feats or "")
            for w in part.words
        ]
    join_roots(Span(0, len(words)), heads, deprels)
    token_of = [first + n for n, surface in enumerate(surfaces) for _ in surface.forms]
    tokens, start = [], 0
    for begin, end, forms in surfaces:
        stop = start + len(forms)
        leader = multiwords.uncut(text[begin:end], range(start, stop), heads).leader
        head = ROOT if heads[leader] == ROOT else token_of[heads[leader]]
        own = tuple(words[start:stop]) if len(forms) > 1 else ()
        tags = words[leader][1:]
        tokens.append(Token(begin, end, text[begin:end], *tags, head, deprels[leader], own))
        start = stop
    return tokens


def _tree(parsed: Sequence[Any], tokens: Sequence[Token]) -> penn.Tree:
    phrases = " ".join(str(phrase) for part in parsed for phrase in part.constituency.children)
    (tree,) = penn.parse_trees(f"(ROOT {phrases})", Path("stanza"))
    # Stanza saw cleaned forms, which would not always be found among the tokens.
    return tree._replace(leaves=[word.form for token in tokens for word in token.words or [token]])
