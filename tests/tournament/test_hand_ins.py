"""With a roster: whose a file is, which hand-in is the newest, and the marks."""

import csv
import io
import os
import shutil
import stat
import time
import zipfile

import pytest
from fields import LADDER, STARTER, hand_in

from arena.config.model import ProgramKeys
from arena.contest import shelf
from arena.errors import InputError
from arena.tournament.plan import load_plan
from arena.tournament.secrets import secret_paths

pytestmark = pytest.mark.once
ROSTER = (
    "ID;Name;score\n0101;Ada;1\n102;Owls;2\n103;Owls;3\n104;Cy;4\n105;Di;5\n106;Ed;6\n107;Flo;7\n"
)
CLASS = {**LADDER, "ladder": {"games": 2}, "roster": "class.csv", "engines": ["random"]}
HOUR = 3600
METADATA = """\
submission_104:
  :submitters:
  - :name: Ada L
    :sid: '0101'
  - :name: Nobody
    :sid: '999'
  :created_at: 2026-01-02 10:00:00.000000000 -08:00
submission_900:
  :submitters:
  - :name: Ada L
    :email: 0101@example.edu
  :created_at: 2026-01-02 17:00:00.861687000 Z
"""


def zipped(text):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("bot.py", text)
    return data.getvalue()


class Course:
    def __init__(self, desk):
        self.desk, self.run, self.now = desk, desk.folder / "results/cup", time.time()
        (desk.folder / "class.csv").write_text(ROSTER)
        self.file = desk.folder / desk.write(**CLASS)
        self.run.mkdir(parents=True)

    def deliver(self, files, ago=HOUR):
        for name, data in files.items():
            path = self.desk.folder / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data.encode() if isinstance(data, str) else data)
            os.utime(path, (self.now - ago, self.now - ago))

    def upload(self, member, text, name="bot.py"):
        with shelf.exclusively(self.run), shelf.drafting(self.run) as draft:
            (draft / name).write_text(text)
            shelf.keep(self.run, member, [member], draft / name)

    def plan(self):
        return load_plan(self.file).for_run(self.run)

    def plays(self, name="Ada"):
        program = self.plan().entrants[name]
        files = program.unpack(program.draft(), ProgramKeys()).files
        return {name: data.decode() for name, data in files.items()}


@pytest.fixture
def course(desk):
    return Course(desk)


@pytest.mark.parametrize(
    ("files", "program"),
    [
        ({"a_0101_9_bot.py": "old", "a_LATE_0101_10_bot-1.py": "new"}, {"bot.py": "new"}),
        (
            {"a_0101_7_bot-2.py": "b", "a_0101_8_util-1.py": "u", "a_0101_9_report.pdf": "r"},
            {"bot.py": "b", "util.py": "u"},
        ),
        ({"a_0101_7_bot.py": "old", "a_0101_8_all.zip": zipped("new")}, {"bot.py": "new"}),
        ({"a_0101_7_all.zip": zipped("old"), "a_0101_8_bot.py": "new"}, {"bot.py": "new"}),
        ({"a_0101_7_bot.js": "old", "a_0101_8_main.py": "new"}, {"bot.py": "new"}),
        ({"a_0101_7_mine.py": "old", "a_0101_8_better.py": "new"}, {"bot.py": "new"}),
        ({"0101_v9.py": "old", "0101_v10.py": "new"}, {"bot.py": "new"}),
        ({"0101 (1).py": "new", "0101.py": "old"}, {"bot.py": "new"}),
        (
            {"A_0101_assignsubmission_file_bot.py": "b", "A_0101_assignsubmission_file_u.py": "u"},
            {"bot.py": "b", "u.py": "u"},
        ),
        ({"Ada L_0101_assignsubmission_file/a.zip": zipped("moodle")}, {"bot.py": "moodle"}),
        (
            {
                "submission_metadata.yml": METADATA,
                "submission_104/bot.py": "new",
                "submission_900/bot.py": "old",
            },
            {"bot.py": "new"},
        ),
    ],
)
def test_the_newest_plays_though_all_files_have_one_time(course, files, program):
    course.deliver(files)
    assert course.plays() == program
    assert list(course.plan().entrants) == ["random", "Ada"]


def test_a_later_download_leaves_an_earlier_ones_files_behind(course):
    course.deliver({"a_0101_7_bot.py": "old", "a_0101_8_util.py": "u", "104_v2.py": "old"})
    assert len(course.plays()) == 2
    course.deliver({"a_0101_9_better.py": "new", "104_final.py": "new"}, ago=0)
    assert course.plays() == course.plays("Cy") == {"bot.py": "new"}


def test_downloading_an_old_hand_in_again_does_not_displace_an_upload(course):
    course.deliver({"hw-102/bot.py": "download"}, ago=-HOUR)  # its time is another zone's
    assert course.plays("Owls") == {"bot.py": "download"}
    course.upload("103", "upload")
    assert course.plays("Owls") == {"bot.py": "upload"}
    shutil.rmtree(course.desk.folder / "in")
    course.deliver({"hw-102/bot.py": "download"}, ago=-HOUR)
    assert course.plays("Owls") == {"bot.py": "upload"}
    assert course.plan().hand_ins.roster.notes == ()
    course.deliver({"hw-102/bot.py": "mended"}, ago=-HOUR)
    assert course.plays("Owls") == {"bot.py": "mended"}
    (note,) = course.plan().hand_ins.roster.notes
    assert note.startswith("hw-102 is newer than the last upload of Owls")


@pytest.mark.parametrize("uploaded", [True, False])
def test_a_team_keeps_the_hand_in_of_one_who_leaves_the_class(course, uploaded):
    course.deliver({"102.py": "old"})
    course.upload("103", "new") if uploaded else course.deliver({"103.py": "new"}, ago=0)
    assert course.plays("Owls") == {"bot.py": "new"}
    roster = course.desk.folder / "class.csv"
    roster.write_text(ROSTER.replace("103;Owls;3\n", ""))
    assert course.plays("Owls") == {"bot.py": "new"}
    assert course.plan().hand_ins.roster.teams()["Owls"] == ["102"]
    roster.write_text(ROSTER.replace("103;Owls", "103;Larks"))
    assert (course.plays("Owls"), course.plays("Larks")) == ({"bot.py": "old"}, {"bot.py": "new"})


def test_a_name_that_has_versions_does_not_pass_to_a_stranger(course):
    def teams(rows):
        (course.desk.folder / "class.csv").write_text(f"id,name\n{rows}")
        return load_plan(course.file).for_run(course.run, {"Ada": 1}).roster.teams()

    teams("1,Ada\n2,Bo")
    assert teams("1,Eve\n3,Bo") == {"Eve": ["1"], "Bo": ["3"]}
    with pytest.raises(InputError, match=r"'Ada' to 2, but its versions and logs are those of 1\."):
        teams("1,Eve\n2,Ada")
    assert teams("1,Ada\n2,Ada") == {"Ada": ["1", "2"]}
    assert teams("2,Ada") == {"Ada": ["2"]}


def test_a_name_is_not_taken_for_an_address_that_begins_with_it(course):
    desk = course.desk
    (desk.folder / "class.csv").write_text("id,name\nkim@uni.example,\n2,kim\n3,Bo\n")
    course.deliver({"kim@uni.example.py": STARTER, "3.py": STARTER})
    marks = desk.run(**CLASS).standings(all=True).set_index("id")
    assert marks.status[["kim@uni.example", "2"]].tolist() == ["active", "missing"]


def test_an_upload_in_a_language_that_the_machine_lacks_stops_nobody(course, monkeypatch):
    course.upload("104", "fn main() {}", "bot.rs")
    monkeypatch.setattr(shutil, "which", lambda *words, **keys: None)
    with pytest.raises(InputError, match="this machine has no 'rustc'"):
        course.plays("Cy")


def test_the_class_is_among_the_secrets_and_an_upload_is_never_unconfined(course):
    course.deliver({"104.py": "x"})
    course.upload("105", STARTER)
    folder = course.desk.folder
    assert {folder / "class.csv", folder / "in", course.run} <= secret_paths(
        course.plan(), course.run
    )
    with pytest.raises(InputError, match="Di came by upload"):
        course.desk.run(**CLASS, engine_defaults={"sandbox": False})
    with pytest.raises(InputError, match="cannot go with 'sandbox: false'"):
        course.desk.run(**CLASS | {"engines": [{"name": "Ed", "sandbox": False}]}, uploads={})


def test_the_file_may_name_whoever_is_on_the_roster_and_nobody_else(course):
    course.desk.write(**CLASS | {"engines": [{"name": "Ed", "withdrawn": True}, "random"]})
    assert list(course.plan().entrants) == ["random"]
    course.desk.write(**CLASS | {"engines": [{"name": "Edd", "withdrawn": True}]})
    with pytest.raises(InputError, match="there is no entrant 'Edd'"):
        course.plan()
    course.desk.write(**CLASS | {"engines": [{"name": "Ed", "builtin": "random"}]})
    with pytest.raises(InputError, match="'Ed' is also on the roster"):
        course.plan()


def test_from_downloads_to_marks_and_a_final(course, capfd):
    desk = course.desk
    course.deliver(
        {
            "lovelace_LATE_0101_555001_secretname.py": f"{STARTER}# a",
            "hw-103/bot.py": STARTER,
            "104.zip": zipped(STARTER),
            "105.py": "if if",
            "ed_106_555002_report.pdf": "",
            "stranger_999_555003_bot.py": STARTER,
        }
    )
    desk.run(**CLASS)
    assert "stranger_999_555003_bot.py matches nobody" in capfd.readouterr().err
    final = {"engines": [{"from": "results/cup", "top": 2}, {"name": "Ada", "withdrawn": True}]}
    final = desk.run("final", **final, roster="class.csv")
    assert set(final.standings().engine) == {"Owls@1", "Cy@1"}
    assert final.standings(all=True).set_index("name").reason["Ada"] == "it is not in this final"
    shutil.rmtree(desk.folder / "in")
    (desk.folder / "class.csv").unlink()

    done = desk.command("standings", "results/cup", "--all", "--format", "csv")
    assert "stranger_999_555003_bot.py matches nobody" in done.stderr
    marks = {row["id"]: row for row in csv.DictReader(io.StringIO(done.stdout))}
    assert sorted((i, r["name"], r["roster_score"], r["status"]) for i, r in marks.items()) == [
        ("0101", "Ada", "1", "active"),
        ("102", "Owls", "2", "active"),
        ("103", "Owls", "3", "active"),
        ("104", "Cy", "4", "active"),
        ("105", "Di", "5", "excluded"),
        ("106", "Ed", "6", "missing"),
        ("107", "Flo", "7", "missing"),
    ]
    assert len(done.stdout.splitlines()) == 8
    assert marks["102"]["place"] == marks["103"]["place"] != marks["107"]["place"] == ""
    assert marks["102"]["games"].isdecimal()
    assert "identical files" in marks["104"]["reason"]
    assert "SyntaxError" in marks["105"]["reason"]
    assert "report.pdf" in marks["106"]["reason"]

    desk.command("report", "results/cup", "--public")
    desk.command("feedback", "results/cup", "--out", "pages")
    for page in (course.run / "public.html", desk.folder / "pages/Cy.html"):
        data = page.read_text().partition('type="application/json">')[2].partition('"replays"')[0]
        assert "Ada" in data
        private = ("0101", "LATE", "secretname", "stranger", "hw-103", "Di@", '"Di"', "Flo")
        assert [word for word in private if word in data] == []


def test_a_hand_in_that_has_not_been_taken_in_is_not_called_missing(course):
    def marks():
        return course.desk.load().standings(all=True).set_index("name").loc[["Cy", "Di"]]

    course.deliver({"104.py": STARTER})
    course.desk.run(**CLASS)
    course.upload("104", f"{STARTER}# 2")
    course.upload("105", f"{STARTER}# 3")
    assert marks().status.tolist() == ["active", "waiting"]
    assert marks().reason.str.contains("has not been taken in").all()
    final = [{"from": "results/cup", "top": 1}, "greedy"]
    with pytest.raises(InputError, match="not taken in the newest hand-in of Cy, Di: run its"):
        course.desk.run("final", engines=final)
    with pytest.raises(InputError, match="newest hand-in of Cy: "):
        course.desk.run("final", engines=[*final, {"name": "Di", "withdrawn": True}])
    course.desk.run(**CLASS)
    assert (marks().engine.tolist(), marks().reason.count()) == (["Cy@2", "Di@1"], 0)
    for _ in range(2):  # once it is drawn, a late hand-in cannot stop it
        assert course.desk.run("final", engines=final).stored.finished
        course.upload("105", f"{STARTER}# 4")


def test_a_good_upload_plays_though_a_broken_one_followed_before_it_was_taken(course):
    for text in ("too old", STARTER, "if if", "if if if"):
        course.upload("104", text)
    for _ in range(2):
        (row,) = course.desk.run(**CLASS).standings(all=True).query("name == 'Cy'").itertuples()
        assert (row.engine, row.games, row.reason[:17]) == ("Cy@1", 2, "Cy@3 was left out")


def test_a_student_checks_an_entry_without_the_roster(desk):
    hand_in(desk, "mine")
    engines = ["random", {"name": "Ada", "withdrawn": True}]
    file = desk.write(**CLASS | {"engines": engines}, uploads={})
    assert "would take this entry" in desk.command("check", "--like", file, "in/mine").stdout
    with pytest.raises(InputError, match=r"cannot read .*class\.csv"):
        desk.run(**CLASS)


@pytest.mark.parametrize(
    ("keys", "closed"),
    [
        ({}, False),
        ({"entries": "in/*"}, True),
        ({"game": "hexagonos", "options": {"turns": 1}}, True),
    ],
)
def test_a_folder_with_entries_or_hidden_cards_is_its_owners_alone(desk, keys, closed):
    (folder := desk.folder / "results/cup").mkdir(parents=True)
    folder.chmod(0o755)
    desk.run(engines=["random", "greedy"], **keys)
    assert stat.S_IMODE(folder.stat().st_mode) == (0o700 if closed else 0o755)
