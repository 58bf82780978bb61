"""The command for playing a match yourself."""

import shlex
import threading
import webbrowser
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from arena.cli import flags, groups
from arena.cli.console import Meter, say, show
from arena.cli.review import judging_progress
from arena.core.errors import UsageError

if TYPE_CHECKING:
    from arena.core import Game
    from arena.records.matches import Match
    from arena.records.settings import Settings
    from arena.tools.play.web.process import Order


def play(
    *,
    bots: Annotated[
        list[str] | None, Argument(metavar="[BOT]...", help="Your rivals. Seats left over go to greedy.")
    ] = None,
    game: Annotated[str | None, flags.GAME] = None,
    start: Annotated[
        str | None,
        Option("--from", metavar="ID:SEAT:N", help="Take over a stored match at this decision."),
    ] = None,
    table: groups.Table,
    seat: Annotated[int | None, Option(metavar="N", help="Your seat, from 0. [default: 0]")] = None,
    seed: flags.Seed = None,
    judge: flags.Judge = None,
    web: Annotated[bool, Option("--web", help="Play in a browser, and store the finished matches.")] = False,
    port: Annotated[int | None, Option(metavar="N", help="The page's port. [default: a free one]")] = None,
    no_open: Annotated[bool, Option("--no-open", help="Only print the page's address.")] = False,
    access: groups.Access,
    db: flags.Db = flags.DB,
) -> None:
    """Play against bots yourself, in the terminal or in a browser.

    In the terminal, `hint` asks a judge for the best moves, `undo` takes your last move back, and nothing is
    stored.

    \b
    Examples:
      arena play --web
      arena play --game fika
      arena play --game dicy-cards mine expert --variant D --seat 1
      arena play --from 3fa9c2:0:7
    """
    from arena.cli.prompting import TerminalPerson
    from arena.games.registry import check_move_time, make_table
    from arena.records.settings import make_settings
    from arena.tools.play.run import Left, opening_at, play_with_person
    from arena.views.matches import heading

    def seat_person(rules: "Game", names: Sequence[str]) -> TerminalPerson:
        show(heading(chosen.title, names))
        show(f"You are {names[own]}, in seat {own}, and have no clock.")
        return TerminalPerson(rules, names, own)

    settings, rivals, past = (
        make_settings(db, say, seed=seed, **access),
        list(bots or ()),
        None,
    )
    if not web and (port is not None or no_open):
        raise UsageError(
            f"{'--no-open' if no_open else '--port'} is for the page; add --web, or leave it out"
        )

    def serve(first: "Order | None") -> None:
        from arena.tools.play.web.local import Defaults, serve_locally

        def announce(address: str) -> None:
            print(f"Play at {address}", flush=True)
            say("Finished matches are stored, unrated. Ctrl-C stops the server.")
            if not no_open:  # A text browser would hold the server up.
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        defaults = Defaults(list(bots or ()), game, table, seat or 0, judge)
        serve_locally(first, defaults, settings, port or 0, announce)

    if start is not None:
        move_time = table.get("move_time")
        for name, value in {"game": game, **table, "seat": seat, "seed": seed}.items():
            if value is not None and name != "move_time":
                flag = groups.flag_of(name)
                raise UsageError(f"--from takes its table, seat and deal from that match; leave out {flag}")
        chosen, own, stored_rivals, past, settings = opening_at(start, settings)
        rivals += stored_rivals[len(rivals) :]
        if move_time is not None:
            check_move_time(move_time)
            chosen = replace(chosen, move_time=move_time)
    elif game is not None:
        own, chosen = seat or 0, make_table(game, **{"players": max(len(rivals) + 1, 2), **table})
    elif web:
        return serve(None)
    else:
        raise UsageError(
            "say what to play: --game GAME, as `arena games` lists them, --from ID:SEAT:N, or --web"
        )
    if web:
        from arena.tools.play.web.process import Order

        return serve(Order(rivals, chosen, own, settings, past, judge))
    match = None
    try:
        match = play_with_person(rivals, chosen, own, settings, seat_person, past=past, judge=judge)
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
    from arena.cli.prompting import agrees
    from arena.tools.review import review_matches
    from arena.tools.review.output import match_text

    if agrees("Review the match, to see what each move cost?"):
        with Meter() as meter:
            [review] = review_matches([match], settings, judge, judging_progress(meter), stored=False)
        show(f"\n{match_text(review, None)}\n")


COMMANDS = (play,)
