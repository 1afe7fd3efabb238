"""The roster as spreadsheets save it, and the keys that go with it."""

import re

import pytest

from arena.config.document import parse
from arena.config.model import validate
from arena.contest.roster import Owners, read_roster
from arena.errors import InputError

pytestmark = pytest.mark.once
CLEAN = 'id,name,Section\n007,"Lovelace, Zoë",A\nNA,,B\n012,Team,\n013,team,B\n'
SAVED = {
    "semicolons": CLEAN.replace(",", ";").replace("; ", ", ").encode("cp1252"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").replace("\t ", ", ").encode("utf-16"),
    "Excel's UTF-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "capitals and blanks": CLEAN.replace("id,name", " ID , Name ").replace(",B", ", B ").encode(),
    "empty rows": f"\n,,\n{CLEAN.replace('NA', chr(10) + ',,' + chr(10) + 'NA')},,\n\n".encode(),
    "a title": f"sep=,\nClass of 2027\n\n{CLEAN}".encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").replace("Section,,", "Section").encode(),
}


def roster_of(tmp_path, data):
    (tmp_path / "class.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return read_roster(tmp_path / "class.csv")


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_roster_reads_like_a_clean_one(tmp_path, form):
    roster = roster_of(tmp_path, SAVED[form])
    assert (roster.columns, roster.notes) == (("id", "name", "Section"), ())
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
        ("row 3 of the roster has no id, and is left out",),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a column called 'id'"),
        ("student,name\n1,Ada\n", "its first line is 'student,name'"),
        ("id\nab\n\nAB\n", "row 4: the id 'AB' is also in row 2"),
        ("id,name\n1,Lovelace, Ada\n", "row 2: 'Ada' is in a column without a name"),
        ("id,name\n1,2\n2,\n", "row 3: '2' is one row's name and another's id"),
        ("id\n2.02701E+11\n", "a spreadsheet has rounded the id"),
        ("id,ID\n1,2\n", "two columns called 'id'"),
        ('id,name\n1,"Ada\n', "is no table"),
    ],
)
def test_what_would_be_misread_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        roster_of(tmp_path, text)


def test_the_leftmost_id_wins_and_then_the_longest(tmp_path):
    owners = Owners(roster_of(tmp_path, "id\n12\n123\nada\nada-l\nzoë\n"))
    names = ["x_123_12_a.py", "12_123.c", "hw-Ada-L", "ada-lo", "ZOE\u0308.zip", "a123_0012.py"]
    found = [member and member.id for member in map(owners.of, names)]
    assert found == ["123", "12", "ada-l", "ada", "zoë", None]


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
