"""Threads, workers and memory follow what the process may have."""

import json
import math
import sys

import pytest

import gamemaster
from gamemaster.tournaments import director
from gamemaster.tournaments.pools import LocalPool
from ggp.hosting.spec import parse_player
from ggp.runtime import quotas
from tests.support.processes import run_python

GIGABYTE = 1 << 30
VERSION_2 = {
    "a/cpu.max": "150000 100000",
    "a/b/cpu.max": "max 100000",
    "a/memory.max": "max",
    "a/b/memory.max": GIGABYTE,
}
VERSION_1 = {
    "cpu/cpu.cfs_quota_us": 300_000,
    "cpu/cpu.cfs_period_us": 100_000,
    "memory/memory.limit_in_bytes": GIGABYTE,
}


@pytest.mark.parametrize(
    ("groups", "files", "cores", "memory"),
    [
        ("0::/a/b", VERSION_2, 1.5, GIGABYTE),
        ("0::/elsewhere", VERSION_2, math.inf, math.inf),
        ("0::/", {"cpu.max": "50000 100000", "memory.max": 2 * GIGABYTE, "memory.high": GIGABYTE}, 0.5, GIGABYTE),
        ("5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n1:name=systemd:/", VERSION_1, 3, GIGABYTE),
        ("5:cpu:/", {**VERSION_1, "cpu/cpu.cfs_quota_us": -1}, math.inf, math.inf),
        (None, {}, math.inf, math.inf),
    ],
)
def test_quotas_are_read_from_both_kinds_of_control_group(groups, files, cores, memory, tmp_path):
    contents = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (contents | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n", encoding="ascii")
    assert (quotas.cpu_quota(tmp_path), quotas.memory_quota(tmp_path)) == (cores, memory)


def test_a_search_keeps_to_the_quotas(monkeypatch):
    monkeypatch.setattr(quotas, "cpu_quota", lambda: 0.5)
    monkeypatch.setattr(quotas, "memory_quota", lambda: 500 << 20)
    options = parse_player("auto").source.options
    assert (options.most_threads, options.megabytes) == (1, 100)
    assert [quotas.obtainable_bytes(size) >> 20 for size in (100, 1000)] == [100, 375]


def test_a_tournament_plays_as_many_matches_at_once_as_memory_allows(tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(director, "usable_cores", lambda: 64)
    monkeypatch.setattr(director, "usable_memory", lambda: 4 * GIGABYTE)
    monkeypatch.setattr(director, "LocalPool", lambda size: sizes.append(size) or LocalPool(1))
    gamemaster.tournament(["buttons"], ["minimax:depth=1,memory=1500"], 1, tmp_path)
    assert sizes == [2]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")
def test_with_little_address_space_a_search_takes_less_and_says_so():
    script = """
import json, resource, psutil, gamemaster
players = ["mcts:iterations=2000", "legal"]
freely = gamemaster.match("connect_four", players, seed=1)
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (200 << 20), -1))
limited = gamemaster.match("connect_four", players, seed=1)
print(json.dumps([limited.errors, limited.moves == freely.moves]))
"""
    result = run_python("-c", script)
    assert json.loads(result.stdout) == [[], True] and result.stderr.count("memory=") == 1
