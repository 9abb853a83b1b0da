"""What a sample's documents say of themselves. A sample has no other record than these."""

from typing import NamedTuple, Self

from discas.findings.corpus.outline import Outline
from discas.findings.corpus.passages import checked_sentence


class Origin(NamedTuple):
    """The fields are the metadata keys of a document in a sample."""

    sample_of: str
    """The id of the source."""
    sample_offset: int
    """Where the document's text starts in the source."""
    check_begin: int
    check_end: int
    sample_seed: int = 0
    sample_by: str = ""
    """The keys of the groups within which the sentences were drawn."""
    sample_group: str = ""
    sample_sentences: int = 0
    """The number of sentences that its group was drawn from."""

    @classmethod
    def of(cls, document: Outline) -> Self | None:
        """None if the document is no part of a sample."""
        fields, sentence = document.metadata, checked_sentence(document)
        if sentence is None:
            return None

        def number(key: str) -> int:
            value = fields.get(key)
            return value if isinstance(value, int) else 0

        return cls(
            str(fields["sample_of"]),
            number("sample_offset"),
            *sentence,
            sample_seed=number("sample_seed"),
            sample_by=str(fields.get("sample_by", "")),
            sample_group=str(fields.get("sample_group", "")),
            sample_sentences=number("sample_sentences"),
        )

    def metadata(self) -> dict[str, str | int | float | bool]:
        fields = {key: value for key, value in self._asdict().items() if value != ""}
        return fields | {"checked": False}

    @property
    def in_source(self) -> tuple[int, int]:
        """The characters of the drawn sentence in the source."""
        return self.sample_offset + self.check_begin, self.sample_offset + self.check_end
