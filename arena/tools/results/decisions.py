"""Every decision of stored matches, as its seat saw it: data to learn from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from arena.core import Game, Seat, UsageError
from arena.core.errors import ArenaError
from arena.core.referee import Question
from arena.games.registry import open_game
from arena.records.defaults import DB
from arena.records.matches import Match
from arena.records.replay import replay
from arena.records.settings import AnyPath
from arena.store.database import open_store
from arena.tools.results.reading import search_matches, stored_entrants


def read_decisions(
    game: str = "all", *, tournament: int | str | None = None, bot: str | None = None, db: AnyPath = DB
) -> Iterator[dict[str, Any]]:
    """A row for each decision that a bot was asked, in order. See `arena export --decisions`."""
    with open_store(Path(db)) as store:
        wanted = None if bot is None else stored_entrants(store, bot)
    games: dict[str, Game] = {}
    run = None if tournament is None else str(tournament)
    for match in search_matches(Path(db), game, run, bot, None, None, None):
        if match.table.id not in games:
            games[match.table.id] = _rules_of(match)
        for row in _rows(games[match.table.id], match):
            if wanted is None or match.entrants[row["seat"]] in wanted:
                # A copy: a game offers the same action objects for ever, and tuples where bots get lists.
                yield orjson.loads(orjson.dumps(row))


def _rules_of(match: Match) -> Game:
    try:
        return open_game(match.table)
    except UsageError:
        raise ArenaError(
            f"the decisions of {match.table.game} are rebuilt by its rules, which are not installed; install "
            "them, or choose another game with --game"
        ) from None


def _rows(game: Game, match: Match) -> list[dict[str, Any]]:
    table, rows = match.table, []

    def add_row(seat: Seat, question: Question, choice: int | None) -> None:
        rows.append(
            {
                "match": match.id,
                "table": table.id,
                "game": table.game,
                "variant": table.variant,
                "players": table.players,
                "options": dict(table.options),
                "seat": seat,
                "bot": match.entrants[seat].name,
                "version": match.entrants[seat].version,
                "request_id": question.id,
                "decision": question.decision,
                "view": question.view,
                "legal": question.legal,
                "choice": choice,
                "rank": match.ranks[seat],
                "note": match.notes.get((seat, question.id)),
            }
        )

    replay(game, match, on_question=add_row)
    return rows
