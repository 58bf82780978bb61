"""How often `compare --against` is wrong, on simulated fields whose true difference is known."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from statistics import fmean, median

from arena.engine.scheduling.difference import UntilDifference
from arena.records.matches import Entrant, MatchSummary

RUNS = 200
MARGIN = 0.02
NEW, OLD = Entrant("new", ""), Entrant("old", "")

# For each opponent, OLD's and NEW's chances to win a match; and how often the two meet the same luck.
FIELDS: dict[str, tuple[list[tuple[float, float]], float]] = {
    "equal against each": ([(0.3, 0.3), (0.5, 0.5), (0.9, 0.9)], 0.7),
    "equal only on average": ([(0.3, 0.5), (0.7, 0.5), (0.9, 0.9)], 0.7),
    "2 points better": ([(0.3, 0.32), (0.5, 0.52), (0.9, 0.92)], 0.7),
    "5 points better": ([(0.3, 0.35), (0.5, 0.55), (0.9, 0.95)], 0.7),
    "5 points worse, ten opponents": ([(0.1 + n / 12, 0.05 + n / 12) for n in range(10)], 0.3),
}


def simulate(
    chances: Sequence[tuple[float, float]], same_luck: float, rng: Random, most_rounds: int = 20_000
) -> UntilDifference:
    opponents = [Entrant(str(number), "") for number in range(len(chances))]
    rule = UntilDifference(NEW, OLD, opponents, 2, MARGIN)
    for round_ in range(most_rounds):
        for opponent, pair in zip(opponents, chances, strict=True):
            for rotation in (0, 1):
                luck = rng.random()
                for side, chance in zip((OLD, NEW), pair, strict=True):
                    ranks = [0, 1] if luck < chance else [1, 0]
                    if rule.hear(
                        MatchSummary(round_, "", rotation, "", "", opponent.name, (side, opponent), ranks, ())
                    ):
                        return rule
                    luck = luck if rng.random() < same_luck else rng.random()
    return rule


def main() -> None:
    for name, (chances, same_luck) in FIELDS.items():
        truth = fmean(new - old for old, new in chances)
        rules = [simulate(chances, same_luck, Random(seed)) for seed in range(RUNS)]
        verdicts = Counter(rule.test.verdict for rule in rules)
        held = fmean(low <= (1 + truth) / 2 <= high for low, high in (rule.test.interval for rule in rules))
        print(
            f"{name}: {dict(verdicts)}, the interval held in {held:.1%}, "
            f"a median of {median(rule.matches for rule in rules):,.0f} matches",
            flush=True,
        )
