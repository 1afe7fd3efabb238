"""Snort on hexagons: never colour a cell beside your opponent's. Whoever cannot move loses."""

from arena.rules.cells import GridGame
from arena.rules.chance import Rng
from arena.rules.game import State, View
from arena.rules.grid import Grid
from arena.rules.options import Options, Whole
from arena.rules.outcome import Outcome
from arena.rules.picture import Picture
from arena.rules.spec import GameSpec

SIZE = Whole("size", 3, 2, 8, "cells along each side")


class Snort(GridGame):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options, Grid(f"hex:{SIZE.of(options)}"))

    def start(self, key: str) -> State:
        return SnortState(self, {}, 0)

    def from_view(self, view: View, rng: Rng) -> State:
        owners = {self.grid.cell(name): seat for name, seat in view["board"].items()}
        return SnortState(self, owners, view["to_move"])


class SnortState(State):
    def __init__(self, game: Snort, owners: dict[int, int], to_move: int) -> None:
        super().__init__(game)
        self.snort, self.grid, self.owners, self.to_move = game, game.grid, owners, to_move

    def legal(self) -> list[int]:
        theirs = [cell for cell, seat in self.owners.items() if seat != self.to_move]
        barred = {self.grid.neighbours[6 * cell + side] for cell in theirs for side in range(6)}
        return [cell for cell in range(self.grid.size) if cell not in barred | self.owners.keys()]

    def apply(self, move: int) -> None:
        mover = self.owners[move] = self.to_move
        self.to_move = 1 - mover
        if not self.legal():
            self.outcome = Outcome([2, 1] if mover else [1, 2], [0, 0], "stuck")

    def copy(self) -> State:
        twin = SnortState(self.snort, self.owners.copy(), self.to_move)
        twin.outcome = self.outcome
        return twin

    def knowledge(self, seat: int) -> View:
        return {"board": {self.grid.names[cell]: owner for cell, owner in self.owners.items()}}

    def diagram(self, seat: int | None = None) -> str:
        return self.grid.diagram(["XO."[self.owners.get(c, 2)] for c in range(self.grid.size)])

    def draw(self, picture: Picture, last: int) -> None:
        centres = picture.board(self.grid)
        for cell, owner in self.owners.items():
            picture.claim(centres[cell], owner)
        if last >= 0:
            picture.mark(centres[last])


SPEC = GameSpec(
    id="snort",
    title="Snort",
    summary="Colour cells, but never beside your opponent's.",
    notation="A cell, such as c3.",
    players=[2],
    options=[SIZE],
    build=Snort,
)
