"""A person's games, against a real server."""

import json

import pytest
from browsing import Server, fits_the_screen
from harness import Desk, wait_until

from arena.games.registry import game_ids

pytestmark = [pytest.mark.once, pytest.mark.slow]

PHONE = {"width": 390, "height": 780}
MIDDLE = """(selector) => {
    const element = document.querySelector(selector);
    element.scrollIntoView({ block: "center", inline: "center" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""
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


@pytest.fixture(scope="module")
def phone(browser, server):
    """One tab for all the games, since opening one costs more than a short game."""
    page, trouble = browser.new_page(viewport=PHONE), []
    page.set_default_timeout(20_000)
    page.on("pageerror", trouble.append)
    page.goto(server.url)
    yield page
    page.close()
    assert trouble == []


class Sitting:
    def __init__(self, server, page, game, players=2, seat=0, **options):
        wish = {"game": game, "players": players, "seat": seat, "opponents": ["random"]}
        started = server.json("/play", wish | {"options": SHORT.get(game, {}) | options})
        assert "key" in started, started
        self.server, self.page, self.path = server, page, f"/play/{started['key']}"
        self.shown = {"version": 0}
        if page:
            visit(page, f"#{self.path[1:]}")
        self.wait()

    def wait(self):
        """For the person's next turn, or the end, to be on the page."""
        while True:
            before = self.shown["version"]
            self.shown = now = self.server.json(f"{self.path}?after={before}")
            if now["version"] > before and (now["choices"] or now["ending"]):
                break
            assert now["version"] > before or not now["choices"], "nothing was played"
        self.position, self.choices = now["position"], now["choices"]
        if self.page:
            self.page.wait_for_function(
                """([moves, words]) => document.querySelectorAll("#play-moves li").length === moves
                    && document.querySelector("#prompt")?.textContent === words""",
                arg=[len(self.position["moves"]), now["ending"] or self.choices["prompts"][""]],
            )

    def act(self, action, **body):
        body = {"version": self.shown["version"], **body}
        answer = self.server.json(f"{self.path}/{action}", body)
        if not answer:
            self.wait()
        return answer

    def press(self, selector):
        """With the mouse, where a person would. It skips Playwright's costly waits."""
        self.page.mouse.click(*self.page.evaluate(MIDDLE, selector))

    def click(self, move):
        page, before = self.page, len(self.position["moves"])
        for step in (self.choices["steps"][number] for number in move["steps"]):
            label = json.dumps(step["label"], ensure_ascii=False)
            if step["kind"] == "turn":
                for _ in range(12):
                    if not page.query_selector(f"#turn [aria-label={label}]"):
                        page.keyboard.press("r")
            elif step["kind"] == "button":
                self.press(f"#choices [data-key={label}]")
            else:
                self.press(f".next[aria-label={label}] > circle")
        self.wait()
        assert self.position["moves"][before] == [0, move["name"]]

    def longest(self):
        """The move that takes the most clicks."""
        return max(reversed(self.choices["legal"]), key=lambda move: len(move["steps"]))


def visit(page, address):
    page.evaluate(
        """(address) => new Promise((resolve) => {
            if (location.hash === address) resolve();
            addEventListener("hashchange", () => setTimeout(resolve), { once: true });
            location.hash = address;
        })""",
        address,
    )


def in_sight(page, selector):
    """Whether a finger would reach it, without any scrolling."""
    return page.evaluate(
        """(selector) => {
            const spot = document.querySelector(selector);
            const { x, y, width, height } = spot.getBoundingClientRect();
            return document.elementFromPoint(x + width / 2, y + height / 2) === spot;
        }""",
        selector,
    )


@pytest.mark.parametrize("game", game_ids())
def test_a_whole_game_by_clicking_on_a_phone(server, phone, game):
    sitting = Sitting(server, phone, game)
    assert sitting.position["goal"] in phone.inner_text("#goal")
    assert fits_the_screen(phone)
    while not sitting.shown["ending"]:
        sitting.click(sitting.longest())
    assert (sitting.position["forfeits"], sitting.shown["may_undo"]) == ([], True)
    assert sitting.shown["ending"].endswith(".")


def test_the_menu_the_keyboard_undo_hint_and_refusals(server, page):
    page.goto(server.url)
    page.get_by_role("link", name="Play", exact=True).click()
    page.select_option("[name='bot 1']", "random")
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
    assert page.inner_text(".remark") == "Not there: the cell is taken."
    page.fill("#typed", "z99")
    page.keyboard.press("Enter")
    page.wait_for_selector(".remark:has-text('z99')")
    assert page.input_value("#typed") == "z99"
    page.click("#undo")
    page.wait_for_selector("#play-moves li", state="detached")
    page.wait_for_selector("#felt .open >> nth=15")
    page.click("#rules")
    assert "swap" in page.inner_text("dialog.rules table")
    page.keyboard.press("Escape")
    page.dblclick("#resign")
    assert page.inner_text(".remark") == "Do you want to resign?"
    page.click("#give-up")
    page.wait_for_selector("#prompt:has-text('You resigned')")
    assert page.is_disabled("#hint") and page.is_disabled("#resign")
    page.get_by_text("Rematch").click()
    page.wait_for_selector("#prompt:has-text('You join the left and right')")
    visit(page, "#play")
    page.wait_for_selector("details[open]")
    assert (page.input_value("[name='bot 1']"), page.input_value("[name='option size']")) == (
        "random",
        "4",
    )


def test_a_puzzle_is_chosen_by_name_and_leads_to_the_next(server, phone):
    visit(phone, "#play")
    phone.select_option("[name=game]", "hexmatch")
    phone.select_option("[name=mode]", label="Puzzle 1 (novice)")
    phone.wait_for_selector("#start:enabled")
    assert not phone.query_selector("[name='bot 1'], [name='option scenario']")
    phone.click("summary")
    phone.click("#start")
    phone.wait_for_selector(".next")
    assert phone.evaluate("scrollY") == 0
    for move in ["5@b4", "2@g6", "5@c4"]:
        phone.wait_for_selector("#prompt:has-text('Pick a tile')")
        phone.fill("#typed", move)
        phone.keyboard.press("Enter")
        phone.wait_for_selector(f"#status:has-text('{move}')")
    phone.wait_for_selector("#prompt:has-text('You won')")
    phone.get_by_text("Next: Puzzle 2 (novice)").click()
    phone.wait_for_selector("#goal:has-text('Make 1 diamond')")


def test_zoom_and_hint_go_to_the_spot(server, phone):
    sitting = Sitting(server, phone, "pathfinder", board="rect:9x9", blockers=0)
    for move in ("s:a1", "e:i9"):
        sitting.act("move", move=move)
    sitting.press("#zoom")
    sitting.press("#zoom")
    phone.evaluate("felt.scrollTo(0, 0); scrollTo(0, 9999)")
    sitting.press("#hint")
    phone.wait_for_selector(".hinted")
    assert in_sight(phone, ".hinted > circle")


def test_a_failed_request_loses_nothing_and_the_page_catches_up(server, phone):
    sitting = Sitting(server, phone, "streak", board="rect:5x5")
    phone.route("**/play/**", lambda route: route.abort())
    sitting.press(".next > circle")
    phone.wait_for_selector(".remark:has-text('did not answer')")
    sitting.page = None
    sitting.act("move", move="c3")
    phone.wait_for_selector("#offline:visible")
    phone.unroute_all()
    sitting.page = phone
    phone.wait_for_selector("#play-moves li:nth-child(2)")
    sitting.click(sitting.longest())


def test_a_double_click_on_put_back_takes_no_move_back(server, phone):
    sitting = Sitting(server, phone, "hexmatch", turns=9)
    sitting.click(sitting.longest())
    sitting.press(".next > circle")
    phone.dblclick("#put-back")
    assert phone.inner_text("#prompt") == sitting.choices["prompts"][""]
    sitting.click(sitting.longest())


def test_a_slow_double_click_plays_nothing_in_the_next_position(server, phone):
    sitting = Sitting(server, phone, "streak", board="rect:5x5")
    sitting.click(sitting.longest())
    phone.mouse.move(*phone.evaluate(MIDDLE, ".next > circle"))
    phone.mouse.down(click_count=2)
    phone.mouse.up(click_count=2)
    assert phone.inner_text("#prompt") == sitting.choices["prompts"][""]
    sitting.click(sitting.longest())


def test_a_game_that_the_server_has_lost_says_so_and_offers_another(server, phone):
    Sitting(server, phone, "streak")
    phone.route("**/play/**", lambda route: route.fulfill(status=404, json={"error": "Gone."}))
    phone.wait_for_selector("#prompt:has-text('Gone.')")
    phone.unroute_all()
    assert not phone.query_selector(".spot") and phone.is_visible("text=Rematch")
    visit(phone, "#play/0123")
    phone.wait_for_selector("#view:has-text('no longer being played')")


def test_a_move_for_an_earlier_position_is_refused(server):
    sitting = Sitting(server, None, "bridge", size=5)
    seen = sitting.shown["version"]
    sitting.act("move", move="a1")
    free = sitting.choices["legal"][0]["move"]
    assert "moved on" in sitting.act("move", move=free, version=seen)["error"]
    assert "not part of" in sitting.act("why", made=[999], spot=0)["error"]


def test_undo_after_resigning_comes_back_to_that_position(server):
    sitting = Sitting(server, None, "streak", 4, board="hex:4", length=4)
    assert [seat["name"] for seat in sitting.position["seats"]][:3] == [
        "You",
        "random 1",
        "random 2",
    ]
    first = sitting.position
    sitting.act("move", move="d4")
    second = sitting.position
    sitting.act("resign")
    assert (sitting.shown["ending"], sitting.position) == ("You resigned.", second)
    for position in (second, first):
        sitting.act("undo")
        assert sitting.position == position
    assert not sitting.shown["may_undo"]


def test_the_goal_names_no_timer_and_a_partner_is_marked(server):
    assert "second" not in Sitting(server, None, "hexagonos", 1).position["goal"]
    seats = Sitting(server, None, "trigahex", 4).position["seats"]
    assert [seat["partner"] for seat in seats] == [False, False, True, False]
    assert [bool(seat["hand"]["svg"]) for seat in seats] == [True, False, False, False]


def test_after_a_wipe_the_person_clicks_on_the_new_board(server, phone):
    # Whichever cell is taken, its base claims the whole board.
    Sitting(server, phone, "territory", seat=1, board="rect:2x1")
    assert "Round 2 of 2" in phone.text_content("#table")
    assert "Round 1 of 2 is over" in phone.text_content("#wiped")


@pytest.mark.parametrize("game", ["hexagonos", "hivelink6"])
def test_only_the_persons_own_hand_is_sent(server, game):
    hands = [seat["hand"]["svg"] for seat in Sitting(server, None, game).position["seats"]]
    assert list(map(bool, hands)) == [True, False]


def test_the_bots_walk_stays_in_sight_while_the_person_walks(server):
    sitting = Sitting(server, None, "pathfinder", board="rect:5x5")
    while "trail" not in sitting.choices["prompts"][""]:
        sitting.act("move", move=sitting.choices["legal"][0]["move"])
    assert "Round 1 of 2" in sitting.position["wiped"]["svg"]
    assert "Round 2 of 2" in sitting.position["table"]["svg"]


def test_the_second_of_two_equal_tiles_can_be_picked(server, phone):
    sitting, places = None, []
    while len(places) < 2:
        sitting = Sitting(server, None, "hexmatch")
        first = sitting.choices["steps"][0]
        places = {tuple(s["at"]) for s in sitting.choices["steps"] if s["label"] == first["label"]}
    sitting.page = phone
    visit(phone, f"#{sitting.path[1:]}")
    phone.locator(f".next[aria-label='{first['label']}'] > circle").last.click()
    assert float(phone.get_attribute(".made > circle", "cx")) == max(places)[0]
    sitting.press(".next[aria-label^='the cell'] > circle")
    sitting.wait()
    assert sitting.position["moves"][0][1].startswith(first["label"].split()[1])


def test_the_menu_names_the_partner_and_a_rematch_keeps_them(server, phone):
    visit(phone, "#play")
    phone.select_option("[name=game]", "trigahex")
    teams = next(m for m in server.json("/play/menu?game=trigahex")["modes"] if m["players"] == 4)
    phone.select_option("[name=mode]", teams["title"])
    phone.get_by_label("Bot 2, your partner").select_option("greedy")
    for rival in ("bot 1", "bot 3"):
        phone.select_option(f"[name='{rival}']", "random")
    phone.select_option("[name=seat]", "3")
    phone.click("#start")
    phone.wait_for_selector(".seat:has-text('greedy'):has-text('your partner')")
    shown = server.json("/" + phone.url.partition("#")[2])
    for _ in range(2):
        shown = server.json("/play/" + server.json("/play", shown["sequels"][0]["wish"])["key"])
        assert [s["name"] for s in shown["position"]["seats"] if s["partner"]] == ["greedy"]


def test_undo_and_resign_do_not_wait_for_a_bot_that_thinks(server):
    wish = {"game": "bridge", "opponents": ["mcts"], "seconds": 60}
    path = "/play/" + server.json("/play", wish)["key"]

    def when(fits):
        return wait_until(lambda: fits(shown := server.json(path)) and shown, 20)

    for action in ("undo", "resign", "undo"):
        if not server.json(path)["ending"]:
            version = when(lambda shown: shown["choices"])["version"]
            server.json(f"{path}/move", {"version": version, "move": "a1"})
            when(lambda shown: shown["position"]["moves"])
        assert server.json(f"{path}/{action}", {}) == {}
        assert action == "undo" or server.json(path)["ending"] == "You resigned."
    position = when(lambda shown: shown["choices"])["position"]
    assert (position["moves"], position["forfeits"]) == ([], [])


def test_chess_and_connect_four_are_played_on_their_boards(server, phone):
    pytest.importorskip("pyspiel")
    seats = server.json("/play/menu?game=openspiel:chess")["seats"]
    assert seats == [[1, "First (White)"], [0, "Second (Black)"]]
    chess = Sitting(server, phone, "openspiel:chess", seat=1)
    for square in ("g1", "f3"):
        chess.press(f".next[aria-label='the square {square}'] > circle")
    chess.wait()
    assert chess.position["moves"][0] == [1, "Nf3"] and fits_the_screen(phone)
    assert chess.act("move", move="b1c3") == {}
    four = Sitting(server, phone, "openspiel:connect_four")
    four.press(".twin[aria-label='column 5'] > circle")
    four.wait()
    assert four.position["moves"][0] == [0, "column 5"]


def test_an_openspiel_game_with_secrets_has_named_buttons(server, phone):
    pytest.importorskip("pyspiel")
    assert server.json("/play/menu?game=openspiel:kuhn_poker")["opponents"] == ["random"]
    assert "mcts needs" in server.json("/play", {"game": "openspiel:kuhn_poker"})["error"]
    sitting = Sitting(server, phone, "openspiel:kuhn_poker")
    assert phone.locator("#choices button").all_inner_texts() == ["Check", "Bet"]
    assert phone.is_disabled("#hint")
    sitting.press("#choices [data-key=Bet]")
    sitting.wait()
    assert sitting.position["moves"] in ([[0, "Bet"], [1, reply]] for reply in ("Call", "Fold"))
    assert " won " in sitting.shown["ending"]
    dark = Sitting(server, phone, "openspiel:dark_hex", seat=1)
    assert dark.position["moves"] == [] and "x" not in json.dumps(dark.position["text"])
    assert phone.text_content("#table-text") == dark.position["text"]
    assert len(dark.choices["legal"]) == 9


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
    assert server.status("/play/rules?game=./game.py") == 400
