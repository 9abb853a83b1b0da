"""The garbage collector's setting for processes that are ours alone."""

import gc


def collect_rarely() -> None:
    """Documents are many small values without cycles, which the collector would scan in vain."""
    gc.set_threshold(50_000)


def collect_late() -> None:
    """`collect_rarely`, after a first wait that outlasts the imports, which leave no garbage."""

    def after_first(phase: str, info: object) -> None:
        if phase == "stop":
            gc.callbacks.remove(after_first)
            collect_rarely()

    gc.set_threshold(300_000)
    gc.callbacks.append(after_first)
