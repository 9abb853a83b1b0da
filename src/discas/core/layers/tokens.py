"""Tokens, with their lemmas, tags and dependencies."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any, Final

from typing_extensions import TypedDict

from discas.core.cas import syntax as cas_syntax
from discas.core.cas.uima import Cas
from discas.core.dependency_cycles import first_in_cycle
from discas.core.document_view import DocumentView
from discas.core.layers.layer import Json, Layer, Part, given
from discas.core.values import ROOT, Token, Word

_FIELDS: Final = {
    "Token:lemma": ("lemma",),
    "Token:pos": ("upos", "xpos", "feats"),
    "Dependency": ("head", "deprel"),
}
_BARE: Final = Token(0, 0, "")[3:]


class SpanEntry(TypedDict):
    begin: int
    end: int


class _Tags(TypedDict, total=False):
    lemma: str
    upos: str
    xpos: str
    feats: str


class _WordEntry(_Tags):
    form: str


class _Entry(SpanEntry, _Tags, total=False):
    head: int | None
    deprel: str
    words: list[_WordEntry]


class _Tokens(Layer[Token]):
    def ordered(self, values: Iterable[Token]) -> tuple[Token, ...]:
        return tuple(values)

    def has(self, values: Sequence[Token], part: str) -> bool:
        match part:
            case "Token:lemma":
                return any(token.lemma for token in values)
            case "Token:pos":
                return any(token.upos or token.xpos for token in values)
            case "Dependency":
                return any(token.head is not None for token in values)
        return bool(values)

    def without(self, values: Sequence[Token], part: str) -> Iterable[Token]:
        blank = {field: Token._field_defaults[field] for field in _FIELDS.get(part, ())}
        return [token._replace(**blank) for token in values] if blank else ()

    def restored(
        self, before: Sequence[Token], after: Sequence[Token], given: Set[str]
    ) -> Iterable[Token]:
        fields = [field for part in given for field in _FIELDS.get(part, ())]
        if not fields:
            return after
        return [
            new._replace(**{field: getattr(old, field) for field in fields})
            for old, new in zip(before, after, strict=True)
        ]

    def identity(self, value: Token) -> tuple[int, int]:
        return value[:2]

    def faults(self, values: Sequence[Token], document: DocumentView) -> Iterator[str]:
        end = 0
        for token in values:
            if not end <= token.begin < token.end:
                yield f"a token is empty, out of order or overlaps another: {token[:3]}"
            elif token.form != document.text[token.begin : token.end].strip():
                yield f"a token's form is not its text, or has a space at its edge: {token[:3]}"
            end = token.end
        heads = [token.head for token in values]
        for start, stop in document.sentences or [(0, len(heads))]:
            if not {None, ROOT, *range(start, stop)}.issuperset(heads[start:stop]):
                yield f"a head lies outside its sentence, which starts at token {start}"
                return
        in_range = all(head is None or head < len(heads) for head in heads)
        if in_range and first_in_cycle(heads) is not None:
            yield "the heads go round in a circle"

    def read(self, cas: Cas, document: DocumentView) -> list[Token]:
        return cas_syntax.read_tokens(cas)

    def write(self, cas: Cas, values: Sequence[Token], document: DocumentView) -> None:
        cas_syntax.write_tokens(cas, values)

    def to_json(self, values: Sequence[Token], document: DocumentView) -> list[Json]:
        return [
            {"begin": token.begin, "end": token.end} if token[3:] == _BARE else _entry(token)
            for token in values
        ]

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> list[Token]:
        tokens = _tokens(document.text, entries)
        if (looping := first_in_cycle([token.head for token in tokens])) is not None:
            raise ValueError(f"the heads of tokens[{looping}] go round in a circle.")
        if any(token.form != token.form.strip() for token in tokens):
            document.notices.append(
                "some tokens begin or end with a space. Offsets must count the code points of the "
                "text as it is now."
            )
        return tokens


def _entry(token: Token) -> Json:
    begin, end, _, lemma, upos, xpos, feats, head, deprel, words = token
    fields: Json = {"begin": begin, "end": end}
    # Spelt out, since this runs once a token.
    if lemma:
        fields["lemma"] = lemma
    if upos:
        fields["upos"] = upos
    if xpos:
        fields["xpos"] = xpos
    if feats:
        fields["feats"] = feats
    if head is not None:
        fields["head"] = head
    if deprel:
        fields["deprel"] = deprel
    if words:
        fields["words"] = [given(**word._asdict()) for word in words]
    return fields


def _tokens(text: str, entries: Sequence[Any]) -> list[Token]:
    tokens, position = [], 0
    for index, entry in enumerate(entries):
        begin, end, head = entry["begin"], entry["end"], entry.get("head")
        if not position <= begin < end <= len(text):
            raise ValueError(
                f"tokens[{index}] is {begin}..{end}. Tokens must come in order, without overlap, "
                f"within the text's {len(text):,} characters, and none may be empty."
            )
        if head is not None and not ROOT <= head < len(entries):
            raise ValueError(f"tokens[{index}].head is {head}. It must be a token's index, or -1.")
        position = end
        if len(entry) == 2:
            tokens.append(Token(begin, end, text[begin:end]))
            continue
        words = entry.get("words")
        tokens.append(
            Token(
                begin,
                end,
                text[begin:end],
                entry.get("lemma", ""),
                entry.get("upos", ""),
                entry.get("xpos", ""),
                entry.get("feats", ""),
                head,
                entry.get("deprel", ""),
                tuple(Word(*(w.get(f, "") for f in Word._fields)) for w in words) if words else (),
            )
        )
    return tokens


TOKENS: Final[Layer[Token]] = _Tokens(
    "Token",
    Token,
    key="tokens",
    plural="tokens",
    in_json="always",
    json_type=_Entry,
    is_discourse=False,
    parts=(
        Part("Token", (), (), "tokens", may_be_empty=False),
        Part("Token:lemma", (), ("Token",), "lemmas", may_be_empty=False),
        Part("Token:pos", (), ("Token",), "part-of-speech tags", may_be_empty=False),
        Part("Dependency", ("Sentence",), ("Token",), "dependency parses", may_be_empty=False),
    ),
    keeps={"tokens": ("Token",)},
)
