"""The games of a tournament file, each checked against its rules and with its openings read."""

from dataclasses import dataclass
from pathlib import Path

from arena.config.books import find_book, read_book
from arena.config.document import Document, Null, Where
from arena.config.model import CommonKeys, GameItem, Openings
from arena.errors import InputError
from arena.games.registry import file_of, find_spec
from arena.referee.jobs import LabelSpec
from arena.results.luck import has_chance
from arena.results.manifest import StoredLabel, StoredOpenings
from arena.rules.game import Game
from arena.rules.options import is_none, plain_key


@dataclass
class PlannedLabel:
    spec: LabelSpec
    game: Game
    source: str | None  # the game's file, if it was named by its path
    book: list[str]
    book_file: Path | None = None
    shuffled: bool = False
    plies: int | None = None  # to which the book's lines were cut

    def stored(self, code: str | None) -> StoredLabel:
        spec, book = self.spec, StoredOpenings.of_book(self.book) if self.book else None
        return StoredLabel(
            game=spec.game,
            players=spec.players,
            options=spec.options,
            sides=self.game.sides,
            time=str(spec.time),
            openings=StoredOpenings(random=spec.random_opening) if spec.random_opening else book,
            book=book,
            book_file=str(self.book_file) if self.book_file else None,
            shuffled=self.shuffled,
            source=self.source,
            code=code,
            payoffs=self.game.payoffs,
            chance=has_chance(self.game),
        )


def read_labels(document: Document, config: CommonKeys, base: Path) -> dict[str, PlannedLabel]:
    """By label. Paths start from `base`."""
    labels: dict[str, PlannedLabel] = {}
    files: dict[str, str | None] = {}
    for place, entry in enumerate(config.games or [GameItem(game=config.game or "")]):
        where: Where = ("games", place) if config.games else ()
        planned = _label(document, config, base, entry, where)
        label, game = planned.spec.label, planned.spec.game
        if files.setdefault(game, file_of(game)) != file_of(game):
            raise document.error(
                where, f"{files[game]} and {file_of(game)} both have the id '{game}': change one"
            )
        if label in labels:
            raise document.error(where, f"two games are labelled '{label}': give each a 'label'")
        labels[label] = planned
    return labels


def _label(
    document: Document, config: CommonKeys, base: Path, entry: GameItem, where: Where
) -> PlannedLabel:
    players = config.players if entry.players is None else entry.players
    try:
        spec = find_spec(entry.game, base)
    except InputError as error:
        raise document.error((*where, "game"), str(error)) from None
    if entry.players is None and "players" not in config.model_fields_set:
        players = players if players in spec.players else spec.players[0]
    options = {
        name: value
        for name, value in (entry.options or config.options).items()
        # To a timer, null says that there is none.
        if not (is_none(value) and isinstance(value, Null | None)) or plain_key(name) == "timer"
    }
    try:
        game = spec.load(players, options)
    except InputError as error:
        blamed = ("players",) if error.field == "players" else ("options", error.field)
        raise document.error((*where, *blamed), str(error)) from None
    owner = entry if "openings" in entry.model_fields_set else config
    openings = owner.openings or Openings(random=0)
    time, random_moves = entry.time or config.time, openings.random or 0
    label_spec = LabelSpec(
        entry.label or spec.id, spec.id, players, game.options, time, random_moves
    )
    if openings.file is None:
        return PlannedLabel(label_spec, game, file_of(spec.id), [])
    path = find_book(openings.file, base)
    try:
        book = read_book(path, game, openings.plies)
    except InputError as error:
        raise document.error((*(where if entry.openings else ()), "openings"), str(error)) from None
    shuffled = openings.order == "random"
    return PlannedLabel(label_spec, game, file_of(spec.id), book, path, shuffled, openings.plies)
