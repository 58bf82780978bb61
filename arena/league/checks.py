"""Building a newcomer and trying it in each game, before it may replace anyone."""

import re
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import monotonic

from arena.core.errors import UsageError
from arena.core.text import counted, printable
from arena.engine.entrants.finder import Submission
from arena.engine.entrants.preparation import open_roster
from arena.engine.entrants.roster import Readiness, Roster, unclaimed
from arena.engine.entrants.trial import why_no_answer
from arena.games.registry import open_game
from arena.hosting.finding.archives import unpack
from arena.hosting.finding.folders import Location, location_at
from arena.hosting.finding.reader import BotReader
from arena.hosting.finding.snapshot import take_snapshot
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.host import Host
from arena.league.client import NAMED_SCRIPT
from arena.records.limits import MIB
from arena.records.matches import Fault, Table
from arena.records.seeds import checked_seed
from arena.records.settings import Settings
from arena.records.tournament import UPLOADED, Entry
from arena.tools.check.run import Trial, play_deals
from arena.views.matches import fault_text

MAX_UNPACKED = 64 * MIB  # The server holds every live bot's files in memory.

_LONGEST_FILE_NAME = 60
_MOST_DEALS = 2
_SLOW_CHECK = 2.0


@dataclass(frozen=True)
class CheckResult:
    entries: Sequence[Entry]  # One a table. None at all for a file that is only a neighbour's helper.
    log: str
    pace: float  # Seconds that a match took it.


def upload_origin(member: str, file_name: str) -> str:
    """Looks like a path, for tracebacks, and leads nowhere."""
    stem, dot, suffix = re.split(r"[/\\]", file_name)[-1].rpartition(".")
    stem, suffix = (stem, suffix) if dot else (suffix, "")
    name = _plain(stem)[-_LONGEST_FILE_NAME:].lstrip(".-") or "bot"
    return f"{UPLOADED}{_plain(member)}/{name}{dot * bool(suffix)}{_plain(suffix)[:10]}"


def _plain(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", text.encode()[:200].decode(errors="ignore"))


def unpacked(member: str, origin: str, file: Path, settings: Settings) -> Submission:
    """The bot in an uploaded script or archive, which lies alone in its folder."""
    source = Location(member, Path(origin))
    try:
        if script := _named_script(file):
            unpack(file, folder := file.with_name(f"{file.name}-files"))
            snapshot = take_snapshot(folder / script, confined=True)
        else:
            with BotReader(trial=partial(why_no_answer, open_roster, settings)) as reader:
                snapshot = reader.take(location_at(file)).snapshot
    except UsageError as error:
        return Submission(source, None, printable(str(error).replace(f"{file.parent}/", "")))
    if sum(map(len, snapshot.files.values())) > MAX_UNPACKED:
        problem = (
            f"it unpacks to more than {MAX_UNPACKED // MIB} MiB; leave out what it does not need to play"
        )
        return Submission(source, None, problem)
    return Submission(source, snapshot)


def _named_script(file: Path) -> str:
    """The one that `arena submit` was given, if it has zipped it with its neighbours."""
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(file) as archive:
        name = archive.comment.removeprefix(NAMED_SCRIPT).decode(errors="replace")
        if (
            archive.comment.startswith(NAMED_SCRIPT)
            and name in archive.namelist()
            and name == Path(name).name != ".."
        ):
            return name
    return ""


def check(
    roster: Roster,
    submission: Submission,
    tables: Sequence[Table],
    supervisor: Supervisor,
    heartbeat: Heartbeat,
) -> CheckResult:
    trials: dict[str, Trial] = {}
    paces = [0.0]

    def play(table: Table, host: Host) -> Fault | None:
        trials[table.id] = trial = Trial(table, checked_seed(None))
        began = monotonic()
        play_deals(trial, host, open_game(table), _MOST_DEALS)
        paces.append(0.0 if trial.fault else _pace(trial, monotonic() - began))
        return trial.fault

    readiness: Readiness = {table.id: submission.problem for table in tables}
    if not submission.problem:
        roster.check_values(submission.bot, tables, supervisor, heartbeat)
        readiness = roster.try_out(submission.bot, tables, supervisor, heartbeat, play)
    if submission.location.imported and not submission.named and not trials:
        return CheckResult([], "", 0.0)
    entries: list[Entry] = []
    lines = []
    for table in tables:
        trial, reason = trials.get(table.id), readiness.get(table.id, unclaimed(table))
        if trial and trial.fault:
            reason = fault_text(submission.entrant.name, trial.fault, printable)  # Lists show its first line.
        if trial and not reason:
            lines.append(
                f"{table.game}: passed, with {counted(trial.decisions, 'move')}; "
                f"the slowest took {trial.slowest:.3f} s of {table.move_time:g} s."
            )
        else:
            is_new = all(reason != earlier.reason for earlier in entries)
            lines.append(f"{table.game}: {reason if is_new else 'failed in the same way.'}")
        entry = Entry(table.id, submission.entrant, str(submission.location.path))
        entries.append(replace(entry, status="failed", reason=reason) if reason else entry)
    return CheckResult(entries, "\n".join(lines), max(paces))


def why_rejected(outcome: CheckResult, tables: Sequence[Table], played_before: Sequence[str]) -> str | None:
    """It must pass somewhere, and wherever the live version plays, unless it gives that game up."""
    by_id = {table.id: table for table in tables}
    failed = [each for each in outcome.entries if each.reason not in (None, unclaimed(by_id[each.table_id]))]
    if all(entry.reason for entry in outcome.entries):
        return (failed or outcome.entries)[0].reason
    lost = (entry for entry in failed if entry.table_id in played_before)
    return next((f"in {by_id[entry.table_id].game}, {entry.reason}" for entry in lost), None)


def why_sitting_out(failures: Mapping[str, str | None], tables: Sequence[Table]) -> str | None:
    """To leave out a game by choice is no news, unless it leaves the bot with none."""
    out = [table for table in tables if failures[table.id]]
    unwilling = [table for table in out if failures[table.id] != unclaimed(table)]
    if not (told := out if len(out) == len(tables) else unwilling):
        return None
    return f"sits out {', '.join(table.game for table in told)}: {failures[(unwilling or out)[0].id]}"


def _pace(trial: Trial, seconds: float) -> float:
    """A slow bot's trial is cut short, and most of a quick one's is not its own time."""
    if seconds > _SLOW_CHECK and trial.matches == 1 and trial.slowest * trial.decisions > _SLOW_CHECK / 2:
        return seconds
    return min(seconds, trial.slowest * trial.decisions) / trial.matches
