"""Marks, for the terminal and for a spreadsheet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise

from arena.records.matches import labels_of
from arena.tools.marks.scoring import Mark
from arena.views.formats import Row
from arena.views.text import grid, percent, span, wrapped

_MOST_EXTRA_COLUMNS = 3


def _parts(mark: Mark) -> dict[str, float | None]:
    """The scores that `score` is made of."""
    games = {f"in {game}": score for game, score in mark.games.items()} if len(mark.games) > 1 else {}
    return {f"against {name}": score for name, score in mark.against.items()} | games


def spreadsheet_row(mark: Mark) -> Row:
    """A number or a text in every cell, but for `interval`, which `low` and `high` repeat."""
    row = {name: value for name, value in asdict(mark).items() if name not in ("against", "games")}
    low, high = mark.interval or (None, None)
    return {**row, "same_as": "; ".join(mark.same_as), "low": low, "high": high, **_parts(mark)}


def marks_text(marks: Sequence[Mark]) -> str:
    names = labels_of([mark.entrant for mark in marks])
    extra = list(_parts(marks[0]))[:_MOST_EXTRA_COLUMNS]
    headers = ["place", "bot", "score", "95% range", "matches", "faults"]
    headers += [part.replace("against ", "v ", 1)[:12] for part in extra]
    cells = (
        (
            *(mark.place or "-", name, percent(mark.score), span(mark.interval), mark.matches, mark.faults),
            *(percent(_parts(mark)[part]) for part in extra),
        )
        for name, mark in zip(names, marks, strict=True)
    )
    lines = [f"Marks of tournament {marks[0].tournament}: {', '.join(marks[0].games)}"]
    lines.append(grid(headers, cells, left=["bot"]))
    if len(_parts(marks[0])) > len(extra):
        lines.append("--format csv has a column for every fixed opponent and game.")
    if any(a.place and a.place == b.place and a.score != b.score for a, b in pairwise(marks)):
        lines.append("Rows share a place where these matches cannot separate them. Mark on score.")
    affected: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, mark in zip(names, marks, strict=True):
        if mark.reason:
            affected[mark.status, mark.reason.splitlines()[0].removesuffix(":")].append(name)
    for (status, reason), bots in affected.items():
        state = "" if status == "rated" else f" ({status})"
        lines.append(wrapped(f"{', '.join(bots)}{state}: {reason}"))
    groups = dict.fromkeys(tuple(sorted({mark.bot, *mark.same_as})) for mark in marks if mark.same_as)
    lines += [wrapped(f"Identical in content: {', '.join(group)}") for group in groups]
    return "\n".join(lines)
