"""One table's data for the heat map, the lists of matches and the history."""

import shlex
from collections.abc import Collection
from typing import Any

from arena.core.text import printable
from arena.records.matches import Entrant
from arena.records.reference import SHORT_ID
from arena.tools.report.contents import Contents, Section
from arena.views.web.captions import versioned


def chart_data(section: Section, contents: Contents, replays: Collection[str]) -> dict[str, Any]:
    """A bot is its index in `names`. `replays` are the ids of those in the page."""
    board, shown = section.board, [row.entrant for row in section.rows]
    meetings = {meeting.id: meeting for met in section.meetings.values() for meeting in met}
    bot = {entrant: index for index, entrant in enumerate(shown)}
    listed = {match_id: index for index, match_id in enumerate(meetings)}
    counted = {
        *meetings,
        *(each.example.id for each in section.faults if len(each.example.offenders) < board.table.players),
    }
    run = f" --tournament {contents.tournament}" if contents.tournament else ""

    def handle(entrant: Entrant) -> str | None:
        return None if entrant in section.hidden else shlex.quote(versioned(entrant))

    return {
        "command": f"arena matches --table {board.table.id}{run} --limit 0",
        "counted": [match_id for match_id in replays if match_id in counted],
        "shown": len(shown),
        "rows": [bot[each] for each in shown if each not in section.fixed],
        "columns": [bot[each] for each in shown if each in section.fixed or not section.fixed],
        "names": [printable(section.names[each]) for each in shown],
        "short": [contents.short(section.names[each]) for each in shown],
        "entrants": [printable(str(each)) for each in shown],
        "handles": list(map(handle, shown)),
        "pairs": [
            [
                *(bot[pair.bot], bot[pair.opponent], pair.wins, pair.draws, pair.losses),
                *(round(pair.score, 4), int(pair.interval[0] * 1000), -int(-pair.interval[1] * 1000 // 1)),
                [listed[meeting.id] for meeting in section.meetings[frozenset((pair.bot, pair.opponent))]],
            ]
            for pair in board.head_to_head
            if bot[pair.bot] < bot[pair.opponent]
        ],
        "meetings": [
            [match_id[:SHORT_ID], [bot[entrant] for entrant in entrants], ranks, scores, offenders]
            for match_id, entrants, ranks, scores, offenders in meetings.values()
        ],
        "history": [
            [point.matches, [round(point.mu[each], 2) if each in point.mu else None for each in shown]]
            for point in board.history
        ],
    }
