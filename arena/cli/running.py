"""The commands that play matches."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Exit, Option

import arena
from arena.cli import flags, groups
from arena.cli.console import Meter, db_flag, say, show
from arena.cli.experiments import play_experiment
from arena.core.errors import UsageError
from arena.core.text import counted

if TYPE_CHECKING:
    from arena.core.narration import NarratedStep


def tournament(
    *,
    game: Annotated[str | None, Option(metavar="GAME", help="One game, or all. [default: all]")] = None,
    rounds: Annotated[
        int | None, Option(metavar="N", help="Deals, each in every seating. [default: 100]")
    ] = None,
    bot: Annotated[
        list[str] | None,
        Option("--bot", metavar="BOT", help="Replaces the default field. Repeatable, also to play itself."),
    ] = None,
    bots: Annotated[
        list[Path] | None, Option(metavar="DIR", help="Its bots replace the default field. Repeatable.")
    ] = None,
    with_bots: Annotated[
        list[str] | None, Option("--with", metavar="BOT", help="Adds to the field. Repeatable.")
    ] = None,
    gauntlet: Annotated[
        list[str] | None, Option(metavar="BOT", help="Play only this bot's matches. Repeatable.")
    ] = None,
    against: flags.Against = None,
    live: Annotated[
        bool,
        Option("--live", help="The field is each league member's live version, under the league's settings."),
    ] = False,
    without: flags.Without = None,
    duration: Annotated[
        str | None,
        Option(metavar="TIME", help="Stop at a whole round after, say, 90s or 8h, or at --rounds if sooner."),
    ] = None,
    extend: Annotated[
        str | None,
        Option(metavar="ID|last", help="Add late bots or rounds to that run. --rounds is the new total."),
    ] = None,
    table: groups.Table,
    seed: flags.Seed = None,
    deals: Annotated[
        Literal["fresh", "shared"] | None,
        Option(help="Deals for each line-up, or the same for all. [default: fresh]"),
    ] = None,
    limits: groups.Limits,
    output_limits: groups.OutputLimits,
    access: groups.Access,
    place: groups.Place,
) -> None:
    """Play a round-robin and rate the bots.

    The default field is random, greedy and the bots in ./bots. Runs accumulate: the closing leaderboard
    counts all stored matches among these bots, or with --against or --live only this run's.

    \b
    Examples:
      arena tournament --game fika --rounds 500
      arena tournament --game dicy-cards --players 3 --with expert
      arena tournament --bots class/ --against staff/
      arena tournament --extend last --with late/ana.py
    """
    given = {"game": game, "seed": seed, "deals": deals, "gauntlet": gauntlet, "against": against}
    settings = table | {name: value for name, value in given.items() if value is not None}
    limits, db = limits | output_limits, place["db"]
    common: dict[str, Any] = {
        "rounds": rounds,
        "duration": flags.parse_duration(duration),
        "folders": bots or (),
        **access,
    }
    if extend is None:
        if without:
            raise UsageError(
                "--without withdraws a bot from a stored run; add --extend last, or leave it out"
            )
        common |= {"live": live, "bots": bot or (), "with_bots": with_bots or (), "limits": limits}
        _play(arena.run_tournament, place, **settings, **common)
    elif live:
        raise UsageError("--live starts a new tournament; leave out --extend, or add one version with --with")
    else:
        _refuse_changes(db, extend, {**settings, **limits})
        _play(
            arena.extend_tournament,
            place,
            tournament=extend,
            bots=[*(bot or ()), *(with_bots or ())],
            without=without or (),
            **common,
        )


def _refuse_changes(db: Path, extend: str, given: dict[str, Any]) -> None:
    """A run's settings may be typed again with --extend, but not changed."""
    from arena.store.database import open_store
    from arena.store.tournaments import find_tournament
    from arena.tools.tournament.extend import changed_setting

    with open_store(db) as store:
        run = find_tournament(store, extend)
    if changed := changed_setting(run, given):
        flag = groups.flag_of(changed)
        raise UsageError(
            f"--extend keeps the settings of tournament {run.id}, and {flag} differs; leave it out"
        )


def resume(
    *,
    tournament: flags.Tournament = None,
    without: flags.Without = None,
    experiment: Annotated[
        int | None, Option(metavar="ID", help="That comparison or tuning, by its number.")
    ] = None,
    output: Annotated[
        Literal["text", "json"], Option("--format", help="How to print a comparison or a tuning.")
    ] = "text",
    access: groups.Access,
    place: groups.Place,
) -> None:
    """Finish the last unfinished tournament, comparison or tuning.

    The result is exactly that of an unbroken run.

    \b
    Examples:
      arena resume
      arena resume --tournament 3 --jobs 2
    """
    from arena.tools.resume_experiment import experiment_to_resume

    if experiment is not None and (tournament or without):
        raise UsageError("--tournament and --without are for a tournament; leave them out, or --experiment")
    if experiment is None and not (tournament or without):
        experiment = experiment_to_resume(place["db"])
    if experiment is not None:
        play_experiment(arena.resume_experiment, output, place, experiment=experiment, **access)
    elif output == "json":
        raise UsageError(
            "--format json is for a stopped comparison or tuning, and none is next; leave it out, "
            "and read a tournament with `arena ratings --format json`"
        )
    else:
        _play(arena.resume_tournament, place, tournament=tournament, without=without or (), **access)


def _play(
    run: Callable[..., "arena.TournamentResult | None"],
    place: groups.Given,
    **settings: Any,
) -> None:
    from arena.tools.tournament.playing import Interrupted
    from arena.views.text import clock_time

    def on_progress(progress: arena.Progress) -> None:
        done, total, left = progress.done, progress.total, progress.seconds_left
        text = f"{done:,} matches" if total is None else f"{done:,} of {total:,} matches"
        text += "" if left is None or done == total else f", {clock_time(left)} left"
        meter.update(done / total if total else None, text, last=done == total)

    interrupted = False
    try:
        with Meter() as meter:
            result = run(**settings, **place, on_message=say, on_progress=on_progress)
    except Interrupted as stop:
        result, interrupted = stop.result, True
    if result is None:
        say("There is nothing to resume: no tournament is unfinished. `arena tournaments` lists them.")
        return
    db, cluster = place["db"], place.get("cluster")
    _show_result(result, db)
    go_on = f"arena resume --tournament {result.id}{db_flag(db)}" + (
        f" --cluster {cluster}" if cluster else ""
    )
    if interrupted:
        say(f"Stopped, with every finished match stored. To go on: {go_on}")
        raise Exit(130)
    if result.effort.unplayed:
        unplayed = counted(result.effort.unplayed, "match", "matches")
        say(f"Error: {unplayed} could not be played, through no bot's fault:")
        say("".join(f"  {error}\n" for error in result.effort.errors) + f"To try again: {go_on}")
        raise Exit(1)
    if not result.finished:
        rounds = counted(result.effort.rounds, "round")
        say(f"The time is up, and a late bot has played only {rounds}. To finish: {go_on}")
    elif not result.new_matches:
        say(
            "Nothing was left to play: every match of these bots, seed and rounds is already stored. "
            "Raise --rounds, add a bot, or start a run with another seed."
        )


def _show_result(result: "arena.TournamentResult", db: Path) -> None:
    from arena.views.ratings import fault_summary, places_table, ratings_table

    parts = [ratings_table(board) for board in result.leaderboards]
    if len(result.leaderboards) > 1:
        parts.append(places_table(result.leaderboards))
    if result.faults:
        parts.append(fault_summary(result.faults, db_flag(db), result.leaderboards[0].labels))
    new = counted(result.new_matches, "new match", "new matches")
    parts.append(f"Tournament {result.id}: {new}; {result.rated_in_all:,} rated in all.")
    show("\n\n".join(parts))


def match(
    *,
    bots: Annotated[
        list[str], Argument(metavar="BOT BOT...", help="One bot a seat, from seat 0. A bot may play itself.")
    ],
    game: flags.Game,
    table: groups.Table,
    seed: flags.Seed = None,
    limits: groups.Limits,
    access: groups.Access,
    db: flags.Db = flags.DB,
) -> None:
    """Play one match, told move by move.

    Shows the bots' stderr too. The match is stored, unrated.

    \b
    Examples:
      arena match mine greedy --game fika
      arena match mine greedy random --game dicy-cards --variant D --seed 7
    """
    from arena.games.registry import make_table
    from arena.records.settings import make_settings
    from arena.tools.match.run import tell_match
    from arena.views.matches import SHORT_ID, heading, result_text, step_text

    def on_step(step: "NarratedStep") -> None:
        if step.lines:
            show(step_text(step))

    def on_stderr(name: str, text: str) -> None:
        say("\n".join(f"[{name}] {line}" for line in text.rstrip("\n").split("\n")))

    seating = make_table(game, **{"players": max(len(bots), 2), **table})
    settings = make_settings(
        db,
        say,
        seed=seed,
        limits=arena.Limits(**limits),
        **access,
    )
    title = f"{seating.title}, seed {settings.seed}"
    played, names = tell_match(
        bots, seating, settings, lambda names: show(heading(title, names)), on_step, on_stderr
    )
    show(result_text(played, names=names))
    show(f"Stored, unrated, as {played.id}: arena replay {played.id[:SHORT_ID]}{db_flag(db)}")


COMMANDS = (tournament, resume, match)
