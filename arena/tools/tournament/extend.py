"""Adding rounds, time or late bots to a stored tournament."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from arena.core.errors import UsageError
from arena.core.text import counted, loose_name
from arena.engine.entrants.finder import Submission
from arena.engine.entrants.naming import as_field
from arena.engine.entrants.preparation import finder_for, open_roster, save_admitted
from arena.engine.executors import connect
from arena.engine.scheduling.source import Progress
from arena.games.registry import game_name, make_table
from arena.records.defaults import DB
from arena.records.matches import Entrant
from arena.records.seeds import checked_seed, is_fresh, run_seed
from arena.records.settings import (
    AnyPath,
    Say,
    Settings,
    absolute_paths,
    check_length,
    make_settings,
)
from arena.records.tournament import Entry, Tournament
from arena.store.database import Store, open_store
from arena.store.matches import rounds_begun
from arena.store.names import entrants_in_run
from arena.store.shown import refuse_shown_deals
from arena.store.tournaments import find_tournament, save_tournament
from arena.tools.marks.scoring import replacements
from arena.tools.tournament.live import late_members
from arena.tools.tournament.playing import TournamentResult
from arena.tools.tournament.resume import continue_tournament


def extend_tournament(
    tournament: int | str,
    *,
    rounds: int | None = None,
    duration: float | None = None,
    bots: Sequence[AnyPath] = (),
    folders: Sequence[AnyPath] = (),
    without: Sequence[AnyPath] = (),
    trust: Sequence[AnyPath] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    jobs: int | None = None,
    cluster: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> TournamentResult:
    """Bring a tournament up to `rounds` in all, adding the named bots and any new ones in its folders."""
    check_length(rounds, duration)
    settings = make_settings(
        db, on_message, trust=trust, sandbox=sandbox, sandbox_allow=sandbox_allow, jobs=jobs, cluster=cluster
    )
    with open_store(settings.db) as store, connect(settings) as make_executor:

        def amend(run: Tournament) -> None:
            if run.live and folders:
                raise UsageError(
                    f"tournament {run.id} is a league's final, whose field is the members; "
                    "name another run with --extend ID, or add a bot with --with"
                )
            begun = rounds_begun(store, run.id)
            if rounds is not None and rounds < begun:
                raise UsageError(
                    f"tournament {run.id} has {counted(begun, 'round')} already, and --rounds is the total; "
                    f"give --rounds {begun + rounds} for {rounds} more"
                )
            _admit_late(store, run, bots, folders, settings.for_run(run))
            if rounds or duration or run.finished:
                run.rounds = rounds or (None if duration else run.rounds)
                run.duration, run.seconds = duration, 0.0 if duration else run.seconds
            run.finished = None
            save_tournament(store, run)

        number = find_tournament(store, tournament).id
        return continue_tournament(
            store,
            number,
            settings,
            make_executor,
            on_progress,
            amend,
            without=without,
            punctual=duration is not None,
        )


def _admit_late(
    store: Store, run: Tournament, bots: Sequence[AnyPath], folders: Sequence[AnyPath], settings: Settings
) -> None:
    finder = finder_for(store, settings)
    given = list(dict.fromkeys(absolute_paths(folders)))
    earlier = [folder for folder in run.folders if folder not in given]
    searched = [*(folder for folder in earlier if Path(folder).exists()), *given]
    for folder in earlier:
        finder.beside_class(Path(folder))
    playing = {entry.origin: entry.entrant for entry in run.playing()}
    every = [found for folder in searched for found in finder.in_folder(Path(folder))]
    found = _latest(_under_entered_names(every, playing))
    entrants = {entry.entrant for entry in run.playing()}
    named = [finder.find(str(bot), found) for bot in bots]
    newcomers: list[Submission] = []
    edited: dict[Entrant, Submission] = {}
    handed_in: dict[str, str] = {}
    for submission in (*found, *named):
        known = _entered_as(submission, playing, found)
        current = submission.renamed(known.plain.name) if known else submission
        if known:
            handed_in[known.plain.name] = current.entrant.version
        if current.entrant in entrants:
            if submission.named:
                _readmit(run, current.entrant, settings)
        elif known in run.against:
            if submission.named:
                raise UsageError(
                    f"{current.location.name} is a fixed opponent of tournament {run.id}, and was edited; "
                    "to play against its new version, start a new run with the same --seed"
                )
        elif known:
            edited[current.entrant] = current
        else:
            newcomers.append(submission)
    for each in edited.values():
        if not each.named:
            settings.say(
                f"{each.location.name} was edited, and plays on as it was; "
                "name it with --with to add the new version."
            )
    late = as_field(_latest(newcomers), {entrant.name for entrant in entrants})
    late += [*(each for each in edited.values() if each.named), *late_members(store, run)]
    with open_roster(settings.with_fields(given), [*run.entries, *late], run.id) as roster:
        entries = roster.admit(late, run.tables)
    run.access = roster.access
    run.folders = [*earlier, *given]
    asked = {
        each.entrant for each in late if each.named or any(map(each.location.path.is_relative_to, given))
    }
    entries = _less_barred(store, run, entries, asked, settings.say)
    run.enter(entries)
    _note_edits(run, handed_in)
    refuse_shown_deals(store, run)
    save_admitted(store, entries, roster, settings.say)
    for entrant in dict.fromkeys(entry.entrant for entry in entries if entry.status != "failed"):
        beside = ", beside its earlier version" * any(each.name == entrant.name for each in entrants)
        settings.say(f"{entrant} joins tournament {run.id}{beside}.")


def _note_edits(run: Tournament, handed_in: Mapping[str, str]) -> None:
    """So that the marks can say whose score is of an earlier version. `handed_in` has versions by name."""
    entered = {(entry.entrant.plain.name, entry.entrant.version) for entry in run.playing()}
    for index, entry in enumerate(run.entries):
        if entry.status != "failed" and (name := entry.entrant.plain.name) in handed_in:
            run.entries[index] = replace(entry, edited=(name, handed_in[name]) not in entered)


def _less_barred(
    store: Store, run: Tournament, entries: Sequence[Entry], asked: Collection[Entrant], say: Say
) -> list[Entry]:
    """A late file that nobody named must not keep the others from playing on."""
    barred = set()
    for entrant in dict.fromkeys(entry.entrant for entry in entries if entry.entrant not in asked):
        try:
            refuse_shown_deals(
                store, replace(run, entries=[each for each in entries if each.entrant == entrant])
            )
        except UsageError as error:
            barred.add(entrant)
            say(f"Warning: {entrant.name} is passed over, since {error}.")
    return [entry for entry in entries if entry.entrant not in barred]


def _under_entered_names(
    submissions: Sequence[Submission], playing: Mapping[str, Entrant]
) -> list[Submission]:
    """A student is known by the course site's folder or number, whatever the name is in today's export."""
    names = {}
    for each in submissions:
        for upload in each.location.uploads[:1]:
            for origin, entrant in playing.items():
                has_number = upload.lasting and entrant.name.endswith(f"_{upload.lasting}")
                if has_number or Path(origin).name == upload.path.name:
                    names[each.location.name] = entrant.name
    return [
        each.renamed(names.get(each.location.name, each.location.name)) if each.location.uploads else each
        for each in submissions
    ]


def _latest(submissions: Sequence[Submission]) -> list[Submission]:
    """Of a student who is in several exports, the last holds, and any that the user has named."""
    last = {each.entrant.name: each for each in submissions if each.location.uploads}
    return [
        each
        for each in submissions
        if each.named or not each.location.uploads or each is last[each.entrant.name]
    ]


def _entered_as(
    submission: Submission, playing: Mapping[str, Entrant], found: Sequence[Submission]
) -> Entrant | None:
    """A student stays the same in another export, or when ana.zip takes the place of ana.py."""
    location = submission.location
    if known := playing.get(str(location.path)):
        return known
    for origin, entrant in playing.items():
        if entrant.name == location.name:
            is_gone = all(str(each.location.path) != origin for each in found)
            if location.uploads or (is_gone and Path(origin).parent == location.path.parent):
                return entrant
    return None


def _readmit(run: Tournament, entrant: Entrant, settings: Settings) -> None:
    """Naming a bot again undoes --without, and makes this version its latest."""
    if any(entry.removed for entry in run.entries if entry.entrant == entrant):
        settings.say(f"{entrant} is back in tournament {run.id}.")
    elif entrant in replacements(run):
        settings.say(f"{entrant} is again the version that is marked in tournament {run.id}.")
    else:
        return
    for index, entry in enumerate(run.entries):
        if entry.entrant == entrant:
            back = replace(entry, status="rated", reason=None, removed=False) if entry.removed else entry
            run.entries[index] = replace(back, turn=0)


def changed_setting(run: Tournament, given: Mapping[str, Any]) -> str | None:
    """The first of `given`, named as in `run_tournament` or `Limits`, that differs from the run's."""
    table = run.tables[0]

    def same_options(options: Mapping[str, str]) -> bool:
        return make_table(table.game, table.variant, table.players, options).options == table.options

    def same_bots(typed: Sequence[str], entrants: Sequence[Entrant]) -> bool:
        def meant(text: str) -> set[Entrant]:
            inside = (
                entry for entry in run.entries if Path(entry.origin).is_relative_to(Path(text).absolute())
            )
            return {*entrants_in_run(run, text), *(entry.entrant for entry in inside)}.intersection(entrants)

        return all(map(meant, typed)) and set(entrants) == set().union(*map(meant, typed))

    tests: dict[str, Callable[[Any], bool]] = {
        "game": lambda game: (
            loose_name(game) == "all" or [game_name(game)] == [table.game for table in run.tables]
        ),
        "variant": lambda variant: loose_name(variant) == loose_name(table.variant),
        "options": same_options,
        "cores": lambda cores: (cores or None) == run.limits.cores,
        "seed": lambda seed: run.seed in (checked_seed(seed), run_seed(seed, "fresh")),
        "deals": lambda deals: is_fresh(run.seed) == (deals == "fresh"),
        "gauntlet": lambda bots: same_bots(bots, run.gauntlet),
        "against": lambda bots: same_bots(bots, run.against),
    }
    plain = {**table.fields(), **asdict(run.limits)}
    changed = (
        name
        for name, value in given.items()
        if not (tests[name](value) if name in tests else value == plain[name])
    )
    return next(changed, None)
