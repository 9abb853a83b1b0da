"""How many threads to compute with."""

import os
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError

_CGROUP: Final = Path("/sys/fs/cgroup")
# Where versions 2 and 1 of cgroups keep a quota of CPU time and its period.
_QUOTA_FILES: Final = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def usable_cores() -> int:
    """Those that this process may run on, or fewer under a container's CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for names in _QUOTA_FILES:
        # Without a quota, the files are missing, or say `max` or -1.
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((_CGROUP / n).read_text() for n in names).split())
            if quota > 0 and period > 0:
                return min(cores or 1, ceil(quota / period))
    return cores or 1


def thread_count() -> int:
    wanted = os.environ.get("DISCAS_THREADS", "")
    if wanted and not (wanted.isdecimal() and int(wanted) > 0):
        raise ConfigurationError(f"DISCAS_THREADS is '{wanted}'. Set it to a number from 1 up.")
    return int(wanted or usable_cores())
