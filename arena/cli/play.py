"""The command for playing a match yourself."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from arena import defaults
from arena.cli import flags
from arena.cli.console import Meter, say, show
from arena.cli.review import judging_progress
from arena.core.errors import UsageError

if TYPE_CHECKING:
    from arena.core import Game
    from arena.core.records import Match
    from arena.core.settings import Settings


def play(
    bots: Annotated[
        list[str] | None, Argument(metavar="[BOT]...", help="Your rivals. Seats left over go to greedy.")
    ] = None,
    game: Annotated[
        str | None, Option("--game", metavar="GAME", help="The game; `arena games` lists them.")
    ] = None,
    start: Annotated[
        str | None,
        Option("--from", metavar="ID:SEAT:N", help="Take over a stored match at this decision."),
    ] = None,
    variant: flags.Variant = None,
    players: Annotated[
        int | None, Option(metavar="N", help="Seats, yours too. [default: you and the bots]")
    ] = None,
    option: flags.Options = None,
    seat: Annotated[int | None, Option(metavar="N", help="Your seat, from 0. [default: 0]")] = None,
    seed: flags.Seed = None,
    move_time: Annotated[
        float | None,
        Option(metavar="SECONDS", help="The bots' limit for one move. You have none. [default: 1]"),
    ] = None,
    judge: flags.Judge = None,
    trust: flags.Trust = None,
    sandbox: flags.Sandbox = False,
    sandbox_allow: flags.SandboxAllow = None,
    db: flags.Db = flags.DB,
) -> None:
    """Play one match yourself, against bots. Nothing is stored.

    At any prompt, `hint` asks a judge for the best moves, and `undo` takes your last move back.

    \b
    Examples:
      arena play --game fika
      arena play --game dicy-cards mine expert --variant D --seat 1
      arena play --from 3fa9c2:0:7
    """
    from arena.authoring.play import opening_at, play_with_person
    from arena.cli.prompting import Left, TerminalPerson
    from arena.core.settings import make_settings
    from arena.games.registry import check_move_time, make_table
    from arena.report.matches import heading

    def seat_person(rules: "Game", names: Sequence[str]) -> TerminalPerson:
        show(heading(table.title, names))
        show(f"You are {names[own]}, in seat {own}, and have no clock.")
        return TerminalPerson(rules, names, own)

    settings, rivals, past = (
        make_settings(db, say, seed=seed, **flags.access(trust, sandbox, sandbox_allow)),
        list(bots or ()),
        None,
    )
    if start is not None:
        fixed = {"game": game, "variant": variant, "players": players, "option": option or None}
        for flag, value in {**fixed, "seat": seat, "seed": seed}.items():
            if value is not None:
                raise UsageError(f"--from takes its table, seat and deal from that match; leave out --{flag}")
        table, own, stored_rivals, past, settings = opening_at(start, settings)
        rivals += stored_rivals[len(rivals) :]
        if move_time is not None:
            check_move_time(move_time)
            table = replace(table, move_time=move_time)
    elif game is not None:
        own, seats = seat or 0, max(len(rivals) + 1, 2) if players is None else players
        move_time = defaults.MOVE_TIME if move_time is None else move_time
        table = make_table(game, variant, seats, flags.parse_options(option), move_time)
    else:
        raise UsageError("say what to play: --game GAME, as `arena games` lists them, or --from ID:SEAT:N")
    match = None
    try:
        match = play_with_person(rivals, table, own, settings, seat_person, past=past, judge=judge)
    except Left:
        show("You left the match.")
    except KeyboardInterrupt:
        say("\nYou left the match.")
        raise
    if match and match.asked[own]:
        _offer_review(match, settings, judge)
    if start is None:
        show(f"For the same deal again, add --seed {shlex.quote(settings.seed)}")


def _offer_review(match: "Match", settings: "Settings", judge: str | None) -> None:
    from arena.authoring.review import review_matches
    from arena.cli.prompting import agrees
    from arena.report.review import match_text

    if agrees("Review the match, to see what each move cost?"):
        with Meter() as meter:
            [review] = review_matches([match], settings, judge, judging_progress(meter), stored=False)
        show(f"\n{match_text(review, None)}\n")


COMMANDS = (play,)
