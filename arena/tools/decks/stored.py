"""Results by card and by team, from stored matches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from arena.core import Seat
from arena.games.dice_girls import CardData, DiceGirls
from arena.games.registry import open_game
from arena.ratings.sums import DealSums, group_of, stream_of
from arena.records.matches import Match
from arena.records.replay import replay
from arena.store.database import open_store
from arena.store.matches import read_matches
from arena.store.tournaments import find_tournament, load_tables
from arena.tools.decks.figures import CardSums, Leads, Row, points, share
from arena.tools.results.reading import stored_entrants


class StoredCards(NamedTuple):
    cards: list[Row]
    teams: list[Row]
    forfeits: int
    shown: Mapping[str, str]  # What people call each deck, by its hash.


@dataclass
class _TeamSums:
    score: DealSums = field(default_factory=DealSums)
    leads: Leads = field(default_factory=Leads)
    orders: Counter[tuple[int, ...]] = field(default_factory=Counter)


def read_cards(
    db: Path, bot: str | None, tournament: str | None, on_progress: Callable[[int], None]
) -> StoredCards:
    decks: dict[str, _Deck] = {}
    forfeits = 0
    with open_store(db) as store:
        ours = None if bot is None else stored_entrants(store, bot)
        tables = [table for table in load_tables(store).values() if table.game == DiceGirls.info.name]
        games = {table.id: open_game(table) for table in tables}
        matches = read_matches(
            store,
            tournament=None if tournament is None else find_tournament(store, tournament).id,
            game=DiceGirls.info.name,
            bot=next((entrant.name for entrant in ours or ()), None),
        )
        for count, match in enumerate(matches, 1):
            seats = [seat for seat, entrant in enumerate(match.entrants) if ours is None or entrant in ours]
            if not seats or not (match.counts or tournament):
                continue
            if match.faults:
                forfeits += 1
                continue
            if (name := match.table.options["deck"]) not in decks:
                decks[name] = _Deck(name, match.table.setup["deck"])
            view = replay(games[match.table.id], match).state.view(None)
            for seat in seats:
                decks[name].add(match, view, seat)
            if count % 100 == 0:
                on_progress(count)
    cards = [row for deck in decks.values() for row in deck.card_rows()]
    shown = {table.options["deck"]: table.shown.get("deck", table.options["deck"]) for table in tables}
    return StoredCards(cards, [row for deck in decks.values() for row in deck.team_rows()], forfeits, shown)


class _Deck:
    def __init__(self, name: str, cards: Sequence[CardData]) -> None:
        self._name, self._names = name, [card["name"] for card in cards]
        self._cards: defaultdict[int, defaultdict[str, CardSums]] = defaultdict(lambda: defaultdict(CardSums))
        self._teams: defaultdict[frozenset[int], _TeamSums] = defaultdict(_TeamSums)

    def add(self, match: Match, view: Mapping[str, Any], seat: Seat) -> None:
        """`view` shows everything at the end of the match."""
        group = group_of(stream_of(match.seed), match.round)
        if "teams" in view:
            held = [card for team in view["teams"][seat] for card in team]
            played = [card for result in view["results"] for card in result["played"][seat]]
            for number, result in zip(view["used"][seat], view["results"], strict=True):
                team = self._teams[frozenset(view["teams"][seat][number])]
                lead = result["pips"][seat] - result["pips"][1 - seat]
                team.score.add_deal(group, points(lead, 0), 2)
                team.leads.add(group, lead)
                team.orders[tuple(result["played"][seat])] += 1
        else:
            played = [entry["card"] for entry in view["table"][seat]]
            held = [*played, *view["hands"][seat]]
        won = [points(rank, match.ranks[seat]) for rival, rank in enumerate(match.ranks) if rival != seat]
        for card in held:
            sums = self._cards[card][match.table.variant]
            sums.score.add_deal(group, sum(won), 2 * len(won))
            sums.played.add_deal(group, card in played, 1)

    def card_rows(self) -> list[Row]:
        return [
            {"name": self._names[card], "deck": self._name, **{v: sums.row() for v, sums in variants.items()}}
            for card, variants in sorted(self._cards.items())
        ]

    def team_rows(self) -> list[Row]:
        """The most used first. A team's cards stand in its commonest order of play, with the spare last."""
        rows: list[Row] = []
        for cards, team in self._teams.items():
            [(order, _)] = team.orders.most_common(1)
            names = [self._names[card] for card in (*order, *cards.difference(order))]
            rows.append(
                {"cards": names, "deck": self._name, **team.leads.row(), **share("score", team.score)}
            )
        return sorted(rows, key=lambda row: (-row["sets"], -row["lead"]))
