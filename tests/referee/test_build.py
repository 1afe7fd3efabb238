import collections
import resource
import shutil
import threading

import pytest
from harness import need, wait_until

from arena.errors import ArenaError, InputError
from arena.processes.build import BuildStoppedError, build
from arena.processes.spec import EngineSpec
from arena.referee.jobs import Setup

pytestmark = pytest.mark.once


def built(folder, line, stop=None, **keys):
    spec = EngineSpec("a", ("./bot",), str(folder), build=("sh", "-c", line), copy="1", **keys)
    return build(spec, Setup({}, {}), 600, stop)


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


def test_a_build_that_fills_its_sandbox_has_itself_to_blame(tmp_path, monkeypatch):
    need("bwrap")
    monkeypatch.setattr("arena.processes.build._AMPLE_ROOM", 10**7)
    assert "No space left" in built(tmp_path, "fallocate -l 1G /tmp/x", sandbox=True).problem
