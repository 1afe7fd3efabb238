"""A game so far, as one seat may know it."""

from collections import Counter

from arena.referee.jobs import Forfeit
from arena.report.game_text import is_seen, told
from arena.report.pages.animation import emblems
from arena.report.pages.documents import BoardSeat
from arena.results.printable import printable
from arena.rules.game import NO_MOVE, TIMEOUT, State
from arena.rules.picture import Picture, Point
from arena.web.boards import drawing_of, has_picture, picture_document, table_for
from arena.web.choices import Choices
from arena.web.play_documents import Position, SeatDocument

_MOVES_SHOWN = 500  # so that a move costs no more late in a long game


def told_apart(names: tuple[str, ...]) -> list[str]:
    """A name that several seats share gets a number."""
    uses = Counter(names)
    return [
        printable(f"{name} {names[: seat + 1].count(name)}" if uses[name] > 1 else name)
        for seat, name in enumerate(names)
    ]


class SeatView:
    def __init__(self, state: State, names: tuple[str, ...], seat: int) -> None:
        self.state, self.names, self.seat = state, told_apart(names), seat
        drawing_of(state).face(seat)
        self.wiped: Picture | None = None  # the last board that was cleared away
        self.last = NO_MOVE
        self.last_at: Point | None = None
        self.moves: list[tuple[int, str]] = []
        self.forfeits: list[Forfeit] = []

    def note_move(self, move: int) -> bool:
        """Make a move, and return whether the seat learns of it."""
        state, news = self.state, told(self.state, move, self.seat)
        self.moves += [(mover, printable(name)) for mover, name in news]
        if is_seen(state, move, self.seat):
            steps = [] if move == TIMEOUT else drawing_of(state).steps(state, move)
            self.last_at = [self.last_at, *[s.at for s in steps if s.kind == "table"]][-1]
            self.last = move
        elif news:
            self.last = NO_MOVE
        state.apply(move)
        self.wiped = (None if state.outcome else self._cleared()) or self.wiped
        return bool(news)

    def _cleared(self) -> Picture | None:
        """The board that the last move is drawn on, if play goes on with another."""
        if has_picture(self.state):
            table, bare = (table_for(self.state, last, self.seat) for last in (self.last, NO_MOVE))
            return None if {*bare.shapes} <= {*table.shapes} else table
        return None

    def _seats(self) -> list[SeatDocument]:
        state, sides = self.state, self.state.game.sides
        scores, seats = state.view(self.seat)["scores"], list[SeatDocument]()
        for seat, (name, emblem) in enumerate(zip(self.names, emblems(state.game))):
            hand = Picture()
            if seat == self.seat or drawing_of(state).hands_are_open(state):
                state.draw_hand(hand, seat)
            partner = seat != self.seat and sides[seat] == sides[self.seat]
            shown: BoardSeat = {"name": name, "score": scores[seat], **emblem}
            seats.append({**shown, "partner": partner, "hand": picture_document(hand)})
        return seats

    def _table(self, choices: Choices | None) -> Picture | None:
        spots = [step for step in choices.steps if step.kind == "table"] if choices else []
        if not (spots or has_picture(self.state)):
            return None
        last = NO_MOVE if choices and self._cleared() else self.last
        table = table_for(self.state, last, self.seat)
        for step in spots:
            table.include(step.at, max(1.0, step.radius))
        return table

    def position(self, choices: Choices | None) -> Position:
        state, spec = self.state, self.state.game.spec
        table = self._table(choices)
        return Position(
            game=spec.id,
            title=spec.title,
            goal=drawing_of(state).goal(state) or spec.summary,
            notation=spec.notation,
            seat=self.seat,
            seats=self._seats(),
            table=picture_document(table) if table else None,
            text="" if table else state.diagram(self.seat),
            wiped=picture_document(self.wiped) if self.wiped else None,
            last_at=self.last_at,
            moves=self.moves[-_MOVES_SHOWN:],
            moves_made=len(self.moves),
            forfeits=[printable(f"{self.names[f.seat]}: {f.detail}") for f in self.forfeits],
        )
