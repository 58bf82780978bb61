"""The leaderboard of a league with a long past, against that of a new one.

    python -m benchmarks.league.history [--versions 1000] [--matches 1000000]

Both have 50 live versions with the same made-up matches among them. In the old one, one member has never
uploaded again, and so has met every earlier version.
"""

import argparse
import random
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import arena
from arena.games.registry import make_table
from arena.hosting.finding.snapshot import Bot, Snapshot
from arena.league.checks import upload_origin
from arena.league.opening import open_league
from arena.league.pairings import MOST_DEALS
from arena.records.matches import Entrant, Match, match_id
from arena.records.seating import seatings_of
from arena.records.tournament import Entry, Tournament
from arena.store.bots import save_bot
from arena.store.database import Store, open_store
from arena.store.league import leagues as league
from arena.store.league import submissions
from benchmarks.league.serving import BOT, serving

MEMBERS = 50
TABLE = make_table("fika")
_MOVES = [0] * 80  # They give a row its usual size.


def go_live(store: Store, run: Tournament, number: int, version: int) -> Entrant:
    name, files = f"m{number:02}", {"bot.py": BOT.format(number=number, version=version).encode()}
    bot = Bot(name, Snapshot("bot.py", files, frozenset()), upload_origin(name, "bot.py"))
    added = submissions.add_submission(store, name, bot.origin, number + 1)
    save_bot(store, bot)
    league.save_entries(store, run, [Entry(TABLE.id, bot.entrant, bot.origin)])
    live = replace(added, status="live", version=bot.entrant.version, pace=0.003)
    submissions.settle_submission(store, live, "")
    return bot.entrant


def play(store: Store, run: Tournament, field: list[Entrant], first_round: int, matches: int) -> int:
    """Returns the next free round."""
    luck, stop = random.Random(1), first_round + matches // 2 // MOST_DEALS * MOST_DEALS
    for start in range(first_round, stop, MOST_DEALS):
        members, pairing = tuple(sorted(luck.sample(field, 2))), []
        seed = run.seed_for(members)
        for round_ in range(start, start + MOST_DEALS):
            for seating in seatings_of(TABLE, members):
                seats = [members[index] for index in seating.order(round_)]
                place = (run.id, seed, round_, seating.lineup, seating.rotation, seats)
                result = (luck.choice([[0, 1], [1, 0]]), [2, 1], [40, 40], [[900, 90]] * 2, _MOVES)
                pairing.append(
                    Match(
                        match_id(TABLE, seed, round_, seats, "tournament"),
                        TABLE,
                        "tournament",
                        *place,
                        *result,
                    )
                )
        league.save_pairing(store, run.id, pairing)
    return stop


def build(db: Path, generations: int, matches_each: int) -> None:
    arena.add_members([f"m{number:02}" for number in range(MEMBERS)], db=db)
    with open_store(db, create=True) as store:
        run, next_round = open_league(store, league.LeagueSettings([TABLE]), []), 0
        with store.writing():
            veteran = go_live(store, run, 0, 0)
        for version in reversed(range(generations)):
            with store.writing():
                field = [veteran, *(go_live(store, run, number, version) for number in range(1, MEMBERS))]
                next_round = play(store, run, field, next_round, matches_each)


def measure(folder: Path) -> dict[str, float]:
    def cpu_seconds() -> float:
        began = time.process_time()
        arena.read_ratings(db=folder / "arena.db")
        return time.process_time() - began

    figures = {"Leaderboard from the database, CPU s": min(cpu_seconds() for _ in range(3))}
    with serving(folder) as server:
        while True:
            try:
                assert server.json("/api/ratings")
                break
            except TimeoutError:
                continue
        figures["From the start to the first answer, CPU s"] = sum(server.process.cpu_times()[:2])
        waits = []
        for _ in range(200):
            began = time.perf_counter()
            server.json("/api/ratings")
            waits.append(time.perf_counter() - began)
            time.sleep(0.05)
        figures["GET /api/ratings, median ms"] = 1000 * statistics.median(waits)
        figures["The server's memory after that, MB"] = server.megabytes()
        figures["Versions"] = server.count("SELECT count(*) FROM bots")
        figures["Matches"] = server.count("SELECT count(*) FROM matches")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=1000)
    parser.add_argument("--matches", type=int, default=1_000_000)
    given = parser.parse_args()
    generations, columns = -(-(given.versions - 1) // (MEMBERS - 1)), []
    for count in (1, generations):
        with tempfile.TemporaryDirectory() as scratch:
            build(Path(scratch, "arena.db"), count, given.matches // generations + 2 * MOST_DEALS)
            columns.append(measure(Path(scratch)))
    print("| | New | Old | Ratio |\n|---|---|---|---|")
    for title, new in columns[0].items():
        print(f"| {title} | {new:,.2f} | {columns[1][title]:,.2f} | {columns[1][title] / new:.2f} |")


if __name__ == "__main__":
    main()
