"""Checking stored results against the rules, with no bots."""

from collections.abc import Iterator
from math import isclose
from typing import Any

from arena.core import Game
from arena.core.errors import describe_failure
from arena.games.registry import open_game
from arena.ratings.tally import Tally
from arena.records.matches import Match, Table, match_id, replaced_id
from arena.records.replay import ReplayError, replay
from arena.store.database import Store, to_json
from arena.store.matches import discard_tallies, read_matches
from arena.store.ratings import (
    ALL_TOURNAMENTS,
    Folded,
    Ranking,
    current_tally,
    fold,
    overall_ranking,
    rating_rows,
    refresh_ratings,
    saved_scopes,
    saved_tally,
    stored_rating_rows,
)
from arena.store.tournaments import load_tables, load_tournaments


def verify_matches(store: Store, tournament: int | None) -> Iterator[str | None]:
    """For each match in turn: what is wrong with it, or None."""
    games: dict[str, Game] = {}
    for match in read_matches(store, tournament=tournament, replaced_too=True):
        if match.table.id not in games:
            games[match.table.id] = open_game(match.table)
        yield _fault_in(match, games[match.table.id])


def _fault_in(match: Match, game: Game) -> str | None:
    original = match_id(match.table, match.seed, match.round, match.entrants, match.kind)
    if match.id != (replaced_id(original, match.replaced_by) if match.replaced_by else original):
        return f"match {match.id}: its bots, seed, round or table were changed"
    try:
        referee = replay(game, match)
    except ReplayError as error:
        return str(error)
    except Exception as error:
        return f"match {match.id} does not replay: {describe_failure(error)}"
    outcome = referee.outcome()
    for what, stored, replayed in (
        ("ranks", match.ranks, outcome.ranks),
        ("scores", match.scores, outcome.scores),
        ("details", match.details, outcome.details),
        ("request counts", match.asked, referee.asked),
        ("offenders", [fault.seat for fault in match.faults], sorted(referee.offenders)),
    ):
        if to_json(stored) != to_json(replayed):
            return f"match {match.id}: its {what} are stored as {stored}, but replay as {replayed}"
    return None


def verify_ratings(store: Store) -> list[str]:
    """Fold every table's matches anew, and name each stored rating that differs."""
    problems: list[str] = []
    with store.atomic():
        under_way = {table.id for run in load_tournaments(store) if not run.finished for table in run.tables}
        for table in load_tables(store).values():
            for scope in saved_scopes(store, table):
                try:
                    saved = saved_tally(store, table, scope)
                except ValueError:
                    problems.append(
                        f"the saved working of the ratings in {table.game} (table {table.id}) is damaged"
                    )
                    continue
                assert saved
                start = Folded(Tally(table.players), (0, 0), saved.field)
                rebuilt = fold(store, table, scope, start, saved.mark).tally
                rows = (rating_rows(table, Ranking(each)) for each in (saved.tally, rebuilt))
                problems += _differences(table, *rows)
            # A run that was killed has rightly left the `ratings` table behind.
            if table.id not in under_way:
                ranking = overall_ranking(store, table, current_tally(store, table))
                problems += _differences(table, stored_rating_rows(store, table), rating_rows(table, ranking))
    return list(dict.fromkeys(problems))


def rebuild_ratings(store: Store) -> None:
    for table in load_tables(store).values():
        with store.writing():
            discard_tallies(store, table.id)
        refresh_ratings(store, table, ALL_TOURNAMENTS)


def _differences(table: Table, stored: list[dict[str, Any]], rebuilt: list[dict[str, Any]]) -> Iterator[str]:
    before, after = ({f"{row['bot']}@{row['version']}": row for row in rows} for rows in (stored, rebuilt))
    for entrant in sorted(before.keys() | after.keys()):
        subject = f"the rating of {entrant} in {table.game} (table {table.id})"
        if entrant not in before or entrant not in after:
            yield f"{subject} {'has no matches behind it' if entrant in before else 'is missing'}"
        elif changed := [
            key for key, value in after[entrant].items() if not _same(before[entrant][key], value)
        ]:
            key = changed[0]
            yield f"{subject} has {key} {before[entrant][key]}, but its matches give {after[entrant][key]}"


def _same(stored: object, rebuilt: object) -> bool:
    if isinstance(stored, float) and isinstance(rebuilt, float):
        return isclose(stored, rebuilt, abs_tol=1e-9)  # Another machine's libm may round differently.
    return stored == rebuilt
