"""A comparison, for the terminal and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from math import ceil, floor
from typing import Any

from arena.core.text import counted
from arena.records.matches import Entrant, labels_of
from arena.tools.compare.run import Comparison
from arena.views.text import grid, percent, span, wrapped


def comparison_row(result: Comparison) -> dict[str, Any]:
    row = {column.name: getattr(result, column.name) for column in fields(result)}
    opponents = list(map(asdict, result.opponents))
    return {
        **row,
        "new": str(result.new),
        "old": str(result.old),
        "opponents": opponents,
        **result.table.fields(),
    }


def _points(difference: float) -> str:
    return f"{100 * difference:+.1f}"


def _points_span(interval: tuple[float, float]) -> str:
    return f"{floor(1000 * interval[0]) / 10:+.1f} to {ceil(1000 * interval[1]) / 10:+.1f}"


def estimate_text(result: Comparison) -> str:
    if result.difference is None or result.difference_interval is None:
        return f"{percent(result.score)} (95% range {span(result.interval)})"
    return f"{_points(result.difference)} points (95% range {_points_span(result.difference_interval)})"


def _labels(entrants: Sequence[Entrant]) -> list[str]:
    """With the version wherever a bot has two, whatever their values. `mine` alone means the file on disk."""
    plain = [entrant.plain for entrant in entrants]
    return [
        entrant.name + label.removeprefix(its.name)
        for entrant, its, label in zip(entrants, plain, labels_of(plain), strict=True)
    ]


def comparison_text(
    result: Comparison, names: tuple[str, str] | None = None, remedy: str = "raise --max-rounds"
) -> str:
    if not result.matches:
        return "undecided: it was stopped before any deal had been counted."
    new, old = names or _labels([result.new, result.old])
    more, matches = (
        counted(result.more_rounds or 0, "more round"),
        counted(result.matches, "match", "matches"),
    )
    near = f"{100 * result.margin:g} points" + " of 50%" * (result.difference is None)
    verdict = {
        "better": f"{new} is better than {old}.",
        "worse": f"{new} is worse than {old}.",
        "equal": f"{new} and {old} are equal, to within {near}.",
        "undecided": f"it would take about {more}; {remedy}.",
    }[result.verdict]
    lines = [f"{result.verdict}: {verdict}"]
    if result.difference is None:
        lines.append(f"{new} scored {estimate_text(result)} in {matches}.")
    else:
        lines.append(
            f"Against the field, {new} scored {percent(result.score)} and {old} "
            f"{percent(result.score - result.difference)}: {estimate_text(result)} in {matches}."
        )
    forfeits = [(new, result.new_faults), (old, result.old_faults)]
    rivals = _labels([Entrant(each.bot, each.version) for each in result.opponents])
    for name, faults in (*forfeits, *zip(rivals, (each.faults for each in result.opponents), strict=True)):
        if faults:
            lines.append(
                f"{name} forfeited {faults:,} of them; `arena matches --fault any` lists the faults."
            )
    text = wrapped("\n".join(lines))
    if not result.opponents:
        return text
    cells = (
        (
            *(name, percent(each.score), percent(each.score - each.difference)),
            *(_points(each.difference), _points_span(each.difference_interval)),
        )
        for name, each in zip(rivals, result.opponents, strict=True)
    )
    return f"{text}\n\n" + grid(
        ("opponent", "new", "old", "difference", "95% range"), cells, left=["opponent"]
    )
