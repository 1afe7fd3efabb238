"""The base of the encodings that write straight into the array that the user gets."""

from typing import Any

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from arena.rules.encoding import Encoding, S


class Float32Encoding(Encoding[S]):
    """It gives `write` in the place of `observe`, and may give `rewrite` in that of `revise`."""

    def __init__(self, shape: list[int], actions: int, rewrites: bool = False) -> None:
        super().__init__(shape, actions)
        self.rewrites = rewrites
        self.zeros = vec[i32]([0] * self.size)  # copying is quicker than filling
        self.kept: dict[int, vec[i32]] = {}  # by place in the batch, from the start of the move

    def write(self, state: S, seat: i64, chosen: list[int], out: vec[i32], at: i64) -> None:
        raise NotImplementedError

    def rewrite(self, state: S, chosen: list[int], out: vec[i32], at: i64) -> None:
        raise NotImplementedError

    def one(self, state: S, seat: i64, chosen: list[int]) -> vec[i32]:
        """A new array with one observation."""
        out = self.zeros[:]
        self.write(state, seat, chosen, out, 0)
        return out

    def many(self, states: list[S], chosen: list[list[int]], first: int) -> vec[i32]:
        """A new array with each mover's observation, for a batch's games from `first` on.

        A batch must ask for every game after every step, so that `kept` is of the present move.
        """
        zeros: Any = self.zeros
        padding: Any = memoryview(zeros)
        # Made from a buffer, a vec leaves its room uncleared. Each game then clears its own part,
        # which is thus in the cache when it is written.
        out = vec[i32](padding[:0], capacity=len(states) * self.size)
        for place in range(len(states)):
            state, actions, at = states[place], chosen[place], len(out)
            if self.rewrites and actions:
                kept = self.kept[first + place]
                out = extend(extend(out, kept), padding[len(kept) :])
                self.rewrite(state, actions, out, at)
            else:
                out = extend(out, self.zeros)
                self.write(state, state.to_move, actions, out, at)
                if self.rewrites:  # a copy, since the user may change the array
                    self.kept[first + place] = out[at : at + self.extent(state)]
        return out

    def observe(self, state: S, seat: i64, chosen: list[int], out: vec[float], at: i64) -> None:
        """The same numbers as float64, for a plug-in that builds on this encoding."""
        bits: Any = self.one(state, seat, chosen)
        for value in memoryview(bits).cast("B").cast("f"):
            out[at] = value
            at += 1
