"""Every kind of program, against every way to change it, and every way to leave it alone."""

import contextlib
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, need

from arena.api import plan_for
from arena.identity.hashes import file_hash
from arena.results import upgrade
from arena.results.manifest import Manifest
from arena.tournament.field import Field
from arena.tournament.preparing import Preparer, workshop_for
from arena.tournament.resume import resumed_manifest

pytestmark = pytest.mark.once

USES = "import helper\nfrom cached import worth\n"
READS = "open('book.txt'), open('if_there.npz'), os.path.join('deep', 'er', 'w.npy'), f'eras/{os}'"
READS += ", 'conf/a.json'"
BOT = f"""{USES}
import functools, os, random, arena
from os import environ
from random import choice
LUCK, DEALS = random.Random(), 1
@functools.cache
def bonus(): return 1
class Mine(arena.Bot):
    def __init__(self, weights): self.weights = weights
    def choose(self, turn):
        import late
        return helper, worth(), bonus(), choice, LUCK, environ, {READS}, max
bot = Mine([1, 2])
bot.home = os.path.abspath("whole.bin")
helper.deeper.DEPTH = 1
"""
SNORT = (ROOT / "docs/example-game/snort.py").read_text()
FILES = {
    "bot.py": f"{USES}def choose():\n    import late\n    {READS}\n",
    "script.py": BOT,
    "game.py": f"{SNORT}\n{USES}def f():\n    import late\n    open('book.txt', 'conf/a.json')",
    "run.sh": '#!/bin/sh\nexec python3 "$(dirname "$0")/bot.py" named.bin\n',
    "Makefile": "bot: params.inc\n\tcat params.inc ../outside.inc > bot; chmod +x bot\n",
    "params.inc": "#!/bin/sh\n",
    "../outside.inc": "",
    "conf/a.json": '{"net": "my net.bin", "more": "b.ini", "soon": "soon.bin", "in": "shards"}',
    "conf/b.ini": "policy = policy.py",
    "policy.py": "import policy_helper",
    **dict.fromkeys(["my net.bin", "policy_helper.py", "shards/1"], ""),
    "helper.py": "import deeper",
    "deeper.py": "DEPTH = 1",
    "cached.py": "import functools\n@functools.cache\ndef worth(): return 1\n",
    **dict.fromkeys(
        [
            "deep/er/w.npy",
            "whole.bin",
            "eras/5",
            "deep/er/other.npy",
            "model/x",
            "late.py",
            "book.txt",
            "named.bin",
            "option.bin",
        ],
        "",
    ),
    **dict.fromkeys(["nets/a.bin", "bot.log", "README.md"], ""),
}
KEYS = {"files": ["nets"], "options": {"Net": "option.bin", "Model": "model"}}
KINDS = {
    "command": lambda: {"command": "{python} bot.py named.bin later.bin bot.log", **KEYS},
    "wrapper": lambda: {"command": "./run.sh", **KEYS},
    "built": lambda: {"command": "./bot", "build": "make -B"},
    "python": lambda: {"bot": runpy.run_path("script.py", run_name="__main__")["bot"], **KEYS},
    "entry": lambda: {"entry": ".", "command": "python bot.py"},
    "revision": lambda: {"entry": "git:HEAD", "command": "python bot.py"},
    "game": lambda: {"builtin": "random"},
}
CODE = ["helper.py", "deeper.py", "cached.py", "late.py", "book.txt"]
CODE += ["my net.bin", "policy_helper.py"]  # which only its text files lead to
DATA = [
    "soon.bin",
    "shards/1",
    "option.bin",
    "nets/a.bin",
    "nets/new.bin",
    "model/x",
    "deep/er/w.npy",
    "if_there.npz",
    "eras/5",
]
VALUES = [("[1, 2]", "[1, 3]"), ("return 1", "return 2"), (", max", ", min"), ("H = 1", "H = 2")]
CHANGES = {
    "command": ["bot.py", *CODE, *DATA, "named.bin", "later.bin"],
    "wrapper": ["run.sh", "bot.py", "helper.py", "book.txt", "my net.bin", "named.bin"],
    "built": ["params.inc", "../outside.inc"],
    "python": [*CODE, *DATA, *VALUES, "whole.bin"],
    "entry": ["bot.py", "book.txt", "nets/new.bin"],
    "revision": ["bot.py", "nets/new.bin"],
    "game": ["game.py", *CODE],
}


def git(*words):
    who = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run([need("git"), *who, *words], check=True, capture_output=True)


def commit():
    git("add", "--all")
    git("commit", "--allow-empty", "-m", "work")


class Project:
    def __init__(self, kind, folder, monkeypatch):
        self.kind, self.monkeypatch, self.manifest = kind, monkeypatch, None
        self.results = folder / "out"
        for name, text in FILES.items():
            path = folder / "a/project" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        self.enter(folder / "a/project")
        Path("run.sh").chmod(0o755)
        if kind == "revision":
            git("init")
            commit()

    def enter(self, folder):
        self.monkeypatch.chdir(folder)
        self.monkeypatch.syspath_prepend(folder)

    def refusals(self, **more):
        """Why a new sitting would not go on with the last one's games."""
        for name in ("helper", "deeper", "cached", "late"):
            sys.modules.pop(name, None)
        game = "./game.py" if self.kind == "game" else "bridge"
        engines = {"mine": KINDS[self.kind]() | more, "other": "random"}
        plan = plan_for(None, {"game": game, "engines": engines})
        manifest, changes = resumed_manifest(plan, self.manifest)
        field = Field(manifest, plan, self.results, print)
        with contextlib.closing(Preparer()) as preparer:
            shop = workshop_for(plan, self.results, print)
            preparer.begin(plan, shop, plan.entrants, manifest.engines)
            records = preparer.take()
        assert [record.excluded for record in records] == [None, None]
        field.adopt(plan)
        field.merge(records)
        for engine in manifest.engines:
            engine.problem = None  # as after the start-up check
        field.touch()
        self.manifest = Manifest.model_validate(manifest.model_dump(by_alias=True))
        return changes + field.refusals + field.doubts


@pytest.fixture
def project(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("HEX_ARENA_GAME_FILES", "{}")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    project = Project(kind, tmp_path, monkeypatch)
    assert project.refusals() == []
    return project


@pytest.mark.parametrize(
    ("kind", "change"), [(kind, change) for kind in KINDS for change in CHANGES[kind]], ids=str
)
def test_a_changed_program_is_refused(project, kind, change):
    if isinstance(change, tuple):
        Path("script.py").write_text(BOT.replace(*change))
    else:
        with open(change, "a") as file:
            file.write("\n# changed\n")
    if kind == "revision":
        assert project.refusals() == []  # its working tree is not the program
        commit()
    assert any("has changed" in refusal for refusal in project.refusals())


@pytest.mark.parametrize("kind", KINDS)
def test_an_unchanged_program_resumes(project, kind, tmp_path, monkeypatch):
    assert project.refusals() == []
    for name in FILES:
        os.utime(name, (1, 1))
    monkeypatch.setenv("SOMETHING_ELSE", "1")
    assert project.refusals() == []
    assert project.refusals(memory="1GB") == []
    shutil.move(tmp_path / "a", tmp_path / "b")
    project.enter(tmp_path / "b/project")
    assert project.refusals() == []
    if kind == "revision":
        commit()
    if kind != "entry":  # all that is in an entry is part of it
        for name in ("bot.log", "README.md", "deep/er/other.npy"):
            Path(name).write_text("more")
        Path("script.py").write_text("\n\n" + BOT.replace("(), 1", "(), 2"))
    assert project.refusals() == []


@pytest.mark.parametrize("kind", ["command"])
@pytest.mark.parametrize("known", [["bot.py"], None], ids=["format 1", "format 3"])
def test_an_old_record_goes_on_with_its_hash_and_learns_what_it_lacked(project, known):
    engine = project.manifest.engines[0]
    files = {word: engine.fingerprint.files[word] for word in known or engine.fingerprint.files}
    old = {"files": files, "nearby": {"book.txt": file_hash(Path("book.txt").absolute())}}
    old |= {} if known else {"mentioned": ["book.txt"], "absent": [], "outputs": ["late.txt"]}
    engine.fingerprint = upgrade._fingerprint(old)
    before = engine.program_hash()
    for _ in range(2):
        assert project.refusals() == []
        assert project.manifest.engines[0].program_hash() == before
    for name in ("helper.py", "my net.bin"):
        Path(name).write_text("# changed")
    assert len(project.refusals()) == 2
