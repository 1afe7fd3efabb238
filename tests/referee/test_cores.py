"""CPU quotas, read from a mock of the cgroup files."""

import pytest

from arena.processes import cores

V1 = "5:cpuset:/other\n4:cpu,cpuacct:/docker/box\n0::/\n"


def v1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100000}


@pytest.mark.parametrize(
    ("membership", "files", "count"),
    [
        (None, {}, 64),
        ("0::/\n", {"cpu.max": "max 100000"}, 64),
        ("0::/\n", {"cpu.max": "200000 100000"}, 2),
        ("0::/\n", {"cpu.max": "250000 100000"}, 2),
        ("0::/\n", {"cpu.max": "50000 100000"}, 1),
        ("0::/\n", {"cpu.max": "9000000 100000"}, 64),
        ("0::/a/b\n", {"a/cpu.max": "30000 10000", "a/b/cpu.max": "80000 10000"}, 3),
        (V1, v1("cpu", 400000), 4),  # a container sees its own group as the root
        (V1, v1("cpu", -1) | v1("cpu/docker/box", 500000) | v1("cpu/other", 100000), 5),
    ],
)
def test_the_tightest_quota_counts(tmp_path, monkeypatch, membership, files, count):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    if membership:
        (tmp_path / "own").write_text(membership)
    monkeypatch.setattr(cores, "_CGROUPS", tmp_path)
    monkeypatch.setattr(cores, "_MEMBERSHIP", tmp_path / "own")
    monkeypatch.setattr(cores, "usable_cores", lambda: list(range(64)))
    assert cores.core_count() == count
