"""A bot's versions, for the terminal and as JSON."""

from collections.abc import Sequence
from typing import Any

from arena.records.params import split_name, values_text
from arena.tools.versions.listing import BotVersion, VersionResult
from arena.views.text import grid

_KINDS = {"tournament": "rated", "compare": "compared", "match": "unrated"}


def version_row(version: BotVersion) -> dict[str, Any]:
    results = [{**vars(result), **result.table.fields()} for result in version.results]
    return {**vars(version), "results": results}


def versions_text(versions: Sequence[BotVersion]) -> str:
    tables = {result.table.id: result.table for version in versions for result in version.results}
    games = [table.game for table in tables.values()]

    def describe(result: VersionResult) -> str:
        table, values = result.table, values_text(split_name(result.bot)[1])
        subject = (table.game if games.count(table.game) == 1 else table.title) + f" with {values}" * bool(
            values
        )
        faults = f", {result.faults:,} forfeited" * bool(result.faults)
        return f"{subject}: won {result.wins:,} of {result.matches:,} {_KINDS[result.kind]}{faults}"

    cells = []
    for version in versions:
        first, *more = map(describe, version.results) if version.results else ["no match"]
        labels = ", ".join([*version.labels, *["(current)"] * version.current])
        cells.append((version.version, version.first_used[:10], labels, first))
        cells += [("", "", "", line) for line in more]
    return grid(("version", "first used", "label", "results"), cells, left=["label", "results"])
