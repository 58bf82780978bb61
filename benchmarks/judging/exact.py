"""Holds the expert against the solution of two-player Dicy Cards, and exits with 1 on a missed target.

python -m benchmarks.judging.exact [--matches N] [--turns N] [--solutions DIR]

A variant that is not in DIR yet is solved first, which takes a minute or two.
"""

import argparse
import sys
from collections.abc import Sequence
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple

from arena.games.dicy_cards import VARIANT_CARDS
from arena.sdk import Request
from benchmarks.baselines.dicy_most_points import choose as most_points
from benchmarks.training.dicy_cards.exact import SOLUTIONS, solution

from .flags import at_least
from .matches import Match, Table, judge_for, own_play, play
from .perfect import Perfect, gap_to_the_rules, random_turn

MOST_GAP = 1e-5
ROUNDING = 1e-4
MOST_COST_ERROR = 0.005
MOST_LOSS = 0.01


class Verdict(NamedTuple):
    """The expert's opinion of one decision, beside the truth."""

    loss: float  # The true cost of the action that was chosen.
    chosen_error: float  # Of that action's cost.
    errors: list[float]  # Of the cost of every legal action but the expert's favourite.
    noise: float


def verdicts(table: Table, perfect: Perfect, match: Match) -> list[Verdict]:
    found = []
    for request, choice in match.moves:
        values, noise, *_ = judge_for(table)(request)
        true = perfect.values(request.decision, request.view, request.legal)
        errors = [
            max(values) - value - (max(true) - truth) for value, truth in zip(values, true, strict=True)
        ]
        chosen = errors[choice]
        del errors[values.index(max(values))]
        found.append(Verdict(max(true) - true[choice], chosen, errors, noise))
    return found


def careless(request: Request) -> Any:
    """Like a bot that is worth reviewing: it takes the most points, and now and then anything."""
    at_random = request.decision == "reroll" or request.rng.random() < 0.25
    return request.rng.choice(request.legal) if at_random else most_points(request)


def measure(variant: str, folder: Path, matches: int, turns: int) -> bool:
    """Print a variant's row. True if it met every target."""
    cards, table, rng = VARIANT_CARDS[variant], Table("dicy-cards", variant), Random(variant)
    chances = solution(variant, folder)
    perfect = Perfect(cards, chances)
    gap = max(gap_to_the_rules(perfect, variant, random_turn(cards, rng)) for _ in range(turns))

    played = list(own_play(table, "exact", matches))
    own = [verdicts(table, perfect, match) for match in played]
    losses = [sum(verdict.loss for verdict in match) / 2 for match in own]
    careless_play = (play(table, careless, "exact", number) for number in range(matches // 3 + 1))
    weak = [verdict for match in careless_play for verdict in verdicts(table, perfect, match)]
    error, beyond = _accuracy([*weak, *(verdict for match in own for verdict in match)])
    chosen = _size([verdict.chosen_error for verdict in weak])
    # The table for `random` covers these five cards too. Of A to D, only C is among those it was fitted to.
    any_cards, sample = Table("dicy-cards", "random"), played[: matches // 6 + 1]
    rough, rough_beyond = _accuracy([v for match in sample for v in verdicts(any_cards, perfect, match)])
    print(
        f"| {variant} | {chances[0, -1, -1, -1, -1]:.3%} | {gap:.0e} "
        f"| {100 * fmean(losses):.2f} ± {196 * stdev(losses) / sqrt(matches):.2f} "
        f"| {100 * error:.2f} | {100 * chosen:.2f} | {beyond:.1%} | {100 * rough:.2f} | {rough_beyond:.1%} |",
        flush=True,
    )
    return gap < MOST_GAP and max(error, chosen) <= MOST_COST_ERROR and fmean(losses) <= MOST_LOSS


def _accuracy(found: Sequence[Verdict]) -> tuple[float, float]:
    """The mean error of a cost, and the share of errors that are beyond twice the noise."""
    beyond = fmean(fmean(abs(error) > 2 * v.noise + ROUNDING for error in v.errors) for v in found)
    return fmean(_size(verdict.errors) for verdict in found), beyond


def _size(errors: Sequence[float]) -> float:
    return fmean(map(abs, errors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--matches", type=at_least(2), default=30, help="of the expert, for each variant")
    parser.add_argument("--turns", type=at_least(1), default=6, help="checked against the referee's rules")
    parser.add_argument("--solutions", type=Path, default=SOLUTIONS, metavar="DIR")
    flags = parser.parse_args()
    print(
        "| Variant | First seat | Gap to the rules | Given up a match | Cost error | Of careless moves "
        "| Beyond twice the noise | Cost error as `random` | Beyond twice its noise |"
    )
    print("|---" + "|--:" * 8 + "|")
    passed = [measure(variant, flags.solutions, flags.matches, flags.turns) for variant in VARIANT_CARDS]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
