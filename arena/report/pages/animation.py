"""A stored game as the frames that the page's player shows. The page knows no rules."""

from itertools import filterfalse

from arena.report.game_text import ending_sentence, move_name
from arena.report.pages import documents
from arena.report.pages.audience import Audience
from arena.report.pages.evidence import evidence
from arena.results.listing import own_score
from arena.results.printable import printable
from arena.results.reader import StoredGame
from arena.results.replay import Ply, Replayer, unpack
from arena.rules.game import NO_MOVE, Game
from arena.rules.picture import Picture, emblem


def emblems(game: Game) -> list[documents.Emblem]:
    """Each seat's colour and symbol. Partners share theirs, unless everyone is a partner."""
    owners = game.sides if game.side_count() > 1 else range(game.players)
    own = game.drawing.symbols if game.drawing else ""
    return [{"colour": emblem(n)[0], "symbol": own[n : n + 1] or emblem(n)[1]} for n in owners]


class Track:
    """One picture through a game, as the changes from each frame to the next."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self.numbers = numbers  # each shape of the game is listed once
        self.shapes: list[str] = []
        self.present: set[str] = set()

    def change(self, shapes: list[str]) -> documents.Change:
        old, present = self.shapes, set(shapes)
        if shapes == old:
            return {}
        gone, new = self.present - present, present - self.present
        kept = list(filterfalse(new.__contains__, shapes))
        simple = len(kept) + len(new) == len(shapes) and len(kept) + len(gone) == len(old)
        few = simple and len(new) + len(gone) < 50
        if few and kept == list(filterfalse(gone.__contains__, old)):
            change: documents.Change = {"remove": sorted(map(old.index, gone))}
            added = sorted(map(shapes.index, new))
        else:  # shapes have changed their order, or stand twice
            change, added = {"clear": True}, list(range(len(shapes)))
        self.shapes, self.present, numbers = shapes, present, self.numbers
        change["at"] = added
        change["add"] = [numbers.setdefault(shapes[n], len(numbers)) for n in added]
        return change


def _move(ply: Ply, name: str, is_own: bool) -> documents.Move:
    move: documents.Move = {
        "seat": ply.seat,
        "text": ply.move,
        "source": ply.source,
        "think_ms": round(ply.think_ms, 2),
    }
    if name != ply.move:
        move["name"] = printable(name)
    if ply.clock_ms is not None:
        move["clock_ms"] = round(ply.clock_ms)
    if ply.retries:
        move["retries"] = ply.retries
    if ply.info and (score := own_score(ply.info)) is not None:
        move["own_score"] = score
    if ply.info and is_own:
        move["info"] = printable(ply.info)
    return move


def animation(replayer: Replayer, game: StoredGame, audience: Audience) -> documents.Replay:
    reader, state = replayer.reader, replayer.start(game)
    plies, names = unpack(reader.moves(game.number)), game.names()
    numbers: dict[str, int] = {}
    table_track, tracks = Track(numbers), [Track(numbers) for _ in names]
    # A table may grow, and is framed move by move. A hand keeps one frame, and so one scale.
    racks = [Picture() for _ in names]
    boxes: dict[str, int] = {}

    def frame(last: int) -> documents.Frame:
        table, hands = Picture(), []
        state.draw(table, last)
        for seat, (track, rack) in enumerate(zip(tracks, racks)):
            hand = Picture()
            state.draw_hand(hand, seat)
            hands.append(track.change(hand.shapes))
            if hand.shapes:
                rack.include((hand.left, hand.top))
                rack.include((hand.right, hand.bottom))
        return {
            "table": table_track.change(table.shapes),
            "box": boxes.setdefault(table.view_box(), len(boxes)),
            "hands": hands,
            "scores": list(state.scores()),
            "mover": state.to_move,
        }

    frames, moves = [frame(NO_MOVE)], []
    for ply in plies:
        moves.append(_move(ply, move_name(state, ply.move), audience.owns(names[ply.seat])))
        frames.append(frame(state.play(ply.move)))
    if state.game.payoffs:  # after a forfeit, the scores that count are not the position's
        frames[-1]["scores"] = game.outcome().scores
    folder = reader.path.parent
    forfeits = [audience.evidence(f, names[f.seat], folder) for f in reader.forfeits(game.number)]
    stderr = reader.stderr(game.number)
    seats: list[documents.ReplaySeat] = [
        {
            "name": printable(seat.engine),
            "rank": seat.rank,
            "box": rack.view_box(),
            "stderr": audience.output(stderr.get(seat.seat, ""), seat.engine, folder),
            **marks,
        }
        for seat, rack, marks in zip(game.seats, racks, emblems(state.game))
    ]
    return {
        "id": reader.game_id(game.number),
        "title": state.game.spec.title,
        "shapes": list(numbers),
        "boxes": list(boxes),
        "frames": frames,
        "moves": moves,
        "seats": seats,
        "ending": printable(ending_sentence(state, game.outcome(), forfeits, names)),
        "forfeits": list(map(evidence, forfeits)),
    }
