"""What a run has done so far."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Summary:
    """What `run` or `convert` has done so far."""

    total: int = 0
    """The documents that were found."""
    written: int = 0
    """Those that were written."""
    up_to_date: int = 0
    """Those that `resume` left as they were."""
    failed: int = 0
    """Those that could not be read, analysed or written."""
    words: int = 0
    """The tokens of the documents that were processed."""
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """The time of each step, added over the workers."""
    losses: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each format, what it could not hold, and in how many documents."""
    report: Path | None = None
    """The file that names the failed documents and their causes."""
    pruned: int = 0
    """The stored documents that `prune` removed."""
    is_listed: bool = False
    """Whether `total` is final."""

    @property
    def done(self) -> int:
        """The documents that are written, up to date or failed."""
        return self.written + self.up_to_date + self.failed
