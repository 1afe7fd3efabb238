"""The roster as spreadsheets save it, and the keys that go with it."""

import re

import pytest

from arena.config.document import parse
from arena.config.model import RosterKeys, validate
from arena.contest.roster import read_roster
from arena.errors import InputError

pytestmark = pytest.mark.once
CLEAN = 'id,name,Section,team\n007,"Lovelace, Zoë",A,\nNA,NA,B,\n012,Bo,,Team\n013,,B,team\n'
SAVED = {
    "semicolons": CLEAN.replace(",", ";").replace("; ", ", ").encode("cp1252"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").replace("\t ", ", ").encode("utf-16"),
    "Excel's UTF-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "capitals and blanks": CLEAN.replace("id,name", " ID , Name ").replace(",B", ", B ").encode(),
    "empty rows": f"\n,,\n{CLEAN.replace('NA', chr(10) + ',,' + chr(10) + 'NA', 1)},,\n\n".encode(),
    "a title": f"sep=,\nClass of 2027\n\n{CLEAN}".encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").replace("team,,", "team", 1).encode(),
}


def roster_of(tmp_path, data, **keys):
    (tmp_path / "class.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return read_roster(tmp_path / "class.csv", RosterKeys(file="class.csv", **keys))


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_roster_reads_like_a_clean_one(tmp_path, form):
    roster = roster_of(tmp_path, SAVED[form])
    assert [title.lower() for title in roster.columns] == ["id", "name", "section", "team"]
    assert roster.notes == ()
    assert [(m.id, m.entrant, m.cells[2]) for m in roster.members] == [
        ("007", "Lovelace, Zoë", "A"),
        ("NA", "NA", "B"),
        ("012", "Team", ""),
        ("013", "Team", "B"),
    ]


def test_one_column_is_enough_and_a_row_without_an_id_is_named(tmp_path):
    assert [m.entrant for m in roster_of(tmp_path, "id\nada.l\n01\n").members] == ["ada.l", "01"]
    roster = roster_of(tmp_path, "Student,ID\n\n    Points Possible,\nAda,1\n")
    assert (len(roster.members), roster.notes) == (
        1,
        ("row 3 of the roster, 'Points Possible', has no id, and is left out",),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a column called 'id'"),
        ("student,name\n1,Ada\n", "its first line is 'student,name'"),
        ("id\nab\n\nAB\n", "row 4: the id 'AB' is also in row 2"),
        ("id,name\n1,Lovelace, Ada\n", "row 2: 'Ada' is in a column without a name"),
        ("id,name\n1,Bo\n2,\n", "row 3: its name is blank"),
        ("id,name\n1,Bo\n2,BO\n", "row 3: row 2 is called 'Bo' too"),
        ("id,name\n1,Bo\n2,Bo\n", "write: roster: {file: class.csv, team: name}"),
        ("id,name,team\n1,Owls,\n2,Bo,Owls\n", "row 3: row 2 is called 'Owls' too"),
        ("id,until\n1,01/02/2027\n", "row 2: 'until' must be a time such as"),
        ("id\n2.02701E+11\n", "a spreadsheet has rounded the id"),
        ("id,ID\n1,2\n", "two columns called 'id'"),
        ('id,name\n1,"Ada\n', "is no table"),
    ],
)
def test_what_would_be_misread_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        roster_of(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "keys", "entrants"),
    [
        (  # Canvas's gradebook
            "Student,ID,SIS User ID,Section\n,,,Manual Posting\n    Points Possible,,,\n"
            '"Owl, Ada",101,s1,A\n"Student, Test",102,,A\n',
            {"id": "SIS User ID", "name": "student"},
            {"Owl, Ada": ["s1"]},
        ),
        (  # Moodle's participants
            '"First name","Last name","ID number",Groups\nAda,Owl,s1,\nB,L,s2,Red\nC,W,s3,Red\n',
            {"id": "ID number", "name": ["First name", "Last name"], "team": "Groups"},
            {"Ada Owl": ["s1"], "Red": ["s2", "s3"]},
        ),
        (  # Gradescope's
            "Name,SID,Email,Role\nAda Owl,1,a@example.org,Student\nBo,,b@example.org,TA\n",
            {"id": "SID"},
            {"Ada Owl": ["1"]},
        ),
        (  # GitHub Classroom's
            '"identifier","github_username","github_id","name"\n"Ada","owl","7",""\n"Bo","","",""\n',
            {"id": "github_username", "name": "identifier"},
            {"Ada": ["owl"]},
        ),
        (",id,name\n0,101.0,Ada\n1,,Bo\n", {}, {"Ada": ["101"]}),  # as pandas saves it
        ("id,name\n1,Owls\n2,owls\n3,\n", {"team": "name"}, {"Owls": ["1", "2"], "3": ["3"]}),
    ],
)
def test_columns_may_have_other_headings(tmp_path, text, keys, entrants):
    assert roster_of(tmp_path, text, **keys).teams() == entrants


def test_a_heading_that_is_named_must_be_there(tmp_path):
    with pytest.raises(InputError, match="has no column 'Group'; it has: id, name"):
        roster_of(tmp_path, "id,name\n1,Ada\n", team="Group")


def config_of(keys):
    return validate(parse(f"game: bridge\nengines: [random]\n{keys}", "cup.yaml"))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("uploads: {}\nformat: ladder", "needs a 'roster'"),
        ("uploads: {}\nroster: a.csv\nformat: swiss", "needs 'format: ladder'"),
        ("uploads: {}\nroster: a.csv\nengine_defaults: {sandbox: false}", "'sandbox: false'"),
        ("uploads: {until: 01/02/2027}", "must be a time such as"),
    ],
)
def test_uploads_are_refused_where_they_cannot_work(keys, cause):
    with pytest.raises(InputError, match=cause):
        config_of(keys)


def test_a_deadline_keeps_its_zone_and_a_day_lasts_to_its_end():
    def until(text):
        return config_of(f"format: ladder\nroster: a\nuploads:\n  until: {text}").uploads.until

    assert until("2027-01-15T23:59:00+01:00") == until("2027-01-15 22:59 UTC")
    assert until("2027-01-15") == until("2027-01-15 23:59:59")
    assert until("2027-01-15").tzinfo
