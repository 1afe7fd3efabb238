"""The routes of the page on which a person plays. Only the private view has them."""

import secrets
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.analysis.run import Run
from arena.errors import InputError
from arena.web.lobby import NewGame, start_game
from arena.web.play import PersonsGame
from arena.web.play_menu import game_menu, menu, rules_html
from arena.web.replies import json_reply

MAX_GAMES = 8  # at once; the oldest makes way
_LONG_POLL_S = 2.0
M = TypeVar("M", bound=BaseModel)


class Action(BaseModel):
    version: int = 0  # of the position that the person sees
    move: str = ""
    made: list[int] = []  # the steps before a click in vain
    spot: int = -1


async def _read(request: Request, model: type[M]) -> M:
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


class PlayRoutes:
    def __init__(self, run_of: Callable[[Request], Run | None]) -> None:
        self.run_of = run_of  # the run whose engines may be opponents
        self.games: dict[str, PersonsGame] = {}

    def routes(self) -> list[Route]:
        return [
            Route("/play", self.play_menu),
            Route("/play", self.new_game, methods=["POST"]),
            Route("/play/menu", self.game_menu),
            Route("/play/rules", self.rules),
            Route("/play/{key}", self.position),
            Route("/play/{key}/{name}", self.act, methods=["POST"]),
        ]

    def play_menu(self, request: Request) -> Response:
        return json_reply(menu(self.run_of(request)))

    def game_menu(self, request: Request) -> Response:
        game, mode = request.query_params.get("game", ""), request.query_params.get("mode", "")
        return json_reply(game_menu(game, mode, self.run_of(request)))

    def rules(self, request: Request) -> Response:
        sitting = self.games.get(request.query_params.get("key", ""))
        game = sitting.game if sitting else None
        return json_reply({"html": rules_html(request.query_params.get("game", ""), game)})

    async def new_game(self, request: Request) -> Response:
        wish = await _read(request, NewGame)
        run = await run_in_threadpool(self.run_of, request)
        key = secrets.token_hex(8)
        self.games[key] = await run_in_threadpool(start_game, wish, run)
        if len(self.games) > MAX_GAMES:
            await run_in_threadpool(self.games.pop(next(iter(self.games))).stop)
        return json_reply({"key": key})

    def _game(self, request: Request) -> PersonsGame:
        if (game := self.games.get(request.path_params["key"])) is None:
            raise HTTPException(404, "This game is no longer being played. Start a new one.")
        return game

    def position(self, request: Request) -> Response:
        after = request.query_params.get("after", "")[:9]
        version = int(after) if after.isdecimal() else 0
        return json_reply(self._game(request).after(version, _LONG_POLL_S))

    async def act(self, request: Request) -> Response:
        game, action = self._game(request), await _read(request, Action)
        return json_reply(await run_in_threadpool(_act, game, request.path_params["name"], action))


def _act(game: PersonsGame, name: str, action: Action) -> dict[str, str]:
    match name:
        case "hint":
            return {"move": game.hint(action.version)}
        case "why":
            return {"why": game.choices_at(action.version).why_not(action.made, action.spot)}
        case "move":
            game.move(action.version, action.move)
        case "resign":
            game.resign()
        case "undo":
            game.undo()
        case _:
            raise HTTPException(404, "there is no such action")
    return {}
