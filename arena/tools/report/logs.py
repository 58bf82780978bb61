"""What bots wrote, for the pages that may show it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.records.matches import Entrant, Fault, Match
from arena.records.reference import SHORT_ID
from arena.records.tournament import Tournament
from arena.store.database import Store
from arena.store.tournaments import load_logs
from arena.tools.report.absences import latest_entries
from arena.tools.report.disguise import Disguise

_CHARACTERS = 400_000  # In one page. Escaping may make them five times as many bytes.
_ENDINGS = {"failed": "why it was left out", "withdrawn": "why it was withdrawn"}


class Log(NamedTuple):
    entrant: Entrant
    run: int | None
    about: str
    text: str
    current: bool = True  # False if the bot has entered a later run.
    is_reason: bool = False
    fault: str = ""  # MATCH:SEAT, if it tells of one.


def run_logs(store: Store, runs: Sequence[Tournament], table_ids: Sequence[str]) -> list[Log]:
    """The latest stderr of each version, and its latest reasons for leaving."""
    latest = {(run.id, entry.entrant) for each in table_ids for run, entry in latest_entries(runs, each)}
    found: dict[tuple[Entrant, str, str], Log] = {}
    for run in sorted(runs, key=lambda run: run.turn):
        entries = [entry for entry in run.entries if entry.table_id in table_ids]
        entrants = {entry.entrant for entry in entries}
        for entrant, text in load_logs(store, run.id).items():
            if entrant in entrants:
                found[entrant, "stderr", ""] = Log(entrant, run.id, "stderr", text)
        for entry in entries:
            if entry.reason and (about := _ENDINGS.get(entry.status)):
                log = Log(entry.entrant, run.id, about, entry.reason, is_reason=True)
                found[entry.entrant, about, entry.reason] = log
    return [log._replace(current=(log.run, log.entrant) in latest) for log in found.values()]


def fault_logs(matches: Iterable[Match], disguise: Disguise) -> Iterator[Log]:
    for match in {match.id: match for match in matches}.values():
        for fault in match.faults:
            about = f"{fault.kind} in match {match.id[:SHORT_ID]}"
            text, place = fault_in_full(match, fault, disguise), f"{match.id}:{fault.seat}"
            yield Log(match.entrants[fault.seat], match.tournament, about, text, fault=place)


def fault_in_full(match: Match, fault: Fault, disguise: Disguise) -> str:
    request = "" if disguise.hides(*match.entrants) else fault.request  # It tells the other seats' moves.
    parts = {"Request": request, "Reply": fault.reply, "Stderr": fault.stderr}
    return "\n\n".join([*(f"{label}: {text}" for label, text in parts.items() if text), fault.message])


def cut_to_fit(logs: Sequence[Log]) -> list[Log]:
    """Each keeps its end. A reason keeps its first line too, which has the cause."""
    share = max(_CHARACTERS // max(len(logs), 1), 1)

    def cut(log: Log) -> Log:
        if len(log.text) <= share:
            return log
        start = log.text.partition("\n")[0][: share // 2] + "\n" if log.is_reason else ""
        return log._replace(text=f"{start}…{log.text[len(start) - share :]}")

    return list(map(cut, logs))
