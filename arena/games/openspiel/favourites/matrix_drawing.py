"""Games in which all choose at once, played once or again and again: the payoffs and the rounds."""

from typing import Any, NamedTuple

import pyspiel

from arena.games.openspiel.favourites.drawing import Favourite, parameter
from arena.games.openspiel.game import SpielState
from arena.rules.drawing import Mode
from arena.rules.game import NO_MOVE
from arena.rules.grid_drawing import counted, in_words
from arena.rules.picture import BLUE, INK, MUTED, PAPER, RED, RULE, YELLOW, Picture, emblem

MATRICES = {
    "matrix_pd": "Prisoner's dilemma",
    "matrix_rps": "Rock, paper, scissors",
    "matrix_mp": "Matching pennies",
    "matrix_sh": "Stag hunt",
    "matrix_cd": "Chicken",
    "matrix_bos": "Bach or Stravinsky",
    "matrix_coordination": "Coordination",
    "matrix_brps": "Biased rock, paper, scissors",
    "matrix_rpsw": "Rock, paper, scissors, water",
    "matrix_shapleys_game": "Shapley's game",
}
_ROUNDS_SHOWN = 5
_MOST_CHOICES = 6  # a table of more could not be read
_WIDTH, _HEIGHT = 3.8, 1.4  # of a cell of the table


class Stage:
    """The game of one round."""

    def __init__(self, game: Any) -> None:
        self.start, self.seats = game.new_initial_state(), range(game.num_players())
        self.choices = [self.start.legal_actions(seat) for seat in self.seats]
        self.has_table = len(self.choices) == 2 and max(map(len, self.choices)) <= _MOST_CHOICES

    def name(self, seat: int, choice: int) -> str:
        return str(self.start.action_to_string(seat, choice))

    def payoffs(self, choices: tuple[int, ...]) -> list[float]:
        played = self.start.clone()
        played.apply_actions(list(choices))
        return list(played.returns())


class Tally(NamedTuple):
    """The complete rounds, in a size that does not grow with their number."""

    totals: tuple[float, ...]
    rounds: int = 0
    latest: tuple[tuple[int, ...], ...] = ()  # the choices in the last few

    def after(self, stage: Stage, choices: tuple[int, ...]) -> "Tally":
        totals = tuple(old + new for old, new in zip(self.totals, stage.payoffs(choices)))
        return Tally(totals, self.rounds + 1, (*self.latest, choices)[-_ROUNDS_SHOWN:])


class Matrix(Favourite):
    page = "matrix"
    viewer: int | None = None
    _stage: Stage | None = None
    _drawn: tuple[SpielState, Tally, list[int]] | None = None  # with its sealed choices by then

    def load_stage(self, state: SpielState) -> Any:
        return pyspiel.load_game(state.spiel.loaded.name)

    def length(self, state: SpielState) -> int:
        return 1

    def face(self, seat: int) -> None:
        self.viewer = seat

    def stage(self, state: SpielState) -> Stage:
        self._stage = self._stage or Stage(self.load_stage(state))
        return self._stage

    def tally(self, state: SpielState, last: int = NO_MOVE) -> Tally:
        """A replay or a person's game draws one state again and again, so its tally is kept."""
        stage, players = self.stage(state), state.game.players
        drawn, tally, sealed = self._drawn or (None, None, [])
        if tally is None or drawn is not state:
            tally, sealed = Tally((0.0,) * players), []
        new = state.inner.move_number() - players * tally.rounds
        if new == players == len(sealed) + 1 and last >= 0:  # then the history need not be copied
            tally = tally.after(stage, (*sealed, last))
        elif new >= players:
            rest = iter(state.inner.history()[-new:])
            for choices in zip(*[rest] * players):
                tally = tally.after(stage, choices)
        self._drawn = (state, tally, [choice for _, choice in state.sealed])
        return tally

    def _progress(self, state: SpielState, tally: Tally) -> str:
        return f"{tally.rounds} of {counted(self.length(state), 'round')} played"

    def _rounds(self, stage: Stage, tally: Tally) -> list[tuple[str, list[str]]]:
        """The latest rounds, the newest first, each with every seat's choice and payoff."""
        return [
            (
                f"Round {tally.rounds - back}",
                [
                    f"{stage.name(seat, choices[seat])} {payoff:+zg}"
                    for seat, payoff in enumerate(stage.payoffs(choices))
                ],
            )
            for back, choices in enumerate(reversed(tally.latest))
        ]

    def _payoff_lines(self, stage: Stage) -> list[str]:
        pairs = (
            [(a, b) for a in stage.choices[0] for b in stage.choices[1]] if stage.has_table else []
        )
        return [
            f"- Seat 0 {stage.name(0, a)}, seat 1 {stage.name(1, b)}: they get "
            + " and ".join(f"{payoff:zg}" for payoff in stage.payoffs((a, b)))
            for a, b in pairs
        ]

    def diagram(self, state: SpielState, seat: int | None) -> str:
        stage, tally = self.stage(state), self.tally(state)
        lines = [*self._payoff_lines(stage), self._progress(state, tally)]
        lines += [f"{title}: {', '.join(parts)}" for title, parts in self._rounds(stage, tally)]
        return "\n".join([*lines, f"Totals: {', '.join(f'{total:zg}' for total in tally.totals)}"])

    def _who(self, seat: int) -> str:
        return emblem(seat)[1] + (" You" if seat == self.viewer else "")

    def _draw_table(self, picture: Picture, stage: Stage, tally: Tally) -> None:
        rows, columns = stage.choices
        left = -_WIDTH * (len(columns) + 1) / 2
        picture.text((_WIDTH / 2, -0.9), self._who(1), 0.65, RED)
        picture.text((left + _WIDTH / 2, 0.2), self._who(0), 0.65, BLUE)
        for across, column in enumerate(columns):
            picture.text((left + _WIDTH * (across + 1.5), 0), stage.name(1, column), 0.6, RED)
        for down, row in enumerate(rows):
            y = _HEIGHT * (down + 0.9)
            picture.text((left + _WIDTH / 2, y), stage.name(0, row), 0.6, BLUE)
            for across, column in enumerate(columns):
                x = left + _WIDTH * (across + 1.5)
                signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
                cell = [(x + dx * _WIDTH / 2, y + dy * _HEIGHT / 2) for dx, dy in signs]
                picture.polygon(
                    cell, YELLOW if tally.latest[-1:] == ((row, column),) else PAPER, RULE
                )
                for seat, payoff in enumerate(stage.payoffs((row, column))):
                    colour, symbol = emblem(seat)
                    picture.text((x + 1.8 * (seat - 0.5), y), f"{symbol}{payoff:zg}", 0.6, colour)

    def draw(self, state: SpielState, picture: Picture, last: int) -> None:
        stage, tally = self.stage(state), self.tally(state, last)
        if stage.has_table:
            self._draw_table(picture, stage, tally)
        top, left = max(picture.bottom, 0) + 1, -5.2 * len(stage.seats) / 2
        picture.text((0, top), self._progress(state, tally), 0.6, MUTED)
        totals = [f"{self._who(seat)}: {total:zg}" for seat, total in enumerate(tally.totals)]
        for line, (title, parts) in enumerate([("In all", totals), *self._rounds(stage, tally)]):
            y, size = top + 1.1 + 0.9 * line, 0.6 if line else 0.75
            picture.text((left + 0.3, y), title, 0.6, MUTED if line else INK)
            for seat, part in enumerate(parts):
                picture.text((left + 4.6 + 4.8 * seat, y), part, size, emblem(seat)[0])
        # The frame holds all the rounds that may come, so that it stays still.
        bottom = top + 1.6 + 0.9 * min(self.length(state), _ROUNDS_SHOWN)
        picture.include((left - 1.8, bottom))
        picture.include((1.8 - left, bottom))

    def goal(self, state: SpielState) -> str:
        rounds = self.length(state)
        over = f", over {rounds} rounds" if rounds > 1 else ""
        return f"Everyone chooses in secret. Get as many points as you can{over}."

    def terms(self, state: SpielState) -> str:
        return "\n".join([self.goal(state), "", *self._payoff_lines(self.stage(state))])

    def ending(self, state: SpielState, names: list[str]) -> str:
        stage, tally = self.stage(state), self.tally(state)
        gains = [f"{name} got {total:zg}" for name, total in zip(names, tally.totals)]
        if tally.rounds != 1:
            return f"{in_words(gains)}, in {tally.rounds} rounds."
        chosen = [stage.name(seat, choice) for seat, choice in enumerate(tally.latest[0])]
        return f"{in_words([f'{gain} with {name}' for gain, name in zip(gains, chosen)])}."


class Repeated(Matrix):
    def load_stage(self, state: SpielState) -> Any:
        parameters = dict(parameter(state, "stage_game"))
        return pyspiel.load_game(parameters.pop("name"), parameters)

    def length(self, state: SpielState) -> int:
        return int(parameter(state, "num_repetitions"))

    def goal(self, state: SpielState) -> str:
        title = MATRICES.get(parameter(state, "stage_game")["name"])
        return f"{title}. {super().goal(state)}" if title else super().goal(state)

    def modes(self) -> list[Mode]:
        return [
            Mode(title, 2, {"stage_game": f"{name}()", "num_repetitions": 10})
            for name, title in MATRICES.items()
        ]
