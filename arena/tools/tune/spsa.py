"""Simultaneous perturbation stochastic approximation (SPSA), made to need few steps.

Each step starts new processes, so there are dozens of steps and not thousands. Three things make up for that:
successive steps go in orthogonal directions, a step's length is measured against the recent differences and
so needs no gain, and the answer is a mean of the later steps. benchmarks/tuning measures it.
"""

from collections.abc import Mapping, Sequence
from math import floor, log10, sqrt
from statistics import fmean

from arena.core.chance import KeyedChance
from arena.records.params import Param

# As shares of a parameter's range, at the first step and at the last.
_REACH = (0.22, 0.08)  # How far the trials lie from the current value. More misleads on a lopsided peak.
_STRIDE = (0.10, 0.02)  # How far a usual difference moves it, with up to `_FEW` parameters.
_FEW = 5
_MEMORY = 0.9
_AVERAGED_SHARE = 0.4
_DRAWS = 1 << 20

Setting = dict[str, float]


class Spsa:
    def __init__(self, params: Mapping[str, Param], steps: int, chance: KeyedChance) -> None:
        self._params = params
        self._steps = steps
        self._chance = chance
        self._path = [[(param.default - param.low) / (param.high - param.low) for param in params.values()]]
        self._squares = self._weight = 0.0

    @property
    def step(self) -> int:
        return len(self._path) - 1

    def trials(self) -> tuple[Setting, Setting]:
        """The two settings to play in this step."""
        plus, minus = {}, {}
        for (name, param), place, sign in zip(
            self._params.items(), self._path[-1], self._signs(), strict=True
        ):
            # Any nearer, or with a draw for each side, and both could round to the same whole number.
            reach = max(self._eased(_REACH), param.integer * 0.5 / (param.high - param.low))
            draw = (self._chance.below(_DRAWS, "rounding", self.step, name) + 0.5) / _DRAWS
            plus[name] = _value(param, place + sign * reach, draw)
            minus[name] = _value(param, place - sign * reach, draw)
        return plus, minus

    def learn(self, difference: float) -> None:
        """End the step, given by how much the first trial did better."""
        self._squares = _MEMORY * self._squares + difference**2
        self._weight = _MEMORY * self._weight + 1
        stride = self._eased(_STRIDE) * sqrt(_FEW / max(len(self._params), _FEW))
        move = stride * difference / sqrt(self._squares / self._weight) if difference else 0.0
        places = zip(self._path[-1], self._signs(), strict=True)
        self._path.append([min(max(place + sign * move, 0.0), 1.0) for place, sign in places])

    def estimate(self) -> Setting:
        """The best values, as far as the steps so far can tell."""
        recent = self._path[-max(1, round(_AVERAGED_SHARE * self.step)) :]
        columns = zip(self._params.items(), zip(*recent, strict=True), strict=True)
        return {name: _value(param, fmean(places), 0.5) for (name, param), places in columns}

    def _eased(self, ends: tuple[float, float]) -> float:
        return float(ends[0] * (ends[1] / ends[0]) ** (self.step / max(self._steps - 1, 1)))

    def _signs(self) -> Sequence[int]:
        """A row of a Hadamard matrix whose rows, columns and signs are drawn anew for each pass."""
        size = 1 << (len(self._params) - 1).bit_length()
        lap, turn = divmod(self.step, size)
        row = self._chance.shuffled(range(size), "rows", lap)[turn]
        columns = self._chance.shuffled(range(size), "columns", lap)[: len(self._params)]
        flips = self._chance.dice(len(columns), "flips", lap)
        return [
            1 - 2 * (((row & column).bit_count() + flip) % 2)
            for column, flip in zip(columns, flips, strict=True)
        ]


def _value(param: Param, place: float, draw: float) -> float:
    width = param.high - param.low
    exact = param.low + place * width
    rounded = floor(exact + draw) if param.integer else round(exact, 2 - floor(log10(width) - 0.5))
    return min(max(rounded, param.low), param.high)
