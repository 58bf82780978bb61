"""Matches and checkups, for the terminal."""

from collections.abc import Sequence
from dataclasses import replace

from arena.core import Game
from arena.core.records import Fault, Match, labels_of
from arena.core.text import counted, printable
from arena.referee.narration import Step
from arena.report.text import grid, wrapped
from arena.tournament.checkup import Checkup, Trial
from arena.tournament.debugging import Rerun

SHORT_ID = 10


def heading(title: str, names: Sequence[str]) -> str:
    return wrapped(f"{title}\n" + ", ".join(f"seat {seat}: {name}" for seat, name in enumerate(names)))


def step_text(step: Step) -> str:
    """The step's lines, behind the seat and number of each decision that led to them."""
    asked = " ".join(f"{move.seat}:{move.request_id}" for move in step.moves if move.request_id)
    lines = wrapped("\n".join(step.lines), 10).split("\n") if step.lines else []
    if lines and asked:
        lines[0] = f"{asked:<9} {lines[0][10:]}"
    return "\n".join(lines)


def result_text(match: Match, viewer: int | None = None) -> str:
    """With its faults. A seat is shown no other's request, which holds secrets."""
    names = labels_of(match.entrants)
    winners = [name for name, rank in zip(names, match.ranks, strict=True) if rank == 0]
    verdict = f"{winners[0]} wins" if len(winners) == 1 else f"a draw between {' and '.join(winners)}"
    if len(match.faults) == len(names):
        verdict = "every seat faulted, so nobody wins"
    scores = ", ".join(f"{name} {score}" for name, score in zip(names, match.scores, strict=True))
    faults = [
        fault_text(
            names[fault.seat],
            fault if viewer in (None, fault.seat) else replace(fault, request="", stderr=""),
        )
        for fault in match.faults
    ]
    return "\n".join([*faults, wrapped(f"Result: {verdict} ({scores}).")])


def fault_text(name: str, fault: Fault) -> str:
    when = f"at its decision {fault.request_id}" if fault.request_id else "as it started"
    lines = [wrapped(f"{name} faulted {when} ({fault.kind}, after {fault.seconds:.3f} s): {fault.message}")]
    if fault.request:
        lines.append(f"  Request: {printable(fault.request[:2000])}{'...' * (len(fault.request) > 2000)}")
    if fault.reply:
        lines.append(f"  Reply: {printable(fault.reply)}")
    if fault.stderr.strip():
        lines += [
            "  The end of its stderr:",
            *(f"    {line}" for line in fault.stderr.rstrip().split("\n")[-20:]),
        ]
    return "\n".join(lines)


def matches_table(matches: Sequence[Match]) -> str:
    def row(match: Match) -> Sequence[object]:
        names = [f"{name}{'*' * (rank == 0)}" for name, rank in zip(match.bots, match.ranks, strict=True)]
        faults = ", ".join(f"{match.bots[fault.seat]}: {fault.kind}" for fault in match.faults)
        scores = "-".join(map(str, match.scores))
        return match.id[:SHORT_ID], match.tournament or "-", match.table.game, " ".join(names), scores, faults

    headers = ("id", "run", "game", "bots by seat (* first)", "scores", "fault")
    return grid(headers, map(row, matches), left=["game", headers[3], "fault"])


def checkups_text(checkups: Sequence[Checkup]) -> str:
    def row(name: str, trial: Trial) -> Sequence[object]:
        verdict = "no start" if trial.problem else trial.fault.kind if trial.fault else "ok"
        slowest = f"{trial.slowest:.3f} of {trial.table.move_time:g} s" if trial.decisions else "-"
        repeats = {True: "yes", False: "NO", None: "-"}[trial.repeats]
        return name, trial.table.game, verdict, trial.decisions, slowest, repeats

    rows = (row(checkup.name, trial) for checkup in checkups for trial in checkup.trials)
    parts = [
        grid(
            ("bot", "game", "result", "decisions", "slowest move", "repeats"),
            rows,
            left=["bot", "game", "result"],
        )
    ]
    parts += [note for checkup in checkups for note in _advice(checkup)]
    failed = sum(not checkup.passed for checkup in checkups)
    parts.append(f"{counted(len(checkups) - failed, 'bot')} passed, and {failed} failed.")
    return "\n\n".join(parts)


def _advice(checkup: Checkup) -> list[str]:
    notes: dict[str, str] = {}  # By message: the same trouble in three games is told once.
    for trial in checkup.trials:
        if trial.problem:
            notes[trial.problem] = wrapped(f"{checkup.name} does not start: {trial.problem}")
        elif trial.fault:
            text = fault_text(f"{checkup.name}, in {trial.table.game},", replace(trial.fault, request=""))
            notes.setdefault(trial.fault.message, text)
        elif trial.slowest > trial.table.move_time / 2:
            notes["slow"] = wrapped(
                f"Warning: {checkup.name} took over half the move time, so a busy machine may time it out."
            )
        if trial.repeats is False:
            notes["repeats"] = wrapped(
                f"Warning: {checkup.name} does not repeat: it chose differently on the same messages. "
                "Seed its randomness from `seed` in each `start`, and use neither the clock nor "
                "earlier matches."
            )
    return list(notes.values())


def rerun_text(rerun: Rerun, game: Game) -> str:
    answered, lines = counted(rerun.answered, "decision"), []
    if rerun.differences:
        (_, question, before), after = rerun.differences[0]
        assert question
        lines.append(f"The first decision that differs is {question.id} ({question.decision}):")
        for when, choice in (("then", before), ("now", after)):
            if choice is None:
                lines.append(f"  {when}: a fault")
            else:
                words = game.describe_action(question.decision, question.legal[choice], question.view)
                lines.append(f"  {when}: choice {choice}, {words}")
        lines.append(f"{len(rerun.differences)} of {answered} differed.")
    elif rerun.answered:
        lines.append(f"No difference: {answered} went as in the match.")
    if rerun.failure:
        lines.append(f"It failed after {answered}, with {rerun.failure}")
    return wrapped("\n".join(lines) or "This seat was never asked for a decision.")
