"""How large `arena report` makes its pages, and how long it takes, for 50 bots and a million matches.

No bot runs. Each deal is refereed a few times with random choices, and each pairing of that round stores one
of those playings, picked so that made-up strengths show. So the rows are synthetic, and all of them replay.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from random import Random

from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.games.registry import game_names, make_table, open_game
from arena.hosting.finding.snapshot import Bot, Snapshot
from arena.records.matches import Entrant, Match, Table, match_id
from arena.records.seating import seatings_of
from arena.records.tournament import Entry, Tournament, now
from arena.store.bots import save_bot
from arena.store.database import open_store
from arena.store.matches import save_matches
from arena.store.ratings import refresh_ratings
from arena.store.tournaments import save_tournament
from arena.tools.report import write_feedback, write_report

_PLAYINGS_A_DEAL = 6


def fill_store(db: Path, names: Sequence[str], tables: Sequence[Table], rounds: int, seed: str) -> None:
    """Store a finished round-robin in which earlier names tend to win."""
    bots = [Bot(name, Snapshot("bot.py", {"bot.py": name.encode()}, frozenset()), name) for name in names]
    strengths = {bot.entrant: 20 ** -(place / len(bots)) for place, bot in enumerate(bots)}
    entries = [Entry(table.id, bot.entrant, bot.origin) for table in tables for bot in bots]
    run, rng = Tournament(seed, list(tables), rounds, entries=entries, finished=now()), Random(seed)
    with open_store(db, create=True) as store:
        for bot in bots:
            save_bot(store, bot)
        save_tournament(store, run)
        for round_ in range(rounds):
            matches = [match for table in tables for match in _round(run, table, round_, strengths, rng)]
            save_matches(store, matches)
        for table in tables:
            refresh_ratings(store, table, run.id)


def _round(
    run: Tournament, table: Table, round_: int, strengths: Mapping[Entrant, float], rng: Random
) -> Iterator[Match]:
    game, playings = open_game(table), []
    for _ in range(_PLAYINGS_A_DEAL):
        referee = Referee(game, Deal(run.seed, table.game, round_))
        while referee.waiting:
            referee.answer({seat: rng.randrange(len(legal)) for seat, (_, legal) in referee.waiting.items()})
        playings.append((referee, referee.outcome()))
    for members in combinations(sorted(strengths), table.players):
        for seating in seatings_of(table, members):
            seated = [members[index] for index in seating.order(round_)]
            weights = [strengths[seated[outcome.ranks.index(0)]] for _, outcome in playings]
            referee, outcome = rng.choices(playings, weights)[0]
            yield Match(
                id=match_id(table, run.seed, round_, seated, "tournament"),
                table=table,
                kind="tournament",
                tournament=run.id,
                seed=run.seed,
                round=round_,
                lineup=seating.lineup,
                rotation=seating.rotation,
                entrants=seated,
                ranks=outcome.ranks,
                scores=outcome.scores,
                asked=referee.asked,
                thinking=[[asked * 200, rng.randrange(200, 9000)] for asked in referee.asked],
                choices=referee.choices,
                details=outcome.details,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=50)
    parser.add_argument("--matches", type=int, default=1_000_000, help="at least this many, in whole rounds")
    parser.add_argument("--keep", type=Path, help="a folder to keep the store in, and to take it from later")
    arguments = parser.parse_args()
    tables = [make_table(game) for game in game_names()]
    a_round = len(tables) * arguments.bots * (arguments.bots - 1)
    rounds = -(-arguments.matches // a_round)
    with tempfile.TemporaryDirectory() as scratch:
        db = (arguments.keep or Path(scratch)) / f"{arguments.bots}-bots-{rounds}-rounds.db"
        if not db.exists():
            fill_store(db, [f"student-{number:02}" for number in range(arguments.bots)], tables, rounds, "1")
        began = time.process_time()
        written = write_report(db.with_suffix(".html"), db=db, say=print)
        print(
            f"{arguments.bots} bots, {len(tables)} tables, {rounds * a_round:,} matches: "
            f"{written.size / 1e6:.2f} MB, {written.replays} replays, "
            f"{time.process_time() - began:.1f} s of CPU"
        )
        began = time.process_time()
        _, pages, replays = write_feedback(db.with_suffix(".pages"), db=db, say=print)
        largest = max(page.stat().st_size for page in pages)
        print(
            f"--per-bot: {len(pages)} pages of at most {largest / 1e6:.2f} MB, "
            f"{replays} replays, {time.process_time() - began:.1f} s of CPU"
        )


if __name__ == "__main__":
    main()
