"""The commands for looking into one stored match."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from arena.cli import flags, groups
from arena.cli.console import db_flag, say, show
from arena.core.errors import UsageError

if TYPE_CHECKING:
    from arena.core.narration import NarratedStep
    from arena.records.matches import Match
    from arena.store.database import Store
    from arena.store.messages import Message

_LAST_STEPS = 3

_Target = Annotated[
    str,
    Argument(metavar="ID[:SEAT:N]", help="A match's id, or any unique start of it; or one decision in it."),
]


def replay(
    target: _Target,
    seat: Annotated[
        str | None, Option(metavar="N|NAME", help="Tell only what this seat saw. [default: everything]")
    ] = None,
    db: flags.Db = flags.DB,
) -> None:
    """Tell a stored match move by move.

    A mark such as 1:7 before a line is seat 1's decision 7. With that after the id, you get that
    decision as the seat saw it: the last few moves, its board and the actions on offer.

    \b
    Examples:
      arena replay 3fa9c2
      arena replay 3fa9c2 --seat 1
      arena replay 3fa9c2:1:7
    """
    from arena.core.narration import Narrator
    from arena.games.registry import open_game
    from arena.records import replay as again
    from arena.store.database import open_store
    from arena.tools.blame import blaming_game
    from arena.views.matches import guide_text, heading, notes_text, offence, result_text, step_text

    def tell(step: "NarratedStep") -> None:
        if step.lines:
            show(step_text(step))
        if notes := notes_text(step, match):
            show(notes)

    with open_store(db) as store:
        match, viewer, request_id = _find(store, target, seat)
    names = match.names
    offences = {fault.seat: offence(names[fault.seat], fault) for fault in match.faults}
    seen = "" if viewer is None else f", as seat {viewer} saw it"
    with blaming_game(match.table):
        game = open_game(match.table)
        show(heading(f"Match {match.id}: {match.table.title}{seen}", names))
        if viewer is not None and request_id is not None:
            _tell_decision(match, viewer, request_id, db)
            return
        if guide := guide_text(game):
            show(f"\n{guide}")
        again.replay(game, match, Narrator(game, names, viewer, tell, offences))
    show(result_text(match, viewer))


def _tell_decision(match: "Match", seat: int, request_id: int, db: Path) -> None:
    from arena.cli.prompting import look_of_terminal
    from arena.games.registry import open_game
    from arena.records.reference import SHORT_ID, Reference
    from arena.store.database import open_store
    from arena.tools.debug.position import position_at
    from arena.tools.review.output import decision_text
    from arena.tools.review.storage import load_opinions
    from arena.views.matches import fault_text, note_text, step_text
    from arena.views.scenes import scene_text
    from arena.views.text import wrapped

    game, names = open_game(match.table), match.names
    steps, question, choice, _ = position_at(game, match, seat, request_id)
    with open_store(db) as store:
        judged = load_opinions(store, match, seat)
    told = [step_text(step) for step in steps if step.lines]
    if told[:-_LAST_STEPS]:
        show(f"For the earlier moves: arena replay {match.id[:SHORT_ID]} --seat {seat}{db_flag(db)}")
    show("\n".join(told[-_LAST_STEPS:]))
    print(f"\n{scene_text(game.draw(question.view, question.events, names), look_of_terminal())}\n")
    asked = game.describe_decision(question.decision, question.view)
    show(wrapped(f"Decision {seat}:{request_id} ({question.decision}), by {names[seat]}. {asked}"))
    show(decision_text(game, question, choice, judged and (judged[0], judged[1][request_id - 1])))
    if note := match.notes.get((seat, request_id)):
        show(f"Its note:\n{note_text(note, 2)}")
    for fault in match.faults:
        if (fault.seat, fault.request_id) == (seat, request_id):
            show(fault_text(names[seat], fault))
    place = f"{Reference(match.id[:SHORT_ID], str(seat), request_id)}{db_flag(db)}"
    say(f"To stop the bot there: arena debug {place}\nTo play on yourself:   arena play --from {place}")


def debug(
    *,
    target: _Target,
    seat: Annotated[
        str | None, Option(metavar="N|NAME", help="Whose messages. [default: an offender's, or your bot's]")
    ] = None,
    bot: Annotated[
        str | None,
        Option("--bot", metavar="BOT", help="What to run. [default: the seat's bot, as it is now]"),
    ] = None,
    pdb: Annotated[
        int | None, Option(metavar="N", help="Stop a Python bot in pdb at its decision N.")
    ] = None,
    save: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the messages to a new file, and run nothing without --pdb."),
    ] = None,
    access: groups.Access,
    db: flags.Db = flags.DB,
) -> None:
    """Run a bot again on a stored match's exact messages.

    There is no clock, and its stderr is live. It names the first decision that differs. The bot may read the
    folders that its run allowed, and if its file is gone, the stored version runs.
    In a Python bot, breakpoint() works, and ID:SEAT:N stops in pdb at that decision.

    \b
    Examples:
      arena debug 3fa9c2
      arena debug 3fa9c2:0:12
      arena debug 3fa9c2 --save messages.jsonl
    """
    from arena.games.registry import open_game
    from arena.records.settings import make_settings
    from arena.store.database import open_store
    from arena.store.messages import as_sent, messages_of
    from arena.tools.blame import blaming_game
    from arena.tools.debug.output import rerun_text
    from arena.tools.debug.run import bot_to_debug, check_stop, likeliest_seat, rerun

    def messages(seat: int) -> "list[Message]":
        with blaming_game(match.table):
            return messages_of(match, seat)

    def write(path: Path, seat: int) -> None:
        wanted = messages(seat)[: request_id and request_id + 2]  # After `hello` and `start`.
        _write_new(path, as_sent(match, seat, wanted))
        part = f", up to its decision {request_id}," if request_id else ""
        show(f"Wrote the messages of seat {seat}{part} to {path}. Feed them to the bot's stdin.")

    with open_store(db) as store:
        match, chosen, request_id = _find(store, target, seat)
        if save and pdb is None:
            picks_seat = chosen is None and bot in match.bots
            write(save, likeliest_seat(match, bot) if chosen is None else chosen)
            if idle := ["--bot"] * (bot is not None and not picks_seat) + list(map(groups.flag_of, access)):
                say(f"Warning: --save alone runs no bot, so {' and '.join(idle)} changed nothing.")
            return
        settings = make_settings(db, say, **access)
        with bot_to_debug(store, match, chosen, bot, settings) as (chosen, launch):
            check_stop(launch, match.asked[chosen], pdb)
            if save:
                write(save, chosen)
            stop_at = request_id if pdb is None and launch.is_python else pdb
            outcome = rerun(launch, match.table, messages(chosen), stop_at, _relay)
    with blaming_game(match.table):
        show(rerun_text(outcome, open_game(match.table), request_id))


def _find(store: "Store", target: str, seat: str | None) -> tuple["Match", int | None, int | None]:
    """The match, and any seat and decision that were named."""
    from arena.records.reference import parse_reference, seat_in
    from arena.store.matches import find_match

    reference = parse_reference(target) if ":" in target else None
    match = find_match(store, reference.match if reference else target)
    flagged = None if seat is None else seat_in(match, seat)
    if reference is None:
        return match, flagged, None
    named = reference.seat_in(match)
    if flagged not in (None, named):
        raise UsageError(f"{target} is a decision of seat {named}, not of seat {flagged}; leave out --seat")
    return match, named, reference.request_id


def _relay(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)


def _write_new(path: Path, content: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}; give --save another path") from None


COMMANDS = (replay, debug)
