"""Who is missing from a table's ratings, or stands there with a caveat. No word of it is a bot's own."""

import builtins
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.records.tournament import Entry, Tournament
from arena.store.leaderboard import Leaderboard

# How a stored reason begins, and what that means.
_CAUSES = {
    "does not play ": "it does not play this game",
    "(cannot run )?its build step": "its build failed",
    "(needs the|runs) ": "a program that it needs is missing",
    "sent no `ready`": "it did not answer within the start-up limit",
    "used more than ": "it used too much memory as it started",
    "exited with code|was ended by|closed its stdout": "it crashed as it started",
    "wrote |answered `hello`": "its first line was not `ready`",
    "is an archive|is not a script": "it is not something that arena can run",
}
_PYTHONS_ERRORS = re.compile(
    rf"\b({'|'.join(name for name in vars(builtins) if name.endswith('Error'))})\b",
)


class Absence(NamedTuple):
    run: Tournament
    entry: Entry
    words: str  # They follow the bot's name.


def latest_entries(runs: Sequence[Tournament], table_id: str) -> list[tuple[Tournament, Entry]]:
    """Of each name, all the entries in the last run that it entered."""
    held = [(run, entry) for run in runs for entry in run.entries if entry.table_id == table_id]
    last = {entry.entrant.name: run.id for run, entry in sorted(held, key=lambda each: each[1].turn)}
    return [(run, entry) for run, entry in held if last[entry.entrant.name] == run.id]


def absences(board: Leaderboard, runs: Sequence[Tournament]) -> Iterator[Absence]:
    listed = {row.entrant for row in board.ratings}
    rated = {row.entrant for row in board.ratings if row.mu is not None}
    names = {entrant.name for entrant in listed}
    for run, entry in sorted(latest_entries(runs, board.table.id), key=lambda each: each[1].entrant):
        if entry.status == "failed":
            words = f"was left out of tournament {run.id}, because {cause_of_failure(entry)}."
            if any(entrant.name == entry.entrant.name for entrant in rated):
                words += " Its row is of " + (
                    "earlier runs." if entry.entrant in rated else "an earlier version."
                )
        elif entry.entrant not in listed and entry.entrant.name in names:
            continue  # A later version has taken its row.
        elif entry.status == "withdrawn":
            words = f"was withdrawn from tournament {run.id} {cause_of_withdrawal(entry)}."
        elif entry.entrant not in rated:
            words = "has no rated match against the versions in this table."
        else:
            continue
        yield Absence(run, entry, words)


def cause_of_withdrawal(entry: Entry) -> str:
    return "by the organiser" if entry.removed else "after too many faults in a row"


def cause_of_failure(entry: Entry) -> str:
    if not entry.entrant.version:
        return "no usable bot was found in it"
    first = (entry.reason or "").partition("\n")[0]
    cause = next((words for start, words in _CAUSES.items() if re.match(start, first)), "it did not start")
    error = _PYTHONS_ERRORS.search(first)
    return f"{cause} ({error[0]})" if error else cause
