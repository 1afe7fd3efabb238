"""Other programs' formats: PGN for rating tools such as Ordo, and SGF for Hex viewers."""

import re
from collections.abc import Iterable, Iterator

from arena.errors import InputError
from arena.results.printable import printable
from arena.results.reader import Reader, StoredGame
from arena.results.replay import unpack

_RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}


def _escaped(text: str, special: str) -> str:
    return re.sub(f"([\\\\{re.escape(special)}])", r"\\\1", printable(text))


def pgn(reader: Reader) -> Iterator[str]:
    """An entry without moves for each pair of sides that the ratings count."""
    if reader.manifest.has_payoffs:
        raise InputError("pgn holds only wins, draws and losses, and this run goes by the score")
    for deal in reader.deals():
        entries = []
        for contest in deal.contests:
            for white, black, result in contest.rated_pairs():
                tags = {
                    "Event": reader.manifest.name,
                    "Site": "?",
                    "Date": "????.??.??",
                    "Round": str(deal.round),
                    "White": white,
                    "Black": black,
                    "Result": _RESULTS[result],
                    "Section": deal.label,
                }
                quoted = {tag: _escaped(text, '"') for tag, text in tags.items()}
                lines = "".join(f'[{tag} "{text}"]\n' for tag, text in quoted.items())
                entries.append(f"{lines}\n{_RESULTS[result]}\n\n")
        for _ in range(deal.copies):
            yield from entries


def sgf(reader: Reader, games: Iterable[StoredGame]) -> Iterator[str]:
    """A collection of those of the games that are Bridge Battle. Black is seat 0."""
    labels = {label: e for label, e in reader.manifest.labels.items() if e.game == "bridge"}
    if not labels:
        raise InputError("sgf is for Bridge Battle, and this run has no such games")
    for game in games:
        if game.label not in labels:
            continue
        black, white = game.seats
        forfeit = black.forfeit or white.forfeit
        manner = {None: "", "resign": "Resign", "time": "Time"}.get(forfeit, "Forfeit")
        winner = "B" if black.rank < white.rank else "W"
        properties = {
            "SZ": str(labels[game.label].options["size"]),
            "EV": reader.manifest.name,
            "GN": reader.game_id(game.number),
            "PB": black.engine,
            "PW": white.engine,
            "RE": "0" if black.rank == white.rank else f"{winner}+{manner}",
        }
        root = "".join(f"{key}[{_escaped(text, ']')}]" for key, text in properties.items())
        nodes = "".join(
            f";{'BW'[ply.seat]}[{'swap-pieces' if ply.move == 'swap' else ply.move}]"
            for ply in unpack(reader.moves(game.number))
        )
        yield f"(;FF[4]GM[11]CA[UTF-8]{root}\n{nodes})\n"
