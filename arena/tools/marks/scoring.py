"""One row a submission, from one tournament's played matches. docs/reference/marks.md has the rules."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import hypot
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from typing import Literal

from arena.core.errors import UsageError
from arena.ratings.summary import PlayedScore, Totals
from arena.ratings.tally import Tally
from arena.records.defaults import DB
from arena.records.matches import Entrant, Table, labels_of
from arena.records.params import values_text
from arena.records.settings import AnyPath
from arena.records.tournament import Entry, Tournament
from arena.store.database import Store, open_store
from arena.store.league.leagues import league_ids
from arena.store.ratings import current_tally, run_tally_among
from arena.store.tournaments import file_hashes, find_tournament, load_tournaments
from arena.tools.results.reading import stored_game

MarkStatus = Literal["rated", "withdrawn", "replaced", "failed"]

_OUTDATED = "was edited, and this is the mark of its earlier version"


@dataclass(frozen=True)
class Mark:
    bot: str
    version: str | None
    status: MarkStatus
    reason: str | None
    place: int | None = None
    score: float | None = None
    interval: tuple[float, float] | None = None
    faults: int = 0
    against: dict[str, float | None] = field(default_factory=dict)
    same_as: list[str] = field(default_factory=list)
    matches: int = 0
    games: dict[str, float | None] = field(default_factory=dict)
    tournament: int = 0

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.bot, self.version or "")


@dataclass(frozen=True)
class _Sheet:
    """One table's part of the marks."""

    table: Table
    entries: dict[Entrant, Entry]
    scores: dict[Entrant, PlayedScore]
    totals: dict[Entrant, Totals]
    full: int  # The matches of a submission that stayed.
    is_better: Callable[[Entrant, Entrant], bool]


def read_marks(game: str = "all", *, tournament: int | str = "last", db: AnyPath = DB) -> list[Mark]:
    """A row for each submission, the best first, and replaced versions after the rest. See `arena marks`."""
    with open_store(Path(db)) as store:
        return marks_of(store, run_to_mark(store, tournament), stored_game(store, game))


def run_to_mark(store: Store, typed: int | str) -> Tournament:
    """A league has no marks, so where it ran last, `last` means the final that was played for it."""
    run, leagues = find_tournament(store, typed), league_ids(store)
    if run.id not in leagues:
        return run
    later = (each for each in load_tournaments(store) if each.id > run.id and each.id not in leagues)
    final = max((each for each in later if not each.void), key=attrgetter("turn"), default=None)
    if final and str(typed).strip() != str(run.id):
        return final
    remedy = (
        f"its final has them: --tournament {final.id}"
        if final
        else "play a final with `arena tournament --live`"
    )
    raise UsageError(
        f"tournament {run.id} is a league, whose bots met different rivals, so it has no marks; {remedy}"
    )


def marks_of(store: Store, run: Tournament, game: str | None = None) -> list[Mark]:
    tables = [table for table in run.tables if game in (None, table.game)]
    if not tables:
        played = ", ".join(table.game for table in run.tables)
        raise UsageError(f"tournament {run.id} did not play {game}; give --game one of {played}")
    replaced = replacements(run)
    with store.atomic():
        sheets = [_sheet(store, run, table, replaced) for table in tables]
    entrants = sorted({entry.entrant for entry in run.entries}.difference(run.against))
    twins = _twins(store, [*entrants, *run.against])
    marks = [replace(_mark(run, each, sheets, replaced), same_as=twins[each]) for each in entrants]
    marks.sort(key=lambda mark: (mark.status != "rated", _by_score(mark)))
    return sorted(_placed(marks, run, sheets), key=_by_score)


def _by_score(mark: Mark) -> tuple[bool, bool, float]:
    """A version that has been replaced is nobody's mark, so it stands apart."""
    return mark.score is None, mark.status == "replaced", -(mark.score or 0)


def why_not_final(run: Tournament) -> str | None:
    """A warning for whoever is about to hand these marks out."""
    if run.void:
        return f"Warning: tournament {run.id} is void; --tournament ID gives another run's marks."
    if not run.finished:
        return (
            f"Warning: tournament {run.id} is unfinished, so these marks are not final; see `arena resume`."
        )
    if names := sorted({entrant.name for entrant in _edited(run)}):
        return (
            f"Warning: these bots were edited, and have the mark of an earlier version: {', '.join(names)}. "
            "To mark the new ones, repeat the tournament with its --seed."
        )
    return None


def _edited(run: Tournament) -> set[Entrant]:
    return {entry.entrant for entry in run.entries if entry.edited}.difference(run.against)


def replacements(run: Tournament) -> dict[Entrant, Entrant]:
    """Each version that an extension has followed with another, and that other."""
    entered = attrgetter("turn", "joined")
    ordered = sorted(run.playing(), key=lambda entry: (not entry.removed, entered(entry)))
    latest = {entry.entrant.name: entry for entry in ordered}
    return {
        entry.entrant: last.entrant
        for entry in run.playing()
        if (last := latest.get(entry.entrant.name)) and entered(last) > entered(entry)
        if entry.entrant != last.entrant and entry.entrant not in run.against
    }


def _sheet(store: Store, run: Tournament, table: Table, replaced: dict[Entrant, Entrant]) -> _Sheet:
    """A bot that left early met only some of the rest, so its matches count in its own row alone."""
    entries = {entry.entrant: entry for entry in run.entries if entry.table_id == table.id}
    dropped = run.dropped_opponents()
    everyone = [entry.entrant for entry in run.playing(table) if entry.entrant not in dropped]
    stayed = [each for each in everyone if entries[each].status == "rated" and each not in replaced]
    left = [each for each in everyone if each not in stayed]
    whole = (
        run_tally_among(store, table, run.id, everyone) if dropped else current_tally(store, table, run.id)
    )
    among = run_tally_among(store, table, run.id, stayed) if left else whole
    fixed = run.against or run.gauntlet

    def scores(tally: Tally, bots: Sequence[Entrant]) -> dict[Entrant, PlayedScore]:
        found = tally.marks((bot for bot in bots if bot not in run.gauntlet), fixed or everyone)
        return found | tally.marks((bot for bot in bots if bot in run.gauntlet), run.against or everyone)

    totals = {each.entrant: each for each in whole.totals() if each.entrant in left}
    totals |= {each.entrant: each for each in among.totals()}
    return _Sheet(
        table,
        entries,
        scores(among, stayed) | scores(whole, left),
        totals,
        max((totals[each].matches for each in stayed if each in totals and each not in fixed), default=0),
        lambda bot, rival: (among if bot in stayed else whole).is_better(bot, rival, fixed or everyone),
    )


def _mark(run: Tournament, bot: Entrant, sheets: Sequence[_Sheet], replaced: dict[Entrant, Entrant]) -> Mark:
    statuses = {sheet.entries[bot].status for sheet in sheets if bot in sheet.entries}
    status: MarkStatus = (
        "withdrawn" if "withdrawn" in statuses else "rated" if "rated" in statuses else "failed"
    )
    reasons = [_OUTDATED] * (bot in _edited(run)) + _reasons(run, bot, sheets)
    if bot in replaced:
        status, reasons = "replaced", [f"version {replaced[bot].version} took its place"]
    if status != "failed" and (run.void or not run.finished):
        reasons.append(f"tournament {run.id} is {'void' if run.void else 'unfinished'}")
    played = [sheet.scores[bot] for sheet in sheets if bot in sheet.scores]
    totals = [sheet.totals[bot] for sheet in sheets if bot in sheet.totals]
    fixed = run.against or run.gauntlet
    score, interval = _over_games(played, len(sheets)) if played else (None, None)
    return Mark(
        bot.name,
        bot.version or None,
        status,
        "; ".join(reasons) or None,
        score=score,
        interval=interval,
        faults=sum(each.faults for each in totals),
        against={
            name: _against(bot, each, sheets) for name, each in zip(labels_of(fixed), fixed, strict=True)
        },
        matches=sum(each.matches for each in totals),
        games={
            sheet.table.game: _tidy(sheet.scores[bot].score) if bot in sheet.scores else None
            for sheet in sheets
        },
        tournament=run.id,
    )


def _against(bot: Entrant, rival: Entrant, sheets: Sequence[_Sheet]) -> float | None:
    """Over the rival's games. As in the score, one that the bot did not play earns it nothing."""
    played = [sheet.scores[bot].against for sheet in sheets if bot in sheet.scores]
    shares = [each[rival] for each in played if rival in each]
    missed = sum(bot not in sheet.scores and rival in sheet.totals for sheet in sheets)
    return _tidy(fmean(shares + [0.0] * missed)) if shares else None


def _reasons(run: Tournament, bot: Entrant, sheets: Sequence[_Sheet]) -> list[str]:
    """For all that is missing from its row. One that holds in every game is given once."""
    games: dict[str, list[str]] = defaultdict(list)
    dropped = run.dropped_opponents()
    due = [each for each in run.against if each not in dropped]
    for sheet in sheets:
        entry, played = sheet.entries.get(bot), sheet.scores.get(bot)
        unmet = [each.name for each in due if played and each not in played.against]
        for reason in (
            entry.reason if entry else "does not play this game",
            "has no rated match against a bot that stayed"
            if entry and not (entry.reason or played)
            else None,
            f"has no rated match against {', '.join(unmet)}" if unmet else None,
            _shortfall(sheet, bot) if played else None,
        ):
            if reason:
                games[reason].append(sheet.table.game)
    reasons = [
        text if len(at) == len(sheets) else f"in {', '.join(at)}: {text}" for text, at in games.items()
    ]
    if dropped and any(bot in sheet.scores for sheet in sheets):
        reasons.append(f"no score counts {', '.join(each.name for each in dropped)}, which was taken out")
    if _has_other_opponents(run, bot):
        reasons.append("has no place, since the others' scores are against it")
    return reasons


def _shortfall(sheet: _Sheet, bot: Entrant) -> str | None:
    """A bot that began well and then only crashed can outscore one that played to the end."""
    matches = sheet.totals[bot].matches
    if sheet.entries[bot].status != "withdrawn" or not sheet.scores[bot].score or matches >= sheet.full:
        return None
    return f"its score covers only {matches:,} matches, where a bot that stayed has {sheet.full:,}"


def _has_other_opponents(run: Tournament, bot: Entrant) -> bool:
    return bot in run.gauntlet and not run.against


def _over_games(played: Sequence[PlayedScore], games: int) -> tuple[float, tuple[float, float]]:
    """The mean, in which a missing game earns nothing. Games share no deal, so errors add as squares."""
    if games == 1:
        return _tidy(played[0].score), played[0].interval
    score = _tidy(sum(each.score for each in played) / games)
    below, above = (hypot(*(each.interval[end] - each.score for each in played)) / games for end in (0, 1))
    return score, (score - below, score + above)


def _tidy(share: float) -> float:
    """So that equal results are equal numbers, in whatever order they were added up."""
    return round(share, 12)


def _twins(store: Store, entrants: Sequence[Entrant]) -> dict[Entrant, list[str]]:
    """For each, the other bots whose files have the same contents, whatever those are called."""
    contents = {each: file_hashes(store, each.version) or each.version for each in entrants if each.version}
    names = defaultdict(set)
    for entrant, content in contents.items():
        names[content, values_text(entrant.params)].add(entrant.name)
    return {
        each: sorted(names[contents[each], values_text(each.params)] - {each.name}) if each.version else []
        for each in entrants
    }


def _placed(marks: Sequence[Mark], run: Tournament, sheets: Sequence[_Sheet]) -> list[Mark]:
    """A row shares the place above it, unless the first row with that place is shown to be better."""

    def is_better(first: Mark, mark: Mark) -> bool:
        assert first.score is not None and first.interval and mark.score is not None and mark.interval
        if first.status != mark.status or first.score == mark.score:
            return first.status != mark.status
        if len(sheets) == 1:
            return sheets[0].is_better(first.entrant, mark.entrant)
        return first.score - mark.score > hypot(
            first.score - first.interval[0], mark.interval[1] - mark.score
        )

    placed: list[Mark] = []
    first: Mark | None = None
    above: Mark | None = None
    count = 0
    for mark in marks:
        if (
            mark.score is not None
            and mark.status != "replaced"
            and not _has_other_opponents(run, mark.entrant)
        ):
            count += 1
            level = above and (above.status, above.score) == (mark.status, mark.score)
            if first is None or (not level and is_better(first, mark)):
                first = replace(mark, place=count)
            mark = above = replace(mark, place=first.place)
        placed.append(mark)
    return placed
