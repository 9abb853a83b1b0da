"""How many threads to compute with."""

import os

from discas.core.errors import ConfigurationError


def usable_cores() -> int:
    """Those that this process may run on, or fewer under a container's CPU quota."""
    from joblib import cpu_count

    return int(cpu_count())


def thread_count() -> int:
    wanted = os.environ.get("DISCAS_THREADS", "")
    if wanted and not (wanted.isdecimal() and int(wanted) > 0):
        raise ConfigurationError(f"DISCAS_THREADS is '{wanted}'. Set it to a number from 1 up.")
    return int(wanted or usable_cores())
