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
    # A table may grow, and is framed move by move. A hand keeps one frame, and so one scale.
    racks = [Picture() for _ in game.seats]

    def numbered(picture: Picture) -> list[int]:
        return [numbers.setdefault(shape, len(numbers)) for shape in picture.shapes]

    def frame(last: int) -> dict[str, Any]:
        table, hands = Picture(), [Picture() for _ in racks]
        state.draw(table, last)
        for seat, (hand, rack) in enumerate(zip(hands, racks)):
            state.draw_hand(hand, seat)
            if hand.shapes:
                rack.include((hand.left, hand.top))
                rack.include((hand.right, hand.bottom))
        return {
            "table": numbered(table),
            "box": table.view_box(),
            "hands": [numbered(hand) for hand in hands],
            "scores": state.scores(),
            "mover": state.to_move if state.outcome is None else None,
        }

    frames = [frame(NO_MOVE), *(frame(state.play(ply.move)) for ply in plies)]
    emblems = [seat.side if state.game.side_count() > 1 else seat.seat for seat in game.seats]
    data = {
        "shapes": list(numbers),
        "frames": frames,
        "plies": [{**ply._asdict(), "think_ms": round(ply.think_ms, 2)} for ply in plies],
        "seats": [
            {
                **seat._asdict(),
                "box": rack.view_box(),
                "colour": SEAT_COLOURS[emblem],
                "symbol": SEAT_SYMBOLS[emblem],
            }
            for seat, rack, emblem in zip(game.seats, racks, emblems)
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
