"""An engine is its whole program: a change is refused, or named, and its own output is none."""

import json
import subprocess
import sys
import sysconfig
from unittest import mock

import pytest
from harness import ROOT, need, puppet, wait_until

from arena.errors import ArenaError
from arena.identity import fingerprint
from arena.identity.hashes import file_hash
from arena.identity.watch import ProgramWatch
from arena.processes.spec import EngineSpec
from arena.programs import launch
from arena.results.files import set_aside
from arena.results.fingerprint import Fingerprint
from arena.version import VERSION
from arena.workers.cluster_node import Session, mismatch, rules_here

pytestmark = pytest.mark.once

STARTER = (ROOT / "engines/python/bot.py").read_text()
FILES = {
    "bot.py": "import helper\nfrom pkg import deep\nopen('weights.bin')",
    "helper.py": "",
    "pkg/__init__.py": "",
    "pkg/__main__.py": "from . import deep",
    "pkg/deep.py": "from .leaf import x",
    "pkg/leaf.py": "",
    "run.sh": '#!/bin/sh\n# other.py\nexec python3 "$(dirname "$0")/helper.py" 2>> err.txt',
    "bot.js": "require('./lib')",
    "lib.js": "",
    **dict.fromkeys(["weights.bin", "net.bin", "other.py", "err.txt", "data/a.txt"], ""),
}
PACKAGE = {"pkg/__init__.py", "pkg/deep.py", "pkg/leaf.py"}


def identify(spec, shared, hidden):
    found = Fingerprint(paths=fingerprint.of_command(spec, {*shared}, {*hidden}))
    return found.files, found.hashes("mentioned", "nearby")


@pytest.mark.parametrize(
    ("command", "keys", "certain", "likely"),
    [
        ("{python} bot.py", {}, {"bot.py", "helper.py", *PACKAGE}, {"weights.bin"}),
        ("{python} -m pkg", {}, {"pkg/__main__.py", *PACKAGE}, set()),
        ("{python} pkg", {}, {"pkg/__main__.py", *PACKAGE} - {"pkg/__init__.py"}, set()),
        (["{python}", "-c", "import helper"], {}, {"helper.py"}, set()),
        ("no-such-tool run", {}, {"bot.js", "lib.js"}, set()),
        ("./run.sh", {}, {"./run.sh", "helper.py"}, {"err.txt"}),
        (
            ["sh", "-c", "cd pkg && exec python3 leaf.py"],
            {},
            {"pkg/leaf.py"},
            PACKAGE - {"pkg/leaf.py"} | {"pkg/__main__.py"},
        ),
        ("node bot.js", {}, {"bot.js", "lib.js"}, set()),
        ("{python} helper.py", {"options": {"Net": "net.bin"}}, {"helper.py", "net.bin"}, set()),
        (
            "{python} helper.py",
            {"files": ("data", "*.bin")},
            {"helper.py", "data/a.txt", "net.bin", "weights.bin"},
            set(),
        ),
    ],
)
def test_what_is_part_of_a_program(tmp_path, command, keys, certain, likely):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    words = tuple(command.split() if isinstance(command, str) else command)
    spec = EngineSpec("bot", words, str(tmp_path), **keys)
    files, nearby = identify(
        spec, [tmp_path, *([tmp_path / "pkg"] if words[0] != "sh" else [])], []
    )
    assert (files.keys() - {"sh", "node"}, nearby.keys()) == (certain, likely)
    everything = identify(spec, [], [])
    assert {word.removeprefix("./") for word in (*everything[0], *everything[1])} >= FILES.keys()


def test_neither_a_clone_of_the_arena_nor_a_repository_is_part_of_a_program(tmp_path):
    for name in ("arena/__init__.py", ".git/HEAD"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    (tmp_path / "bot.py").write_text("import arena\nSKIPPED = '.git'")
    files, nearby = identify(
        EngineSpec("bot", ("{python}", "bot.py"), str(tmp_path)), [tmp_path], []
    )
    assert (list(files), nearby) == (["bot.py"], {})


def test_java_classes(tmp_path):
    (tmp_path / "Bot.java").write_text("class Bot { Helper h; } class Helper {} class Unrelated {}")
    subprocess.run([need("javac"), "-d", "out", "Bot.java"], cwd=tmp_path, check=True)
    files, _ = identify(
        EngineSpec("bot", ("java", "-cp", "out", "Bot"), str(tmp_path)), [tmp_path], []
    )
    assert files.keys() - {"java"} == {"out/Bot.class", "out/Helper.class"}


def own_bot(desk, preamble="import helper"):
    (desk.folder / "mine").mkdir()
    for name, text in {
        "bot.py": f"{preamble}\n{STARTER}",
        "helper.py": "",
        "table.dat": "1",
    }.items():
        (desk.folder / "mine" / name).write_text(text)
    return [{"name": "mine", "dir": "mine", "command": "{python} bot.py"}, "random"]


def test_a_certain_change_is_refused_and_a_likely_one_is_noted(desk, capfd):
    engines = own_bot(desk)
    desk.run(engines=engines)
    (desk.folder / "mine/table.dat").write_text("2")
    run = desk.run(engines=engines, deals=2)
    assert "warning: table.dat changed" in capfd.readouterr().err
    assert (run.count(), sum("table.dat" in note for note in run.ratings().attrs["notes"])) == (
        4,
        1,
    )
    (desk.folder / "mine/helper.py").write_text("DEPTH = 2")
    with pytest.raises(ValueError, match=r"'mine' has changed: helper\.py"):
        desk.run(engines=engines, deals=3)


@pytest.mark.parametrize(
    "writing",
    [
        "open('table.dat', 'w').write(str(time.time()))",
        "atexit.register(lambda: open('table.dat', 'w').write(str(time.time())))",
        "random.seed = lambda seed: open('table.dat', 'a').write('x')",
    ],
)
def test_what_a_bot_writes_is_no_change(desk, capfd, writing):
    engines = own_bot(desk, f"import atexit, random, time\n{writing}")
    for deals in (2, 3):
        run = desk.run(engines=engines, deals=deals)
    assert (run.count(), run.notes, (desk.folder / "mine/table.dat").read_text() != "1") == (
        6,
        [],
        True,
    )
    assert "changed" not in capfd.readouterr().err


def test_an_output_that_is_changed_between_sittings_is_the_users(desk, monkeypatch):
    engines = own_bot(desk, "open('table.dat'), open('stats.txt', 'a').write('x')")
    book, stats, look = (
        desk.folder / "mine/table.dat",
        desk.folder / "mine/stats.txt",
        ProgramWatch.look_at_data,
    )

    def add_to_book(watch, **keys):
        book.write_text("12")
        return look(watch, **keys)

    with monkeypatch.context() as patch:
        patch.setattr(ProgramWatch, "look_at_data", add_to_book)
        desk.run(engines=engines)
    for file, text in ((book, "123"), (book, "other"), (stats, "other")):
        before = file.read_text()
        file.write_text(text)
        with pytest.raises(ValueError, match=f"'mine' has changed: {file.name}"):
            desk.run(engines=engines)
        file.write_text(before)
    for harmless in (
        lambda: desk.run("other", engines=engines),
        stats.unlink,
        lambda: book.write_text(""),
    ):
        harmless()
        assert desk.run(engines=engines).notes == []


def test_a_sitting_that_ends_in_the_start_up_check_makes_no_output_a_change(desk):
    engines = own_bot(desk, "import time; open('table.dat', 'w').write(str(time.time()))")
    keys = {"format": "ladder", "deals": None, "ladder": {"games": 2}}
    desk.run(engines=engines, **keys)
    with pytest.raises(ValueError, match="failed the start-up check"):
        desk.run(engines=[*engines, "false"], **keys)
    assert desk.run(engines=engines, **keys).engines.name.tolist() == ["mine@1", "random"]


@pytest.mark.parametrize(
    "keys", [{}, {"format": "ladder", "deals": None, "ladder": {"games": 2, "versions": "all"}}]
)
def test_the_program_on_the_path_plays_and_not_its_namesake_in_the_folder(desk, keys):
    own_bot(desk)
    (desk.folder / "bin").mkdir()
    for place, text in (("bin", STARTER), ("mine", "")):
        (desk.folder / place / "mybot").write_text(f"#!{sys.executable}\n{text}")
        (desk.folder / place / "mybot").chmod(0o755)
    engine = {"command": "mybot", "dir": "mine", "env": {"PATH": str(desk.folder / "bin")}}
    for _ in range(2):
        run = desk.run(engines=[engine, "random"], **keys)
    assert (len(run.engines), len(run.forfeits)) == (2, 0)


def test_a_file_that_is_rewritten_again_and_again_is_noted_and_stops_nothing(desk):
    writing = "seed and open('table.dat', 'r+').write(f'x{time.time()}') and time.sleep(0.1)"
    engines = own_bot(desk, f"import random, time\nrandom.seed = lambda seed: {writing}")
    for deals in (2, 3):
        run = desk.run(engines=engines, deals=deals)
    assert (run.count(), [note.split(".")[:2] for note in run.notes]) == (
        6,
        [["table", "dat changed during the run"]],
    )


def test_match_never_shows_old_results_for_a_changed_bot(desk):
    own_bot(desk)
    words = ("match", "hex", "{python} mine/bot.py", "random", "--deals", 1, "-o", "size=3")
    assert "resuming" not in desk.command(*words).stderr
    for name in ("helper.py", "table.dat"):
        assert "resuming" in desk.command(*words).stderr
        (desk.folder / "mine" / name).write_text("# changed")
        assert "resuming" not in desk.command(*words).stderr


def test_a_test_stops_when_its_program_is_replaced(desk):
    script = desk.folder / "patch"
    script.write_text(f"#!{sys.executable}\nimport random; random.choice = min\n{STARTER}")
    script.chmod(0o755)
    engines = [{"command": "./patch", "restart": True}, puppet("base")]
    keys = {"format": "sprt", "deals": None, "sprt": {"elo1": 1}, "openings": {"random": 2}}
    process = desk.start("run", desk.write(engines=engines, options={"size": 5}, **keys))
    wait_until(desk.stored)
    script.with_name("new").write_text(
        f"#!{sys.executable}\n{STARTER.replace('random.choice(legal)', repr('resign'))}"
    )
    script.with_name("new").chmod(0o755)
    script.with_name("new").replace(script)
    assert "the program of patch changed during the run" in process.communicate(timeout=60)[1]
    assert (process.returncode, desk.load().sprt().verdict, len(desk.load().forfeits)) == (
        1,
        None,
        0,
    )


def test_a_game_in_a_file_plays_in_the_sandbox_and_its_code_counts(desk):
    need("bwrap")
    game = desk.folder / "game.py"
    game.write_text((ROOT / "docs/example-game/snort.py").read_text())
    keys = {
        "game": "./game.py",
        "engines": ["mcts", "greedy"],
        "engine_defaults": {"sandbox": True},
    }
    desk.command("run", desk.write(**keys))
    assert "result: stuck" in desk.command("replay", "results/cup", 1).stdout
    game.write_text(game.read_text().replace("[2, 1] if mover else [1, 2]", "1 / 0"))
    assert "the code of the game snort has changed" in desk.refused(**keys)
    failure = subprocess.run(
        [sys.executable, "-P", "-m", "arena", "match", "./game.py", "random", "random"],
        cwd=desk.folder,
        capture_output=True,
        text=True,
    ).stderr
    for part in ("after these moves: ", 'game.py", line', "ZeroDivisionError"):
        assert part in failure


def test_build_runs_once_for_each_version(desk):
    (desk.folder / "bot.c").write_text((ROOT / "engines/c/bot.c").read_text())
    engines = [
        {"command": "./bot", "build": f"{need('cc')} -o bot bot.c && echo x >> built.txt"},
        "random",
    ]
    for deals in (1, 2):
        desk.run(engines=engines, deals=deals)
    assert desk.text("built") == "x\n"
    (desk.folder / "bot.c").write_text("int main(void) { oops }")
    with pytest.raises(ValueError, match=r"(?s)its build failed.*oops"):
        desk.run(engines=engines, fresh=True)


def test_paths_mean_what_they_would_in_a_shell(desk, monkeypatch, capfd):
    for place in ("home", "bin", "."):
        (desk.folder / place).mkdir(exist_ok=True)
        (desk.folder / place / "bot").write_text(f"#!{sys.executable}\n{STARTER}")
        (desk.folder / place / "bot").chmod(0o755)
    monkeypatch.setenv("HOME", str(desk.folder / "home"))
    desk.run(
        engines=[
            {"name": "a", "command": "{python} ~/bot"},
            {"command": "bot", "env": {"PATH": "bin"}},
        ]
    )
    assert f"'bot' is {desk.folder}/bin/bot, from the PATH; write ./bot" in capfd.readouterr().err


def test_code_that_is_found_by_an_altered_path_or_by_the_linker_counts(tmp_path):
    for name, text in {
        "mine/bot.py": "import sys; sys.path.insert(0, HERE / '..' / 'common'); import tactics",
        "common/tactics.py": "",
        "common/real.py": "import tactics",
        "mine/bot": "\x7fELF\0libcore.so\0$ORIGIN/../lib\0",
        "lib/libcore.so": "",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "mine/link.py").symlink_to("../common/real.py")
    for words, found in (
        (("{python}", "link.py"), "../common/tactics.py"),
        (("{python}", "bot.py"), "../common/tactics.py"),
        (("./bot",), "../lib/libcore.so"),
    ):
        spec = EngineSpec("bot", words, str(tmp_path / "mine"))
        assert fingerprint.of_command(spec, set(), set())[found].role != "nearby"


@pytest.mark.parametrize("editable", [False, True])
def test_a_package_that_was_installed_from_a_folder_counts(tmp_path, monkeypatch, editable):
    site, source = tmp_path / "site-packages", tmp_path / "source"
    code = (source if editable else site) / "mine.py"
    for folder in (site / "mine-1.dist-info", source):
        folder.mkdir(parents=True)
    origin = {"url": source.as_uri(), "dir_info": {"editable": editable}}
    (site / "mine-1.dist-info/direct_url.json").write_text(json.dumps(origin))
    (site / "mine-1.dist-info/RECORD").write_text("mine.py,,\n")
    (site / "theirs.py").write_text("")
    code.write_text("import theirs")
    monkeypatch.setattr(sys, "path", [*sys.path, str(site)])
    monkeypatch.setattr(sysconfig, "get_path", lambda key: str(site))
    spec = EngineSpec("bot", ("{python}", "-m", "mine"), str(tmp_path))
    assert list(identify(spec, [tmp_path], [])[0]) == [str(code.relative_to(tmp_path))]


def test_a_named_file_that_comes_during_a_run_is_a_change(desk):
    comes = "random.seed = lambda seed: seed and open('net.bin', 'w').close()"
    engines = own_bot(desk, f"import random\n{comes}")
    engines[0]["command"] += " net.bin"
    with pytest.raises(ArenaError, match=r"mine changed during the run: net\.bin"):
        desk.run(engines=engines)


def test_a_final_follows_a_moved_project_and_refuses_weights_that_were_trained_since(desk):
    (desk.folder / "before").mkdir()
    desk.folder /= "before"
    desk.run(engines=own_bot(desk, "open('table.dat')"))
    desk.folder = desk.folder.rename(desk.folder.with_name("after"))
    assert desk.run("first", engines=[{"from": "results/cup", "top": 2}]).count() == 2
    (desk.folder / "mine/table.dat").write_text("2")
    with pytest.raises(ValueError, match=r"no longer the program that played there: table\.dat"):
        desk.run("final", engines=[{"from": "results/cup", "top": 2}])


def test_an_entry_counts_the_file_elsewhere_that_it_is_given(desk):
    own_bot(desk)
    net = desk.folder / "net.bin"
    net.write_text("1")
    engines = [{"entry": "mine", "command": ["{python}", "bot.py", str(net)]}, "random"]
    for deals in (1, 2):
        desk.run(engines=engines, deals=deals)
    net.write_text("2")
    with pytest.raises(ValueError, match=r"has changed: .*net\.bin"):
        desk.run(engines=engines, deals=3)


def test_one_folder_is_built_for_each_env_and_a_test_against_itself_is_told(desk, capfd):
    own_bot(desk)
    keys = {"entry": "mine", "command": "{python} bot.py", "build": "sh -c 'echo built $CFLAGS'"}
    for name, flags in (("two", ["-O0", "-O3"]), ("one", ["-O1", "-O1"])):
        engines = [{"name": n, "env": {"CFLAGS": f}, **keys} for n, f in zip("ab", flags)]
        run = desk.run(name, engines=engines, format="sprt")
        with run.reader() as reader:
            assert [reader.build_log(e).split()[1] for e in run.stored.engines] == flags
        assert ("a and b are the same program" in capfd.readouterr().err) == (name == "one")


def test_weights_that_change_while_no_game_is_played_are_left_for_a_new_version(desk):
    manifest = desk.run(engines=own_bot(desk, "open('table.dat')")).stored
    engine, watch = manifest.engines[0], ProgramWatch(manifest, desk.folder)
    before = engine.program_hash()
    watch.add(engine, launch(engine, desk.folder, {}))
    for text in ("1", "22", "3"):
        (desk.folder / "mine/table.dat").write_text(text)
        watch.look_at_data(now=True, idle=True)
    assert (engine.program_hash(), manifest.notes) == (before, [])


def test_a_host_of_a_cluster_must_have_a_python_bots_own_modules(tmp_path):
    (tmp_path / "helper.py").write_text("")
    setup = mock.Mock(
        engines={"bot": EngineSpec("bot", ("{python}",), "/", copy="abc")}, labels={}, game_files=()
    )

    def problem(folder, digest):
        files = {"bot": (str(folder), {"helper.py": digest})}
        return mismatch(Session("id", setup, VERSION, files, {}, {}))

    assert "helper.py" in problem(tmp_path, "another")
    assert problem(tmp_path, file_hash(tmp_path / "helper.py")) is None
    assert problem(tmp_path / "not shared", "another") is None


def test_a_host_of_a_cluster_must_have_the_same_rules(tmp_path):
    (game := tmp_path / "game.py").write_text("")
    labels = {"c4": mock.Mock(game="openspiel:connect_four")}
    setup = mock.Mock(labels=labels, game_files=(str(game),))
    same = rules_here(setup)
    assert mismatch(Session("id", setup, VERSION, {}, {}, same)) is None
    for part in (str(game), "openspiel:connect_four"):
        assert part in mismatch(Session("id", setup, VERSION, {}, {}, same | {part: "another"}))


def test_a_file_that_a_games_option_names_is_part_of_the_game(tmp_path):
    options = {"filename": str(tmp_path / "tree.efg")}
    hashes = set()
    for text in ("one", "one", "another"):
        (tmp_path / "tree.efg").write_text(text)
        hashes.add(fingerprint.game_code_hash("openspiel:efg_game", options))
    assert len(hashes) == 2


def test_results_of_the_longest_name_are_set_aside(tmp_path):
    (folder := tmp_path / ("é" * 127)).mkdir()
    (folder / "ratings.csv").touch()
    assert (set_aside(folder, set()) / "ratings.csv").exists()


@pytest.mark.parametrize(("other", "cause"), [("snort", "both have the id"), ("two", "would get")])
def test_two_games_never_share_an_id_or_a_helpers_name(desk, other, cause):
    code = (ROOT / "docs/example-game/snort.py").read_text()
    for folder, game in (("a", "snort"), ("b", other)):
        (desk.folder / folder).mkdir()
        (desk.folder / folder / "helper.py").write_text(f"# of {folder}")
        own = code.replace('"snort"', repr(game))
        (desk.folder / folder / "game.py").write_text(f"{own}\nimport helper")
    games = [{"game": f"{folder}/game.py", "label": folder} for folder in "ab"]
    assert cause in desk.refused(game=None, options=None, games=games, engines=["random", "greedy"])
