"""What a person may choose from: the games, the ways to play each, and the opponents."""

import contextlib

from markdown_it import MarkdownIt

from arena.analysis.run import Run
from arena.bots.builtin import BUILT_IN, RandomBot
from arena.errors import InputError, unknown
from arena.games.registry import OPENSPIEL, find_spec, game_ids, openspiel_ids
from arena.games.rulebooks import rules_text
from arena.report.game_text import seats_in_turn
from arena.results.printable import printable
from arena.rules.drawing import Mode
from arena.rules.game import Game
from arena.rules.grid_drawing import counted
from arena.rules.options import Timer
from arena.rules.spec import GameSpec
from arena.web.play_documents import GameMenu, ListedGame, Menu, ModeDocument, OptionDocument

SEARCHERS = BUILT_IN.keys() - {RandomBot.name}  # they need a game that can rebuild a position
_AS_TEXT = "OpenSpiel, as text"
# A plug-in's rules are text: they bring no markup, link or image of their own into the page.
_MARKDOWN = MarkdownIt("js-default").disable(["link", "autolink", "image"])


def offered_spec(game: str) -> GameSpec:
    """Only by a listed id, so that a request can never name a path."""
    known = openspiel_ids() if game.startswith(OPENSPIEL) else game_ids()
    if game not in known:
        raise unknown("game", game, known)
    return find_spec(game)


def opponents_in(run: Run | None) -> list[str]:
    engines = run.stored.engines if run else []
    own = [
        engine.name
        for engine in engines
        if not engine.excluded and (engine.stored_copy or not engine.replaced)
        if engine.kind != "python" or engine.status == "active"  # only then is its pickle kept
    ]
    return list(dict.fromkeys([*BUILT_IN, *own]))


def modes_of(spec: GameSpec) -> list[Mode]:
    own = spec.drawing().modes() if spec.drawing else []
    return own or [Mode(counted(players, "player"), players) for players in spec.players]


def menu(run: Run | None) -> Menu:
    games = [ListedGame(id=one, title=find_spec(one).title, group="") for one in game_ids()]
    with contextlib.suppress(InputError):  # OpenSpiel is not installed
        for spec in sorted(map(find_spec, openspiel_ids()), key=lambda spec: not spec.rulebook):
            title, group = (spec.title, "OpenSpiel") if spec.rulebook else (spec.id, _AS_TEXT)
            games.append(ListedGame(id=spec.id, title=title.removeprefix(OPENSPIEL), group=group))
    return Menu(games=games, game=next(iter(run.stored.labels.values())).game if run else "bridge")


def _modes_in(run: Run | None, spec: GameSpec) -> list[Mode]:
    labels = run.stored.labels.items() if run else ()
    return [
        Mode(f"As in {printable(label)}", label_spec.players, label_spec.options, "This run")
        for label, label_spec in labels
        if label_spec.game == spec.id
    ]


def _word(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value)) or "none"
    return value if isinstance(value, str) else str(value).lower()


def game_menu(game_id: str, wanted: str, run: Run | None) -> GameMenu:
    """`wanted` is the title of a way to play. Any other text gives the usual one."""
    spec, game = offered_spec(game_id), None
    named, usual = modes_of(spec), _modes_in(run, spec)
    modes = usual + named
    first = 0 if usual else next((n for n, mode in enumerate(modes) if mode.players == 2), 0)
    first = next((n for n, mode in enumerate(modes) if mode.title == wanted), first)
    # The modes of OpenSpiel's games are only examples, so their options can still be typed.
    covered = {name for mode in named for name in mode.options if OPENSPIEL not in spec.id}
    with contextlib.suppress(InputError):  # it needs options, so it is known only at the start
        game = spec.load(modes[first].players, modes[first].options)
    barred = SEARCHERS if game and not game.can_rebuild() else ()
    seats = seats_in_turn(game) if game else list(range(modes[first].players))
    names = {seat: f" ({name})" for seat, name in enumerate(game.seat_names if game else [])}
    turns = ["First", "Second", *(f"Number {turn}" for turn in range(3, len(seats) + 1))]
    return GameMenu(
        summary=spec.summary,
        modes=[
            ModeDocument(
                title=mode.title,
                group=mode.group,
                players=mode.players,
                options={k: _word(v) for k, v in mode.options.items() if v is not None},
            )
            for mode in modes
        ],
        mode=first,
        seats=[(seat, turn + names.get(seat, "")) for seat, turn in zip(seats, turns)],
        sides=game.sides if game else seats,
        options=[
            OptionDocument(
                name=one.name, default=_word(one.default), meaning=f"{one.meaning}: {one.allowed}"
            )
            for one in spec.options
            if one.name not in covered and not isinstance(one, Timer)
        ],
        opponents=[printable(name) for name in opponents_in(run) if name not in barred],
    )


def rules_html(game_id: str, game: Game | None = None) -> str:
    return str(_MARKDOWN.render(rules_text(offered_spec(game_id), game)))
