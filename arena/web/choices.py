"""What a person may click in one position, and what the game says about each click."""

from typing import Any

from arena.errors import InputError
from arena.report.game_text import named_moves
from arena.rules.chance import Rng
from arena.rules.drawing import Drawing, Step
from arena.rules.game import State
from arena.web.boards import drawing_of, picture_document
from arena.web.play_documents import ChoicesDocument, LegalMove, StepDocument

_PLACES = {"hand": "a marked spot in your hand", "table": "a marked spot on the table"}


def _key(made: list[Step]) -> str:
    return "\n".join(f"{step.kind} {step.label}" for step in made)


def _step_document(step: Step) -> StepDocument:
    document = StepDocument(kind=step.kind, label=step.label, at=step.at, radius=step.radius)
    if step.dotted:
        document["dotted"] = True
    if step.preview:
        document["preview"] = picture_document(step.preview)
    return document


def _can_be_clicked(path: list[Step]) -> bool:
    """A piece is turned only between picking it and putting it down."""
    return bool(path) and "turn" not in (path[0].kind, path[-1].kind)


def _plain_prompt(kinds: set[str]) -> str:
    places = {_PLACES.get(kind, "the button of your move") for kind in kinds}
    return f"Click {' or '.join(sorted(places))}."


class Choices:
    """The drawing is shown no secret: it gets a state that was rebuilt from the mover's view.

    Where there are secrets and none can be rebuilt, it gets nothing, and each move is a button.
    """

    def __init__(self, state: State, can_rebuild: bool) -> None:
        game = state.game
        self.view, self.can_rebuild = state.view(state.to_move), can_rebuild
        rebuilt = game.hidden and can_rebuild
        self.known = game.from_view(self.view, Rng(0)) if rebuilt else state.copy()
        self.drawing: Drawing[Any] = drawing_of(state) if rebuilt or not game.hidden else Drawing()
        self.paths = {move: self.drawing.steps(self.known, move) for move in self.known.legal()}
        if not all(map(_can_be_clicked, self.paths.values())):  # then every move is a button
            self.paths = {move: [] for move in self.paths}
        self.steps: list[Step] = []
        self.numbers: dict[str, int] = {}
        self.document = self._document()

    def _number(self, step: Step) -> int:
        number = self.numbers.setdefault(repr(_step_document(step)), len(self.steps))
        if number == len(self.steps):
            self.steps.append(step)
        return number

    def _prompts(self) -> dict[str, str]:
        stages: dict[str, tuple[list[Step], set[str]]] = {}
        for path in self.paths.values():
            for depth, step in enumerate(path):
                stages.setdefault(_key(path[:depth]), (path[:depth], set()))[1].add(step.kind)
        return {
            key: self.drawing.prompt(self.known, made) or _plain_prompt(kinds)
            for key, (made, kinds) in (stages or {"": ([], {"button"})}).items()
        }

    def _document(self) -> ChoicesDocument:
        text, paths = self.known.game.text, self.paths
        legal = [
            LegalMove(move=text(move), name=name, steps=list(map(self._number, paths[move])))
            for name, move in named_moves(self.known).items()
        ]
        vain = [step for step, _ in self.drawing.attempts(self.known)]
        for step in vain + self.drawing.twins(self.known):
            self._number(step)
        spots = {(s.kind, s.at): n for n, s in enumerate(self.steps) if s.kind in _PLACES}
        return ChoicesDocument(
            legal=legal,
            steps=list(map(_step_document, self.steps)),
            spots=list(spots.values()),
            prompts=self._prompts(),
            may_hint=self.can_rebuild,
        )

    def why_not(self, made: list[int], spot: int) -> str:
        if spot in self.document["spots"] and all(0 <= n < len(self.steps) for n in made):
            steps = [self.steps[number] for number in made]
            if _key(steps) in self.document["prompts"]:
                return self.drawing.refusal(self.known, steps, self.steps[spot])
        raise InputError("those clicks are not part of this position")

    def parse(self, text: str) -> str:
        """The move that a text stands for, or an `InputError` with the game's reason."""
        return self.known.game.text(self.known.parse(text, list(self.paths)))
