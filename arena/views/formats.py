"""Rows as JSON, CSV and Markdown, in which users' text stays text."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, TextIO

from arena.core.text import printable
from arena.records.matches import Match
from arena.store.leaderboard import Leaderboard, Rating
from arena.views.ratings import labels, skill_cells
from arena.views.text import percent, span

Row = Mapping[str, Any]

_FORMULA_START = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]|~#$!@:]|(?<=www)\.")


def match_row(match: Match) -> Row:
    return {
        "id": match.id,
        **match.table.fields(),
        "tournament": match.tournament,
        "round": match.round,
        "bots": match.bots,
        "versions": match.versions,
        "ranks": match.ranks,
        "scores": match.scores,
        "decisions": match.decisions,
        "faults": [
            {"seat": fault.seat, "kind": fault.kind, "message": fault.message} for fault in match.faults
        ],
        "rated": match.rated,
        "kind": match.kind,
        "details": match.details,
    }


def pair_rows(board: Leaderboard) -> list[Row]:
    return [
        {
            **board.table.fields(),
            **asdict(pair),
            "bot": pair.bot.name,
            "opponent": pair.opponent.name,
            "version": pair.bot.version,
            "opponent_version": pair.opponent.version,
        }
        for pair in board.head_to_head
    ]


def seat_rows(board: Leaderboard) -> list[Row]:
    return [{**board.table.fields(), **asdict(seat)} for seat in board.seats]


def write_json_lines(rows: Iterable[Row], output: TextIO) -> None:
    output.writelines(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)


def write_csv(rows: Iterable[Row], output: TextIO) -> None:
    """Lists and objects stand as JSON."""
    writer = csv.writer(output, lineterminator="\n")
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(map(_spreadsheet_cell, row))
        writer.writerow(map(_spreadsheet_cell, row.values()))


def _spreadsheet_cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict | bool):
        return json.dumps(value, separators=(",", ":"))
    if isinstance(value, str):
        return "'" * bool(_FORMULA_START.match(value)) + printable(value, keep="\n")
    return value


def markdown(board: Leaderboard, show: str) -> str:
    names = labels(board)
    rows: list[Sequence[object]]
    if show == "pairs":
        rows = [("bot", "opponent", "score", "95% range", "matches")]
        rows += [
            (names[pair.bot], names[pair.opponent], percent(pair.score), span(pair.interval), pair.matches)
            for pair in board.head_to_head
        ]
    elif show == "seats":
        rows = [("seat", "score", "95% range")]
        rows += [(seat.seat, percent(seat.score), span(seat.interval)) for seat in board.seats]
    else:
        rows = [
            (
                *("bot", "mu", "sigma", "score", "95% range", "matches", "won", "drawn", "lost", "faults"),
                *("note", "elo", "elo range"),
            )
        ]
        rows += [_rating_cells(names[row.entrant], row) for row in board.ratings]
    lines = [f"| {' | '.join(map(_markdown_text, row))} |" for row in rows]
    return "\n".join(
        [f"### {_markdown_text(board.table.title)}", "", lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]
    )


def _rating_cells(name: str, row: Rating) -> Sequence[object]:
    notes = ["inseparable from the next"] if row.inseparable_from_next else []
    notes += ["fixed opponent"] if row.fixed else []
    notes += ["score predicted in part"] if row.predicted else []
    notes += [f"{row.status}, {row.reason.splitlines()[0]}"] if row.reason else []
    notes += [row.note] if row.note else []
    skill = skill_cells(row)
    return (
        *(name, skill["mu"], skill["sigma"], percent(row.score), span(row.interval)),
        *(row.matches, row.wins, row.draws, row.losses, row.faults, "; ".join(notes)),
        *(skill["elo"], skill["elo range"]),
    )


def _markdown_text(value: object) -> str:
    escaped = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(str(value)))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
