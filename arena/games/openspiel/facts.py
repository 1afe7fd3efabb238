"""What OpenSpiel does not say of its games, or says wrongly, as read from its source.

A game has a row only if it needs one, and every game with secrets does: without one it is refused.
The places are in the folder `open_spiel` of the 2.0.2 wheel, under `games` or `game_transforms`.
Before another version is allowed, read them again and run `benchmarks/openspiel_sweep.py`.
"""

import math
import re
from collections.abc import Callable
from typing import Any, Final, NamedTuple

Parameters = dict[str, Any]


class Facts(NamedTuple):
    source: str = ""
    refused: str = ""  # the reason
    refused_if: Callable[[Parameters], bool] | None = None  # if only some parameters are refused
    # With secrets: whether all see a move, given OpenSpiel's state just before it.
    public: Callable[[Any, int], bool] | None = None
    censor: Callable[[str, Parameters], str] | None = None  # of the information state string
    seats: tuple[str, ...] = ()
    players: tuple[int, ...] = ()  # the counts that work with the default parameters
    for_players: Callable[[int], Parameters] | None = None  # the defaults that a count implies
    worked_out: tuple[str, ...] = ()  # the parameters whose stated default is only a placeholder
    highest: Callable[[Parameters], float] | None = None  # the true bound of a return
    fixed_names: bool = False  # a move's name depends only on the seat
    shares_first_state: bool = False  # its clones point into the state that was made first
    samples: bool = False  # it draws its own random numbers, although its type does not say so
    wraps: bool = False  # its moves and secrets are those of its parameter `game`


def _always(state: Any, move: int) -> bool:
    return True


def _never(state: Any, move: int) -> bool:
    return False


def _is_shot(state: Any, move: int) -> bool:
    return "shoot" in state.action_to_string(move)


def _is_unmapped(state: Any, move: int) -> bool:
    """With `action_mapping`, a needless fold counts as a call, and others see only the call."""
    return "action_mapping=True" not in str(state.get_game())


def _is_no_euchre_discard(state: Any, move: int) -> bool:
    """The 24 cards are the first actions. Only the discard comes before going alone is decided."""
    return move >= 24 or "Declarer go alone" in state.observation_string()


def _is_no_skat_discard(state: Any, move: int) -> bool:
    return "Phase:discarding" not in state.observation_string()


def _is_no_passed_heart(state: Any, move: int) -> bool:
    """Chance picks a direction, of which 0 is none, and deals 52 cards. Then 12 are passed."""
    return bool(state.move_number() > 52 + 12 or state.history()[0] == 0)


def _without_attempts(text: str, parameters: Parameters) -> str:
    counted = parameters["obstype"] == "reveal-numturns"
    return text if counted else re.sub(r"\n\d+\n", "\n", text)


def _poker_table(players: int) -> Parameters:
    blinds, stacks = " ".join(["100"] * players), " ".join(["1200"] * players)
    return {"numPlayers": players, "blind": blinds, "stack": stacks}


def _highest_2048(parameters: Parameters) -> float:
    """OpenSpiel counts one goal tile. A board of 16 half tiles merges into eight."""
    tile: int = parameters["max_tile"]
    return 8 * tile * (math.log2(tile) - 1)


_BLACK_WHITE: Final = ("Black", "White")
_WHITE_BLACK: Final = ("White", "Black")
_COMPASS: Final = ("North", "East", "South", "West")
_SIDES: Final = ("num_cols", "num_rows")  # they follow `board_size`
_NO_SEATS: Final = "it is a mean-field game, which has a population and no seats"

_REFUSED: Final = {
    "cached_tree": Facts("cached_tree.h:32", "it keeps every position, so its memory only grows"),
    "colored_trails": Facts("colored_trails.cc:306", "the responder is never shown its own chips"),
    "coop_to_1p": Facts("coop_to_1p.h:24", "it is a tool for planning, and no game of its own"),
    "cribbage": Facts(
        "cribbage.cc:427", "if two seats pass 121 in one show, the lower seat always wins"
    ),
    "crossword": Facts("crossword.cc:70", "its moves have no numbers"),
    "dark_chess": Facts(
        "dark_chess.cc:312", "its half-move clock tells whether the opponent moved a pawn"
    ),
    "go_fish": Facts("go_fish.h:75", "a seat is shown the cards that the others draw"),
    "mfg_crowd_modelling": Facts("crowd_modelling.cc:38", _NO_SEATS),
    "mfg_crowd_modelling_2d": Facts("crowd_modelling_2d.cc:64", _NO_SEATS),
    "mfg_dynamic_routing": Facts("dynamic_routing.cc:47", _NO_SEATS),
    "mfg_garnet": Facts("garnet.cc:41", _NO_SEATS),
    "phantom_go": Facts("phantom_go_board.cc:667", "a seat is not told of the stones that it took"),
    "rbc": Facts("rbc.cc:174", "a seat is told of the opponent's failed moves, and not of its own"),
    "repeated_leduc_poker": Facts("repeated_leduc_poker.cc:161", "a folded card is shown"),
    "repeated_poker": Facts(
        "repeated_poker.cc:397, 465",
        "no seat is shown the board's cards, and its stated bounds are false",
    ),
    "restricted_nash_response": Facts(
        "restricted_nash_response.h:28", "it is a tool for solvers, and no game of its own"
    ),
    "tarok": Facts("tarok.cc:633", "the declarer's cards stay hidden in an open beggar"),
}

_WITH_SECRETS: Final = {
    "bargaining": Facts("bargaining.cc:150", public=_always),
    "battleship": Facts("battleship.cc:238", public=_is_shot),
    "blackjack": Facts("blackjack.cc:142, 214", public=_always),
    "bridge": Facts("bridge.cc:332", public=_always, seats=_COMPASS),
    "bridge_uncontested_bidding": Facts(
        "bridge_uncontested_bidding.cc:183",
        "with 'relative_scoring', the partners get different returns",
        lambda given: given.get("relative_scoring", False),
        public=_always,
    ),
    "coin_game": Facts("coin_game.cc:216", public=_always),
    "coop_box_pushing": Facts("coop_box_pushing.cc:440", public=_never),
    "coordinated_mp": Facts("coordinated_mp.cc:70", public=_never),
    "crazy_eights": Facts("crazy_eights.cc:271", public=_always),
    "dark_hex": Facts(
        "dark_hex.cc:217",
        public=_never,
        censor=_without_attempts,
        seats=_BLACK_WHITE,
        worked_out=_SIDES,
    ),
    "dark_hex_ir": Facts("dark_hex.cc:270", public=_never, seats=_BLACK_WHITE, worked_out=_SIDES),
    "deep_sea": Facts("deep_sea.cc:129", public=_always),
    "dou_dizhu": Facts("dou_dizhu.cc:192, 355", public=_always),
    "euchre": Facts("euchre.cc:240, 596", public=_is_no_euchre_discard, seats=_COMPASS),
    "first_sealed_auction": Facts("first_sealed_auction.cc:140", public=_never),
    "gin_rummy": Facts("gin_rummy.cc:130", public=_always),
    "goofspiel": Facts("goofspiel.cc:135, 702", public=_never),  # only `imp_info` has secrets
    "hanabi": Facts(
        "hanabi.cc:198",
        "with the observation type 'minimal', a seat is not told which cards a hint touched",
        lambda given: given.get("observation_type") == "minimal",
        public=_always,
        worked_out=("colors", "ranks", "hand_size", "max_information_tokens", "max_life_tokens"),
    ),
    "hearts": Facts("hearts.cc:128, 474", public=_is_no_passed_heart, seats=_COMPASS),
    "kriegspiel": Facts("kriegspiel.cc:607, 647", public=_never, seats=_BLACK_WHITE),
    "kuhn_poker": Facts("kuhn_poker.cc:109", public=_always),
    "laser_tag": Facts("laser_tag.cc:73, 482", public=_never),  # `fully_obs` has no secrets
    "latent_ttt": Facts("latent_ttt.cc:122", public=_never, seats=("x", "o")),
    "leduc_poker": Facts("leduc_poker.cc:198", public=_is_unmapped),
    "lewis_signaling": Facts("lewis_signaling.cc:93", public=_always, seats=("Sender", "Receiver")),
    "liars_dice": Facts("liars_dice.cc:278", public=_always),
    "liars_dice_ir": Facts("liars_dice.cc:586", public=_always),
    "negotiation": Facts(
        "negotiation.cc:131",
        "proposals are shown even without 'enable_proposals'",
        lambda given: given.get("enable_proposals") is False,
        public=_always,
    ),
    "oh_hell": Facts("oh_hell.cc:458", public=_always),
    "phantom_ttt": Facts("phantom_ttt.cc:205", public=_never, seats=("x", "o")),
    "phantom_ttt_ir": Facts("phantom_ttt.cc:205", public=_never, seats=("x", "o")),
    "sheriff": Facts(
        "sheriff.cc:200",
        public=lambda state, move: state.move_number() > 0,  # the first move loads the cargo
        seats=("Smuggler", "Sheriff"),
    ),
    "skat": Facts("skat.cc:677, 728", public=_is_no_skat_discard),
    "social_deduction": Facts("social_deduction.cc:310, 425", public=_always),
    "solitaire": Facts("solitaire.cc:1063", public=_always),
    "spades": Facts("spades.cc:153", public=_always, seats=_COMPASS),
    "tiny_bridge_2p": Facts("tiny_bridge.cc:552", public=_always),
    "tiny_bridge_4p": Facts("tiny_bridge.cc:552", public=_always),
    "tiny_hanabi": Facts(
        "tiny_hanabi.cc:157",
        public=_always,
        players=(2,),
        for_players=lambda players: {"num_players": players},
    ),
    "trade_comm": Facts(
        "trade_comm.cc:108",
        public=lambda state, move: state.move_number() < 3,  # the trades follow two utterances
    ),
    "universal_poker": Facts(
        "universal_poker.cc:545",
        public=_always,
        for_players=_poker_table,
        worked_out=("numPlayers", "blind", "stack"),
    ),
}

_OTHERS: Final = {
    "2048": Facts(
        "twenty_forty_eight.h:160",
        "'max_tile' must be at least 4",
        lambda given: given.get("max_tile", 4) < 4,
        highest=_highest_2048,
    ),
    "add_noise": Facts("add_noise.cc:55, 84", samples=True, wraps=True),
    "antichess": Facts("chess.h:73", seats=_BLACK_WHITE),
    "breakthrough": Facts("breakthrough.h:37", seats=_BLACK_WHITE),
    "checkers": Facts(
        "checkers.cc:315, checkers.h:156",
        "with more columns than rows, a multiple jump goes on with the wrong piece",
        lambda given: given.get("columns", 8) > given.get("rows", 8),
        seats=_WHITE_BLACK,
    ),
    "chess": Facts("chess.h:73", seats=_BLACK_WHITE),
    "chinese_checkers": Facts("chinese_checkers.cc:675", players=(2, 3, 4, 6)),
    "clobber": Facts("clobber.h:121", seats=_WHITE_BLACK),
    "connect_four": Facts("connect_four.cc:158", seats=("x", "o"), fixed_names=True),
    "crazyhouse": Facts("chess.h:73", seats=_BLACK_WHITE),
    "cursor_go": Facts("cursor_go.h:79", seats=_BLACK_WHITE),
    "go": Facts("go.cc:172", seats=_BLACK_WHITE, worked_out=("max_game_length",), fixed_names=True),
    "gomoku": Facts("gomoku.h:54", seats=_BLACK_WHITE),
    "hex": Facts("hex.h:56", seats=_BLACK_WHITE, worked_out=_SIDES),
    "hive": Facts("hive_board.h:172", seats=_WHITE_BLACK),
    "lines_of_action": Facts("lines_of_action.h:55", seats=_BLACK_WHITE),
    "misere": Facts("misere.h:65", wraps=True),
    "morpion_solitaire": Facts("morpion_solitaire.cc:229, 343", shares_first_state=True),
    "othello": Facts("othello.cc:82, 242", seats=_BLACK_WHITE, fixed_names=True),
    "pathfinding": Facts("pathfinding.cc:607", players=(1,)),  # the grid decides
    "quoridor": Facts(
        "quoridor.cc:569, quoridor.h:100",
        "with more than two players, a win is credited to the wrong seat",
        lambda given: given.get("players", 2) > 2,
        players=(2,),
        worked_out=("wall_count",),
    ),
    "snake": Facts("snake.cc:397", players=(2, 4)),
    "tic_tac_toe": Facts("tic_tac_toe.cc:150", seats=("x", "o"), fixed_names=True),
    "turn_based_simultaneous_game": Facts("turn_based_simultaneous_game.cc:107", wraps=True),
    "xiangqi": Facts("xiangqi.h:63", seats=("Red", "Black")),
    "zerosum": Facts("zerosum.h:65", wraps=True),
}

FACTS: Final = {**_REFUSED, **_WITH_SECRETS, **_OTHERS}


def facts_of(name: str) -> Facts:
    return FACTS.get(name) or Facts()


def refusal(name: str, given: Parameters) -> str:
    """Why the table refuses a game with these parameters, or a game among them. Empty if not."""
    facts = facts_of(name)
    if facts.refused and (facts.refused_if is None or facts.refused_if(given)):
        return facts.refused
    for inner in given.values():
        called = inner.get("name", "") if isinstance(inner, dict) else ""
        if facts_of(called).samples:
            return f"{called} draws its own random numbers, and cannot be given a seed in there"
        if called and (reason := refusal(called, inner)):
            return f"in {called}, {reason}"
    return ""
