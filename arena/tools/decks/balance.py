"""Measuring a deck: every card in every variant, the best teams, and the seats."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from arena.core import UsageError
from arena.games.dice_girls import CardData
from arena.games.dice_girls.cards import TEAMS
from arena.games.dice_girls.deck_file import deck_hash, load_deck
from arena.games.dice_girls.planning import BLOCK, Plan
from arena.games.dice_girls.planning.lineups import best_trios, different
from arena.games.dice_girls.planning.sparring import Sparring
from arena.games.dice_girls.three_set import PICKS
from arena.ratings.sums import GROUPS, DealSums
from arena.records.limits import Limits
from arena.records.seeds import checked_seed
from arena.records.settings import checked_jobs
from arena.tools.decks import jobs
from arena.tools.decks.figures import CardSums, Row, share
from arena.tools.decks.table import Table
from arena.tools.decks.verdicts import verdict
from arena.tools.decks.workers import Call, Map, workers

MATCHES = 15_000
FEWEST_MATCHES = 100
SEARCHES = 4
BEST_TEAMS = 6
PARTS = 12  # Of each variant's deals.

OnProgress = Callable[[float, str], None]


@dataclass
class Balance:
    """`cards`, `teams` and `seats` are as docs/games/dice-girls-decks.md describes them."""

    deck: str
    seed: str
    matches: int
    cards: list[Row]
    teams: list[Row]
    seats: dict[str, Row]


def measure_balance(
    file: str = "built-in",
    *,
    matches: int | None = None,
    seed: str | int | None = None,
    jobs: int | None = None,
    on_progress: OnProgress = lambda share, text: None,
) -> Balance:
    """All the work grows with `matches`. By default they are fewer where long chains make a set slow."""
    if matches is not None and matches < FEWEST_MATCHES:
        raise UsageError(f"--matches must be at least {FEWEST_MATCHES}; the default is {MATCHES:,}")
    seed, jobs, deck = checked_seed(seed), checked_jobs(jobs, Limits(), lambda _: None), load_deck(file)
    table = Table({"deck": deck})
    matches = matches or max(FEWEST_MATCHES, int(round(MATCHES / table.planner.heaviness, -2)))
    with workers(table, {"deck": deck}, jobs) as make:
        return _Run(table, deck, seed, matches, make, on_progress).balance()


class _Run:
    def __init__(
        self, table: Table, deck: Sequence[CardData], seed: str, matches: int, make: Map, tell: OnProgress
    ) -> None:
        self._table, self._deck, self._seed, self._matches = table, deck, seed, matches
        self._make, self._tell, self._done = make, tell, 0.0
        self._has_teams = len(deck) >= PICKS
        self._figures: dict[str, list[Row]] = {}
        self._seats: dict[str, Row] = {}

    def balance(self) -> Balance:
        for variant in ("basic", "draft"):
            self._deal(variant)
        teams = self._three_set() if self._has_teams else []
        cards = []
        for number, card in enumerate(self._deck):
            figures = {variant: rows[number] for variant, rows in self._figures.items()}
            word, reason = verdict(card, figures, len(self._deck))
            about = {"attribute": card["attribute"], "icon": card["icon"], "text": card["text"]}
            cards.append({"name": card["name"], "verdict": word, "reason": reason, **about, **figures})
        return Balance(deck_hash(self._deck), self._seed, self._matches, cards, teams, self._seats)

    def _stage(self, text: str, weight: float, calls: Iterable[Call]) -> list[Any]:
        """`weight` is about the stage's share of all the work."""
        calls, results = list(calls), []
        self._tell(self._done, f"{self._done:.0%}  {text}")
        for result in self._make(calls):
            results.append(result)
            self._done = min(1.0, self._done + weight / len(calls))
            self._tell(self._done, f"{self._done:.0%}  {text}")
        return results

    def _deal(self, variant: str) -> None:
        calls = [
            (jobs.deal, self._seed, variant, range(part, GROUPS, PARTS), self._matches)
            for part in range(PARTS)
        ]
        parts: list[jobs.Dealt] = self._stage(f"playing {variant}", 0.13 if self._has_teams else 0.5, calls)
        self._seats[variant] = _seat_row(_merged([part.first_seat for part in parts]))
        self._figures[variant] = []
        for card in self._table.cards:
            held = [part.cards[card] for part in parts]
            columns = zip(*((sums.score, sums.played, sums.acts) for sums in held), strict=True)
            whole = CardSums(*map(_merged, columns))
            self._figures[variant].append(whole.row() | share("acts", whole.acts))

    def _three_set(self) -> list[Row]:
        table, seed, cards = self._table, self._seed, self._table.cards
        calls: list[Call] = [(jobs.search, f"{seed} {n}", 3 * self._matches // 2) for n in range(SEARCHES)]
        found: list[jobs.Found] = self._stage("searching for teams", 0.2, calls)
        others = [plan for ranks in zip(*(each.others for each in found), strict=False) for plan in ranks]
        plans = [plan for each in found for plan in each.trio]
        trio = self._best(found[0].trio, plans, self._matches)[0]

        # From here on, the work of a set is that of the best teams, whose chains may be long.
        usual = table.planner.heaviness
        table.planner.allow_for(trio)
        matches = int(self._matches * usual / table.planner.heaviness)
        # A search with or without a card may find a better line-up, so the second round starts from that.
        for round_ in (1, 2):
            best, budget = jobs.Found(trio, [*plans, *others]), 4 * self._matches // len(cards)
            calls = [(jobs.search_again, f"{seed} {round_}", budget, best, card) for card in cards]
            trios = self._stage("searching with and without each card", 0.17, calls)
            trio, sparring = self._best(trio, [*plans, *(plan for each in trios for plan in each)], matches)
            plans = ranked = sparring.proven()

        # Measured on new dice, since the line-ups that won the search were partly lucky.
        holding = [best_trios(sparring, ranked, needs=card)[0] for card in cards]
        lacking = [best_trios(sparring, [plan for plan in ranked if card not in plan])[0] for card in cards]
        each = 2 * max(10, matches // len(cards))
        # Others were made only to try a card, which may be weak.
        floor = min(map(sparring.lead, trio))
        teams = different([*trio, *(plan for plan in ranked if sparring.lead(plan) >= floor)], BEST_TEAMS)
        calls = [(jobs.round_robin, seed, max(TEAMS, matches // 60), teams)]
        calls += [(jobs.duel, seed, max(20, matches // 4), trio, trio, None)]
        calls += [(jobs.duel, seed, each, holding[card], lacking[card], card) for card in cards]
        leads, seats, *duels = self._stage("playing three-set", 0.2, calls)

        self._seats["three-set"] = _seat_row(seats.score)
        self._figures["three-set"] = [
            {
                "matches": each,
                **share("score", sums.score),
                **share("acts", sums.acts),
                "team": self._names(next(plan for plan in holding[card] if card in plan)),
                "in_best": any(card in plan for plan in teams),
            }
            for card, sums in zip(cards, duels, strict=True)
        ]
        rows = [
            {"cards": self._names(plan), **sums.row(), "in_best": plan in trio}
            for plan, sums in zip(teams, leads, strict=True)
        ]
        return sorted(rows, key=lambda row: -row["lead"])

    def _best(self, rivals: jobs.Trio, plans: Sequence[Plan], matches: int) -> tuple[jobs.Trio, Sparring]:
        """The best three of these plans, and the trials of them all."""
        sparring = Sparring(
            self._table.planner, self._table.company, 3 * self._matches, f"{self._seed} {self._done}"
        )
        sparring.meet(rivals, BLOCK * max(2, min(50, matches // len(set(plans)) // BLOCK)))
        return best_trios(sparring, sparring.ranked([*rivals, *plans]))[0], sparring

    def _names(self, plan: Plan) -> list[str]:
        return [self._deck[card]["name"] for card in plan]


def _merged(parts: Sequence[DealSums]) -> DealSums:
    """The parts have no group in common."""
    won, stake = (
        {k: v for part in parts for k, v in getattr(part, name).items()} for name in ("won", "stake")
    )
    return DealSums(sum([part.deals for part in parts]), won, stake)


def _seat_row(sums: DealSums) -> Row:
    return {"matches": sums.deals, **share("score", sums)}
