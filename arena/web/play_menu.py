"""What a person may choose from: the games, the ways to play each, and the opponents."""

import contextlib

from markdown_it import MarkdownIt

from arena.analysis.run import Run
from arena.bots.builtin import BUILT_IN, RandomBot
from arena.errors import InputError, unknown
from arena.games.registry import OPENSPIEL, find_spec, game_ids, openspiel_ids
from arena.games.rulebooks import rules_text
from arena.results.printable import printable
from arena.rules.drawing import Mode
from arena.rules.grid_drawing import counted
from arena.rules.options import Timer
from arena.rules.spec import GameSpec
from arena.web.play_documents import (
    GameMenu,
    ListedGame,
    Menu,
    ModeDocument,
    OptionDocument,
    Rules,
)

SEARCHERS = BUILT_IN.keys() - {RandomBot.name}  # they need a game that can rebuild a position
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
    ]
    return list(dict.fromkeys([*BUILT_IN, *own]))


def modes_of(spec: GameSpec) -> list[Mode]:
    own = spec.drawing().modes() if spec.drawing else []
    return own or [Mode(counted(players, "player"), players) for players in spec.players]


def menu(run: Run | None) -> Menu:
    games = [ListedGame(id=one, title=find_spec(one).title, group="") for one in game_ids()]
    with contextlib.suppress(InputError):  # OpenSpiel is not installed
        games += [
            ListedGame(id=one, title=one.removeprefix(OPENSPIEL), group="OpenSpiel")
            for one in openspiel_ids()
        ]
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


def _bars_search(spec: GameSpec, mode: Mode) -> bool:
    with contextlib.suppress(InputError):  # it needs options, so this is known only at the start
        return not spec.load(mode.players, mode.options).can_rebuild()
    return False


def game_menu(game: str, run: Run | None) -> GameMenu:
    spec = offered_spec(game)
    named, usual = modes_of(spec), _modes_in(run, spec)
    modes = usual + named
    first = 0 if usual else next((n for n, mode in enumerate(modes) if mode.players == 2), 0)
    covered = {name for mode in named for name in mode.options}
    barred = SEARCHERS if _bars_search(spec, modes[first]) else ()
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
        options=[
            OptionDocument(
                name=one.name, default=_word(one.default), meaning=f"{one.meaning}: {one.allowed}"
            )
            for one in spec.options
            if one.name not in covered and not isinstance(one, Timer)
        ],
        opponents=[printable(name) for name in opponents_in(run) if name not in barred],
    )


def rules(game: str) -> Rules:
    return Rules(html=_MARKDOWN.render(rules_text(offered_spec(game))))
