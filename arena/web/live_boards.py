"""The boards of a run: each worker's game in a place of its own, and finished games in the rest."""

import contextlib
import json
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from arena.analysis.run import Run
from arena.games.registry import load_stored_game
from arena.report.game_text import ending_sentence, is_seen, move_name
from arena.report.pages import documents
from arena.report.pages.animation import emblems
from arena.report.pages.audience import Audience
from arena.results.files import LIVE_FOLDER
from arena.results.printable import printable
from arena.results.replay import Replayer
from arena.results.store import is_running
from arena.rules.game import NO_MOVE, State
from arena.web.boards import picture_document, table_for

MAX_BOARDS = 8
_FEWEST_BOARDS = 2
_RECENT_GAMES = 20
_BETWEEN_GAMES_S = 3  # a worker's file is missing for a moment between two games


def _board(state: State, label: str, names: list[str], moves: list[str]) -> documents.Board:
    """What everyone may see after these moves."""
    game, last, last_name = state.game, NO_MOVE, None
    for text in moves[:-1]:
        state.play(text)
    for text in moves[-1:]:
        before, last = state.copy(), state.play(text)
        if all(is_seen(before, last, seat) for seat in range(game.players)):
            last_name = printable(move_name(before, text))
        else:
            last = NO_MOVE
    picture, title = picture_document(table_for(state, last, None)), game.spec.title
    # Who is to move can give a hidden hand away, as when a seat is asked whether it steals.
    mover_known = state.outcome is None and not game.has_secrets()
    return {
        "svg": picture["svg"],
        "box": picture["box"],
        "title": printable(title if label == game.id else f"{title} ({label})"),
        "last": last_name,
        "mover": state.to_move if mover_known else None,
        "seats": [
            {"name": printable(name), "score": score, **marks}
            for name, score, marks in zip(names, state.scores(), emblems(game))
        ],
    }


class LiveBoards:
    def __init__(self, audience: Audience) -> None:
        self.audience = audience
        self.places: list[Path | None] = [None] * _FEWEST_BOARDS  # it never shrinks
        self.last_live = float("-inf")

    def _being_played(self, run: Run) -> dict[Path, documents.Board]:
        paths = sorted(run.folder.glob(f"{LIVE_FOLDER}/*.json")) if is_running(run.folder) else []
        paths.sort(key=lambda path: path not in self.places)
        boards = {}
        for path in paths[:MAX_BOARDS]:
            with contextlib.suppress(OSError, ValueError, KeyError):
                game = json.loads(path.read_text())
                label, spec = game["label"], run.stored.labels[game["label"]]
                start = load_stored_game(spec.game, spec.players, spec.options).start(game["key"])
                boards[path] = _board(start, label, game["engines"], game["moves"])
        return boards

    def _finished(self, run: Run) -> Iterator[documents.Board]:
        with run.reader() as reader:
            for game in reversed(list(reader.games(max(1, run.last_number - _RECENT_GAMES)))):
                if not self.audience.may_replay(reader, game):
                    continue
                state, names, outcome = Replayer(reader).start(game), game.names(), game.outcome()
                board = _board(state, game.label, names, reader.moves(game.number).texts.split())
                ending = ending_sentence(state, outcome, reader.forfeits(game.number), names)
                for seat, score in zip(board["seats"], outcome.scores):
                    seat["score"] = score  # after a forfeit, it is not the position's
                game_id = reader.game_id(game.number)
                yield {**board, "id": game_id, "mover": None, "ending": printable(ending)}

    def read(self, run: Run) -> documents.Boards:
        live = self._being_played(run)
        for path in [path for path in live if path not in self.places]:
            free = [place for place, held in enumerate(self.places) if held not in live]
            if free:
                self.places[min(free, key=lambda place: self.places[place] is not None)] = path
            else:
                self.places.append(path)
        if live:
            self.last_live = time.monotonic()
        finished = iter(list(islice(self._finished(run), len(self.places) - len(live))))
        boards = [live[path] if path in live else next(finished, None) for path in self.places]
        return {
            "live": time.monotonic() - self.last_live < _BETWEEN_GAMES_S,
            "boards": [board for board in boards if board],
        }
