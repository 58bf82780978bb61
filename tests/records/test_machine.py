"""A container's share of the machine, read from files laid out as the kernel's are."""

import os

import pytest

from arena.records import machine


@pytest.fixture
def lay(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)

    def write(own, files):
        for name, text in {"../../../proc/self/cgroup": own, **files}.items():
            path = tmp_path / os.path.normpath(f"sys/fs/cgroup/{name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")

    return write


@pytest.mark.parametrize(
    ("own", "files", "cores"),
    [
        ("", {}, 16),
        ("0::/", {"cpu.max": "max 100000"}, 16),
        ("0::/", {"cpu.max": "250000 100000"}, 2),
        ("0::/", {"cpu.max": "20000 100000"}, 1),
        ("0::/", {"cpu.max": "6400000 100000"}, 16),
        ("0::/pod/box", {"pod/cpu.max": "300000 100000", "pod/box/cpu.max": "max 100000"}, 3),
        ("3:cpu,cpuacct:/docker/1", {"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 16),
    ],
)
def test_the_cores_follow_the_quota(lay, own, files, cores):
    lay(own, files)
    assert machine.core_count() == cores


def test_the_least_enclosing_limit_holds(lay):
    lay("0::/a/b", {"a/memory.max": "1000", "a/b/memory.max": "max", "a/b/memory.high": "2000"})
    assert (machine.memory_quota(), machine.task_quota()) == (1000, None)
