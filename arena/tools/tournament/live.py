"""`--live`: a league's members as the field of a final, under the league's settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena.core.errors import UsageError
from arena.core.text import loose_name
from arena.engine.entrants.finder import Submission
from arena.games.registry import game_class, game_name, game_names, make_table, tables_for, variant_name
from arena.hosting.finding.folders import Location
from arena.records.defaults import MOVE_TIME
from arena.records.matches import Table
from arena.records.settings import Say, Settings
from arena.records.tournament import UPLOADED, Tournament
from arena.store.bots import load_bot
from arena.store.database import Store, open_if_there, open_store
from arena.store.league.leagues import LeagueSettings, latest_league
from arena.store.league.members import Account, accounts
from arena.store.league.submissions import submissions_with, uploads_of


def league_settings(db: Path) -> LeagueSettings:
    """Those of a new league, which has no tables, if none was ever served."""
    with open_if_there(db) as store:
        league = latest_league(store)
    return league.settings if league else LeagueSettings()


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
        field = _members(store)
    if not any(submission.snapshot for submission in field):
        raise UsageError(
            f"no member of {db} has a live version; `arena members list` shows who has handed in"
        )
    return field


def late_members(store: Store, final: Tournament) -> list[Submission]:
    """The members whom a stored final lacks, or has without the live version that they have now.

    Nobody, if the run is no final. One who already plays in it keeps that version.
    """
    if not any(entry.origin.startswith(UPLOADED) for entry in final.entries):
        return []
    playing = {entry.entrant.name for entry in final.playing()}
    entered = {entry.entrant.name for entry in final.entries}
    return [
        each
        for each in _members(store)
        if each.location.name not in playing and (each.snapshot or each.location.name not in entered)
    ]


def _members(store: Store) -> list[Submission]:
    with store.atomic():
        if waiting := sorted({each.bot for each in submissions_with(store, "checking") if each.is_upload}):
            raise UsageError(
                f"an upload of {', '.join(waiting[:8])} is not checked yet; let `arena serve` run until "
                "`arena members list` shows none as checking"
            )
        return [_entered(store, member) for member in accounts(store)]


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
