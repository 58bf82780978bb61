"""A run's whole schedule: the matches that it played, and those that it borrows from the run that did."""

from collections.abc import Sequence
from sqlite3 import Row

from arena.records.matches import Match, MatchSummary, replaced_id
from arena.records.seating import Seating
from arena.records.tournament import Tournament
from arena.store.database import Store, to_json
from arena.store.matches import (
    PLAYABLE,
    SUMMARY_COLUMNS,
    delete_matches,
    discard_tallies,
    outdate_ratings,
    save_matches,
    summary_of,
)
from arena.store.tournaments import load_tournaments

_HELD = """EXISTS (SELECT 1 FROM tournaments AS run WHERE NOT void AND run.id IN (
    SELECT {0}.tournament UNION ALL SELECT tournament FROM borrowed WHERE match = {0}.id))"""
_LATER_PLAYINGS = """SELECT 1 FROM matches AS later WHERE later.tournament IN (SELECT id FROM tournaments)
    AND later.round = matches.round AND later.lineup = matches.lineup AND later.rotation = matches.rotation
    AND later.seed = matches.seed AND later.rowid > matches.rowid"""
# A forfeit that was played again stands once more if only void runs hold the later playings. One of those
# must still have the match's id, so that `save_scheduled` notices yet another.
_COUNTS = f"""{PLAYABLE} AND {_HELD.format("matches")} AND (replaced_by IS NULL OR (
    EXISTS ({_LATER_PLAYINGS} AND later.replaced_by IS NULL)
    AND NOT EXISTS ({_LATER_PLAYINGS} AND {_HELD.format("later")})))"""
_AMONG = "IN (SELECT value FROM json_each(:ids))"


def claim_matches(
    store: Store, run: Tournament, rounds: range, seatings: Sequence[tuple[Seating, range]]
) -> list[MatchSummary]:
    """The stored matches of these seatings that stand for this run. It borrows those that are not its own."""
    slots: dict[tuple[str, int, str], list[range]] = {}
    for seating, its_rounds in seatings:
        slots.setdefault((seating.lineup, seating.rotation, run.seed_for(seating.members)), []).append(
            its_rounds
        )
    with store.writing():
        outdated = _Outdated(store, run)
        rows = store.rows(
            f"""SELECT {SUMMARY_COLUMNS}, tournament, replaced_by, tournament = :run
                      OR EXISTS (SELECT 1 FROM borrowed WHERE tournament = :run AND match = id) AS held
               FROM matches WHERE tournament IN (SELECT id FROM tournaments WHERE seed = :seed)
               AND round >= :start AND round < :stop ORDER BY held DESC""",
            {"run": run.id, "seed": run.seed, "start": rounds.start, "stop": rounds.stop},
        )
        found: dict[tuple[int, str, int], MatchSummary] = {}
        borrowed = []
        for row in rows:
            place = row["round"], row["lineup"], row["rotation"]
            scheduled = slots.get((row["lineup"], row["rotation"], row["seed"]), ())
            stands = row["held"] or not (row["replaced_by"] or row in outdated)
            if stands and place not in found and any(row["round"] in each for each in scheduled):
                found[place] = summary_of(row)
                borrowed += [] if row["held"] else [found[place]]
        _borrow(store, run, borrowed)
    return list(found.values())


def save_scheduled(store: Store, run: Tournament, matches: Sequence[Match]) -> None:
    """A match that is stored already is an outdated one, or one that a parallel run just played."""
    with store.writing():
        taken = {
            row["id"]: row
            for row in store.rows(
                f"""SELECT {SUMMARY_COLUMNS}, tournament FROM matches
                    WHERE id {_AMONG} AND tournament != :run""",
                {"ids": to_json([match.id for match in matches]), "run": run.id},
            )
        }
        outdated = _Outdated(store, run) if taken else ()
        for row in [row for row in taken.values() if row in outdated]:
            _set_aside(store, row["id"], run.id)
            discard_tallies(store, row["table_id"])
            del taken[row["id"]]
        save_matches(store, [match for match in matches if match.id not in taken])
        _borrow(store, run, [MatchSummary.of(match) for match in matches if match.id in taken])
        if outdated:
            _recount(store, [])


def drop_scheduled(store: Store, run: Tournament, summaries: Sequence[MatchSummary]) -> None:
    """Take matches out of this run. One that another run holds too becomes that one's."""
    if not summaries:
        return
    given = {"ids": to_json([summary.id for summary in summaries]), "run": run.id or None}
    with store.writing():
        shared = store.rows(f"SELECT match FROM borrowed WHERE match {_AMONG}", given).fetchall()
        store.execute(f"DELETE FROM borrowed WHERE tournament = :run AND match {_AMONG}", given)
        ours = f"id {_AMONG} AND tournament IS :run"
        heirs = store.rows(
            f"""SELECT id, table_id, (SELECT min(tournament) FROM borrowed WHERE match = id) AS heir
                FROM matches WHERE {ours}""",
            given,
        ).fetchall()
        delete_matches(store, [row["id"] for row in heirs if not row["heir"]])
        handed = [(row["heir"], row["id"]) for row in heirs if row["heir"]]
        store.conn.executemany("UPDATE matches SET tournament = ? WHERE id = ?", handed)
        store.conn.executemany("DELETE FROM borrowed WHERE tournament = ? AND match = ?", handed)
        for table_id in {row["table_id"] for row in heirs if row["heir"]}:
            discard_tallies(store, table_id)
        _recount(store, [row["match"] for row in shared])
        outdate_ratings(store, ((summary.table_id, run.id or None, summary.round) for summary in summaries))


def set_void(store: Store, run: Tournament, void: bool) -> int:
    """Returns how many matches thereby leave the ratings, or come back."""
    with store.writing():
        store.execute("UPDATE tournaments SET void = ? WHERE id = ?", [void, run.id])
        held = store.execute(
            """SELECT id FROM matches WHERE tournament = :run
               UNION ALL SELECT match FROM borrowed WHERE tournament = :run""",
            {"run": run.id},
        )
        return _recount(store, [match_id for (match_id,) in held])


class _Outdated:
    """Which matches of the other runs with this seed say nothing about this one."""

    def __init__(self, store: Store, run: Tournament) -> None:
        others = load_tournaments(store, seed=run.seed, besides=run.id)
        self._forfeits = {
            other.id for other in others if other.void or other.conditions() != run.conditions()
        }
        self._trust = {other.id: other.access.trusted ^ run.access.trusted for other in others}

    def __contains__(self, row: Row) -> bool:
        """A forfeit under other conditions, or a match of a bot that only one of the runs trusted."""
        if row["tournament"] not in self._forfeits:
            return False
        match = summary_of(row)
        return bool(match.offenders) or any(
            each.plain in self._trust[row["tournament"]] for each in match.entrants
        )


def _borrow(store: Store, run: Tournament, summaries: Sequence[MatchSummary]) -> None:
    if summaries:
        rows = ((run.id, summary.id) for summary in summaries)
        store.conn.executemany("INSERT OR IGNORE INTO borrowed VALUES (?, ?)", rows)
        _recount(store, [summary.id for summary in summaries])
        outdate_ratings(
            store, ((summary.table_id, run.id, summary.round) for summary in summaries), overall=False
        )


def _set_aside(store: Store, match_id: str, by_tournament: int) -> None:
    """It stays on record in the runs that hold it, under another id."""
    ids = {"old": match_id, "new": replaced_id(match_id, by_tournament), "run": by_tournament}
    store.execute("PRAGMA defer_foreign_keys = ON")
    store.execute("UPDATE matches SET id = :new, replaced_by = :run, rated = 0 WHERE id = :old", ids)
    for table in ("faults", "borrowed"):
        store.execute(f"UPDATE {table} SET match = :new WHERE match = :old", ids)


def _recount(store: Store, ids: Sequence[str]) -> int:
    """Rate those that a run which is not void holds. Returns how many of them changed."""
    changed = _correct(store, ids)
    replaced = store.execute("SELECT id FROM matches INDEXED BY replaced_matches WHERE replaced_by")
    _correct(store, [match_id for (match_id,) in replaced])
    return changed


def _correct(store: Store, ids: Sequence[str]) -> int:
    given, wrong = {"ids": to_json(ids)}, f"id {_AMONG} AND rated != ({_COUNTS})"
    for (table_id,) in store.execute(
        f"SELECT DISTINCT table_id FROM matches WHERE {wrong}", given
    ).fetchall():
        discard_tallies(store, table_id)
    return store.execute(f"UPDATE matches SET rated = NOT rated WHERE {wrong}", given).rowcount
