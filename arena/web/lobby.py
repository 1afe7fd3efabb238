"""Sets up people's games from what a request may name: a game, its options, and known opponents."""

import itertools

from pydantic import BaseModel

from arena.analysis.run import Run
from arena.errors import InputError, unknown
from arena.processes.spec import EngineSpec
from arena.programs.builtin import BuiltIn
from arena.programs.earlier import launch_again
from arena.protocol.time_control import TimeControl
from arena.referee.jobs import LabelSpec, Setup
from arena.results.engines import EngineSettings
from arena.results.printable import printable
from arena.rules.game import Game
from arena.rules.options import Timer, plain_key
from arena.tournament.plan import environment_of
from arena.web.play import YOU, PersonsGame
from arena.web.play_documents import Sequel
from arena.web.play_menu import SEARCHERS, modes_of, offered_spec, opponents_in

_MARGIN_S = 5.0  # nothing rests on a bot's being punctual here


class NewGame(BaseModel):
    game: str
    players: int = 2
    seat: int = 0
    options: dict[str, object] = {}
    opponents: list[str] = ["mcts"]  # they take the other seats in turn
    seconds: float = 0.5  # for a bot's move


def _opponent(name: str, run: Run | None) -> EngineSpec:
    known = {printable(known): known for known in opponents_in(run)}
    if name not in known:
        raise unknown("opponent", name, list(known))
    for engine in run.stored.engines if run else []:
        if run and engine.name == known[name] and not engine.excluded:
            return launch_again(engine, run.folder, environment_of(run.stored, engine))
    return BuiltIn(name=name, settings=EngineSettings(builtin=name), env={}).spec


def _untimed(wish: NewGame) -> Game:
    """No timer runs for a person, so the game has none, and its goal names none."""
    spec = offered_spec(wish.game)
    given = {plain_key(name): value for name, value in wish.options.items()}
    timers = [option.name for option in spec.options if isinstance(option, Timer)]
    return spec.load(wish.players, given | dict.fromkeys(timers))


def _sequels(wish: NewGame, game: Game, names: list[str]) -> list[Sequel]:
    """In a rematch everyone moves on by one seat, so partners stay partners."""
    seat, moved = (wish.seat + 1) % wish.players, names[-1:] + names[:-1]
    opponents = list(map(printable, moved[:seat] + moved[seat + 1 :]))
    again = wish.model_dump() | {"seat": seat, "opponents": opponents}
    sequels = [Sequel(title="Rematch" if game.side_count() > 1 else "Play again", wish=again)]
    puzzles = [mode for mode in modes_of(game.spec) if mode.group == "Puzzles"]
    for puzzle, harder in itertools.pairwise(puzzles):
        if puzzle.options.items() <= game.options.items():
            following = again | {"players": harder.players, "options": {**harder.options}}
            sequels.append(Sequel(title=f"Next: {harder.title}", wish=following))
    return sequels


def start_game(wish: NewGame, run: Run | None) -> PersonsGame:
    game, others = _untimed(wish), wish.players - 1
    if not 0 <= wish.seat < wish.players:
        raise InputError(f"the seat must be from 0 to {others}")
    if others and not wish.opponents:
        raise InputError("this game needs an opponent")
    if not 0.01 <= wish.seconds <= 60:
        raise InputError("a bot needs 0.01 to 60 seconds for a move")
    for name in sorted(SEARCHERS & {*wish.opponents[:others]}):
        game.require_rebuild(name)
    specs = [_opponent(name, run) for name in wish.opponents[:others]]
    names = [specs[place % len(specs)].name for place in range(others)]
    names.insert(wish.seat, YOU)
    label = LabelSpec(game.id, game.id, wish.players, game.options, TimeControl(move=wish.seconds))
    hidden = tuple(filter(None, [str(run.folder), run.stored.file])) if run else ()
    setup = Setup({spec.name: spec for spec in specs}, {game.id: label}, _MARGIN_S, secrets=hidden)
    return PersonsGame(game, setup, tuple(names), wish.seat, _sequels(wish, game, names))
