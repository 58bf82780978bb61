"""What `check` found."""

from collections.abc import Sequence
from dataclasses import replace

from arena.core.text import counted
from arena.records.params import Param, TextParam, value_text
from arena.tools.check.run import Check, Trial
from arena.views.formats import Row
from arena.views.matches import fault_text, note_text
from arena.views.text import grid, wrapped


def check_rows(checks: Sequence[Check]) -> list[Row]:
    return [
        {
            "bot": check.name,
            "version": check.version,
            "game": trial.table.game,
            "passed": trial.passed,
            "result": trial.result,
            "reason": trial.problem or (trial.fault and trial.fault.message),
            "matches": trial.matches,
            "decisions": trial.decisions,
            "slowest_move": round(trial.slowest, 4) if trial.decisions else None,
            "startup": None if trial.startup is None else round(trial.startup, 4),
            "repeats": trial.repeats,
            "params": {name: _declaration(param) for name, param in trial.params.items()},
        }
        for check in checks
        for trial in check.trials
    ]


def _declaration(param: Param | TextParam) -> Row:
    if isinstance(param, TextParam):
        return {"default": param.default, "choices": list(param.choices)}
    return dict(zip(("default", "min", "max", "integer"), param, strict=True))


def _range_text(param: Param | TextParam) -> str:
    if isinstance(param, TextParam):
        return ", ".join(param.choices) or "any text"
    return param.span + ", whole" * param.integer


def checks_text(checks: Sequence[Check]) -> str:
    def row(name: str, trial: Trial) -> Sequence[object]:
        startup = "-" if trial.startup is None else f"{trial.startup:.2f} s"
        slowest = f"{trial.slowest:.3f} of {trial.table.move_time:g} s" if trial.decisions else "-"
        repeats = {True: "yes", False: "NO", None: "-"}[trial.repeats]
        return name, trial.table.game, trial.result, trial.decisions, slowest, startup, repeats

    rows = (row(check.name, trial) for check in checks for trial in check.trials)
    parts = [
        grid(
            ("bot", "game", "result", "decisions", "slowest move", "start-up", "repeats"),
            rows,
            left=["bot", "game", "result"],
        )
    ]
    parts += [_params_text(check) for check in checks if any(trial.params for trial in check.trials)]
    parts += [note for check in checks for note in _advice(check)]
    failed = sum(not check.passed for check in checks)
    parts.append(f"{counted(len(checks) - failed, 'bot')} passed, and {failed} failed.")
    return "\n\n".join(parts)


def _params_text(check: Check) -> str:
    games: dict[tuple[str, Param | TextParam], list[str]] = {}
    for trial in check.trials:
        for declared in trial.params.items():
            games.setdefault(declared, []).append(trial.table.game)
    rows = (
        (name, value_text(param.default), _range_text(param), ", ".join(its_games))
        for (name, param), its_games in games.items()
    )
    headers = ("parameter", "default", "range", "games")
    return wrapped(f"The parameters of {check.name}\n") + grid(
        headers, rows, left=["parameter", "default", "range", "games"]
    )


def _advice(check: Check) -> list[str]:
    notes: dict[str, str] = {}  # By message: the same trouble in three games is told once.
    for trial in check.trials:
        if trial.problem:
            notes[trial.problem] = wrapped(f"{check.name} does not start: {trial.problem}")
        elif trial.fault:
            text = fault_text(f"{check.name}, in {trial.table.game},", replace(trial.fault, request=""))
            notes.setdefault(trial.fault.message, text)
        elif trial.slowest > trial.table.move_time / 2:
            notes["slow"] = wrapped(
                f"Warning: {check.name} took over half the move time, so a busy machine may time it out."
            )
        if trial.startup and trial.startup > check.startup_time / 2:
            notes["start-up"] = wrapped(
                f"Warning: {check.name} took over half the start-up time, so a busy machine may time it out."
            )
        if trial.note:  # It may say that the move was only a fallback.
            notes["note"] = wrapped(f"The last note of {check.name}:\n") + note_text(trial.note[:400], 2)
        if trial.is_brief:
            notes["brief"] = wrapped(
                f"{check.name} may be slow or costly, so it made few moves; `arena match` plays to the end."
            )
        if trial.params_problem:
            notes["params"] = wrapped(f"Warning: {trial.params_problem}.")
        if trial.repeats is False:
            notes["repeats"] = wrapped(
                f"Warning: {check.name} does not repeat: it chose differently on the same messages. "
                "Seed its randomness from `seed` in each `start`, and use neither the clock nor "
                "earlier matches."
            )
    return list(notes.values())
