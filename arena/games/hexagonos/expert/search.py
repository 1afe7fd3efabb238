"""With two players, a placement is judged by its points and the rings that it builds and spoils."""

from typing import Final

from arena.games.hexagonos.expert.rings import Odds, Rings
from arena.games.hexagonos.rules.game import Hexagonos, HexagonosState
from arena.games.hexagonos.rules.moves import FIRST_PLACEMENT, SKIPPING, face_of, place_of
from arena.games.hexagonos.strategy import HexagonosStrategy, move_worth, turns_left
from arena.rules.chance import Rng
from arena.rules.effort import Advice, Effort
from arena.rules.hints import NEVER

_LAST_TURNS: Final = 3.0  # in these, playouts to the end of the game judge better


class HexagonosExpert(HexagonosStrategy):
    def __init__(self, game: Hexagonos) -> None:
        super().__init__(game)
        self.hints.expand_after = NEVER
        self.odds = Odds()

    def advise(self, state: HexagonosState, effort: Effort, rng: Rng) -> Advice | None:
        game, seat = state.hexagonos, state.to_move
        turns = turns_left(state, seat)
        # At a larger table, two seats that spoil each other's rings lose on points to a third.
        if game.players != 2 or turns < _LAST_TURNS or state.phase == SKIPPING:
            return None
        rings, odds = Rings(game.tiles, self.odds), self.odds
        unseen = {*state.hands[1 - seat], *state.pile}
        rivals = sorted([kind for kind in unseen if not game.tiles.wild[kind]])
        ranked = sorted([(-move_worth(state, move), rng.word(), move) for move in state.legal()])
        best, best_worth, best_chance = ranked[0][2], -1e18, 0.0
        for cost, _, move in ranked:
            layout, hand, tempo = state.layout, state.hands[seat].copy(), 1.0
            if move >= FIRST_PLACEMENT:
                layout = layout.copy()
                layout.lay(place_of(move), face_of(move))
                hand.remove(face_of(move) // 6)
                tempo = rings.survival if rings.gains_a_turn(face_of(move) // 6) else 1.0
            chance = min(1.0, rings.own_chance(layout, hand, turns - 1.0) / tempo)
            worth = odds.own_worth * chance - cost
            if worth > best_worth:
                worth -= odds.rival_worth * rings.rival_chance(layout, rivals) * tempo
            if worth > best_worth:
                best, best_worth, best_chance = move, worth, chance
            if not effort.spend(1.0):
                break
        after = state.copy()
        after.apply(best)
        return Advice([best], max(self.value(after, seat), best_chance))
