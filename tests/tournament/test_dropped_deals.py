"""An error in a game's own code costs one deal, in every format."""

import pytest
from harness import ROOT, puppet

from arena.formats import format_of

pytestmark = pytest.mark.once

FRAGILE = """
from arena.errors import DealError


def start(self, key):
    if int(key[:4] or "0", 16) % {every} == 0:
        return Fragile(self, {{}}, 0)
    return SnortState(self, {{}}, 0)


class Fragile(SnortState):
    def apply(self, move):
        if not self.owners and move != self.legal()[0]:
            with open("{folder}/errors.txt", "a") as file:
                file.write("x")
            raise DealError("the board fell over")
        super().apply(move)


Snort.start = start
if {every} == 1:
    Snort.from_view = lambda self, view, rng: Fragile(self, {{}}, 0)
    Fragile.copy = lambda self: Fragile(self.snort, self.owners.copy(), self.to_move)
"""
FIRST, LAST = puppet("first", "pick=first"), puppet("last", "pick=last")


def fragile(desk, name, every):
    """A game of which one deal in so many fails, unless its first move is the first legal one."""
    source = (ROOT / "docs/example-game/snort.py").read_text()
    # The deals follow from the id, so it must not vary with the order of the tests.
    source = source.replace('id="snort"', f'id="fragile_{name.replace("-", "_")}"')
    (desk.folder / "fragile.py").write_text(
        source + FRAGILE.format(every=every, folder=desk.folder)
    )
    return {"game": "./fragile.py", "options": {"size": 2}}


@pytest.mark.parametrize(
    "keys",
    [
        {"format": "round-robin", "workers": 2},
        {"format": "swiss", "rounds": 2},
        {"format": "knockout"},
        {"format": "sprt"},
        {"format": "ladder", "ladder": {"games": 16}, "deals": None},
        {"format": "tune", "tune": {"Depth": {}}, "engines": [LAST]},
    ],
    ids=lambda keys: keys["format"],
)
def test_the_deal_goes_for_all_and_the_run_ends(desk, keys):
    keys = {"engines": [FIRST, LAST], "deals": 8, **fragile(desk, keys["format"], 3), **keys}
    run = desk.play(**keys)
    errors = desk.text("errors")
    assert errors and run.stored.finished and not len(run.forfeits)
    assert set(run.games.groupby("deal", observed=True).size()) == {2}
    (note,) = run.notes
    assert "deal(s) were dropped" in note and "the board fell over" in note
    with run.reader() as reader:
        system = format_of(reader.manifest)
        system.resume(reader)
        assert system.games_left(reader) == 0
        if hasattr(system, "in_order"):
            assert system.in_order.count == 8
    again = desk.play(**keys)
    assert (again.count(), again.notes, desk.text("errors")) == (run.count(), [note], errors)


def test_an_error_in_a_built_in_bots_search_is_no_forfeit(desk):
    run = desk.play(engines=["mcts", FIRST], time={"nodes": 100}, **fragile(desk, "search", 1))
    assert run.count() == 0 and run.notes[0].endswith("such as: the board fell over")


def test_many_such_deals_stop_the_run(desk):
    file = desk.write(engines=[FIRST, LAST], deals=100, **fragile(desk, "many", 1))
    said = desk.command("run", file, code=1).stderr
    assert "10 deal(s) were dropped" in said and "the board fell over" in said
