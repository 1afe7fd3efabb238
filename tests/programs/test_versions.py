"""What makes a new version in a ladder, and which versions play."""

import pytest
from fields import LADDER, STARTER, games_of, hand_in

import arena

pytestmark = pytest.mark.once

FIRST = STARTER.replace("random.choice(legal)", "helper.pick(legal)")
OPEN = {"engine_defaults": {"sandbox": False}}


def statuses(run):
    return dict(zip(run.engines.name, run.engines.status))


def first_moves(run):
    moves = run.moves.query("ply == 0 and engine != 'random'")
    return {name: set(own) for name, own in moves.groupby("engine").move}


@pytest.mark.parametrize("kind", ["command", "outside", "python"])
def test_an_old_version_plays_on_from_a_copy(desk, monkeypatch, kind):
    home = desk.folder / "mine"
    home.mkdir()
    monkeypatch.syspath_prepend(home)
    (home / "bot.py").write_text(f"import helper\n{FIRST}")

    class Mine(arena.Bot):
        def choose(self, turn):
            import helper

            return helper.pick(turn.legal)

    mine = {
        "command": {"dir": home, "command": "{python} -B bot.py"},
        "outside": {"command": ["{python}", "-B", home / "bot.py"]},
        "python": {"bot": Mine},
    }[kind]
    keys = {"game": "hex", "options": {"size": 3}, "format": "ladder", "workers": 1}
    for games, pick in ((2, "min"), (12, "max")):
        (home / "helper.py").write_text(f"pick = {pick}")
        ladder, engines = {"games": games, "versions": "all"}, {"mine": mine, "random": "random"}
        run = arena.run(**keys, ladder=ladder, engines=engines, out=desk.folder / "out")
    assert first_moves(run) == {"mine@1": {"a1"}, "mine@2": {"c3"}}
    assert games_of(run)["mine@1"] >= 12


def test_limits_make_no_version_and_a_broken_hand_in_can_be_taken_back(desk, capfd):
    keys = {**LADDER, "engines": ["random"], "ladder": {"games": 6}}
    hand_in(desk, "a")
    desk.run(**keys, **OPEN)
    hand_in(desk, "a", "if if")
    limits = {"engine_defaults": {"memory": "1GB", "sandbox": False}}
    assert "SyntaxError" in desk.run(**keys, **limits).standings(all=True).reason.str.cat()
    capfd.readouterr()
    hand_in(desk, "a")
    run = desk.run(**keys, **limits)
    assert statuses(run) == {"random": "active", "a@1": "active", "a@2": "excluded"}
    assert run.standings(all=True).reason.isna().all()
    assert "failed" not in capfd.readouterr().err
    assert {engine.settings.memory for engine in run.stored.engines} == {2**30}


def test_a_version_that_forfeits_all_its_first_games_gives_way(desk):
    keys = {**LADDER, **OPEN, "engines": ["random"], "ladder": {"games": 40}}
    hand_in(desk, "a")
    desk.run(**keys)
    hand_in(desk, "a", STARTER.replace("random.choice(legal)", "'z9'"))
    for _ in range(2):
        run = desk.run(**keys)
        assert statuses(run) == {"random": "active", "a@1": "active", "a@2": "replaced"}
    assert games_of(run)["a@2"] < 40
    assert "forfeited all" in run.standings(all=True).set_index("engine").reason["a@1"]


@pytest.mark.parametrize("build", ["echo '#!{}' > bot", "test -e bot || echo '#!{}' > bot"])
def test_two_builds_of_one_file_are_refused(desk, build):
    engines = [{"name": n, "command": "./bot", "build": build.format(n)} for n in ("new", "old")]
    with pytest.raises(ValueError, match="new and old build the same file"):
        desk.run(engines=engines)


def test_a_path_leads_up_from_where_a_link_leads(desk):
    for folder in ("far/inner", "far/mine", "mine"):
        (desk.folder / folder).mkdir(parents=True)
    (desk.folder / "link").symlink_to("far/inner")
    (desk.folder / "far/mine/bot.py").write_text(STARTER)
    engines = {
        "dir": {"dir": "link/../mine", "command": "{python} bot.py"},
        "word": {"dir": "link", "command": "{python} ../mine/bot.py"},
    }
    keys = {"entries": "link/../m*", **OPEN}
    keys["engines"] = [{"name": name, **engine} for name, engine in engines.items()]
    assert set(statuses(desk.run(**keys)).items()) == {(n, "active") for n in (*engines, "mine")}
    (desk.folder / "far/mine/bot.py").write_text(f"{STARTER}# changed")
    with pytest.raises(ValueError, match=r"(?s)'dir' has changed.*'word' has changed"):
        desk.run(**keys)


def test_a_project_that_holds_its_own_results_resumes(desk):
    (desk.folder / "bot.py").write_text(STARTER)
    for _ in range(2):
        assert desk.run(engines=[{"name": "mine", "entry": "."}, "random"]).count() == 2
