import pytest
from playthrough import FOLDER, narrate

from arena.games.registry import find_spec, game_ids
from arena.testing import check_game


@pytest.mark.parametrize("game_id", game_ids())
def test_contract_at_every_player_count(game_id):
    for players in find_spec(game_id).players:
        check_game(game_id, players, seeds=1)


@pytest.mark.parametrize("game_id", game_ids())
def test_recorded_playthrough(game_id):
    recorded = (FOLDER / f"{game_id}.txt").read_text()
    moves = (line.split()[2] for line in recorded.splitlines() if line.startswith("move "))
    assert narrate(game_id, lambda legal: next(moves)) == recorded
