"""Whether a Dice Girls deck makes a fair game, and whether it rewards building teams.

python -m benchmarks.deck_balance [--deck FILE] [--matches N] [--deals N] [--seed SEED]
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple

from arena.core import Event, UsageError
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.games.dice_girls import DiceGirls
from arena.games.dice_girls.cards import CHAIN_CAP
from arena.games.dice_girls.three_set import PICKS
from arena.games.registry import make_table
from arena.sdk import Request

BOTS = Path(__file__).parents[1] / "bots"
FAIR = (0.4, 0.6)
LEAST_MIX_SHARE = 0.5
BUILT = "The teams that `expert` builds"

Strategy = Callable[[Request], Any]
Picks = Callable[[Random], Sequence[int]]


class Challenge(NamedTuple):
    scores: list[float]  # By deal, over both seatings.
    firings: float
    longest_chain: int


class Table:
    def __init__(self, hello: Mapping[str, Any], seed: str) -> None:
        self.game = DiceGirls(hello["variant"], hello["players"], hello["options"], hello["setup"])
        self.hello = hello
        self.seed = seed

    @classmethod
    def of(cls, variant: str, deck: str, seed: str) -> "Table":
        table = make_table("dice-girls", variant, options={"deck": deck})
        return cls({**table.fields(), "setup": table.setup}, seed)

    def without_mix(self) -> "Table":
        deck = [
            {**card, "ability": [step for step in card["ability"] if "mix" not in step]}
            for card in self.game.setup["deck"]
        ]
        return Table({**self.hello, "setup": {"deck": deck}}, self.seed)

    def bot(self, name: str) -> Strategy:
        sys.path.insert(0, str(BOTS / "greedy"))
        module = {"greedy": "greedy_dice_girls", "expert": "bots.expert.dice_girls.strategy"}[name]
        strategy: Strategy = import_module(module).make_strategy(self.hello)
        return strategy

    def play(self, bots: Sequence[Strategy], round_: int) -> tuple[list[float], list[Event]]:
        """Each seat's score, with half for a draw, and all that happened."""
        deal = Deal(self.seed, "dice-girls", round_)
        events: list[Event] = []
        referee = Referee(self.game, deal, lambda _, log, __: events.extend(log.take(None)))
        rngs = [Random(deal.bot_seed(seat)) for seat in range(2)]
        while referee.waiting:
            choices = {}
            for seat in referee.waiting:
                request: Request = Request(self.hello, referee.question(seat)._asdict(), rngs[seat])
                choices[seat] = request.index_of(bots[seat](request))
            referee.answer(choices)
        first, second = referee.outcome().ranks
        return [(1 + second - first) / 2, (1 + first - second) / 2], events


@dataclass
class Balance:
    card_scores: defaultdict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    plays: Counter[int] = field(default_factory=Counter)
    first_seat: list[float] = field(default_factory=list)
    with_mix: int = 0
    with_later_mix: int = 0  # Fired by an ability, and not by the card's own first roll.
    longest_chain: int = 0

    def add(self, scores: Sequence[float], events: Sequence[Event]) -> None:
        self.first_seat.append(scores[0])
        chain, fired, later, rolled = 0, False, False, None
        for event in events:
            if event["type"] == "deal":
                for card in event["cards"]:
                    self.card_scores[card].append(scores[event["seat"]])
            elif event["type"] == "play":
                self.plays[event["card"]] += 1
                chain = 0
            elif event["type"] == "roll":
                rolled = event["card"], len(event["dice"])
            elif event["type"] == "mix":
                chain, fired = chain + 1, True
                later |= (event["card"], event["mix"]) != rolled
                self.longest_chain = max(self.longest_chain, chain)
        self.with_mix += fired
        self.with_later_mix += later

    def best_first(self) -> list[int]:
        return sorted(self.card_scores, key=lambda card: -fmean(self.card_scores[card]))


def measure_cards(table: Table, matches: int) -> Balance:
    balance, greedy = Balance(), table.bot("greedy")
    for round_ in range(matches):
        balance.add(*table.play([greedy, greedy], round_))
    return balance


def picking(picks: Picks, otherwise: Strategy) -> Strategy:
    """A bot that makes these picks and leaves all else to another."""
    plan: Sequence[int] = ()

    def choose(request: Request) -> Any:
        nonlocal plan
        if request.decision != "pick":
            return otherwise(request)
        made = sum(map(len, request.view["teams"][request.seat]))
        plan = plan if made else picks(request.rng)
        return {"card": plan[made]}

    return choose


def shuffled(cards: Sequence[int]) -> Picks:
    return lambda rng: rng.sample(cards, len(cards))


def challenge(table: Table, picks: Picks, best: Sequence[int], deals: int) -> Challenge:
    """These picks against the best cards split at random, with greedy playing the cards of both."""
    greedy, seen = table.bot("greedy"), Balance()
    bot, rival = picking(picks, greedy), picking(shuffled(best), greedy)
    scores, firings = [], 0
    for round_ in range(deals):
        seatings = table.play([bot, rival], round_), table.play([rival, bot], round_)
        scores.append(fmean(match[0][seat] for seat, match in enumerate(seatings)))
        for seat, (result, events) in enumerate(seatings):
            seen.add(result, events)
            firings += sum(event["type"] == "mix" and event["seat"] == seat for event in events)
    return Challenge(scores, firings / (2 * deals), seen.longest_chain)


def measure_teams(table: Table, best: Sequence[int], deals: int) -> Iterator[tuple[str, Challenge]]:
    view = Referee(table.game, Deal(table.seed, "dice-girls", 0)).question(0).view
    ready_made = [action["card"] for action in table.game.shortcuts("pick", view)[0].actions]
    _, events = table.play([table.bot("expert"), table.bot("greedy")], 0)
    built = [event["card"] for event in events if event["type"] == "pick" and event["seat"] == 0]
    yield "A ready-made team for each attribute", challenge(table, lambda _: ready_made, best, deals)
    yield "Those 18 cards, split at random", challenge(table, shuffled(ready_made), best, deals)
    yield BUILT, challenge(table, lambda _: built, best, deals)
    yield "Those 18 cards, split at random", challenge(table, shuffled(built), best, deals)
    yield f"{BUILT}, with no MIX in the deck", challenge(table.without_mix(), lambda _: built, best, deals)


def margin(scores: Sequence[float]) -> float:
    """Half of a 95% interval."""
    return 1.96 * stdev(scores) / sqrt(len(scores)) if len(scores) > 1 else 1.0


def share(scores: Sequence[float]) -> str:
    return f"{fmean(scores):.1%} ± {100 * margin(scores):.1f}"


def report(deck: str, matches: int, deals: int, seed: str) -> list[str]:
    """Print the figures, and return the targets that were missed."""
    table = Table.of("basic", deck, seed)
    cards, balance = table.game.setup["deck"], measure_cards(table, matches)
    print("| Card | Attribute | Score of whoever is dealt it | Played |\n|---|---|---:|---:|")
    missed = []
    for card in balance.best_first():
        scores, name = balance.card_scores[card], cards[card]["name"]
        played = balance.plays[card] / len(scores)
        print(f"| {name} | {cards[card]['attribute']} | {share(scores)} | {played:.0%} |")
        if not FAIR[0] <= fmean(scores) <= FAIR[1]:
            missed.append(f"{name} scores {fmean(scores):.1%}")
    print(f"\nThe first seat scores {share(balance.first_seat)} in {matches:,} matches of basic.")
    print(f"MIX fires in {balance.with_mix / matches:.1%} of them, ", end="")
    print(f"and other than by a card's first roll in {balance.with_later_mix / matches:.1%}.")
    if balance.with_mix < LEAST_MIX_SHARE * matches:
        missed.append("MIX fires in fewer than half of the matches")

    longest = balance.longest_chain
    if len(balance.card_scores) >= PICKS:
        print(f"\n| Against the {PICKS} best cards, {deals:,} deals | Score | Own MIX firings a match |")
        print("|---|---:|---:|")
        three_set, best = Table.of("three-set", deck, seed), balance.best_first()[:PICKS]
        for label, (scores, firings, chain) in measure_teams(three_set, best, deals):
            print(f"| {label} | {share(scores)} | {firings:.1f} |", flush=True)
            longest = max(longest, chain)
            if label == BUILT and fmean(scores) - margin(scores) <= 0.5:
                missed.append("building teams does not clearly beat taking the best cards")
    print(f"\nThe longest chain in all these matches is {longest} firings; the cap is {CHAIN_CAP}.")
    return [*missed, "a chain reaches the cap"] if longest >= CHAIN_CAP else missed


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the balance of a Dice Girls deck.")
    parser.add_argument("--deck", default="built-in", help="a deck file")
    parser.add_argument("--matches", type=int, default=20_000, help="matches of basic")
    parser.add_argument("--deals", type=int, default=500, help="deals of three-set for each comparison")
    parser.add_argument("--seed", default="balance")
    arguments = parser.parse_args()
    if min(arguments.matches, arguments.deals) < 1:
        parser.error("--matches and --deals must be at least 1")
    try:
        missed = report(arguments.deck, arguments.matches, arguments.deals, arguments.seed)
    except UsageError as error:
        parser.error(str(error))
    print(f"\nMissed: {'; '.join(missed)}." if missed else "\nEvery target is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
