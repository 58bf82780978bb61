"""`--live`: a league's members as the field of a final, under the league's settings."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from arena.core.errors import UsageError
from arena.core.text import loose_name
from arena.engine.entrants.finder import Submission
from arena.games.registry import game_class, game_name, game_names, make_table, tables_for, variant_name
from arena.hosting.finding.folders import Location
from arena.records.access import Access
from arena.records.defaults import MOVE_TIME
from arena.records.limits import Limits
from arena.records.matches import Table
from arena.records.settings import AnyPath, Say, Settings, absolute_paths, as_list
from arena.records.tournament import UPLOADED, Tournament
from arena.store.bots import load_bot
from arena.store.database import Store, open_if_there, open_store
from arena.store.league.leagues import LeagueSettings, latest_league
from arena.store.league.members import Account, accounts
from arena.store.league.submissions import submissions_with, uploads_of

NONE = "none"  # Given to a flag, it empties the list that the league has stored.


def league_settings(db: Path) -> LeagueSettings:
    """Those of a new league, which has no tables, if none was ever served."""
    with open_if_there(db) as store:
        league = latest_league(store)
    return league.settings if league else LeagueSettings()


def limits_like(stored: Limits, given: Limits | Mapping[str, Any] | None) -> Limits:
    """The stored limits, changed in a mapping's keys, or in the fields that are not at their defaults."""
    if isinstance(given, Limits):
        given = {name: value for name, value in asdict(given).items() if value != getattr(Limits, name)}
    return replace(stored, **(given or {}))


def access_like(stored: Access, trusts: bool, sandbox: bool, sandbox_allow: Sequence[AnyPath]) -> Access:
    """The stored access, changed only in what is given."""
    allowed = absolute_paths(typed_folders(sandbox_allow)) if sandbox_allow else stored.allowed
    kept = replace(stored, allowed=(), strict=stored.strict and not trusts)
    return kept | Access(tuple(allowed), strict=sandbox)


def typed_folders(sandbox_allow: Sequence[AnyPath]) -> list[AnyPath]:
    return [each for each in as_list(sandbox_allow) if str(each) != NONE]


def against_like(stored: Sequence[str], given: Sequence[AnyPath]) -> list[AnyPath]:
    if not given:
        refuse_gone("--against", stored)
    return [each for each in as_list(given or stored) if each != NONE]


def refuse_gone(flag: str, stored: Sequence[str]) -> None:
    for path in (Path(each.partition(":")[0]) for each in stored):
        if path.is_absolute() and not (path.exists() or any(map(Path.is_file, path.parents))):
            raise UsageError(f"the league's {flag} {path} is gone; put it back, or give {flag} its new path")


def tables_like(
    stored: Sequence[Table],
    game: str | None,
    variant: str | None,
    players: int | None,
    options: Mapping[str, str] | None,
    move_time: float | None,
    say: Say,
) -> list[Table]:
    """The stored tables, changed only in what is given."""
    players = players if players is not None else stored[0].players if stored else 2
    move_time = move_time if move_time is not None else stored[0].move_time if stored else MOVE_TIME
    known = {table.game: table for table in stored}
    if game is None and len(known) == 1:
        game = stored[0].game
    if game is not None and loose_name(game) != "all":
        if table := known.get(game_name(game)):
            return [_changed(table, variant, players, options or {}, move_time)]
        return [make_table(game, variant, players, options, move_time)]
    same_seats = [table for table in stored if table.players == players]
    if game is None and same_seats and not (variant or options):
        return [_changed(table, None, players, {}, move_time) for table in same_seats]
    tables = {table.game: table for table in tables_for("all", variant, players, options, move_time, say)}
    tables |= {table.game: _changed(table, None, players, {}, move_time) for table in same_seats}
    return [tables[name] for name in game_names() if name in tables]


def _changed(
    table: Table, variant: str | None, players: int, options: Mapping[str, str], move_time: float
) -> Table:
    info = game_class(table.game).info
    variant = variant_name(info, variant or table.variant)
    usual = make_table(table.game, table.variant, table.players, None, move_time)
    if (variant, players) == (table.variant, table.players) and not options:
        return replace(table, move_time=usual.move_time)  # It needs none of the files that it was made from.
    given, kept = set(map(loose_name, options)), {}
    for key in make_table(table.game, variant, players, options, move_time).options.keys() & table.options:
        if loose_name(key) not in given and table.options[key] != usual.options.get(key):
            if table.setup != usual.setup and not info.options[key].choices:
                raise UsageError(f"another table needs the league's {key} again; add --option {key}=FILE")
            kept[key] = table.options[key]
    return make_table(table.game, variant, players, {**kept, **options}, move_time)


def live_field(settings: Settings) -> list[Submission]:
    """A member with no live version is entered as a failure, and so has a row in the marks."""
    with open_store(db := settings.db) as store:
        field = list(_members(store).values())
    if not any(submission.snapshot for submission in field):
        raise UsageError(
            f"no member of {db} has a live version; `arena members list` shows who has handed in"
        )
    return field


def late_members(store: Store, final: Tournament) -> list[Submission]:
    """The members whom a stored final lacks, or has without the live version that they have now.

    Nobody, if the run is no final. One who already plays in it keeps that version. One who has the name
    of an earlier member takes that one's place.
    """
    if not final.live:
        return []
    entered, late = {entry.entrant.name for entry in final.entries}, []
    for member, submission in _members(store).items():
        playing = [entry for entry in final.playing() if entry.entrant.name == member.name]
        own = {upload.entrant for upload in uploads_of(store, member.id)}
        # The organiser may have entered a member's bot from a file.
        if any(entry.entrant in own or not entry.origin.startswith(UPLOADED) for entry in playing):
            continue
        if playing and not submission.snapshot:
            raise UsageError(
                f"the {member.name} of tournament {final.id} is an earlier member, and the {member.name} of "
                "today has no live version; wait for one, or take that member out with `arena members remove`"
            )
        if submission.snapshot or member.name not in entered:
            late.append(submission)
    return late


def _members(store: Store) -> dict[Account, Submission]:
    with store.atomic():
        if waiting := sorted({each.bot for each in submissions_with(store, "checking") if each.is_upload}):
            raise UsageError(
                f"an upload of {', '.join(waiting[:8])} is not checked yet; let `arena serve` run until "
                "`arena members list` shows none as checking"
            )
        return {member: _entered(store, member) for member in accounts(store)}


def _entered(store: Store, member: Account) -> Submission:
    name, uploads = member.name, uploads_of(store, member.id)
    if live := next((each for each in uploads if each.status == "live"), None):
        bot = load_bot(store, live.entrant)
        return Submission(Location(name, Path(live.origin)), bot.snapshot, stored=True)
    # If a version was ever live, its retirement is the cause, whatever has been rejected since.
    causes = [each.reason for each in uploads if each.status == "retired"] or [
        each.reason for each in uploads
    ]
    problem = f"has no live version: {causes[0]}" if causes else "has handed in nothing"
    return Submission(Location(name, Path(f"{UPLOADED}{name}/none")), None, problem, stored=True)
