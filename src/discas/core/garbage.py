"""The garbage collector's setting for processes that are ours alone."""

import gc


def collect_rarely() -> None:
    """Documents are many small values without cycles, which the collector would scan in vain."""
    gc.set_threshold(50_000)
