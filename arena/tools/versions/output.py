"""A bot's versions, for the terminal and as JSON."""

from collections.abc import Sequence
from typing import Any

from arena.records.params import split_name, with_values
from arena.tools.versions.listing import BotVersion
from arena.views.text import grid, percent, wrapped


def version_row(version: BotVersion) -> dict[str, Any]:
    results = [{**vars(result), **result.table.fields()} for result in version.results]
    return {**vars(version), "results": results}


def versions_text(versions: Sequence[BotVersion]) -> str:
    """Scores stand together by opponent, since only those against the same one show progress."""
    listed = (
        (each.version, each.first_used[:10], ", ".join([*each.labels, *["(current)"] * each.current]))
        for each in versions
    )
    parts = [grid(("version", "first used", "label"), listed, left=["label"])]
    results = [(version, result) for version in versions for result in version.results]
    results.sort(key=lambda pair: pair[1].opponent)
    for table in {result.table.id: result.table for _, result in results}.values():
        cells, above = [], None
        for version, result in (pair for pair in results if pair[1].table.id == table.id):
            name = with_values([version.version[:6], *version.labels][-1], split_name(result.bot)[1])
            opponent, above = result.opponent * (result.opponent != above), result.opponent
            cells.append((opponent, name, percent(result.score), f"{result.matches:,}", f"{result.faults:,}"))
        headers = ("opponent", "version", "score", "matches", "faults")
        parts.append(f"{wrapped(table.title)}\n{grid(headers, cells, left=headers[:2])}")
    return "\n\n".join(parts)
