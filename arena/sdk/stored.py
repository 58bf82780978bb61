"""A request from a stored match. The kit has only the standard library, so it reads SQLite itself."""

import json
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

from arena.core import Seat, UsageError
from arena.core.referee import Question
from arena.games.registry import open_game
from arena.records.defaults import DB
from arena.records.matches import Entrant, Fault, Match, Table
from arena.records.reference import parse_reference
from arena.records.replay import replay
from arena.sdk.request import Request

_MATCH = """SELECT matches.*, game, variant, options, rules_version, players, move_time, setup
            FROM matches JOIN tables ON tables.id = table_id
            WHERE matches.id >= :start AND matches.id < :start || 'g' LIMIT 2"""


def stored_request(
    reference: str, db: str | os.PathLike[str] = DB, *, before: Callable[[Request], object] | None = None
) -> Request:
    """The request that a bot got at MATCH:SEAT:N.

    `before` is first called with each of the seat's earlier requests. Given the bot's own function, it
    brings the bot's memory and `request.rng` to where they were.
    """
    wanted = parse_reference(reference)
    match = _read_match(Path(db), wanted.match)
    seat, table = wanted.seat_in(match), match.table
    hello = json.loads(json.dumps(table.hello(match.entrants[seat].params)))
    rng = Random(match.deal.bot_seed(seat))
    requests: list[Request] = []

    def record(asked: Seat, question: Question, _: int | None) -> None:
        if asked == seat and question.id <= wanted.request_id:
            act = json.dumps({"type": "act", "game": table.game, **question._asdict()})
            requests.append(Request(hello, json.loads(act), rng))

    replay(open_game(table), match, on_question=record)
    if before:
        for request in requests[:-1]:
            before(request)
    return requests[-1]


def _read_match(path: Path, prefix: str) -> Match:
    if not path.is_file():
        raise UsageError(f"there are no results at {path.absolute()}; give stored_request the path as db=")
    # Where its side files cannot be made, a finished database can still be read.
    frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    address = path.absolute().as_uri() + "?immutable=1" * frozen
    try:
        with closing(sqlite3.connect(address, uri=True)) as connection:
            connection.row_factory = sqlite3.Row
            rows = connection.execute(_MATCH, {"start": ascii(prefix.lower())[1:-1]}).fetchall()
            if len(rows) != 1:
                trouble = "more than one match starts" if rows else "no match has an id that starts"
                raise UsageError(f"in {path}, {trouble} with {prefix!r}; `arena matches` lists the ids")
            query = "SELECT seat, kind, message, request_id FROM faults WHERE match = ? ORDER BY seat"
            return _match_in(rows[0], [Fault(*row) for row in connection.execute(query, [rows[0]["id"]])])
    except (sqlite3.Error, ValueError) as error:
        raise UsageError(f"cannot read {path} as an arena database ({error}); give another as db=") from None


def _match_in(row: sqlite3.Row, faults: list[Fault]) -> Match:
    def plain(*columns: str) -> dict[str, Any]:
        return {column: row[column] for column in columns}

    def decoded(*columns: str) -> dict[str, Any]:
        return {column: json.loads(row[column]) for column in columns}

    rules = plain("game", "variant", "rules_version", "players", "move_time")
    return Match(
        **plain("id", "kind", "tournament", "seed", "round", "lineup", "rotation"),
        **decoded("ranks", "scores", "asked", "thinking", "choices"),
        table=Table(**rules, **decoded("options", "setup")),
        entrants=[Entrant(*pair) for pair in zip(*decoded("bots", "versions").values(), strict=True)],
        faults=faults,
    )
