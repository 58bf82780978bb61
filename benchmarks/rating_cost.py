"""The CPU time of storing and rating matches, with no bots. Exits with 1 on a miss.

python -m benchmarks.rating_cost
"""

import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from arena.core import ranks_of
from arena.records.matches import Entrant, Match, Table, match_id
from arena.records.seating import Lineup
from arena.records.seeds import run_seed
from arena.records.tournament import Entry, Tournament
from arena.store.database import open_store
from arena.store.ratings import refresh_ratings
from arena.store.schedules import save_scheduled
from arena.store.tournaments import save_tournament
from benchmarks.speed.harness import Figure


def seats(folder: Path) -> Iterator[Figure]:
    """Five bots of unequal skill. The numbers of seats take turns, since a machine's speed drifts.

    This is the part of the writer's work that grows with the seats. `benchmarks.speed writer` has the whole.
    """
    field = [Entrant(f"bot{number}", "v") for number in range(5)]
    rates: dict[int, list[float]] = {2: [], 3: [], 4: []}
    for turn in range(3):
        for players, measured in rates.items():
            lineups = list(combinations(field, players))
            rounds = 3000 // (len(lineups) * players)
            measured.append(3000 / sum(_store_and_rate(folder / f"{players}-{turn}.db", lineups, rounds)))
    two = median(rates.pop(2))
    for players, measured in rates.items():
        note = f"({median(measured):,.0f} against {two:,.0f} matches a second)"
        yield Figure(f"storing and rating, {players} seats over 2", median(measured) / two, note)


def versions(folder: Path) -> Iterator[Figure]:
    """Of 20 bots that have been edited many times."""
    yield _old_versions(
        folder, "versions of 20 bots", lambda number: Entrant(f"bot{number % 20}", str(number))
    )


def bots(folder: Path) -> Iterator[Figure]:
    """Each has one version, so all stand in the leaderboard."""
    yield _old_versions(folder, "bots", lambda number: Entrant(f"bot{number}", "old"))


def _old_versions(folder: Path, kind: str, entrant: Callable[[int], Entrant]) -> Figure:
    """Every version has met every other. Then a new one plays 20 of them for 25 rounds, five times over."""
    field = list(map(entrant, range(300)))
    turns: dict[int, list[float]] = {30: [], 300: []}
    for count in turns:
        _store_and_rate(folder / f"{count} {kind}.db", list(combinations(field[:count], 2)), rounds=1)
    for version in range(5):
        lineups = [(Entrant("new", str(version)), rival) for rival in field[:20]]
        for count, measured in turns.items():
            measured.append(_store_and_rate(folder / f"{count} {kind}.db", lineups, rounds=25)[1])
    seconds = {count: median(measured) for count, measured in turns.items()}
    note = f"({seconds[300]:.3f} against {seconds[30]:.3f} s)"
    return Figure(f"rating 1,000 matches, at 300 {kind} over 30", seconds[300] / seconds[30], note, at_most=2)


def _store_and_rate(db: Path, lineups: Sequence[Lineup], rounds: int) -> tuple[float, float]:
    """The seconds that each takes, for a run of these line-ups on fresh deals."""
    table = Table("game", "variant", {}, 1, len(lineups[0]), 1.0, {})
    entries = [Entry(table.id, bot, "") for bot in sorted({bot for lineup in lineups for bot in lineup})]
    run = Tournament(run_seed(1, "fresh"), [table], rounds, entries=entries)
    with open_store(db, create=True) as store:
        save_tournament(store, run)
        matches = list(_invented(run, lineups, rounds))
        began = process_time()
        save_scheduled(store, run, matches)
        stored = process_time()
        refresh_ratings(store, table, run.id)
        return stored - began, process_time() - stored


def _invented(run: Tournament, lineups: Sequence[Lineup], rounds: int) -> Iterator[Match]:
    rng, table = Random(run.id), run.tables[0]
    skills = {entry.entrant: rng.gauss(50, 10) for entry in run.entries}
    for round_ in range(rounds):
        for line, lineup in enumerate(lineups):
            seed = run.seed_for(lineup)
            for turn in range(table.players):
                seated = (*lineup[turn:], *lineup[:turn])
                scores = [round(rng.gauss(skills[bot], 15)) for bot in seated]
                yield Match(
                    id=match_id(table, seed, round_, seated, "tournament"),
                    table=table,
                    kind="tournament",
                    tournament=run.id,
                    seed=seed,
                    round=round_,
                    lineup=str(line),
                    rotation=turn,
                    entrants=seated,
                    ranks=ranks_of(scores),
                    scores=scores,
                    asked=[25] * table.players,
                    thinking=[[900, 90]] * table.players,
                    choices=[1] * 25 * table.players,
                )


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for part in (seats, versions, bots):
            for figure in part(Path(folder)):
                print(figure, flush=True)
                missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
