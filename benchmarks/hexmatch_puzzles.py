"""Make the 50 Hex Match puzzles, or measure the stored ones again.

A candidate is a random board without a match, and a random order of tiles. A beam search finds a
strong line, and the goal is set from what that line reaches, so every puzzle has a solution. A
panel of bots then tries the candidate, and the number of their successes decides its grade.
Everything is seeded and limited by nodes, so no result depends on the machine's speed.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import arena
from arena.bots.search import Search, best_by_heuristic
from arena.games.hexmatch import SPEC
from arena.games.hexmatch.rules.board import (
    AROUND,
    CELLS,
    EDGE,
    EMPTY,
    GREY,
    GRID,
    Board,
    board_with,
)
from arena.games.hexmatch.rules.game import HexMatch, HexMatchState
from arena.games.hexmatch.rules.puzzles import PUZZLE_FILE, Puzzle, stored_records
from arena.games.hexmatch.strategy import HexMatchStrategy
from arena.rules.chance import Rng, rng_from

Record = dict[str, Any]

OUTPUT = Path(__file__).parent.parent / "arena" / "games" / "hexmatch" / PUZZLE_FILE
SEED = 1
PANEL = {"greedy": 0, "mcts-20": 20, "mcts-80": 80, "mcts-320": 320}  # simulations a move
ATTEMPTS = 8  # by each bot
PER_GRADE = 10
MOST_OF_ONE_GOAL = 5  # in a grade
BEAM_WIDTH = 60
BEAM_BRANCHES = 40
SHORTEST_SOLUTION = 3
MOST_SPARE_TILES = 1
OUT_OF_REACH = 10**9

# Tiers to draw from, by goal. Diamonds come from high tiles, and grey tiles go in detonations.
TIER_MIXES = {
    "score": [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6],
    "diamonds": [1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5],
    "greys": [1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6],
}


@dataclass(frozen=True)
class Grade:
    """A band of solve counts, and a recipe whose candidates tend to fall in it."""

    name: str
    fewest_solves: int
    tiles: int
    board_tiles: int
    percent_of_best: int


GRADES = [
    Grade("novice", 26, 3, 12, 90),
    Grade("apprentice", 19, 4, 16, 95),
    Grade("adept", 12, 5, 20, 100),
    Grade("master", 5, 6, 24, 100),
    Grade("grandmaster", 0, 7, 30, 100),
]


def game_for(record: Record) -> HexMatch:
    """The game of a puzzle that need not be among the stored ones."""
    game = HexMatch(1, SPEC.load(1, {}).options, Puzzle(record))
    game.strategy = HexMatchStrategy(game)
    game.hints = game.strategy.hints
    return game


def put_if_quiet(board: Board, cell: int, tier: int) -> None:
    if cell == EDGE or board.tiles[cell] != EMPTY:
        return
    if tier == GREY or not board.copy().play(cell, tier):
        board.put(cell, tier)


def quiet_board(rng: Rng, mix: list[int], tiles: int, greys: int) -> dict[str, int]:
    """Grey tiles anywhere, and the others mostly in pairs and near the centre."""
    board = board_with({}, synergy=False)
    while board.count(GREY) < greys:
        put_if_quiet(board, rng.below(CELLS), GREY)
    while CELLS - board.free < greys + tiles:
        cell = min(rng.below(CELLS), rng.below(CELLS), key=lambda c: GRID.distance(c, CELLS // 2))
        tier = rng.pick(mix)
        put_if_quiet(board, cell, tier)
        if rng.below(3):
            put_if_quiet(board, AROUND[6 * cell + rng.below(6)], tier)
    return GRID.filled(board.tiles)


def strongest_line(game: HexMatch) -> tuple[HexMatchState, list[int]]:
    """The best end that a beam search reaches, and the moves that lead to it."""
    strategy: HexMatchStrategy = game.strategy
    beam: list[tuple[HexMatchState, list[int]]] = [(game.start(""), [])]
    for _ in range(game.supply):
        options = []
        for parent, (state, _line) in enumerate(beam):
            worth = float(strategy.worth(state))
            ranked = sorted(
                (-worth - strategy.move_value(state, m), parent, m) for m in state.legal()
            )
            options += ranked[:BEAM_BRANCHES]
        reached: dict[object, tuple[HexMatchState, list[int]]] = {}
        for _, parent, move in sorted(options):
            state, line = beam[parent]
            after = state.copy()
            after.apply(move)
            position = (*after.board.tiles, *sorted(after.carousel))
            reached.setdefault(position, (after, [*line, move]))
            if len(reached) == BEAM_WIDTH:
                break
        beam = list(reached.values())
    return max(beam, key=lambda entry: strategy.worth(entry[0]))


def candidate(seed: int, number: int, recipe: Grade, goal: str) -> Record | None:
    """A puzzle with its solution, or None if the draw makes a dull one."""
    rng, mix = rng_from("hexmatch candidate", seed, number), TIER_MIXES[goal]
    greys = 8 if goal == "greys" else rng.below(recipe.tiles)
    record: Record = {
        "candidate": number,
        "recipe": recipe.name,
        "goal": goal,
        "amount": OUT_OF_REACH,
        "catalysts": rng.below(3),
        "tiles": [rng.pick(mix) for _ in range(recipe.tiles)],
        "board": quiet_board(rng, mix, recipe.board_tiles, greys),
    }
    end, line = strongest_line(game_for(record))
    if goal == "score":
        record["amount"] = end.scores()[0] * recipe.percent_of_best // 100 // 50 * 50
    else:
        record["amount"] = end.progress()
    without_a_match = {"score": 100 * record["catalysts"], "greys": record["catalysts"]}
    if record["amount"] <= without_a_match.get(goal, 0):
        return None
    state, solution = game_for(record).start(""), []
    for move in line:
        if state.outcome is None:
            state.apply(move)
            solution.append(state.game.text(move))
    if len(solution) < max(SHORTEST_SOLUTION, recipe.tiles - MOST_SPARE_TILES):
        return None
    return {**record, "solution": solution}


def solves(game: HexMatch, nodes: int, rng: Rng) -> bool:
    state = game.start("")
    while state.outcome is None:
        if nodes:
            search = Search(game, state.view(0), rng)
            search.run(nodes, 0.0, lambda: False)
            state.apply(search.best_move())
        else:
            state.apply(best_by_heuristic(state, rng))
    return state.outcome.ranks == [1]


def measure(record: Record, seed: int) -> dict[str, int]:
    """How many of its attempts each bot of the panel solves."""
    game = game_for(record)
    return {
        bot: sum(
            solves(game, nodes, rng_from("hexmatch attempt", seed, record["candidate"], bot, trial))
            for trial in range(ATTEMPTS)
        )
        for bot, nodes in PANEL.items()
    }


def solve_count(record: Record) -> int:
    return sum(record["solved"].values())


def grade_of(record: Record) -> Grade:
    return next(grade for grade in GRADES if solve_count(record) >= grade.fewest_solves)


def generate(seed: int) -> list[Record]:
    """Draw candidates, aimed at the places still open, until every grade is full."""
    kept: list[Record] = []
    for number in count():
        per_grade = Counter(record["grade"] for record in kept)
        per_goal = Counter((record["grade"], record["goal"]) for record in kept)
        open_places = [
            (grade, goal)
            for grade in GRADES
            for goal in TIER_MIXES
            if per_grade[grade.name] < PER_GRADE and per_goal[grade.name, goal] < MOST_OF_ONE_GOAL
        ]
        if not open_places:
            break
        record = candidate(seed, number, *open_places[number % len(open_places)])
        if record is None:
            continue
        record["solved"] = measure(record, seed)
        if (grade_of(record), record["goal"]) in open_places:
            kept.append({"grade": grade_of(record).name, **record})
            print(f"candidate {number} makes {len(kept)}", file=sys.stderr)
    kept.sort(key=lambda record: (-solve_count(record), len(record["tiles"])))
    return [{"scenario": place + 1, **record} for place, record in enumerate(kept)]


def table(records: list[Record]) -> str:
    """The share of attempts solved, by grade and bot, as Markdown."""
    rows = [["grade", *PANEL, "all"], ["---"] * (len(PANEL) + 2)]
    for grade in GRADES:
        members = [record for record in records if record["grade"] == grade.name]
        shares = [
            sum(record["solved"][bot] for record in members) / (ATTEMPTS * len(members))
            for bot in PANEL
        ]
        shares.append(sum(shares) / len(shares))
        rows.append([grade.name, *(f"{share:.0%}" for share in shares)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def solved_at_a_second(folder: str) -> dict[str, int]:
    """The puzzles that each searching bot solves in the arena, with one attempt at each."""
    games = [
        {"game": "hexmatch", "players": 1, "label": f"p{number}", "options": {"scenario": number}}
        for number in range(1, len(stored_records()) + 1)
    ]
    engines = ["expert", "mcts"]
    seats = arena.run(games=games, engines=engines, deals=1, time={"move": 1}, out=folder).seats
    return {name: int((seats["rank"][seats.engine == name] == 1).sum()) for name in engines}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED, help="for the candidates and the bots")
    parser.add_argument("--output", type=Path, default=OUTPUT, help="where the puzzles go")
    parser.add_argument(
        "--measure", action="store_true", help="only try the stored puzzles, and write nothing"
    )
    parser.add_argument("--race", action="store_true", help="only play expert and mcts on them")
    arguments = parser.parse_args()
    if arguments.race:
        with tempfile.TemporaryDirectory() as folder:
            print(solved_at_a_second(f"{folder}/puzzles"))
        return
    if arguments.measure:
        records = [{**old, "solved": measure(old, arguments.seed)} for old in stored_records()]
    else:
        records = generate(arguments.seed)
        lines = ",\n".join(json.dumps(record) for record in records)
        arguments.output.write_text(f"[\n{lines}\n]\n")
    print(table(records))


if __name__ == "__main__":
    main()
