"""Leaderboards and faults, for the terminal."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from math import ceil, floor
from statistics import fmean

from arena.core.text import counted
from arena.ratings.summary import RankBy
from arena.records.matches import Entrant, labels_of
from arena.store.leaderboard import Leaderboard, Rating
from arena.store.matches import FaultGroup
from arena.views.text import grid, percent, span, wrapped

_MOST_IN_A_MATRIX = 12
_REASON_LINES = 12


def rated_rows(board: Leaderboard) -> list[Rating]:
    return [row for row in board.ratings if row.mu is not None]


def labels(board: Leaderboard) -> dict[Entrant, str]:
    entrants = [row.entrant for row in board.ratings]
    return dict(zip(entrants, labels_of(entrants, board.labels), strict=True))


def leaderboard_text(board: Leaderboard, part: str | None, rank_by: RankBy = "score") -> str:
    """One part (`ratings`, `pairs` or `seats`), or an overview of all three."""
    if part in ("pairs", "seats"):
        return (
            f"{wrapped(board.table.title)}\n{pairs_table(board) if part == 'pairs' else seats_table(board)}"
        )
    skill = ("mu", "sigma", "elo", "elo range") if rank_by == "elo" else ("mu", "sigma", "elo")
    if part or not board.head_to_head:
        return ratings_table(board, skill)
    return "\n\n".join([ratings_table(board, skill), head_to_head(board), seats_table(board)])


def skill_cells(row: Rating) -> dict[str, str]:
    cells = dict.fromkeys(("mu", "sigma", "elo", "elo range"), "-")
    if row.mu is not None:
        cells |= {"mu": f"{row.mu:.2f}", "sigma": f"{row.sigma:.2f}"}
    if row.elo is not None and row.elo_interval:
        low, high = row.elo_interval
        cells |= {"elo": str(round(row.elo)), "elo range": f"{floor(low)}..{ceil(high)}"}
    return cells


def ratings_table(board: Leaderboard, skill: Sequence[str] = ("mu", "sigma")) -> str:
    rows, names = rated_rows(board), labels(board)
    parts = [wrapped(f"{board.table.title}: {counted(board.matches, 'match', 'matches')}")]
    if rows:
        headers = ("#", "bot", *skill, "score", "95% range", "matches", "won", "drawn", "faults")
        cells = (
            (
                f"{'-' if row.fixed else place}{'~' if row.inseparable_from_next else ' '}",
                names[row.entrant],
                *map(skill_cells(row).get, skill),
                *("*" * row.predicted + percent(row.score), span(row.interval)),
                *(row.matches, row.wins, row.draws, row.faults),
            )
            for place, row in enumerate(rows, 1)
        )
        parts.append(grid(headers, cells, left=["#", "bot"]))
    if any(row.inseparable_from_next for row in rows):
        parts.append("~ inseparable: the data cannot separate this bot from the one below.")
    if any(row.fixed for row in rows):
        parts.append("- a fixed opponent: its score is against the other bots, and theirs are against these.")
    if any(row.predicted for row in rows):
        parts.append(
            "* predicted in part: it met some bots seldom or never. --show pairs has what was played."
        )
    for row in board.ratings:
        if row.note:
            parts.append(wrapped(f"{names[row.entrant]} {row.note}"))
        if row.reason:
            state = {"withdrawn": "was withdrawn", "failed": "was left out", "rated": "is unrated"}[
                row.status
            ]
            first, *more = row.reason.split("\n")
            parts.append(wrapped(f"{names[row.entrant]} {state}: {first}"))
            parts += [wrapped("\n".join(more[-_REASON_LINES:]), 4)] if more else []
    return "\n".join(parts)


def head_to_head(board: Leaderboard) -> str:
    rows, names = rated_rows(board), labels(board)
    if len(rows) > _MOST_IN_A_MATRIX:
        return "Head to head: too many bots for a grid here; add --show pairs for the list."
    scores = {(pair.bot, pair.opponent): f"{100 * pair.score:.0f}" for pair in board.head_to_head}
    cells = (
        (place, names[row.entrant], *(scores.get((row.entrant, other.entrant), "-") for other in rows))
        for place, row in enumerate(rows, 1)
    )
    headers = ["#", "bot", *(f"v{place}" for place in range(1, len(rows) + 1))]
    return "Head to head: the row's score (%) against the column\n" + grid(headers, cells, left=["bot"])


def pairs_table(board: Leaderboard) -> str:
    names = labels(board)
    cells = (
        (
            names[pair.bot],
            names[pair.opponent],
            percent(pair.score),
            span(pair.interval),
            pair.wins,
            pair.draws,
            pair.losses,
        )
        for pair in board.head_to_head
    )
    return grid(
        ("bot", "opponent", "score", "95% range", "won", "drawn", "lost"), cells, left=["bot", "opponent"]
    )


def seats_table(board: Leaderboard) -> str:
    cells = ((seat.seat, percent(seat.score), span(seat.interval)) for seat in board.seats)
    return "Seat advantage: 50% is none\n" + grid(("seat", "score", "95% range"), cells)


def places_table(boards: Sequence[Leaderboard]) -> str:
    """Each bot's place in each game."""
    places = [
        {row.entrant: place for place, row in enumerate(rated_rows(board), 1) if not row.fixed}
        for board in boards
    ]

    def mean_place(entrant: Entrant) -> tuple[float, Entrant]:
        """A game that it did not play counts as a place behind everyone."""
        return fmean(game.get(entrant, len(everyone) + 1) for game in places), entrant

    everyone = {entrant for game in places for entrant in game}
    entrants = sorted(everyone, key=mean_place)
    cells = (
        (name, *(game.get(entrant, "-") for game in places))
        for entrant, name in zip(entrants, labels_of(entrants, boards[0].labels), strict=True)
    )
    return "Place in each game\n" + grid(
        ["bot", *(board.table.game for board in boards)], cells, left=["bot"]
    )


def fault_summary(groups: Sequence[FaultGroup], db_flag: str, tags: Mapping[Entrant, str]) -> str:
    lines, entrants = ["Faults"], [group.entrant for group in groups]
    names = dict(zip(entrants, labels_of(entrants, tags), strict=True))
    for entrant, grouped in groupby(groups, key=lambda group: group.entrant):
        faults = list(grouped)
        kinds = dict.fromkeys(group.kind for group in faults)
        totals = (f"{sum(group.total for group in faults if group.kind == kind):,} {kind}" for kind in kinds)
        lines.append(wrapped(f"{names[entrant]}: {', '.join(totals)}", 2))
        for kind in kinds:
            example = next(group for group in faults if group.kind == kind)
            lines.append(wrapped(f"{example.match_id[:10]} {example.message}", 4))
    first = groups[0].match_id[:10]
    lines.append(f"To look at one: arena replay {first}{db_flag}")
    lines.append(f"To run it again: arena debug {first}{db_flag}")
    return "\n".join(lines)
