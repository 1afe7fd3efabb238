"""Testing, tuning, opening books, debugging and porting."""

import json
import re
import shlex
import subprocess
import sys

import pytest
import yaml
from harness import ARENA, ROOT, game_list, need, puppet, wait_until

import arena
from arena.games.registry import game_ids
from arena.tournament.books import SHIPPED, read_book

sys.path.append(str(ROOT / "benchmarks"))
import tuning

pytestmark = pytest.mark.once

QUICK = ("-o", "size=4", "--nodes", 5, "--workers", 1, "--seed", 1)


def command_of(*words):
    return shlex.join(puppet("", *words)["command"])


def test_sprt_in_one_line_for_a_script(desk):
    words = (
        "sprt",
        "hex",
        "new=random",
        "old=greedy",
        *QUICK,
        "--openings",
        2,
        "--bounds",
        "0,100",
        "--out",
        "t",
    )
    said = desk.command(*words).stdout
    facts = json.loads(desk.command(*words, "--json", "--fail-on", "h0,undecided", code=3).stdout)
    test = facts["sprt"]
    assert (test["verdict"], facts["games"]) == (
        "h0",
        test["wins"] + test["draws"] + test["losses"],
    )
    assert [row["engine"] for row in facts["ratings"]] == ["old", "new"]
    assert len(re.findall(r"(?m)^(Elo|Normalized Elo|LOS|Results|Pairs by points|LLR):", said)) == 6
    assert f"{test['elo']:.1f} (" in said
    assert desk.command("status", "t").stdout.partition("\n")[2] == said
    desk.command(*words, "--fail-on", "forfeit,undecided")
    assert "did you mean 'forfeit'" in desk.command(*words, "--fail-on", "forfiet", code=2).stderr


def test_names_options_and_depth_on_the_command_line(desk):
    engines = (command_of("log=seen", "pick=first"), command_of("log=seen", "pick=last"))
    words = ("match", "hex", *engines, "--deals", 1, "--depth", 4, "--json", "--workers", 1)
    facts = json.loads(desk.command(*words, "--set", "puppet-pick=last.depth=7").stdout)
    assert {row["engine"] for row in facts["ratings"]} == {"puppet-pick=first", "puppet-pick=last"}
    assert sorted("setoption name Depth value 7" in log for log in desk.logs("seen")) == [
        False,
        True,
    ]
    assert all("go depth 4" in log for log in desk.logs("seen"))
    refusal = desk.command("match", "hex", "mcts", "random", "--set", "mcts.node=5", code=2).stderr
    assert "no option 'node' (did you mean 'nodes'?)" in refusal
    desk.command(
        "match", "hex", "random", command_of("crash"), "--deals", 1, "--fail-on", "forfeit", code=3
    )


def test_status_follows_a_run_from_outside(desk):
    desk.start("run", desk.write(engines=[puppet("a", "think=0.01"), puppet("b")], deals=60))
    wait_until(lambda: desk.stored() > 3)
    first, *_, last = map(
        json.loads, desk.command("status", "results/cup", "--json", "--follow").stdout.splitlines()
    )
    assert (first["running"], first["total"], first["seconds_left"] > 0) == (True, 120, True)
    assert (last["running"], last["games"], last["finished"]) == (False, 120, True)


def test_no_verdict_rests_on_repeats(desk):
    (desk.folder / "book.txt").write_text("a1\nb2\nc3\n")
    keys = {"format": "sprt", "deals": None, "openings": {"file": "book.txt"}}
    file = desk.write(**keys, engines=[puppet("steady", "pick=first"), puppet("quitter", "resign")])
    assert "only 3 lines" in desk.command("run", file, "--dry-run").stderr
    done = desk.command("run", file, "--fail-on", "undecided", code=3)
    assert "only 3 lines" in done.stderr
    assert "there were only 3 distinct deals" in done.stdout
    assert desk.load().sprt().verdict is None


@pytest.fixture(scope="module")
def tunable(tmp_path_factory):
    need("cc")
    return tuning.build(tmp_path_factory.mktemp("tunable"))


def test_a_tune_wins_back_most_of_the_lost_elo(desk, tunable):
    run = tuning.tune(tunable, 1, workers=1, deals=2000)  # a fifth of the default
    assert (run.count(), run.tuning.shape) == (4000, (2001, 6))
    assert tuning.won_back(run) >= 0.8
    lines = desk.command("status", run.folder).stdout.splitlines()
    pasted = yaml.safe_load(next(line for line in lines if "options:" in line))["options"]
    assert pasted == dict(zip(run.tuned().option, run.tuned().value))
    confirm = next(line for line in lines if "arena sprt" in line).rpartition("&& ")[2]
    said = desk.command(*shlex.split(confirm)[1:], "--openings", 0, "--deals", 200).stdout
    assert "SPRT of tuned against start" in said


@pytest.mark.parametrize("restart", [False, True])
def test_a_tune_keeps_its_engines_warm_and_resumes(desk, restart):
    engine = puppet("bot", "log=seen", "think=0.002", restart=restart)
    keys = {
        "format": "tune",
        "deals": 8 if restart else 60,
        "tune": {"depth": {"start": 5}},
        "engines": [engine],
    }
    process = desk.start("run", desk.write(**keys))
    wait_until(lambda: desk.stored() > 2)
    process.kill()
    process.wait()
    run = desk.run(**keys)
    assert (run.count(), len(run.tuning)) == (2 * keys["deals"], keys["deals"] + 1)
    settings = [[line for line in log if line.startswith("setoption")] for log in desk.logs("seen")]
    assert max(map(len, settings)) == 1 if restart else len(settings) == 4
    with run.reader() as reader:
        trials = {(game.deal_index, reader.options(game.number)) for game in reader.games()}
    assert (
        len(trials) == keys["deals"] < 4 * sum(plus[2] != minus[2] for _, (plus, minus) in trials)
    )


@pytest.mark.parametrize(
    ("tune", "cause"),
    [
        ({"Dept": {}}, "no option 'Dept'"),
        ({"Style": {}}, "is a combo"),
        ({"Depth": {"min": 5, "max": 5}}, "range of 'Depth' is empty"),
        ({"Depth": {"min": 4}}, "starts at 3, outside"),
        ({"Depth": {"max": 20}}, "from 1 to 9"),
        ({}, "needs options to tune"),
    ],
)
def test_a_tune_that_makes_no_sense(desk, tune, cause):
    with pytest.raises(ValueError, match=cause):
        desk.run(format="tune", tune=tune, engines=[puppet("bot")])
    assert desk.stored() == 0


def test_openings_are_distinct_and_a_judge_keeps_the_even_ones(desk):
    words = ("openings", "hex", "-o", "size=3", "--seed", 1)
    _, *lines = desk.command(*words, "--plies", 3, "--count", 200).stdout.splitlines()
    assert len({(frozenset(line.split()[::2]), line.split()[1]) for line in lines}) == 200
    assert "only 9 distinct" in desk.command(*words, "--plies", 1, code=1).stderr
    # Small Hex is solved, so to a good judge no line is even.
    refused = desk.command(*words, "--plies", 1, "--judge", "mcts", "--nodes", 500, code=1)
    assert (refused.stdout, "only 0 even" in refused.stderr) == ("", True)
    assert "0/100 lines kept, 9 rejected" in refused.stderr
    judged = desk.command(*words, "--count", 3, "--judge", "random")
    assert (len(judged.stdout.splitlines()[1:]), "3/3 lines kept" in judged.stderr) == (3, True)


def test_a_books_first_line_makes_it_again(desk):
    book = desk.command("openings", "hex", "-o", "size=5", "--count", 5).stdout
    mark, _, *words = shlex.split(book.splitlines()[0])
    assert (mark, desk.command(*words).stdout) == ("#", book)


def test_the_shipped_books_are_legal_and_distinct():
    paths = list(SHIPPED.glob("*.txt"))
    assert {"bridge", "streak", "territory"} <= {path.stem for path in paths}
    for path in paths:
        book = read_book(path, arena.load_game(path.stem))
        assert len(set(book)) == len(book) >= 30


def test_a_book_in_random_order_may_grow(desk, capfd):
    lines, book = ["a1", "a2", "a3", "b1", "b2", "b3", "c1", "c2"], desk.folder / "book.txt"
    keys = {"openings": {"file": "book.txt", "order": "random"}, "engines": ["random", "greedy"]}
    book.write_text("\n".join(lines[:6]))
    first = desk.run(**keys, deals=5).games
    assert "5 deals use only 5 of the book's 6 lines" in capfd.readouterr().err
    assert (first.opening.nunique(), first.opening.is_monotonic_increasing) == (5, False)
    book.write_text("\n".join(lines))
    games = desk.run(**keys, deals=16).games
    assert (set(games.opening), games.deal[:10].tolist()) == (set(lines), first.deal.tolist())
    book.write_text("\n".join(lines[1:]))
    with pytest.raises(ValueError, match="openings was"):
        desk.run(**keys, deals=16)


def test_sgf_goes_out_and_comes_back(desk):
    (desk.folder / "book.txt").write_text("a2 swap-pieces b2")
    keys = {"options": {"size": 4, "swap": True}, "engines": [puppet("a]("), puppet("b")]}
    run = desk.run(**keys, openings={"file": "book.txt"})
    desk.command("export", "results/cup", "--game", 2, "--out", "one.sgf")
    game = arena.load_game("hex", size=4, swap=True)
    moves = run.moves.move[run.moves.game_id == run.games.game_id[1]].tolist()
    assert read_book(desk.folder / "one.sgf", game, 5) == [" ".join(moves[:5])]
    with pytest.raises(ValueError, match="ends the game; 'plies: N'"):
        read_book(desk.folder / "one.sgf", game)
    (desk.folder / "tree.sgf").write_text(
        "(;SZ[4]C[a (note\\]];B[ab](;W[c3];B[resign])(;W[d4]))\n(;B[a1];W[swap-sides];W[b2])"
    )
    assert read_book(desk.folder / "tree.sgf", game) == ["a2 c3", "a1 b2"]


@pytest.mark.parametrize(
    "keys",
    [
        {"options": {"size": 4}, "time": "10+1", "openings": {"random": 1}},
        {"game": "hivelink6", "players": 3, "options": {"max_turns": 20}},
        {"game": "hexmatch", "players": 1, "options": {"target": 200}},
    ],
)
def test_from_a_lost_game_to_the_same_crash_and_a_rerun(desk, keys):
    bad = puppet("bad", "crash", "at=3", "log=seen", "wants=moves,legal", options={"depth": 4})
    said = desk.command(
        "run", desk.write(**keys, engines=[bad, puppet("good")], engine_defaults={"restart": True})
    ).stdout
    lost = json.loads(
        desk.command("list", "results/cup", "--lost-by", "bad", "--format", "json").stdout
    )
    words = shlex.split(re.search(r"for a debugger: arena (.*) > ", said)[1])
    script = desk.command(*words).stdout
    assert words[2] == lost[0]["game_id"]

    def timeless(lines):
        return [re.sub(r"time \d+", "time", line) for line in lines]

    assert timeless(script.splitlines()) in map(timeless, desk.logs("seen"))
    assert subprocess.run(bad["command"], input=script, text=True, cwd=desk.folder).returncode == 3
    before = game_list(desk.load())
    assert (
        "the same as before"
        in desk.command("rerun", "results/cup", lost[0]["name"], "--out", "same").stdout
    )
    mended = ("--engine", f"bad={command_of()}", "--from-ply", 2)
    desk.command("rerun", "results/cup", words[2], "--out", "mended", *mended)
    again = arena.load(desk.folder / "mended")
    assert again.moves.source[:3].tolist() == ["opening", "opening", "engine"]
    assert (again.games.deal[0], "bad" in set(again.forfeits.engine)) == (
        lost[0]["name"].partition("-")[0],
        False,
    )
    desk.command("verify", "mended")
    assert game_list(desk.load()) == before


def test_list_by_swing_and_a_name_that_no_worker_changes(desk):
    one, two = (
        desk.run(name=f"w{n}", workers=n, deals=5, options={"size": 5}, engines=["mcts", "greedy"])
        for n in (1, 2)
    )
    name = one.games.name[7]
    assert str(one.replay(name)[-1]) == str(two.replay(name)[-1])
    rows = json.loads(
        desk.command(
            "list", "results/w1", "--engine", "mcts", "--sort", "swing", "--format", "json"
        ).stdout
    )
    falls = -one.moves.query("engine == 'mcts'").groupby("game_id").info_score.diff()
    assert rows[0]["swing"] == pytest.approx(falls.max())
    assert len(rows) == 10


@pytest.mark.parametrize("game", game_ids())
def test_the_counts_on_a_games_page(game):
    from typer.testing import CliRunner

    from arena.cli.app import app

    rows = re.findall(
        r"\| `arena (perft .*)` \| ([\d,]+) \|", (ROOT / f"docs/games/{game}.md").read_text()
    )
    assert rows
    for command, count in rows:
        assert CliRunner().invoke(app, shlex.split(command)).stdout.split()[-1] == count.replace(
            ",", ""
        )


def test_perft_divides_and_warns_before_a_long_count(desk):
    said = desk.command("perft", "hex", 2, "-o", "size=2", "--moves", "a1", "--divide").stdout
    assert said == "b1: 2\na2: 2\nb2: 2\n6\n"
    process = desk.start("perft", "hex", "8")
    assert re.match(r"This will take about .* (days|years)", process.stderr.readline())


@pytest.mark.parametrize("game_id", game_ids())
def test_vectors_hold_all_that_a_transition_needs(game_id):
    game = arena.load_game(game_id)
    lines = subprocess.check_output(
        [*ARENA, "vectors", game_id, "--count", "150"], text=True
    ).splitlines()
    assert len(lines) == 150
    for vector in map(json.loads, lines):
        state = game.restore(vector["state"])
        assert (state.legal_moves(), vector["rules"]) == (vector["legal"], game.rules())
        state.play(vector["move"])
        assert state.whole() == vector["after"]
