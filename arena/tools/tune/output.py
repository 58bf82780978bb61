"""A tuning, for the terminal and as JSON."""

import shlex
from dataclasses import asdict, fields
from typing import Any

from arena.core.text import counted, printable
from arena.records.params import number_text, values_text
from arena.tools.compare.output import comparison_row, comparison_text, estimate_text
from arena.tools.tune.run import Tuning
from arena.views.text import clock_time, grid, wrapped

_MOST_FAULTY_SHOWN = 3


def tuning_row(result: Tuning) -> dict[str, Any]:
    row = {
        column.name: getattr(result, column.name)
        for column in fields(result)
        if column.name != "seconds_left"
    }
    row["check"] = result.check and comparison_row(result.check)
    row["faulty"] = list(map(asdict, result.faulty))
    row["history"] = [{"rounds": rounds, "params": params} for rounds, params in result.history]
    return row | result.table.fields()


def progress_text(so_far: Tuning) -> str:
    search, check = so_far.seconds_left or (0.0, 0.0)
    if so_far.check:
        left = f", at most {clock_time(check)} left" * bool(so_far.seconds_left)
        return f"Check: {so_far.check.matches:,} matches{left}: {estimate_text(so_far.check)}"
    left = f", {clock_time(search)} left, or up to {clock_time(search + check)} with the check"
    deals = f"{so_far.rounds:,} of {so_far.budget:,} deals"
    return f"{deals}{left * bool(so_far.seconds_left)}: {values_text(so_far.params)}"


def tuning_text(result: Tuning, db_flag: str, *, finished: bool) -> str:
    history = result.history
    shown = [history[len(history) * quarter // 4] for quarter in (1, 2, 3)] if len(history) > 3 else []
    headers = [
        "parameter",
        "start",
        *(f"at {rounds:,}" for rounds, _ in shown),
        "found" if finished else "so far",
    ]
    settings = [result.start, *(values for _, values in shown), result.params]
    cells = ((name, *(number_text(values[name]) for values in settings)) for name in result.params)
    parts = [
        f"The values after so many deals, in {counted(result.matches, 'match', 'matches')}\n"
        + grid(headers, cells, left=["parameter"])
    ]
    if findings := _findings(result, db_flag):
        parts.append(wrapped("\n".join(findings)))
    if result.check:
        remedy = "`arena compare` can go further" if finished else "the check is not over"
        text = comparison_text(result.check, ("the tuned bot", "the starting one"), remedy, "On new deals, ")
        parts.append(text.replace("\nthe tuned bot", "\nThe tuned bot"))
    if finished:
        if result.kept_start:
            parts.append("No better values were found. Try narrower ranges with --param, or more --rounds.")
        parts.append(f"{'Keep' if result.kept_start else 'Use'}: {printable(shlex.quote(result.bot))}")
    return "\n\n".join(parts)


def _findings(result: Tuning, db_flag: str) -> list[str]:
    lines = []
    if result.idle:
        lines.append(f"Made no difference, even at the far end of the range: {', '.join(result.idle)}.")
    if result.unclear:
        lines.append(
            f"Changed the play, but made no clear difference to the score: {', '.join(result.unclear)}."
        )
    if result.faulty:
        lines.append(f"The bot faulted with {counted(len(result.faulty), 'setting')}, which counted as bad:")
        for each in result.faulty[:_MOST_FAULTY_SHOWN]:
            lines.append(f"  {values_text(each.params)}: {each.message}")
        lines.append(f"To run the first again: arena debug {result.faulty[0].match[:10]}{db_flag}")
    return lines
