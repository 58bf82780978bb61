"""What a report tells, read from the store. All that is private is left out here, or nowhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.core.errors import UsageError
from arena.core.text import counted
from arena.ratings.summary import RankBy
from arena.records.matches import Entrant, Match
from arena.records.seeds import is_fresh
from arena.records.tournament import Tournament
from arena.store.database import Store
from arena.store.labels import version_labels
from arena.store.leaderboard import Leaderboard, Rating, read_leaderboards
from arena.store.matches import count_matches, find_match
from arena.store.tournaments import find_tournament, load_tournaments
from arena.tools.report.absences import absences
from arena.tools.report.disguise import Disguise
from arena.tools.report.logs import Log, cut_to_fit, fault_logs, run_logs
from arena.tools.report.selection import FaultCount, Meeting, Pair, Scope, fault_counts, first_meetings
from arena.tools.results.reading import stored_game
from arena.views.ratings import labels, rated_rows
from arena.views.text import clock_time
from arena.views.web.captions import Caption, ShortNames, caption_of

_MOST_LISTED_A_PAIR = 20
_MOST_LISTED = 24_000


class Remark(NamedTuple):
    """On a bot that is missing from the ratings, or stands there with a caveat."""

    entrant: Entrant
    words: str
    explained_in: int | None  # The run whose log says more.


class RunFacts(NamedTuple):
    title: str
    facts: Mapping[str, str]


@dataclass(frozen=True)
class Section:
    """One table's part of the page. Hidden bots are in disguise throughout."""

    board: Leaderboard
    caption: Caption
    rows: Sequence[Rating]
    names: Mapping[Entrant, str]
    meetings: Mapping[Pair, Sequence[Meeting]]
    faults: Sequence[FaultCount]
    remarks: Sequence[Remark]
    hidden: frozenset[Entrant]
    fixed: frozenset[Entrant]  # The fixed opponents, if every pair is one of them and another bot.


@dataclass(frozen=True)
class Contents:
    sections: Sequence[Section]
    runs: Sequence[RunFacts]
    tournament: int | None  # None: all.
    rank_by: RankBy
    named_matches: Sequence[Match]
    logs: Sequence[Log] | None  # None: not asked for.
    short: ShortNames
    labels: Mapping[Entrant, str]  # Of versions.


def read_contents(
    store: Store,
    game: str,
    tournament: str | None,
    match_ids: Sequence[str],
    logs: bool,
    rank_by: RankBy,
    disguise: Disguise,
) -> Contents:
    named = named_matches(store, match_ids, disguise)
    only = None if tournament is None else find_tournament(store, tournament)
    boards = read_leaderboards(store, game=stored_game(store, game), tournament=only, rank_by=rank_by)
    shown = [board.table.id for board in boards]
    held = [only] if only else load_tournaments(store)
    held = [run for run in held if any(table.id in shown for table in run.tables)]
    runs = [run for run in held if only or not run.void]
    pairs = sum(len(board.head_to_head) for board in boards) // 2
    listed = max(1, min(_MOST_LISTED_A_PAIR, _MOST_LISTED // max(pairs, 1)))
    sections = [
        _section(store, board, scope_of(board, held, whole_schedule=bool(only)), runs, listed, disguise)
        for board in boards
    ]
    everyone = [entry.entrant for run in runs for entry in run.entries]
    everyone += (entrant for match in named for entrant in match.entrants)
    return Contents(
        sections,
        [run_facts(store, run, disguise) for run in runs],
        only.id if only else None,
        rank_by,
        named,
        _logs(store, runs, sections, named, disguise) if logs else None,
        ShortNames(map(disguise, everyone)),
        version_labels(store),
    )


def named_matches(store: Store, match_ids: Sequence[str], disguise: Disguise) -> list[Match]:
    named = {match.id: match for match in (find_match(store, typed) for typed in match_ids)}
    for match in named.values():
        if disguise.hides(*match.entrants):
            raise UsageError(
                f"a hidden bot played in match {match.id}, so a replay would show its moves; "
                "leave out that --match, or show the bot with --unhide in place of any --hide"
            )
    return list(named.values())


def scope_of(board: Leaderboard, runs: Sequence[Tournament], *, whole_schedule: bool) -> Scope:
    return Scope(board.table.id, frozenset(row.entrant for row in board.ratings), runs, whole_schedule)


def run_facts(store: Store, run: Tournament, disguise: Disguise) -> RunFacts:
    """Never its seed."""

    def listed(entrants: Sequence[Entrant]) -> str:
        return ", ".join(sorted({disguise(entrant).name for entrant in entrants}))

    formats = [f"gauntlet of {listed(run.gauntlet)}"] if run.gauntlet else []
    formats += [f"each bot against {listed(run.against)}"] if run.against else []
    fresh = "the same for all who face one fixed opponent" if run.against else "fresh for each line-up"
    facts = {
        "Started": f"{run.created[:16].replace('T', ' ')} UTC",
        "Games": ", ".join(table.game for table in run.tables),
        "Format": "; ".join(formats) or "round-robin",
        "Deals": fresh if is_fresh(run.seed) else "shared by all line-ups",
        "Bots entered": f"{len({entry.entrant for entry in run.entries}):,}",
        "Rounds": f"{run.rounds:,}" if run.rounds else "",
        "Time allowed": clock_time(run.duration) if run.duration else "",
        "Matches": f"{count_matches(store, run.id):,}",
        "Start-up limit": f"{run.limits.startup_time:g} s",
        "Memory limit": f"{run.limits.memory // 2**20:,} MiB",
        "Core limit": counted(run.limits.cores, "core") if run.limits.cores else "",
        "Trusted bots": str(len(run.access.trusted) or "none"),
        "Arena": run.arena_version,
    }
    state = " (void)" if run.void else "" if run.finished else " (unfinished)"
    return RunFacts(f"Tournament {run.id}{state}", {label: fact for label, fact in facts.items() if fact})


def _section(
    store: Store, real: Leaderboard, scope: Scope, runs: Sequence[Tournament], listed: int, disguise: Disguise
) -> Section:
    board = disguise.board(real)
    pairs = dict.fromkeys(frozenset((pair.bot, pair.opponent)) for pair in real.head_to_head)
    meetings = {
        frozenset(map(disguise, pair)): list(map(disguise.meeting, met))
        for pair, met in first_meetings(store, scope, pairs, listed).items()
    }
    faults = [
        each._replace(entrant=disguise(each.entrant), example=disguise.meeting(each.example))
        for each in fault_counts(store, scope, disguise.hidden)
    ]
    remarks = [
        Remark(
            disguise(entry.entrant),
            words,
            run.id if entry.reason and not disguise.hides(entry.entrant) else None,
        )
        for run, entry, words in absences(real, runs)
    ]
    fixed = {entrant for run in runs for entrant in run.against} & scope.field
    return Section(
        board,
        caption_of(board.table),
        rated_rows(board),
        labels(board),
        meetings,
        # Sorted again, since a place among the real names would hint at a hidden one.
        sorted(faults, key=lambda each: each.entrant),
        sorted(remarks, key=lambda each: each.entrant),
        frozenset(disguise(entrant) for entrant in scope.field if disguise.hides(entrant)),
        frozenset(map(disguise, fixed) if all(len(pair & fixed) == 1 for pair in pairs) else ()),
    )


def _logs(
    store: Store,
    runs: Sequence[Tournament],
    sections: Sequence[Section],
    named: Sequence[Match],
    disguise: Disguise,
) -> list[Log]:
    examples = (find_match(store, each.example.id) for section in sections for each in section.faults)
    logs = run_logs(store, runs, [section.board.table.id for section in sections])
    rated = {row.entrant for section in sections for row in section.board.ratings}
    logs += (log._replace(current=log.entrant in rated) for log in fault_logs([*examples, *named], disguise))
    shown = [log for log in logs if not disguise.hides(log.entrant)]
    return cut_to_fit(sorted(shown, key=lambda log: (log.entrant.name, -(log.run or 0), not log.is_reason)))
