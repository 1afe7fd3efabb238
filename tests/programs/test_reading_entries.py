"""What is taken from a hand-in, which program is found in it, and what is refused."""

import contextlib
import errno
import gzip
import io
import random
import shlex
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest
from harness import ROOT

from arena.config.model import ProgramKeys
from arena.contest.lookalikes import borrowed
from arena.errors import ArenaError, InputError
from arena.programs import entries
from arena.programs.entries import choosing, unpacking

pytestmark = pytest.mark.once


def raw(data):
    return data.encode() if isinstance(data, str) else data


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return data.getvalue()


def tarred(files, mode="w:gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            if isinstance(text, tuple):
                member.type, member.linkname, text = *text, ""
            member.size = len(raw(text))
            archive.addfile(member, io.BytesIO(raw(text)))
    return data.getvalue()


@pytest.fixture
def read(tmp_path_factory, monkeypatch):
    """Reads a folder, given as a dict, or else a file. No compiler needs to be installed."""
    monkeypatch.setattr(choosing, "_require", lambda tools, mark: None)

    def read(content, name="team", **organiser):
        top = tmp_path_factory.mktemp("entry") / name
        for path, text in (content if isinstance(content, dict) else {"": content}).items():
            (top / path).parent.mkdir(parents=True, exist_ok=True)
            (top / path).write_bytes(raw(text))
        return entries.read_entry(top, ProgramKeys(**organiser))

    return read


def empty(names):
    return dict.fromkeys(names.split(), "")


IN = "sh -c 'cd ./{} && exec \"$@\"' sh "
LAYOUTS = [
    ("a/b/main.py a/b/util.py report.pdf", "'{python}' main.py", "main.py util.py"),
    ("bot.py main.py old/bot.c", "'{python}' bot.py", None),
    ("agent.py weights.bin", "'{python}' agent.py", None),
    ("src/bot.py data/w.txt", "'{python}' src/bot.py", None),
    ("src/bot.py src/w.txt tests/t.py", IN.format("src") + "'{python}' bot.py", None),
    ("mine/bot.js shared/w.txt", IN.format("mine") + "node bot.js", None),
    ("code/bot.py report/Makefile", IN.format("code") + "'{python}' bot.py", None),
    ("bot.py target/aim.py results/table.py", "'{python}' bot.py", None),
    ("bot.py book.zip", "'{python}' bot.py", None),
    ("bot.yaml src/bot.py", "'{python}' src/bot.py", None),
    ("Makefile main.py", "'{python}' main.py", None),
    ("Makefile main.py engine.c", "./bot", None),
    ("Makefile bot.yaml a.go", "./bot", None),
    ("CMakeLists.txt bot.cpp", ".build/run", None),
    ("Cargo.toml src/main.rs target/debug/x", ".build/run", "Cargo.toml src/main.rs"),
    ("bot.py env/pyvenv.cfg env/lib/main.py results/a/results.sqlite", None, "bot.py"),
    ("index.js node_modules/a/main.js", "node index.js", None),
    ("bot.yaml c/Makefile c/x.c", IN.format("c") + "./bot", None),
]


@pytest.mark.parametrize(("handed_in", "command", "kept"), LAYOUTS)
def test_a_layout_is_read_alike_from_a_folder_and_from_any_archive(read, handed_in, command, kept):
    files = empty(handed_in)
    entry = read(files)
    assert command in (None, shlex.join(entry.command))
    assert list(entry.files) == sorted((kept or handed_in).split())
    assert bool(entry.left_out) == bool(kept)
    assert read(zipped(files), "a.ZIP") == read(tarred(files), "a.tar.gz") == entry
    moodle = read(
        {"bot.zip": zipped({"inner.tar": tarred(files, "w")})}, "A_2_assignsubmission_file_"
    )
    assert moodle == entry


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (empty("starter/bot.py mybot/src/bot.c"), "mybot/src/bot.c and starter/bot.py"),
        ({"starter/bot.py": "", "mine.zip": zipped({"bot.c": ""})}, "mine.zip and starter/bot.py"),
        (empty("bot.yaml starter/bot.py mine/main.c"), "mine/main.c and starter/bot.py"),
        ({"plot.py": "", "mine.zip": zipped({"bot.c": ""})}, "mine.zip and plot.py"),
        (empty("\udce9.py b.py"), r"It holds: b.py, \?.py"),
        (empty("bot.py bot.c"), "bot.c and bot.py"),
        (empty("one.zip two.zip"), "one.zip and two.zip"),
        ({"a.py": "import b", "b.py": "import a"}, "It holds: a.py, b.py"),
        (empty("a.py b.py"), "It holds: a.py, b.py"),
    ],
)
def test_what_is_unclear_is_refused_with_what_was_found(read, files, found):
    with pytest.raises(InputError, match=f"not clear how to run it.*{found}"):
        read(files)


def test_a_lone_file_is_one_program_under_any_name(read):
    first, again = (read("pass\r\n", name) for name in ("ada_1_5_bot.py", "ada_LATE_1_6_bot-1.py"))
    assert first == again == read({"bot.py": "pass\n"})
    assert first.content == read({"x/agent.py": "pass\n", "x/README.md": "mine"}).content
    assert first.content != read("pass # 2\n", "bot.py").content
    java = "// class Old\npackage edu.ai;\nclass Node {}\npublic final class Player {}"
    for entry in (read(java, "ada_1_5_Player-1.java"), read({"Player (1).java": java})):
        assert (list(entry.files), entry.command[-1]) == (["Player.java"], "edu.ai.Player")
    assert list(read("", "ada_1_5_agent.py", command="python agent.py").files) == ["agent.py"]


def test_the_organisers_command_finds_its_file(read):
    for files, command in [("a/agent.py a/lib/main.py", "agent.py"), ("src/x.py", "src/x.py")]:
        assert command in read(empty(files), command=f"python {command}").files


def test_digests_of_stored_copies_hold(read):
    entry = read({"a/bot.c": "\ufeffint x;\r\n", "a/w.txt": "1\r\n", "a/.git/HEAD": ""})
    assert entry.digest(["sh", "-c", "cc -O2 -o bot *.[cC] -lm -pthread"]) == "fad7adab563c5c462294"
    assert read({"bot.py": "pass\n"}).digest(None) == "bed8df3531fffbec6bb6"


def test_oddly_made_archives_are_taken(read):
    plain = read({"bot.py": "pass", "lib/a": "pass"})
    for data in (
        zipped({"/": "", "/bot.py": "pass", "lib": "", "./lib/a": "pass"}),
        zipped({"x\\bot.py": "pass", "x\\lib\\a": "pass"}, zipfile.ZIP_BZIP2),
        b"a self-extractor's code" + zipped(plain.files, zipfile.ZIP_LZMA),
        tarred({"./bot.py": "pass", "./lib/a": (tarfile.LNKTYPE, "./bot.py")}, "w:xz"),
        tarred({**plain.files, "node_modules/.bin/x": (tarfile.SYMTYPE, "../x/cli.js")}),
    ):
        assert read(data, "a.zip").files == plain.files


def test_links_and_paths_that_lead_outside_are_refused(read, tmp_path):
    link = zipfile.ZipInfo("bot.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    for data, cause in [
        (zipped({link: "../notes"}), "is a link"),
        (tarred({"bot.py": (tarfile.SYMTYPE, "../notes")}), "is a link"),
        (tarred({"bot.py": (tarfile.FIFOTYPE, "")}), "not a plain file"),
        (tarred({"bot.py": (tarfile.LNKTYPE, "../notes")}), "is a link"),
        (tarred({"../bot.py": ""}), "outside its folder"),
        (zipped({"C:\\bot.py": ""}), "outside its folder"),
        (zipped({"é" * 200: ""}), "too long a name"),
        (zipped({"a": "x", "a/bot.py": ""}), "both a file and a folder"),
        (b"Rar!\x1a\x07", "hand in a zip or a tar file"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(data, "a.zip")
    (tmp_path / "up").symlink_to(tmp_path.parent)
    with pytest.raises(InputError, match="is a link"):
        entries.read_entry(tmp_path, ProgramKeys())


def test_the_limits_hold_for_all_archives_together(read, monkeypatch):
    with pytest.raises(InputError, match="over 5,000 files"):
        read(zipped({f"{n}.py": "" for n in range(5001)}, zipfile.ZIP_STORED), "a.zip")
    monkeypatch.setattr(unpacking, "MAX_BYTES", 10**6)
    large, half = {"bot.py": "#" * (10**6 + 1)}, {"bot.py": "#" * 600_000}
    for data in (
        zipped(large),
        tarred(large),
        zipped({"a.tgz": tarred(large)}),
        zipped({"a.zip": zipped(half), "data": "#" * 600_000}),
        gzip.compress(bytes(2 * 10**6)),
    ):
        with pytest.raises(InputError, match="larger than 1 MB"):
            read(data, "a.zip")
    data = zipped(half)
    for _ in range(4):
        data = zipped({"a.zip": data})
    with pytest.raises(InputError, match="archives within archives"):
        read(data, "a.zip")


def test_any_damage_to_an_archive_is_the_entrys_fault(tmp_path):
    rng, files, refused = random.Random(1), {"é/bot.py": "pass\n" * 50, "é/b": "x"}, 0
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    whole = [zipped(files, method) for method in methods]
    for data in (whole + [tarred(files, f"w:{how}") for how in ("", "gz", "bz2", "xz")]) * 40:
        at = rng.randrange(min(len(data), 2000))
        rest = rng.choice([b"", data[at + 4 :], data[at + 4 :]])
        (tmp_path / "a.zip").write_bytes(data[:at] + rng.randbytes(4) + rest)
        try:
            entries.read_entry(tmp_path / "a.zip", ProgramKeys())
        except InputError:
            refused += 1
    assert refused > 200


def test_a_tar_file_that_is_cut_between_two_files_is_refused(read):
    with pytest.raises(InputError, match="cannot be unpacked"):
        read(tarred({"bot.py": "pass", "weights": "1"}, "w")[:1100], "a.tar")


def test_the_machines_faults_are_not_the_entrys(tmp_path, monkeypatch):
    @contextlib.contextmanager
    def machines(cause):
        with pytest.raises(ArenaError, match=cause) as raised:
            yield
        assert not isinstance(raised.value, InputError)

    def failing(number):
        def fail(*_):
            raise OSError(number, errno.errorcode[number])

        return fail

    (tmp_path / "bot.py").touch()
    (tmp_path / "bot.js").touch()
    entry = entries.read_entry(tmp_path / "bot.py", ProgramKeys())
    monkeypatch.setattr(choosing.shutil, "which", lambda *_, **__: None)
    with machines("no 'node'"):
        entries.read_entry(tmp_path / "bot.js", ProgramKeys())
    monkeypatch.setattr(Path, "write_bytes", failing(errno.ENOSPC))
    with machines("ENOSPC"):
        entry.write(tmp_path / "copy")
    monkeypatch.setattr(Path, "read_bytes", failing(errno.EMFILE))
    with machines("EMFILE"):
        entries.read_entry(tmp_path / "bot.py", ProgramKeys())


def test_which_files_of_a_download_are_entries(tmp_path):
    folders = "submission_17 hw-ada A_2_assignsubmission_file_ v1.2"
    files = "a_1_5_bot.py b_LATE_2_6_x.tar.gz c.RAR d.ipynb"
    others = "submission_metadata.yml a_1_7_report.pdf e_3_text.html .half.zip f.zip.part"
    for name in f"{folders} __MACOSX".split():
        (tmp_path / name).mkdir()
    for name in f"{files} {others}".split():
        (tmp_path / name).touch()
    names = {entries.entry_name(path) for path in tmp_path.iterdir() if entries.is_entry(path)}
    assert names == {*folders.split(), "a_1_5_bot", "b_LATE_2_6_x", "c", "d"}


def test_the_signature_follows_the_program_and_not_its_runs(tmp_path):
    (tmp_path / "results/cup").mkdir(parents=True)
    before = entries.signature([tmp_path])
    (tmp_path / "results/cup/results.sqlite").touch()
    assert entries.signature([tmp_path]) == before
    (tmp_path / "results/table.py").touch()
    assert entries.signature([tmp_path]) != before


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("command: python -m arena.bots expert", True),
        ('command: "{python} -m arena engine expert"', True),
        ("os.execvp('arena', ['arena', 'engine', 'mcts'])", True),
        ("from arena.bots.builtin import ExpertBot as Base\n" + "x = 1\n" * 9000, True),
        ("from arena.bots import kit, search", True),
        ("from arena import Bot, bots", True),
        ("import_module('arena.bots.search')", True),
        ("from arena.games.bridge import expert", True),
        ("from arena import Bot, Spin, Turn\nimport bots.search, random", False),
        ("from arena.bots.kit import Bot\nfrom arena.bots import turn\nclass MctsBot: 1", False),
        ("from arena.games.bridge.rules import Bridge # arena match hex . expert", False),
    ],
)
def test_an_entry_that_mentions_a_built_in_bot_or_the_search(tmp_path, text, named):
    (tmp_path / "README.md").write_text("It beats `arena engine expert`.")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/any").write_text(text)
    assert borrowed(tmp_path).endswith(" in 'lib/any'") == named


def test_no_starter_mentions_a_built_in_bot():
    assert borrowed(ROOT / "engines") == ""


@pytest.mark.parametrize(
    ("files", "word"),
    [
        (
            {
                "agent.py": "import a.b",
                "a/__init__.py": "",
                "a/b.py": "from . import (\nc)",
                "a/c.py": "",
            },
            "agent.py",
        ),
        ({"agent.py": "def f():\n import util", "util.py": "# import agent"}, "agent.py"),
        ({"a.js": "const b = require('./b-c')", "b-c.js": "// from a"}, "a.js"),
        ({"x/a.c": '#include "b.h"', "x/b.c": '#include "b.h"', "x/b.h": ""}, "./bot"),
        ({"a.rs": "mod b;", "b.rs": ""}, "./bot"),
        ({"A.java": "class A { B b; }", "B.java": "class B {} /* for A */"}, "A"),
    ],
)
def test_the_source_file_that_no_other_imports_is_the_program(read, files, word):
    assert read(files).command[-1] == word


def test_a_notebook_is_told_how_to_export_itself(read):
    for content, name in (("{}", "my bot.ipynb"), (zipped({"a/my bot.ipynb": ""}), "a.zip")):
        with pytest.raises(InputError, match=r"nbconvert --to script --output bot 'my bot\.ipynb'"):
            read(content, name)
