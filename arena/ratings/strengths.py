"""A Bradley-Terry fit: one strength for each entrant, to predict the pairs that have not met."""

from collections.abc import Mapping, Sequence
from math import tanh

from arena.ratings.sums import Pair

# The precision of a weak normal prior on strengths. It keeps them finite after a clean sweep.
PRIOR = 0.1
_MOST_STEPS = 50
_LONGEST_STEP = 2.0


class Strengths:
    def __init__(self, entrants: int, results: Mapping[Pair, tuple[float, int]]) -> None:
        """`results` has, for each pair that met, the first one's share and the number of deals."""
        self._results = results
        self._strengths = [0.0] * entrants
        for _ in range(_MOST_STEPS):
            slope, self._curvature = self._derivatives()
            step = self._curvature.solve(slope)
            longest = max(map(abs, step))
            if longest < 1e-4:
                break
            damping = min(1.0, _LONGEST_STEP / longest)
            self._strengths = [old + damping * move for old, move in zip(self._strengths, step, strict=True)]

    def share(self, bot: int, opponent: int) -> float:
        return 0.5 + 0.5 * tanh((self._strengths[bot] - self._strengths[opponent]) / 2)

    def sensitivity(self, bot: int, opponents: Sequence[int]) -> tuple[dict[Pair, float], float]:
        """How the sum of these predictions moves with each observed share, and its prior's variance."""
        slope = [0.0] * len(self._strengths)
        for opponent in opponents:
            share = self.share(bot, opponent)
            slope[bot] += share * (1 - share)
            slope[opponent] -= share * (1 - share)
        response = self._curvature.solve(slope)
        weights = {
            (a, b): deals * (response[a] - response[b]) for (a, b), (_, deals) in self._results.items()
        }
        return weights, PRIOR * sum(value * value for value in response)

    def _derivatives(self) -> tuple[list[float], "_SymmetricSystem"]:
        """The slope and curvature of the log posterior, for a step of Newton's method."""
        slope = [-PRIOR * strength for strength in self._strengths]
        rows = [{index: PRIOR} for index in range(len(slope))]
        for (a, b), (observed, deals) in self._results.items():
            share = self.share(a, b)
            slope[a] += deals * (observed - share)
            slope[b] -= deals * (observed - share)
            information = deals * share * (1 - share)
            rows[a][a] += information
            rows[b][b] += information
            rows[a][b] = rows[b][a] = -information
        return slope, _SymmetricSystem(rows)


class _SymmetricSystem:
    """Gaussian elimination on sparse rows. The shortest go first, so hundreds of old versions cost little."""

    def __init__(self, rows: list[dict[int, float]]) -> None:
        self._steps: list[tuple[int, float, dict[int, float]]] = []
        for index in sorted(range(len(rows)), key=lambda index: len(rows[index])):
            row = rows[index]
            pivot = row.pop(index)
            factors = {other: value / pivot for other, value in row.items()}
            for other, factor in factors.items():
                target = rows[other]
                del target[index]
                for column, value in row.items():
                    target[column] = target.get(column, 0.0) - factor * value
            self._steps.append((index, pivot, factors))

    def solve(self, right_side: Sequence[float]) -> list[float]:
        values = list(right_side)
        for index, _, factors in self._steps:
            for other, factor in factors.items():
                values[other] -= factor * values[index]
        for index, pivot, factors in reversed(self._steps):
            values[index] = values[index] / pivot - sum(
                factor * values[other] for other, factor in factors.items()
            )
        return values
