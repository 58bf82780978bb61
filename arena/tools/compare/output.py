"""A comparison, for the terminal and as JSON."""

from dataclasses import asdict, fields
from math import ceil, floor
from typing import Any

from arena.core.text import counted
from arena.records.matches import Entrant
from arena.tools.compare.run import Comparison
from arena.views.text import grid, percent, span, wrapped


def comparison_row(result: Comparison) -> dict[str, Any]:
    row = {column.name: getattr(result, column.name) for column in fields(result) if column.name != "names"}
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


def _signed_span(interval: tuple[float, float], scale: int = 100) -> str:
    """Rounded outward."""
    low, high = (round(10 * scale * end, 6) for end in interval)
    return f"{floor(low) / 10:+.1f} to {ceil(high) / 10:+.1f}"


def estimate_text(result: Comparison) -> str:
    if result.difference is None or result.difference_interval is None:
        return f"{percent(result.score)} (95% range {span(result.interval)})"
    interval = _signed_span(result.difference_interval)
    return f"{_points(result.difference)} percentage points (95% range {interval})"


def _lead_text(result: Comparison, new: str, old: str) -> str:
    if result.lead is None:
        return "No deal was played out without a fault, so there is no lead in points."
    subject = f"The lead of {new}" if result.difference is None else f"The lead of {new}, less that of {old},"
    spread = (
        f"95% range {_signed_span(result.lead_interval, 1)}"
        if result.lead_interval
        else "too few deals for a range"
    )
    left_out = ", in the deals with no fault" * bool(
        result.new_faults + result.old_faults + sum(each.faults for each in result.opponents)
    )
    return f"{subject} is {result.lead:+.1f} of the game's points a match ({spread}){left_out}."


def comparison_text(
    result: Comparison,
    names: tuple[str, str] | None = None,
    remedy: str = "raise --max-rounds",
    start: str = "",
) -> str:
    if not result.matches:
        return f"{start}undecided: it was stopped before any deal had been counted."
    new, old = names or (result.names[result.new], result.names[result.old])
    more, matches = (
        counted(result.more_rounds or 0, "more round"),
        counted(result.matches, "match", "matches"),
    )
    near = f"{100 * result.margin:g} percentage points" + " of 50%" * (result.difference is None)
    verdict = {
        "better": f"{new} is better than {old}.",
        "worse": f"{new} is worse than {old}.",
        "equal": f"{new} and {old} are equal, to within {near}.",
        "undecided": f"it would take about {more}; {remedy}.",
    }[result.verdict]
    lines = [f"{start}{result.verdict}: {verdict}"]
    if result.difference is None:
        lines.append(f"{new} scored {estimate_text(result)} in {matches}.")
    else:
        lines.append(
            f"Against the field, {new} scored {percent(result.score)} and {old} "
            f"{percent(result.score - result.difference)}: {estimate_text(result)} in {matches}."
        )
    lines.append(_lead_text(result, new, old))
    forfeits = [(new, result.new_faults), (old, result.old_faults)]
    rivals = [result.names[Entrant(each.bot, each.version)] for each in result.opponents]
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
            *(_points(each.difference), _signed_span(each.difference_interval)),
        )
        for name, each in zip(rivals, result.opponents, strict=True)
    )
    return f"{text}\n\n" + grid(
        ("opponent", "new", "old", "difference", "95% range"), cells, left=["opponent"]
    )
