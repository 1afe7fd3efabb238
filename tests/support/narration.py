"""What a seat is sent, without the clocks, for tests of hidden facts."""

from librt.strings import BytesWriter

from arena.protocol.narrator import Introduction, Narrator


def bytes_sent(state, moves, seat):
    """Play `moves` on a copy of `state`, and return all that the referee would tell `seat`."""
    state, intro, sent = state.copy(), Introduction(state.game), BytesWriter()
    narrator = Narrator(intro, seat, ("moves", "view", "legal"))
    sent.write(intro.lines(seat, 0).encode())
    for text in moves:
        if state.to_move == seat:
            narrator.write_turn(sent, state, state.legal())
        before = state.copy()
        narrator.witness(before, state.play(text))
    if state.outcome is not None:
        sent.write(narrator.ending(state.outcome).encode())
    elif state.to_move == seat:
        narrator.write_turn(sent, state, state.legal())
    return sent.getvalue()
