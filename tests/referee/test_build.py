import collections
import os
import resource
import shutil
import subprocess
import sys
import threading

import pytest
from harness import need, wait_until

from arena.errors import ArenaError, InputError
from arena.processes.build import BuildStoppedError, build
from arena.processes.spec import EngineSpec
from arena.programs.workshop import _remove
from arena.referee.jobs import Setup

pytestmark = pytest.mark.once


def built(folder, line, stop=None, seconds=600, handed_in=True, **keys):
    keys["handed_in"] = handed_in
    spec = EngineSpec("a", ("./bot",), str(folder), build=("sh", "-c", line), copy="1", **keys)
    return build(spec, Setup({}, {}), seconds, stop)


def test_a_build_is_stopped_on_request(tmp_path):
    stop = threading.Event()
    threading.Thread(target=lambda: wait_until((tmp_path / "begun").exists) and stop.set()).start()
    with pytest.raises(BuildStoppedError):
        built(tmp_path, "touch begun; sleep 600", stop)


def test_a_build_does_not_have_the_organisers_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "POSIX")
    assert built(tmp_path, "locale charmap").log == "UTF-8\n"


def test_lack_of_room_is_the_machines_fault_only_if_it_is_true(tmp_path, monkeypatch):
    def with_free(size):
        usage = collections.namedtuple("usage", "free")(size)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
        return built(tmp_path, "echo No space left on device; false")

    assert "its build failed" in with_free(10**10).problem
    with pytest.raises(ArenaError, match="no room left") as raised:
        with_free(10**6)
    assert not isinstance(raised.value, InputError)


def test_a_limit_on_file_sizes_is_the_machines_fault(tmp_path):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10**8, before[1]))
    try:
        with pytest.raises(ArenaError, match="ulimit -f"):
            built(tmp_path, "dd if=/dev/zero of=large bs=1 count=1 seek=200000000; false")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_build_that_fills_its_sandbox_has_itself_to_blame(tmp_path):
    need("bwrap")
    assert "No space left" in built(tmp_path, "fallocate -l 500M /tmp/x", sandbox=True).problem


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("yes > table; true", "its folder grew to the limit of 2 MB"),
        ("truncate -s 1500K a b; sleep 600", "its folder grew to the limit of 2 MB"),
        ("seq 600 | xargs touch", "its folder grew to the limit of 2 MB"),
        ("truncate -s 3M a", "File size limit exceeded"),
        (f"mkdir -p {'b/' * 101}", "it made folders over 100 deep"),
        (f"mkdir -p {'b/' * 3000}; chmod a-w b; false", "it made folders over 100 deep"),
        (f"mkdir -p {('b' * 200 + '/') * 30}", "File name too long"),
    ],
    ids=["endless", "goes-on", "many-files", "one-call", "deep", "very-deep", "long-names"],
)
def test_a_hand_ins_build_has_limits_and_its_leavings_can_be_removed(
    tmp_path, monkeypatch, line, cause
):
    monkeypatch.setattr("arena.processes.build.MAX_BYTES", 2 * 10**6)
    (folder := tmp_path / "copy").mkdir()
    assert cause in built(folder, line).problem
    _remove(folder)
    assert not folder.exists()


def test_the_limits_count_no_link_and_hold_only_for_hand_ins(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.processes.build.MAX_BYTES", 2 * 10**6)
    assert built(tmp_path, f"mkdir -p {'b/' * 100}; ln -s . loop; ln -s /usr usr").problem is None
    assert built(tmp_path, "truncate -s 3M a", handed_in=False).problem is None


def test_a_build_leaves_half_of_a_small_disk(tmp_path, monkeypatch):
    usage = collections.namedtuple("usage", "free")(600 * 10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "the limit of 300 MB" in built(tmp_path, "truncate -s 200M a b").problem


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of waits for a core")
@pytest.mark.alone
def test_a_builds_clock_runs_for_work_and_sleep_but_not_while_it_waits_for_a_core(tmp_path):
    for line in ("sleep 600", "while :; do :; done"):
        assert "it took longer than 0.2 s" in built(tmp_path, line, seconds=0.2).problem
    pinned = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
    work = f"{sys.executable} -S -c 'import time\nwhile time.process_time() < 0.25: pass'"
    with subprocess.Popen([*pinned, "sh", "-c", "while :; do :; done"]) as game:
        try:  # the build gets a tenth of the core
            assert built(tmp_path, f"{' '.join(pinned)} {work}", seconds=1.5).problem is None
        finally:
            game.kill()
