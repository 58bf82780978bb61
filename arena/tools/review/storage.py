"""What judges have said of stored matches, so that none is asked twice."""

import sqlite3
from collections.abc import Sequence

import orjson

from arena.core import Seat
from arena.core.identity import digest
from arena.hosting.wire.messages import Opinion
from arena.records.matches import Entrant, Match
from arena.records.params import values_text
from arena.store.database import Locked, Store, to_json


def judge_key(judge: Entrant, move_time: float) -> str:
    """All that a judge's opinions depend on: its files, its parameters, and the time that it is told."""
    return f"{judge.version}/{values_text(judge.params)}/{move_time!r}"


def save_opinions(
    store: Store, match: Match, seat: Seat, judge: Entrant, move_time: float, opinions: Sequence[Opinion]
) -> str | None:
    """Why they could not be saved, if so. A review is worth having all the same."""
    content = to_json({"judge": [*judge], "replies": [[*opinion] for opinion in opinions]})
    store.hurry.set()
    try:
        with store.writing():
            store.execute(
                "REPLACE INTO reviews (match, seat, judge, playing, opinions) VALUES (?, ?, ?, ?, ?)",
                [match.id, seat, judge_key(judge, move_time), _playing(match), content],
            )
    except Locked:
        return "another program has locked it"
    except sqlite3.OperationalError as error:
        return str(error)
    return None


def load_opinions(
    store: Store, match: Match, seat: Seat, key: str | None = None
) -> tuple[Entrant, list[Opinion]] | None:
    """Those of one `judge_key`, or else of whoever judged last. A damaged row counts as none."""
    content = store.value(
        """SELECT opinions FROM reviews WHERE match = ? AND seat = ? AND playing = ?
           AND judge = coalesce(?, judge) ORDER BY rowid DESC""",
        *(match.id, seat, _playing(match), key),
    )
    try:
        stored = orjson.loads(content)
        opinions = [_opinion(*reply) for reply in stored["replies"]]
        return (Entrant(*stored["judge"]), opinions) if len(opinions) == match.asked[seat] else None
    except (ValueError, TypeError, KeyError):
        return None


def _opinion(
    values: list[float], noise: float, leads: list[float] | None = None, advice: str = ""
) -> Opinion:
    if leads and len(leads) != len(values):
        raise ValueError
    return Opinion([*map(float, values)], float(noise), [*map(float, leads)] if leads else None, str(advice))


def stored_at(store: Store, match: Match) -> int:
    """A number that is higher for a match that was stored later."""
    return int(store.value("SELECT rowid FROM matches WHERE id = ?", match.id) or 0)


def _playing(match: Match) -> str:
    """A match that is played again keeps its id, but may go another way."""
    return digest("playing", match.choices, [fault.seat for fault in match.faults])[:16]
