"""The cores and the memory that this process may use: the machine's, or less in a container or under a limit."""

import contextlib
import functools
import math
import mmap
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

from ggp.runtime.notices import warn_once

_DEFAULT_MEGABYTES = 512
_DEFAULT_SHARE = 0.2  # A match has two searches or more, and three processes beside them.
_LARGEST_SHARE = 0.75


def usable_core_numbers() -> list[int]:
    """The cores that this process may run on, and no more of them than its quota pays for."""
    process = psutil.Process()
    cores = (process.cpu_affinity() or [0]) if hasattr(process, "cpu_affinity") else list(range(os.cpu_count() or 1))
    return cores[: max(1, int(min(len(cores), cpu_quota())))]


def usable_cores() -> int:
    """How many threads can run at full speed."""
    return len(usable_core_numbers())


def usable_memory() -> int:
    """The bytes of memory that this process may use: the machine's, or its quota if that is less."""
    return int(min(psutil.virtual_memory().total, memory_quota()))


def default_megabytes() -> int:
    """The memory of a search whose options give no size."""
    return max(1, min(_DEFAULT_MEGABYTES, int(_DEFAULT_SHARE * usable_memory()) >> 20))


def obtainable_bytes(megabytes: int) -> int:
    """The memory that a search asks for, or less if it cannot have that. Some is left for all else."""
    wanted = megabytes << 20
    granted = int(min(wanted, _LARGEST_SHARE * memory_quota()))
    while granted > 1 << 20 and not _can_map(granted + min(granted, _DEFAULT_MEGABYTES << 20)):
        granted //= 2
    if granted < wanted:
        warn_once(f"A search cannot have {megabytes:,} MB here, and takes less. The option memory= sets its size.")
    return granted


@functools.cache
def cpu_quota(root: Path = Path("/")) -> float:
    """The quota in cores: the lowest of this process's control group and those above it, or else infinity."""
    quotas = [math.inf]
    for group in _control_groups(root, "cpu"):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            numbers = _numbers_in(group, files)
            if len(numbers) == 2:
                quotas.append(numbers[0] / numbers[1])
    return min(quotas)


@functools.cache
def memory_quota(root: Path = Path("/")) -> float:
    """The quota in bytes: the lowest of this process's control group and those above it, or else infinity."""
    files = ["memory.max", "memory.high", "memory.limit_in_bytes"]
    return min(
        (limit for group in _control_groups(root, "memory") for limit in _numbers_in(group, files)), default=math.inf
    )


def _control_groups(root: Path, controller: str) -> Iterator[Path]:
    """The folders of our control groups, of both versions, up to the top. A container may see its own group there."""
    with contextlib.suppress(OSError):
        for line in (root / "proc/self/cgroup").read_bytes().splitlines():
            _, controllers, name = os.fsdecode(line).split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(name.lstrip("/"))
                top = root / "sys/fs/cgroup" / (controller if controllers else "")
                yield from (top / folder for folder in (group, *group.parents))


def _numbers_in(group: Path, files: list[str]) -> list[int]:
    """The numbers in some files of a control group. `max` and `-1` stand for no limit, and are left out."""
    words: list[bytes] = []
    for name in files:
        with contextlib.suppress(OSError):
            words += (group / name).read_bytes().split()
    return [int(word) for word in words if word.isdigit()]


def _can_map(size: int) -> bool:
    """Whether so many bytes can be reserved. Even unwritten pages count against `ulimit -v` and Windows's limit."""
    try:
        mmap.mmap(-1, size).close()
    except (OSError, OverflowError):
        return False
    return True
