"""Workers start from any caller, and leave the caller as they found it."""

import os
import signal
import sys

import psutil
import pytest
from harness import alive, wait_until

pytestmark = pytest.mark.once

CALLER = """
import fcntl, os, sys, threading
from arena.referee.jobs import LabelSpec, Job, Setup, Slot
from arena.processes.spec import EngineSpec
from arena.protocol.time_control import parse_time_control
from arena.workers.worker import Worker, dismiss, worker_main
from arena.workers.process import Forker

forker = Forker(worker_main)

def hire():
    bot = EngineSpec("a", (sys.executable, "-S", "-E", PUPPET))
    spec = LabelSpec("hex", "bridge", 2, {"size": 2}, parse_time_control("nodes=1"))
    worker = Worker(forker, Setup({"a": bot}, {"hex": spec}))
    worker.give([Job(Slot(0, 0, 0), "hex", "key", ("a", "a"))])
    return worker

def play():
    worker = hire()
    (record,) = worker.receive()
    dismiss([worker])
    forker.close()
    return sorted(record.ranks)
"""


def start(desk, code):
    puppet = os.path.join(os.path.dirname(sys.modules["harness"].__file__), "puppet.py")
    (desk.folder / "script.py").write_text(f"PUPPET = {puppet!r}\n{CALLER}\n{code}")
    return desk.start("script.py", command=[sys.executable, "-P"])


def output(desk, code):
    said, errors = start(desk, code).communicate(timeout=60)
    assert not errors
    return said.splitlines()


def test_an_unguarded_script_a_thread_and_a_folder_with_a_module_of_a_standard_name(desk):
    for name in ("random", "pickle", "signal"):
        (desk.folder / f"{name}.py").write_text("raise SystemExit('a bot, and not the library')")
    code = "print('once')\nthreading.Thread(target=lambda: print(play())).start()"
    assert output(desk, code) == ["once", "[1, 2]"]


@pytest.mark.parametrize("library", ["multiprocess", "multiprocessing"])
def test_the_callers_own_processes_are_undisturbed_and_may_be_daemons(desk, library):
    code = f"""
import {library} as mp
if __name__ == "__main__":
    worker = hire()
    print(mp.get_start_method(allow_none=True), mp.active_children())
    mp.set_start_method("spawn")
    with mp.Pool(1) as pool:
        print(pool.apply(play))
    print(type(worker.receive()[0]).__name__)
"""
    assert output(desk, code) == ["None []", "[1, 2]", "Record"]


def test_ctrl_c_while_a_worker_starts_is_left_to_its_parent(desk):
    code = """
worker = hire()
while not worker.connection.poll(0.005):
    os.kill(worker.pid, 2)
    os.kill(forker.process.pid, 2)
print(type(worker.receive()[0]).__name__)
"""
    assert output(desk, code) == ["Record"]


def test_a_worker_inherits_no_lock_and_nothing_outlives_kill_9(desk):
    code = """
lock = open("lock", "w")
os.set_inheritable(lock.fileno(), True)
fcntl.flock(lock, fcntl.LOCK_EX)
worker = hire()
worker.receive()
lock.close()
fcntl.flock(open("lock"), fcntl.LOCK_EX | fcntl.LOCK_NB)
print("free", flush=True)
threading.Event().wait()
"""
    process = start(desk, code)
    assert process.stdout.readline() == "free\n"
    family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
    assert len(family) == 6  # the forker, the worker, and two engines with their guards
    process.send_signal(signal.SIGKILL)
    wait_until(lambda: not any(map(alive, family)), 10)


def test_workers_end_with_their_forker_and_the_next_one_gets_a_new_forker(desk):
    code = """
workers = [hire(), hire()]
for worker in workers:
    worker.receive()
forker.process.kill()
for worker in workers:
    worker.receive()
print([worker.dead for worker in workers], play())
"""
    assert output(desk, code) == ["[True, True] [1, 2]"]


def test_each_queued_task_is_answered_once_however_its_replies_are_bundled(desk):
    code = """
worker = hire()
worker.receive()
for cancel in (False, True):
    jobs = [Job(Slot(0, deal, 0), "hex", "key", ("a", "a")) for deal in range(100)]
    worker.give(jobs)
    replies = worker.receive()
    if cancel:
        worker.cancel_waiting()
    while worker.tasks:
        replies += worker.receive()
    print([reply[0] for reply in replies] == jobs, type(replies[0]).__name__)
dismiss([worker])
"""
    assert output(desk, code) == ["True Record"] * 2
