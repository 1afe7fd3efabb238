"""A game as a row of a list."""

from arena.games.registry import NO_REASON, find_spec
from arena.report.game_text import score_text
from arena.report.pages import documents
from arena.results.printable import printable
from arena.results.reader import Reader, StoredGame
from arena.results.search import seat_results


def listed_game(reader: Reader, game: StoredGame, replay: bool) -> documents.ListedGame:
    spec = reader.manifest.labels[game.label]
    return {
        "number": game.number,
        "name": reader.game_name(game),
        "title": find_spec(spec.game).title,
        "game": spec.game,
        "label": printable(game.label),
        "round": game.round,
        "plies": game.plies,
        "reason": "" if game.reason == NO_REASON else game.reason,
        "seats": [
            {
                "engine": printable(s.engine),
                "rank": s.rank,
                "score": score_text(s.score) if spec.payoffs or spec.side_count == 1 else "",
                "result": result,
                "forfeit": s.forfeit,
            }
            for s, result in zip(game.seats, seat_results(reader, game))
        ],
        "replay": replay,
    }
