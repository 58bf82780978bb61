"""Lists of matches and tournaments, for the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.records.matches import Entrant, Match
from arena.views.matches import SHORT_ID
from arena.views.text import grid


def matches_table(matches: Sequence[Match], labels: Mapping[Entrant, str]) -> str:
    def row(match: Match) -> Sequence[object]:
        names = [labels.get(entrant, entrant.name) for entrant in match.entrants]
        seats = (f"{name}{'*' * (rank == 0)}" for name, rank in zip(names, match.ranks, strict=True))
        faults = ", ".join(f"{names[fault.seat]}: {fault.kind}" for fault in match.faults)
        scores = "-".join(map(str, match.scores))
        return match.id[:SHORT_ID], match.tournament or "-", match.table.game, " ".join(seats), scores, faults

    headers = ("id", "run", "game", "bots by seat (* first)", "scores", "fault")
    return grid(headers, map(row, matches), left=["game", headers[3], "fault"])


def tournaments_table(rows: Sequence[Mapping[str, Any]]) -> str:
    cells = (
        (
            *(row["id"], row["created"][:16].replace("T", " "), ", ".join(row["games"]), len(row["bots"])),
            *(row["rounds"] or "-", row["matches"], _state(row)),
        )
        for row in rows
    )
    return grid(
        ("id", "started (UTC)", "games", "bots", "rounds", "matches", "status"), cells, left=["games"]
    )


def _state(row: Mapping[str, Any]) -> str:
    if row["league"] and not row["void"]:
        return "league, running" if row["status"] == "running" else "league"
    return "void" if row["void"] else str(row["status"])
