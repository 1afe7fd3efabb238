"""The keys of a tournament file that belong to one format."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from arena.config.section import Section
from arena.config.values import Number, one_of, whole
from arena.errors import InputError
from arena.ratings.likelihood import MAX_ELO
from arena.ratings.sequential import MODELS, bounds


class RoundRobinKeys(Section):
    tables: Annotated[int, whole(1, 100_000)] | None = Field(
        default=None, description="The size of a balanced sample of tables"
    )


class SwissKeys(Section):
    rounds: Annotated[int, whole(1, 10_000)] | None = Field(default=None, description="Of a Swiss")


class KnockoutKeys(Section):
    tiebreak_deals: Annotated[int, whole(0, 10_000)] = Field(
        default=10, description="The most extra deals for a tied knockout match"
    )
    table_size: Annotated[int, whole(2, 1000)] | None = Field(
        default=None, description="Engines in a knockout match; the game's sides by default"
    )


class Hypotheses(Section):
    elo0: Number = 0
    elo1: Number = 10
    alpha: Number = 0.05
    beta: Number = 0.05
    model: Annotated[str, one_of(MODELS)] = MODELS[0]

    @model_validator(mode="after")
    def _sound(self) -> Self:
        bounds(self.alpha, self.beta)
        if self.elo0 >= self.elo1:
            raise InputError("'elo0' must be below 'elo1'", "elo0")
        if max(-self.elo0, self.elo1) > MAX_ELO:
            raise InputError(f"no test can tell gaps of over {MAX_ELO} Elo apart", "elo1")
        return self


class SprtKeys(Section):
    sprt: Hypotheses = Field(default_factory=Hypotheses)


class LadderSettings(Section):
    games: Annotated[int, whole(1, 10**9)] = Field(default=200, description="For each version")
    versions: Annotated[str, one_of(["latest", "all"])] = Field(
        default="latest", description="Which versions of an entry keep playing"
    )


class LadderKeys(Section):
    ladder: LadderSettings = Field(default_factory=LadderSettings)


class OptionRange(Section):
    start: Number | None = None
    min: Number | None = None
    max: Number | None = None
    c_end: Number | None = Field(default=None, gt=0, description="The last trial step")
    r_end: Number | None = Field(default=None, gt=0, description="The last learning rate")


class Gains(Section):
    alpha: Number = Field(default=0.602, ge=0, le=1, description="How fast learning slows")
    gamma: Number = Field(default=0.101, ge=0, le=1, description="How fast trial steps shrink")
    a_ratio: Number = Field(default=0.1, ge=0, le=10, description="A, as a share of the deals")


class TuneKeys(Section):
    tune: dict[str, OptionRange | None] = Field(default={}, description="The options to tune")
    spsa: Gains = Field(default_factory=Gains)


FORMAT_KEYS: dict[str, type[Section]] = {
    "round-robin": RoundRobinKeys,
    "swiss": SwissKeys,
    "gauntlet": Section,
    "knockout": KnockoutKeys,
    "sprt": SprtKeys,
    "ladder": LadderKeys,
    "marking": RoundRobinKeys,
    "tune": TuneKeys,
}
