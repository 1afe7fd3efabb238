"""A stored game as the frames that the report's player shows. The page knows no rules."""

import base64
import gzip
from typing import Any

from arena.protocol.narrator import compact
from arena.results.reader import StoredGame
from arena.results.replay import Replayer, unpack
from arena.rules.game import NO_MOVE
from arena.rules.picture import SEAT_COLOURS, SEAT_SYMBOLS, Picture


def film(replayer: Replayer, game: StoredGame) -> str:
    """Gzipped JSON, in base64. Each shape is listed once, and a frame is the numbers of its own."""
    reader, state = replayer.reader, replayer.start(game)
    plies = unpack(reader.moves(game.number))
    numbers: dict[str, int] = {}
    table, hands = Picture(), [Picture() for _ in game.seats]

    def numbered(picture: Picture) -> list[int]:
        shapes = [numbers.setdefault(shape, len(numbers)) for shape in picture.shapes]
        picture.clear()
        return shapes

    def frame(last: int) -> dict[str, Any]:
        state.draw(table, last)
        for seat, hand in enumerate(hands):
            state.draw_hand(hand, seat)
        mover = state.to_move if state.outcome is None else None
        drawn = {"table": numbered(table), "hands": [numbered(hand) for hand in hands]}
        return {**drawn, "scores": state.scores(), "mover": mover}

    frames = [frame(NO_MOVE), *(frame(state.play(ply.move)) for ply in plies)]
    emblems = [seat.side if state.game.side_count() > 1 else seat.seat for seat in game.seats]
    data = {
        "shapes": list(numbers),
        "frames": frames,
        "box": table.view_box(),
        "plies": [{**ply._asdict(), "think_ms": round(ply.think_ms, 2)} for ply in plies],
        "seats": [
            {
                **seat._asdict(),
                "box": hand.view_box(),
                "colour": SEAT_COLOURS[emblem],
                "symbol": SEAT_SYMBOLS[emblem],
            }
            for seat, hand, emblem in zip(game.seats, hands, emblems)
        ],
        "forfeits": [
            {
                "seat": forfeit.seat,
                "ply": forfeit.ply,
                "kind": forfeit.kind,
                "detail": forfeit.detail,
            }
            for forfeit in reader.forfeits(game.number)
        ],
    }
    return base64.b64encode(gzip.compress(compact(data).encode(), 6, mtime=0)).decode()
