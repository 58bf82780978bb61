"""The real API, store and scheduler, with a formula in place of the bots' processes."""

import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import Mock, patch

import trio

import arena
from arena.core.identity import digest
from arena.engine import blocking
from arena.engine.entrants.roster import Roster
from arena.engine.workers.batch import Receipt
from arena.records.matches import Fault, Match, match_id
from arena.store.database import open_store
from arena.tools.tournament import extend, resume
from arena.tools.tournament import start as tournament
from tests.engine.scheduling.fakes import FakeExecutor

LITTLE = arena.Limits(memory=64 << 20)


class Killed(Exception):
    """Ends a run before it can store its withdrawals and ratings."""


def manner(bot):
    """What `Course.write` put in its file."""
    [content] = bot.snapshot.files.values()
    return content.decode().split()[1:]


class Formula(FakeExecutor):
    def __init__(self, course, roster):
        super().__init__()
        self.course, self.bots = course, roster.bots

    async def play(self, batch, deliver):
        for round_ in batch.rounds:
            await trio.lowlevel.checkpoint()
            self.course.life -= 1
            if self.course.life < 0:
                raise Killed
            deliver([self.match(batch, round_)])
        return Receipt(logs=[(each, f"log of {each}\n") for each in batch.seating.members])

    def match(self, batch, round_):
        seating, table = batch.seating, batch.seating.table
        entrants = [seating.members[index] for index in seating.order(round_)]
        scores, faults = [], []
        for seat, entrant in enumerate(entrants):
            skill, habit = manner(self.bots[entrant])
            falls = {"crasher": True, "hungry": batch.limits == LITTLE, "tiring": round_ >= 2}.get(habit)
            luck = int(digest("luck", batch.seed, table.game, round_, seat), 16) % 6
            scores.append(-1 if falls else int(skill) + luck)
            faults += [Fault(seat, "crash", "fell", 1)] if falls else []
        ranks = [sum(other > score for other in scores) for score in scores]
        return Match(
            *(match_id(table, batch.seed, round_, entrants, batch.kind), table, batch.kind, batch.tournament),
            *(batch.seed, round_, seating.lineup, seating.rotation, entrants, ranks, scores),
            *([1] * len(ranks), [[1, 1]] * len(ranks), [0] * len(ranks), faults),
        )


class Course:
    def __init__(self, path):
        self.path, self.db = path, path / "results" / "arena.db"
        self.life = float("inf")  # Matches until the kill.

    def write(self, name, skill=0, habit="sound", folder="class"):
        path = self.path / folder / f"{name}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"# {skill} {habit}\n")
        return path

    def run(self, game="fika", *, against=(), **settings):
        settings = {"rounds": 4, "folders": [] if "bots" in settings else [self.path / "class"], **settings}
        staff = [self.path / each for each in against]
        return arena.run_tournament(game, against=staff, jobs=1, db=self.db, **settings)

    def extend(self, **settings):
        return arena.extend_tournament("last", jobs=1, db=self.db, **settings)

    def marks(self, **which):
        return {mark.bot: mark for mark in reversed(arena.read_marks(db=self.db, **which))}

    def view(self):
        with open_store(self.db) as store:
            return store.execute("SELECT bot, version, score FROM leaderboard").fetchall()

    def matches(self, **which):
        return list(arena.read_matches(db=self.db, **which))


def _try_out(roster, bot, tables, *_):
    roster.bots[bot.entrant] = bot
    roster.installer._decide_trust(bot)
    habit = manner(bot)[1]
    claimed = [table for table in tables if habit != "cafe" or table.game == "fika"]
    return {table.id: "SyntaxError" if habit == "broken" else None for table in claimed}


@contextmanager
def open_course():
    @contextmanager
    def connect(_):
        yield Mock(side_effect=lambda roster: Formula(course, roster))

    with ExitStack() as stack:
        course = Course(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.enter_context(patch.object(Roster, "try_out", _try_out))
        stack.enter_context(patch.object(blocking, "_LOOK_INTERVAL", 0.005))
        for module in (tournament, resume, extend):
            stack.enter_context(patch.object(module, "connect", connect))
        yield course
