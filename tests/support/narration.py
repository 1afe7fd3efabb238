"""What a seat is sent, without the clocks, for tests of hidden facts."""

from arena.protocol.narrator import Introduction, Narrator


def bytes_sent(state, moves, seat):
    """Play `moves` on a copy of `state`, and return all that the referee would tell `seat`."""
    state = state.copy()
    narrator = Narrator(seat)
    sent = Introduction(state.game).lines(seat, 0)
    for text in moves:
        if state.to_move == seat:
            sent += narrator.turn(state, state.legal())
        before = state.copy()
        narrator.witness(before, state.play(text))
    if state.outcome is not None:
        sent += narrator.ending(state.outcome)
    elif state.to_move == seat:
        sent += narrator.turn(state, state.legal())
    return sent.encode()
