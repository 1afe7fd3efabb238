"""A person's games, against a real server."""

import json

import pytest
from browsing import Server, fits_the_screen
from harness import Desk

from arena.games.registry import game_ids

pytestmark = pytest.mark.once

PHONE = {"width": 390, "height": 780}
SHORT = {
    "capture": {"board": "rect:3x3", "target": 1},
    "strike": {"board": "rect:3x3"},
    "streak": {"board": "rect:3x3", "length": 3},
    "bridge": {"size": 3},
    "territory": {"board": "rect:4x3", "rounds": 2},
    "pathfinder": {"board": "rect:3x3", "blockers": 1, "distance": 2},
    "hexagonos": {"turns": 3},
    "hivelink6": {"max_turns": 6},
    "trigahex": {"max_turns": 6},
    "hexmatch": {"mode": "cooperative", "turns": 3},
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("play"))
    yield Server(desk, "serve")
    desk.close()


class Sitting:
    def __init__(self, server, page, game, players=2, **options):
        wish = {"game": game, "players": players, "opponents": ["random"]}
        started = server.json("/play", wish | {"options": SHORT[game] | options})
        assert "key" in started, started
        self.server, self.page, self.path = server, page, f"/play/{started['key']}"
        page.goto(f"{server.url}#{self.path[1:]}")
        self.position = {"version": 0}
        self.wait()

    def wait(self):
        """For the person's next turn, or the end, to be on the page."""
        while True:
            before = self.position["version"]
            self.position = now = self.server.json(f"{self.path}?after={before}")
            if now["version"] > before and (now["asking"] or now["ending"]):
                break
            assert now["version"] > before or not now["asking"], self.page.inner_text("#prompt")
        self.page.wait_for_function(
            """([moves, words]) => document.querySelectorAll("#play-moves li").length === moves
                && document.querySelector("#prompt b")?.textContent.startsWith(words)""",
            arg=[len(now["moves"]), now["ending"] or "Your move"],
        )

    def click(self, move):
        page, before = self.page, len(self.position["moves"])
        for step in (self.position["steps"][number] for number in self.position["legal"][move]):
            if step["kind"] == "turn":
                for _ in range(12):
                    if page.get_attribute("#turn svg", "aria-label") == step["label"]:
                        break
                    page.click("#turn")
            elif step["kind"] == "button":
                page.locator("#choices").get_by_text(step["label"], exact=True).click()
            else:
                area = "#felt" if step["kind"] == "table" else "#own-hand"
                label = json.dumps(step["label"], ensure_ascii=False)
                page.click(f"{area} .open[aria-label={label}] > circle")
        self.wait()
        assert self.position["moves"][before] == [0, move]

    def longest(self):
        """The move that takes the most clicks."""
        legal = self.position["legal"]
        return max(reversed(legal), key=lambda move: len(legal[move]))


@pytest.mark.parametrize("game", game_ids())
def test_a_whole_game_by_clicking_on_a_phone(server, page, game):
    page.set_viewport_size(PHONE)
    sitting = Sitting(server, page, game)
    assert sitting.position["goal"] in page.inner_text("#goal")
    while not sitting.position["ending"]:
        assert fits_the_screen(page)
        sitting.click(sitting.longest())
    assert (sitting.position["forfeits"], sitting.position["may_undo"]) == ([], True)
    assert sitting.position["ending"].endswith(".")


def test_the_menu_the_keyboard_undo_hint_and_refusals(server, page):
    page.goto(server.url)
    page.get_by_role("link", name="Play", exact=True).click()
    page.select_option("[name=opponent]", "random")
    page.click("summary")
    page.fill("[name='option size']", "99")
    page.keyboard.press("Enter")
    assert "size" in page.locator("#message:visible").inner_text()
    page.fill("[name='option size']", "4")
    page.keyboard.press("Enter")
    page.wait_for_selector("#felt .open")
    for _ in range(5):
        if not page.locator(".open:focus").count():
            page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    assert page.get_attribute(".open:focus", "aria-label") == "the cell b1"
    page.keyboard.press("Enter")
    page.wait_for_selector("#play-moves li:nth-child(2)")
    page.wait_for_selector(".open:focus")
    page.locator(".refused > circle").first.click()
    assert page.inner_text(".remark").strip().startswith("Not there: ")
    page.locator("#typed").press_sequentially("z99")
    page.keyboard.press("Enter")
    page.wait_for_selector(".remark:has-text('z99')")
    page.click("#hint")
    page.wait_for_selector(".hinted")
    page.click("#undo")
    page.wait_for_selector("#play-moves li", state="detached")
    page.wait_for_selector("#felt .open >> nth=15")
    page.click("#resign")
    page.wait_for_selector("#prompt:has-text('random won, after You resigned')")


def test_after_a_wipe_the_person_clicks_on_the_new_board(server, page):
    # Whichever cell is taken, its base claims the whole board.
    wish = {"game": "territory", "seat": 1, "options": {"board": "rect:2x1", "rounds": 2}}
    key = server.json("/play", wish | {"opponents": ["random"]})["key"]
    page.goto(f"{server.url}#play/{key}")
    page.wait_for_selector("#felt .open")
    assert "Round 2 of 2" in page.text_content("#table")
    assert "Round 1 of 2 is over" in page.text_content("#wiped")


@pytest.mark.parametrize("game", ["hexagonos", "hivelink6", "trigahex"])
def test_only_the_persons_own_hand_is_sent(server, page, game):
    hands = [seat["hand"]["svg"] for seat in Sitting(server, page, game).position["seats"]]
    assert list(map(bool, hands)) == [True, False]


def test_the_guard(server):
    wish = {"game": "bridge", "opponents": ["random"]}
    assert server.status("/runs") == server.status("/play", wish) == 200
    assert server.status("/runs", host="other.example") == 403
    assert server.status("/runs", sec_fetch_site="cross-site") == 403
    assert server.status("/", sec_fetch_site="cross-site", sec_fetch_dest="document") == 200
    assert server.status("/play", wish, origin="http://other.example") == 403
    assert server.status("/play", wish, origin="null") == 403
    assert server.status("/play", wish, content_type="text/plain") == 403
    assert server.status("/play/0123456789abcdef") == 404
    assert server.status("/play/0123456789abcdef/undo", {}) == 404
    assert server.status("/games?run=..") == 404
    for bad in ({"game": "./game.py"}, {"opponents": ["python bot.py"]}, {"seat": 2}):
        assert server.status("/play", wish | bad) == 400
