"""Writes a commit's files into another folder, by git's own checkout.

It changes nothing in the repository, its index or its working tree, and it fetches nothing.
"""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.identity.hashes import file_hash
from arena.identity.loads import read_start

NO_SUBMODULE = "is a submodule that this machine lacks (`git submodule update --init` gets it)"
_POINTER = re.compile(rb"version https://git-lfs\.\S+\r?\noid sha256:([0-9a-f]{64})\s")
# With these a checkout would be partial, write to the repository, or download large files.
_OFF = ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "submodule.recurse"]
_OFF += ["filter.lfs.required", "filter.lfs.process", "filter.lfs.smudge"]
_SETTINGS = [f"core.hooksPath={os.devnull}", *(f"{key}=" for key in _OFF)]


def git(folder: Path, *words: str, **more: str) -> str:
    """What git prints in `folder`, with `more` variables. If it fails, it raises `InputError`."""
    # A hook that runs the arena has these set, and they would lead git to its repository.
    env = {k: v for k, v in os.environ.items() if not re.match("GIT_(DIR|WORK_TREE|INDEX_F)", k)}
    env |= {"GIT_ALLOW_PROTOCOL": "none", **more}  # a partial clone would fetch what it lacks
    line = ["git", "-C", str(folder), *(w for key in _SETTINGS for w in ("-c", key)), *words]
    try:
        done = subprocess.run(line, capture_output=True, env=env)
    except FileNotFoundError:
        raise ArenaError("'git:' needs git, which is not installed") from None
    if done.returncode:
        raise InputError(done.stderr.decode(errors="replace").strip().removeprefix("fatal: "))
    return os.fsdecode(done.stdout).removesuffix("\n")


def check_out(repository: Path, work: Path, commit: str, target: Path) -> dict[Path, str]:
    """Returns what is not to be had, with the reasons.

    `repository` is git's own folder, or the file that leads to it, and `work` is the user's tree.
    """
    lacking: dict[Path, str] = {}

    def ask(*words: str, **more: str) -> str:
        return git(target, f"--git-dir={repository}", f"--work-tree={target}", *words, **more)

    with tempfile.TemporaryDirectory() as scratch:
        ask("read-tree", "--reset", "-u", commit, GIT_INDEX_FILE=f"{scratch}/index")
    own, common = (target / ask("rev-parse", flag) for flag in ("--git-dir", "--git-common-dir"))
    large = common / ask("config", "--path", "--default", "lfs", "lfs.storage") / "objects"
    names = {}  # of the submodules, by path
    with contextlib.suppress(InputError):
        listed = ask("config", "-z", "--file", ".gitmodules", "--get-regexp", r"\.path$")
        names = {p: n for n, p in re.findall("submodule[.](.*)[.]path\n([^\0]*)", listed)}
    for line in filter(None, ask("ls-tree", "-r", "-z", commit).split("\0")):
        facts, name = line.split("\t", 1)
        (mode, kind, held), path = facts.split(), target / name
        if kind == "commit":
            stores = (place / "modules" / names.get(name, name) for place in (own, common))
            if found := next(filter(os.path.exists, [work / name / ".git", *stores]), None):
                try:
                    lacking |= check_out(found, work / name, held, path)
                except InputError as error:
                    lacking[path] = f"is a submodule whose commit {held[:10]} is not here: {error}"
            else:
                lacking[path] = NO_SUBMODULE
        elif mode != "120000" and (pointer := _POINTER.match(read_start(path, 200))):
            oid = pointer[1].decode()
            copies = (large / oid[:2] / oid[2:4] / oid, work / name)
            if copy := next((one for one in copies if file_hash(one) == oid), None):
                shutil.copyfile(copy, path)
            else:
                lacking[path] = f"is not on this machine (`git lfs fetch origin {commit}` gets it)"
    return lacking
