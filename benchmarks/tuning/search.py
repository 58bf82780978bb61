"""The search on simulated bots with known optima, beside a library's CMA-ES with the same deals."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from math import exp, sqrt
from random import Random
from statistics import fmean

from arena.core.chance import KeyedChance
from arena.records.params import Param
from arena.tools.tune.search import default_budget, share_out
from arena.tools.tune.spsa import Spsa

RUNS = 40
NOISE = 0.3  # The standard deviation of one deal's share, as between two fair Dicy Cards bots.

SHAPES: dict[str, Callable[[float], float]] = {
    "smooth": lambda miss: miss * miss,
    "lopsided": lambda miss: miss * miss * (3 if miss > 0 else 1),
    "pointed": abs,
    "narrow": lambda miss: exp(6 * miss) - 1 - 6 * miss,  # As with a threshold whose range is far too wide.
}
# The shape, the number of parameters, and the starting loss as a share of the points.
CASES = [
    ("smooth", 2, 0.15),
    ("smooth", 5, 0.25),
    ("smooth", 5, 0.08),
    ("lopsided", 5, 0.25),
    ("pointed", 5, 0.25),
    ("narrow", 5, 0.1),
    ("smooth", 10, 0.3),
    ("smooth", 20, 0.4),
]


class Bot:
    """Every fifth parameter is idle, and every third a whole number from 1 to 9."""

    def __init__(self, shape: str, count: int, loss: float, rng: Random) -> None:
        self._shape, self._rng = SHAPES[shape], rng
        self.params: dict[str, Param] = {}
        self._optima: dict[str, tuple[float, float]] = {}
        for number in range(1, count + 1):
            best = rng.uniform(0.15, 0.85)
            start = best + rng.uniform(0.2, 0.5) * (1 if best < 0.5 else -1) * (
                0.3 if shape == "narrow" else 1
            )
            param = Param(start, 0, 1)
            if number % 3 == 0:
                best, param = 1 + round(8 * best), Param(1 + round(8 * start), 1, 9, integer=True)
            self.params[f"p{number}"] = param
            self._optima[f"p{number}"] = best, rng.uniform(0.4, 1.6) * bool(number % 5)
        self._scale = 1.0
        self._scale = loss / self.loss({name: param.default for name, param in self.params.items()})

    def loss(self, values: Mapping[str, float]) -> float:
        return self._scale * sum(
            weight * self._shape((values[name] - best) / (self.params[name].high - self.params[name].low))
            for name, (best, weight) in self._optima.items()
        )

    def lead(self, first: Mapping[str, float], second: Mapping[str, float], deals: int) -> float:
        share = 1 / (1 + exp(4 * (self.loss(first) - self.loss(second))))
        return 2 * (self._rng.gauss(share, NOISE / sqrt(deals)) - 0.5)


def by_spsa(bot: Bot, steps: list[int], seed: int) -> Mapping[str, float]:
    spsa = Spsa(bot.params, len(steps), KeyedChance(str(seed)))
    for deals in steps:
        spsa.learn(bot.lead(*spsa.trials(), deals))
    return spsa.estimate()


def by_cma(bot: Bot, steps: list[int], seed: int, trials_a_step: int) -> Mapping[str, float]:
    """Each candidate plays its generation's mean, and the answer is the last mean."""
    numpy = import_module("numpy")

    def values(places: list[float]) -> dict[str, float]:
        found = {}
        for (name, param), place in zip(bot.params.items(), places, strict=True):
            value = param.low + min(max(place, 0), 1) * (param.high - param.low)
            found[name] = round(value) if param.integer else value
        return found

    start = numpy.array([(each.default - each.low) / (each.high - each.low) for each in bot.params.values()])
    cma = import_module("cmaes").CMA(start, 0.25, bounds=numpy.array([[0.0, 1.0]] * len(start)), seed=seed)
    generations = max(len(steps) * trials_a_step // cma.population_size, 1)
    deals = sum(steps) // (generations * cma.population_size)
    for _ in range(generations):
        candidates = [cma.ask() for _ in range(cma.population_size)]
        cma.tell([(each, -bot.lead(values(each), values(cma.mean), deals)) for each in candidates])
    return values(cma.mean)


def main() -> None:
    methods: dict[str, Callable[[Bot, list[int], int], Mapping[str, float]]] = {"SPSA": by_spsa}
    if find_spec("cmaes"):
        methods["CMA-ES"] = partial(by_cma, trials_a_step=1)
        methods["CMA-ES, 8 times the trials"] = partial(by_cma, trials_a_step=8)
    print(f"The share of the loss removed, as a mean of {RUNS} bots (and the worst)")
    for shape, count, loss in CASES:
        steps, _ = share_out(default_budget(count), count)
        line = f"{shape:9}{count:3} parameters, loss {loss:.0%}, {default_budget(count):,} deals:"
        for name, method in methods.items():
            bots = [Bot(shape, count, loss, Random(seed)) for seed in range(RUNS)]
            removed = [1 - bot.loss(method(bot, steps, seed)) / loss for seed, bot in enumerate(bots)]
            line += f"  {name} {fmean(removed):.1%} ({min(removed):.0%})"
        print(line, flush=True)
