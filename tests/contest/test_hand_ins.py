"""With a roster: whose a file is, in which order hand-ins come, and the marks."""

import csv
import errno
import io
import os
import shutil
import stat
import time
import zipfile
from pathlib import Path
from unittest import mock

import pytest
from fields import LADDER, STARTER, hand_in
from harness import puppet

from arena.config.model import ProgramKeys
from arena.contest import shelf
from arena.errors import ArenaError, InputError
from arena.tournament.plan import load_plan
from arena.tournament.secrets import secret_paths

pytestmark = pytest.mark.once
ROSTER = (
    "id;name;score;team\n0101;Ada;1\n102;Al;2;Owls\n103;Bo;3;Owls\n104;Cy;4\n105;Di;5\n106;Ed;6\n"
    "107;Flo;7\n"
)
CLASS = {**LADDER, "ladder": {"games": 2}, "roster": "class.csv", "engines": ["random"]}
UUID = "0b1c2d3e-4f5a-4b6c-8d7e-9f0a1b2c3d4e"
MOODLE, BOARD = "A L_0101_assignsubmission_file", "HW_104_0101_attempt_2026-10"
METADATA = """\
submission_104:
  :submitters:
  - :name: Ada L
    :sid: '0101'
  - :name: Nobody
    :sid: '999'
  :created_at: 2026-01-02 10:00:00.000000000 -08:00
...
submission_900:
  :submitters:
  - :name: Ada L
    :email: '0101'
  :created_at: 2026-01-02 17:00:00.861687000 Z
"""


def zipped(text):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("bot.py", text)
    return data.getvalue()


class Course:
    def __init__(self, desk):
        self.desk, self.run = desk, desk.folder / "results/cup"
        self.enrol(ROSTER)
        self.file = desk.folder / desk.write(**CLASS)
        self.run.mkdir(parents=True)

    def enrol(self, roster):
        (self.desk.folder / "class.csv").write_text(roster)

    def deliver(self, files):
        """Each has an older time than all before it, since times must play no part."""
        for name, data in files.items():
            path = self.desk.folder / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data.encode() if isinstance(data, str) else data)
            os.utime(path, (2e9 - time.time(),) * 2)

    def upload(self, entrant, text, name="bot.py"):
        own = self.plan().hand_ins.register.shelves(self.run)[entrant]
        with shelf.exclusively(self.run), shelf.drafting(self.run) as draft:
            (draft / name).write_text(text)
            own.keep(draft)

    def plan(self, known=(), fresh=False):
        """With the downloads put on the shelf, as a run begins."""
        plan = load_plan(self.file).for_run(self.run, known, fresh)
        plan.hand_ins.take_in(plan.hand_ins.delivery.files)
        return plan

    def notes(self):
        return self.plan().hand_ins.roster_to_store().notes

    def plays(self, name="Ada"):
        """The files of the entrant's last hand-in."""
        plan = self.plan()
        due = plan.entrants[name].due(mock.Mock(), []) if name in plan.entrants else []
        files = due[-1].unpack(due[-1].draft(), ProgramKeys()).files if due else {}
        return {name: data.decode() for name, data in files.items()}


@pytest.fixture
def course(desk):
    return Course(desk)


NEW = {"bot.py": "new"}
TWO = {"bot.py": "b", "u.py": "u"}


@pytest.mark.parametrize(
    ("files", "program"),
    [
        ({"0101.py": "new"}, NEW),
        ({"0101.tar.gz/bot.py": "new"}, {}),  # a folder's name has no suffix
        ({"a_0101_9_bot.py": "old", "a_LATE_0101_10_bot-1.py": "new"}, NEW),
        ({f"a_b_0101_7_bot-{UUID}.py": "b", "a_b_0101_8_u-1.py": "u", "a_0101_9_r.pdf": "r"}, TWO),
        ({"a_0101_7_bot.py": "old", "a_0101_8_all-2.zip": zipped("new")}, NEW),
        ({"a_0101_7_all.zip": zipped("old"), "a_0101_8_bot.py": "new"}, NEW),
        ({"a_0101_7_bot.js": "old", "a_0101_8_main.py": "new"}, NEW),
        (
            {"a_0101_7_bot.py": "book.txt", "a_0101_8_book-1.txt": "1"},
            {"bot.py": "book.txt", "book.txt": "1"},
        ),
        (
            {"a_0101_7_bot.py": "b", "a_0101_8_n-1.txt": "1", "a_0101_9_n-2.txt": "2"},
            {"bot.py": "b", "n-1.txt": "1", "n-2.txt": "2", "n.txt": "2"},
        ),
        ({f"{MOODLE}_bot.py": "b", f"{MOODLE}_u.py": "u"}, TWO),
        ({f"{MOODLE}/a.zip": zipped("new"), "A_0101_assignsubmission_onlinetext_/a": ""}, NEW),
        ({"0101_77_assignsubmission_file_/bot.py": "new"}, NEW),
        (
            {
                f"{BOARD}-01-09-00-00_bot.py": "old",
                f"{BOARD}-02-08-00-00_bot.py": "b",
                f"{BOARD}-02-08-00-00_u.py": "u",
                f"{BOARD}-02-08-00-00.txt": "receipt",
            },
            TWO,
        ),
        (
            {
                "0101-104 - Ada - Sep 30, 2026 1159 PM/bot.py": "old",
                "0101-104 - Ada - Oct 1, 2026 900\u202fAM/bot.py": "older",
                "0101-104 - Ada - Oct 1, 2026 105 PM - bot.py": "new",
            },
            NEW,
        ),
        (
            {
                "submission_metadata.yml": METADATA,
                "submission_104/bot.py": "new",
                "submission_900/bot.py": "old",
            },
            NEW,
        ),
    ],
)
def test_those_that_arrive_together_go_by_their_layout(course, files, program):
    course.deliver(files)
    assert course.plays() == program
    assert set(course.plan().entrants) <= {"random", "Ada"}


def test_an_id_is_never_searched_for_in_a_name(course):
    course.enrol("id,name\n1,Ada\n3,Bo\nlee,Cy\n")
    course.deliver({"hw-3-1/bot.py": "a", "hw-3-3.py": "b", "hw-3-1-2.py": "c", "lee_3_v2.py": ""})
    course.deliver({f"HW_{who}_attempt_2026-10-01-09-00-00_bot.py": "" for who in ("a_lee", "x")})
    assert list(course.plan().entrants) == ["random"]
    hint = "hw-3-1 matches nobody on the roster; the pattern in/hw-3-{id} in 'entries' would"
    assert hint in course.notes()
    with pytest.raises(InputError, match=r'no download is anybody.*entries: .*"in/hw-3-\{id\}"'):
        course.desk.run(**CLASS)
    course.desk.write(**CLASS | {"entries": ["in/*", "in/hw-3-{id}"]})
    assert [course.plays(name).get("bot.py") for name in ("Ada", "Bo", "Cy")] == ["a", "b", None]
    assert "hw-3-1-2.py matches nobody on the roster: nobody has the id '1-2'" in course.notes()


def test_a_name_that_may_be_either_of_two_students_is_nobodys(course):
    course.deliver({"104_105_assignsubmission_file/bot.py": ""})
    assert "could be by Cy or Di, so it plays for nobody" in course.notes()[0]
    assert list(course.plan().entrants) == ["random"]


def test_two_that_arrive_together_without_an_order_wait_for_the_organiser(course):
    course.deliver({"102.py": "one", "103/bot.py": "other", "0101.py": "x", "0101.c": "x"})
    for _ in range(2):
        with pytest.raises(InputError, match=r"handed in twice, as 102\.py and 103, and the org"):
            course.plays("Owls")
    (course.desk.folder / "in/102.py").unlink()
    assert course.plays("Owls") == {"bot.py": "other"}
    assert len(course.plan().entrants["Owls"].shelf.hand_ins()) == 2


def test_a_later_download_leaves_an_earlier_ones_files_behind(course):
    course.deliver({"a_0101_7_bot.py": "old", "a_0101_8_util.py": "u", "104.zip": zipped("old")})
    assert len(course.plays()) == 2
    course.deliver({"a_0101_9_better.py": "new", "104.py": "new"})
    assert course.plays() == course.plays("Cy") == NEW


def test_a_download_arrives_only_when_it_is_new_or_has_changed(course):
    course.desk.write(**CLASS | {"entries": "in/*/*"})
    course.deliver({"monday/102/bot.py": "download"})
    course.upload("Owls", "upload")
    shutil.rmtree(course.desk.folder / "in")
    assert course.plays("Owls") == {"bot.py": "upload"}
    course.deliver({"monday/102/bot.py": "download", "tuesday/102/bot.py": "download"})
    assert course.plays("Owls") == {"bot.py": "upload"}
    for day, text in (("friday", "mended"), ("sunday", "download"), ("monday", "again")):
        course.deliver({f"{day}/102/bot.py": text})
        assert course.plays("Owls") == course.plays("Owls") == {"bot.py": text}


@pytest.mark.parametrize("uploaded", [True, False])
@pytest.mark.parametrize("row", ["", "103;Bo;3;Larks\n", "103;Bo;3\n"])
def test_a_hand_in_stays_with_the_entrant_for_whom_it_was_made(course, uploaded, row):
    course.deliver({"102.py": "old"})
    assert course.plays("Owls") == {"bot.py": "old"}
    course.upload("Owls", "new") if uploaded else course.deliver({"103.py": "new"})
    assert course.plays("Owls") == NEW
    course.enrol(ROSTER.replace("103;Bo;3;Owls\n", row))
    assert [course.plays(name) for name in ("Owls", "Larks", "Bo")] == [NEW, {}, {}]


def test_an_entrant_keeps_its_hand_ins_under_a_new_name_only_with_the_same_rows(course):
    course.upload("Owls", "new")
    course.deliver({"0101.py": "new"})
    course.plan()
    course.enrol(ROSTER.replace("Owls", "Larks").replace("Ada", "Owls"))
    assert course.plays("Larks") == course.plays("Owls") == NEW
    course.enrol(ROSTER.replace("Owls", "Wrens").replace(";1\n", ";1;Wrens\n"))
    assert course.plays("Wrens") == {}
    assert "made for Ada" in course.plan().hand_ins.roster_to_store().no_program["Wrens"]
    assert "Wrens must hand in anew: the hand-ins of Larks stay with Larks" in course.notes()
    course.plan(fresh=True)
    assert course.plays("Wrens") == NEW


def test_a_name_that_has_versions_does_not_pass_to_a_stranger(course):
    def teams(rows):
        course.enrol(f"id,team\n{rows}")
        return course.plan([mock.Mock(entrant="Ada")]).roster.teams()

    teams("1,Ada\n2,Bo")
    assert teams("1,Eve\n3,Bo") == {"Eve": ["1"], "Bo": ["3"]}
    with pytest.raises(InputError, match=r"'Ada' to 2, but its versions and logs are those of 1\."):
        teams("1,Eve\n2,Ada")
    assert teams("1,Ada\n2,Ada") == {"Ada": ["1", "2"]}
    assert teams("2,Ada") == {"Ada": ["2"]}


def test_a_name_is_not_taken_for_an_address_that_begins_with_it(course):
    desk = course.desk
    (desk.folder / "class.csv").write_text("id,team\nkim@uni.example,\n2,kim\n3,Bo\n")
    course.deliver({"kim@uni.example.py": STARTER, "3.py": STARTER})
    marks = desk.run(**CLASS).standings(all=True).set_index("id")
    assert marks.status[["kim@uni.example", "2"]].tolist() == ["active", "missing"]


def test_an_upload_in_a_language_that_the_machine_lacks_stops_nobody(course, monkeypatch):
    course.upload("Cy", "fn main() {}", "bot.rs")
    (entry,) = course.plan().entrants["Cy"].due(mock.Mock(), [])
    monkeypatch.setattr(shutil, "which", lambda *words, **keys: None)
    with pytest.raises(InputError, match="this machine has no 'rustc'"):
        course.plays("Cy")
    monkeypatch.setattr(Path, "read_bytes", mock.Mock(side_effect=OSError(errno.EIO, "broken")))
    with pytest.raises(ArenaError, match="this machine cannot read") as fault:
        entry.unpack(None, ProgramKeys())
    assert not isinstance(fault.value, InputError)


def test_the_class_is_among_the_secrets_and_an_upload_is_never_unconfined(course):
    course.deliver({"104.py": "x"})
    course.upload("Di", STARTER)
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
            "103/bot.py": STARTER,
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
    assert sorted((i, r["name"], r["score"], r["status"]) for i, r in marks.items()) == [
        ("0101", "Ada", "1", "active"),
        ("102", "Al", "2", "active"),
        ("103", "Bo", "3", "active"),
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
        private = ("0101", "LATE", "secretname", "stranger", "Di@", '"Di"', "Flo")
        assert [word for word in private if word in data] == []


def test_a_hand_in_that_has_not_been_taken_in_is_not_called_missing(course):
    def marks():
        return course.desk.load().standings(all=True).set_index("name").loc[["Cy", "Di"]]

    course.deliver({"104.py": STARTER})
    course.desk.run(**CLASS)
    course.upload("Cy", f"{STARTER}# 2")
    course.upload("Di", f"{STARTER}# 3")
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
        course.upload("Di", f"{STARTER}# 4")


def test_a_good_upload_plays_though_a_broken_one_followed_before_it_was_taken(course):
    for text in (STARTER, "if", "if if", "if if if"):
        course.upload("Cy", text)
    added = set()
    for _ in range(2):
        (row,) = course.desk.run(**CLASS).standings(all=True).query("name == 'Cy'").itertuples()
        assert (row.engine, row.games, row.reason[:17]) == ("Cy@1", 2, "Cy@4 was left out")
        added.add(course.desk.load().stored.engines[-1].added)
    assert len(added) == 1


def test_a_file_may_be_edited_into_its_own_final(desk):
    mine = puppet("mine", env={"A": "b"})
    desk.run(engines=[mine, "random"])
    desk.write(format="knockout", engines=[{"from": "results/cup", "top": 100}])
    with pytest.raises(InputError, match="played with other values of A"):
        load_plan(desk.folder / "cup.yaml")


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
