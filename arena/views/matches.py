"""Matches, for the terminal."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from arena.core import Game
from arena.core.narration import NarratedStep
from arena.core.text import printable
from arena.records.matches import Fault, Match
from arena.records.reference import SHORT_ID as SHORT_ID
from arena.views.text import wrapped

_OFFENCES = {
    "crash": "crashed",
    "timeout": "ran out of time",
    "malformed": "sent a malformed reply",
    "illegal": "made an illegal choice",
}


def heading(title: str, names: Sequence[str]) -> str:
    return wrapped(f"{title}\n" + ", ".join(f"seat {seat}: {name}" for seat, name in enumerate(names)))


def guide_text(game: Game) -> str:
    """Empty for a game that explains nothing."""
    terms = "\n".join(f"{term}: {meaning}" for term, meaning in game.guide().items())
    return terms and f"How to read it\n{wrapped(terms, 2)}\n"


def step_text(step: NarratedStep) -> str:
    """The step's lines, behind the seat and number of each decision that led to them."""
    asked = " ".join(f"{move.seat}:{move.request_id}" for move in step.moves if move.request_id)
    lines = wrapped("\n".join(step.lines), 10).split("\n") if step.lines else []
    if lines and asked:
        lines[0] = f"{asked:<9} {lines[0][10:]}"
    return "\n".join(lines)


def notes_text(step: NarratedStep, match: Match) -> str:
    """What bots said of the step's moves, of which a seat is told only its own."""
    said = ((move.seat, match.notes.get((move.seat, move.request_id or 0))) for move in step.moves)
    return "\n".join(note_text(f"{step.names[seat]}: {note}", 10) for seat, note in said if note)


def note_text(note: str, indent: int = 0) -> str:
    """What a bot said of its move. Every line is marked, so that none can pass for the arena's."""
    margin = " " * indent + "> "
    lines = wrapped(note.strip().expandtabs(4), len(margin)).split("\n")
    return "\n".join(f"{margin}{line[len(margin) :]}".rstrip() for line in lines)


def result_text(match: Match, viewer: int | None = None, names: Sequence[str] = ()) -> str:
    """With its faults. A seat is shown no other's request, which holds secrets."""
    names = names or match.names
    faults = [
        fault_text(
            names[fault.seat],
            fault if viewer in (None, fault.seat) else replace(fault, request="", stderr=""),
        )
        for fault in match.faults
    ]
    return "\n".join([*faults, result_line(names, match.ranks, match.scores, match.faults)])


def result_line(
    names: Sequence[str],
    ranks: Sequence[int],
    scores: Sequence[int],
    faults: Sequence[Fault] = (),
    you: int | None = None,
) -> str:
    return wrapped(f"Result: {verdict(names, ranks, scores, faults, you)}")


def verdict(
    names: Sequence[str],
    ranks: Sequence[int],
    scores: Sequence[int],
    faults: Sequence[Fault] = (),
    you: int | None = None,
) -> str:
    """Who won and why. It holds nothing that a bot wrote."""
    winners = [name for name, rank in zip(names, ranks, strict=True) if rank == 0]
    offenders = {fault.seat for fault in faults}
    played_on = len(names) > 2 and len(offenders) < len(names)
    listed = ", ".join(
        f"{'stand-in for ' * (played_on and seat in offenders)}{name} {score}"
        for seat, (name, score) in enumerate(zip(names, scores, strict=True))
    )
    if len(offenders) == len(names):
        return f"every seat faulted, so nobody wins ({listed})."
    if len(winners) > 1:
        outcome = f"a draw between {' and '.join(winners)}"
    else:
        outcome = "you win" if ranks.index(0) == you else f"{winners[0]} wins"
    offences = [offence(names[fault.seat], fault) for fault in faults]
    if not offences:
        return f"{outcome} ({listed})."
    if not played_on:
        return f"{outcome} by forfeit, because {offences[0]}. The score stood at {listed}."
    return " ".join([f"{outcome} ({listed}).", *(f"{each}, and so ranks last." for each in offences)])


def offence(name: str, fault: Fault) -> str:
    return f"{name} {_OFFENCES[fault.kind]} {_when(fault)}"


def _when(fault: Fault) -> str:
    return f"at its decision {fault.request_id}" if fault.request_id else "as it started"


def fault_text(name: str, fault: Fault, wrap: Callable[[str], str] = wrapped) -> str:
    kind = f"{fault.kind}, after {fault.seconds:.3f} s"
    lines = [wrap(f"{name} faulted {_when(fault)} ({kind}): {fault.message}")]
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
