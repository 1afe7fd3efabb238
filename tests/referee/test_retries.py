"""A bot that may try again after an illegal answer."""

import re

import pytest
from harness import puppet
from refereeing import one_game

from arena.protocol.info import own_fields
from arena.results.replay import unpack

OTHER = puppet("other", "pick=last")


def test_a_retry_gets_the_reason_and_a_go_on_the_same_clock(desk):
    bot = puppet("bot", "prose", "at=2", "think=0.05", "pick=first", "log=heard", retries=1)
    record = one_game(desk.folder, bot, OTHER, time="5+1")
    plies = unpack(record.moves)
    assert record.forfeits == [] and [ply.retries for ply in plies[:5]] == [0, 0, 1, 0, 0]
    [heard] = desk.logs("heard")
    place = next(place for place, line in enumerate(heard) if line.startswith("illegal "))
    assert heard[place].endswith("the whole answer was 'I think the best move is b1.'")
    first, again = (re.fullmatch(r"go time (\d+) inc 1000", heard[place + n]) for n in (-1, 1))
    assert 0 < int(first[1]) - int(again[1]) < plies[2].think_ms


def test_the_retries_are_for_each_turn_and_then_it_forfeits(desk):
    bot = puppet("bot", "always=z9", "log=heard", retries=3)
    [forfeit] = one_game(desk.folder, bot, OTHER).forfeits
    assert (forfeit.kind, forfeit.ply) == ("illegal", 0)
    assert forfeit.detail == "'z9' is not a cell of this board; it had been asked again 3 time(s)"
    assert desk.logs("heard")[0].count("go nodes 1") == 4


def test_retries_win_no_time(desk):
    bot = puppet("bot", "always=z9", "think=0.2", "log=heard", retries=100)
    [forfeit] = one_game(desk.folder, bot, OTHER, time="move=0.6").forfeits
    left = [int(line.split()[2]) for line in desk.logs("heard")[0] if line.startswith("go ")]
    assert forfeit.kind == "time" and 600 == left[0] > left[1] >= left[-1] > 0


def test_without_retries_the_whole_answer_is_quoted(desk):
    [forfeit] = one_game(desk.folder, puppet("bot", "prose", "pick=first"), OTHER).forfeits
    assert forfeit.kind == "illegal" and "'I think the best move is a1.'" in forfeit.detail


def test_its_own_numbers_are_summed_over_the_tries_of_one_turn(desk):
    bot = puppet("bot", "prose", "at=2", "pick=first", "info=depth 2 tokens 70 by me", retries=1)
    plies = unpack(one_game(desk.folder, bot, OTHER).moves)
    assert [ply.info for ply in plies[:5:2]] == [f"depth 2 tokens {n} by me" for n in (70, 140, 70)]


@pytest.mark.parametrize(
    ("word", "value"),
    [
        (r'"big\u0020model"', "big model"),
        ('""', ""),
        (r'"\u0037"', "7"),
        (r'"\ud800"', "?"),
        ('"late"', '"late"'),
        (r'"C:\x', r'"C:\x'),
    ],
)
def test_a_text_keeps_to_its_own_column(word, value):
    assert own_fields(f"model {word} tokens 7") == {"model": value, "tokens": 7}
