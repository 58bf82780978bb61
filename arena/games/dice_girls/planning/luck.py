"""Comparing options on the same dice, so that few trials tell them apart."""

from collections.abc import Callable, Sequence
from itertools import permutations
from random import Random
from typing import Any, TypeVar

from arena.core import RandomChance
from arena.games.dice_girls.cards import FACES
from arena.games.dice_girls.stage import Stage

T = TypeVar("T")

BLOCK = len(FACES)  # Samples 0 to 5, 6 to 11 and so on show each face once on every die.
TAPE = 4093  # A prime, so that blocks start at different places.


class Luck(RandomChance):
    """Dice that repeat for all the moves being compared, with a tally of how far they beat the average.

    Taking that tally off a result leaves its mean as it was and removes much of its noise.
    """

    __slots__ = ("_tapes", "excess", "offset", "tape")

    def __init__(self, rng: Random, players: int) -> None:
        super().__init__(rng)
        dice = rng.choices(list(permutations(FACES)), k=TAPE)
        self._tapes = [list(tape) * 2 for tape in zip(*dice, strict=True)]
        self.tape = self._tapes[0]
        self.offset = 0
        self.excess = [0.0] * players  # By place in the order of play, from the first player.

    def rewind(self, sample: int) -> "Luck":
        self.tape, self.offset = self._tapes[sample % BLOCK], sample // BLOCK * 389
        self.excess = [0.0] * len(self.excess)
        return self

    def dice(self, count: int, *key: Any) -> list[int]:
        _, _, place, attempt = key
        start = (self.offset + place * 131 + attempt * 13) % TAPE
        tape, excess = self.tape if count <= TAPE else self.tape * (count // TAPE + 1), self.excess
        faces = tape[start : start + count]
        excess[place % len(excess)] += sum(faces) - 3.5 * count
        return faces

    def steady_pips(self, stage: Stage) -> list[float]:
        """Each seat's pips, with its luck since `rewind` taken off."""
        first, players = stage.first, stage.players
        return [pips - self.excess[(seat - first) % players] for seat, pips in enumerate(stage.pips())]


def race(
    options: Sequence[T], trial: Callable[[T, int], float], budget: int, tired: Callable[[], bool] = bool
) -> T:
    """The option with the best mean, from about `budget` trials. The worse half drops out after each heat.

    All options meet the same samples, numbered from 0. Those that the budget cannot cover are left out.
    The race ends early once it is `tired`.
    """
    options = options[: max(1, budget // 2)]
    totals, alive, done = [0.0] * len(options), list(range(len(options))), 0
    heats = (len(options) - 1).bit_length()
    while len(alive) > 1:
        stop = done + max(1, budget // (heats * len(alive)))
        if (whole := round(stop / BLOCK) * BLOCK) > done:
            stop = whole
        for sample in range(done, stop):
            if tired():
                return options[max(alive, key=totals.__getitem__)]
            for index in alive:
                totals[index] += trial(options[index], sample)
        alive = sorted(alive, key=lambda index: -totals[index])[: (len(alive) + 1) // 2]
        done = stop
    return options[alive[0]]
