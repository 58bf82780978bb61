"""The commands that improve a bot by playing: compare and tune."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

import arena
from arena.cli import flags, groups
from arena.cli.console import Meter, db_flag, say, show
from arena.core.errors import UsageError
from arena.records import defaults

Output = Annotated[Literal["text", "json"], Option("--format", help="How to print the result.")]


def compare(
    *,
    new: Annotated[str, Argument(metavar="NEW", help="The bot in question.")],
    old: Annotated[str, Argument(metavar="OLD", help="Its rival, such as mine@previous.")],
    game: flags.Game,
    against: flags.Against = None,
    max_rounds: Annotated[
        int, Option(metavar="N", help="Say `undecided` after this many deals.")
    ] = defaults.MAX_COMPARE_ROUNDS,
    margin: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            help="A score this near 0.5, or a difference this near 0, is `equal`. [default: 0.02]",
        ),
    ] = None,
    require: Annotated[
        Literal["better", "not-worse"] | None,
        Option(help="For CI: exit 1 unless the verdict is `better`, or for not-worse, `better` or `equal`."),
    ] = None,
    output: Output = "text",
    with_bots: Annotated[
        list[str] | None, Option("--with", metavar="BOT", help="Fills a third or later seat.")
    ] = None,
    table: groups.Table,
    seed: flags.Seed = None,
    limits: groups.Limits,
    access: groups.Access,
    place: groups.Place,
) -> None:
    """Find out whether NEW is better than OLD.

    Plays duplicate deals until a sequential test decides, and gives NEW's lead in the game's own points.
    With --against, both play those opponents and not each other. The matches are stored, unrated.

    \b
    Examples:
      arena compare mine mine@previous --game fika
      arena compare mine mine@previous --game fika --against rivals/
      arena compare mine greedy --game dicy-cards --require better
    """
    from arena.ratings.sequential import DEFAULT_MARGIN

    play_experiment(
        arena.compare,
        output,
        place,
        new=new,
        old=old,
        game=game,
        max_rounds=max_rounds,
        margin=DEFAULT_MARGIN if margin is None else margin,
        require=require,
        with_bots=with_bots or (),
        against=against or (),
        **table,
        seed=seed,
        limits=arena.Limits(**limits),
        **access,
    )


def tune(
    *,
    bot: Annotated[
        str, Argument(metavar="BOT", help="A bot with parameters. Values that you set are the start.")
    ],
    game: flags.Game,
    rounds: Annotated[
        int | None,
        Option(metavar="N", help="The search's budget in deals. [default: 400 a parameter, at least 2000]"),
    ] = None,
    param: Annotated[
        list[str] | None, Option(metavar="NAME[=LOW..HIGH]", help="Tune only these. Repeatable.")
    ] = None,
    against: flags.Against = None,
    output: Output = "text",
    table: groups.Table,
    seed: flags.Seed = None,
    limits: groups.Limits,
    access: groups.Access,
    place: groups.Place,
) -> None:
    """Search for better values of a bot's parameters.

    It plays itself, unless you give --against.

    \b
    Examples:
      arena tune mine --game dicy-cards
      arena tune mine --game fika --against rivals/ --param risk=0.2..0.8
    """
    play_experiment(
        arena.tune,
        output,
        place,
        bot=bot,
        game=game,
        rounds=rounds,
        params=_parse_ranges(param or []),
        against=against or (),
        **table,
        seed=seed,
        limits=arena.Limits(**limits),
        **access,
    )


def _parse_ranges(typed: list[str]) -> dict[str, tuple[float, float] | None]:
    from arena.records.params import parse_number

    ranges: dict[str, tuple[float, float] | None] = {}
    for text in (part for each in typed for part in each.split(",")):
        name, equals, ends = (part.strip() for part in text.partition("="))
        low, dots, high = ends.partition("..")
        if equals and not dots:
            raise UsageError(f"--param takes NAME or NAME=LOW..HIGH, not {text!r}; set a value as BOT:{text}")
        if name in ranges:
            raise UsageError(f"--param names {name} twice; keep one")
        subject = f"each end of --param {name}"
        ranges[name] = (parse_number(low, subject), parse_number(high, subject)) if equals else None
    return ranges


def play_experiment(run: Callable[..., Any], output: str, place: groups.Given, **settings: Any) -> None:
    """Call `run` under a progress bar, and print its result, also after Ctrl-C."""
    from arena.engine.experiments import Stopped
    from arena.tools.compare.output import comparison_row, comparison_text, estimate_text
    from arena.tools.tune.output import progress_text, tuning_row, tuning_text

    def on_progress(so_far: arena.Comparison | arena.Tuning) -> None:
        if isinstance(so_far, arena.Comparison):
            share = share_of(so_far)
            meter.update(share, f"{so_far.matches:,} matches: {estimate_text(so_far)}", last=share >= 1)
        else:
            share = share_of(so_far.check) if so_far.check else so_far.rounds / so_far.budget
            meter.update(share, progress_text(so_far))

    def share_of(test: arena.Comparison) -> float:
        most: float = settings.get("max_rounds", float("inf"))
        return test.rounds / min(test.rounds + (test.more_rounds or 0), most)

    finished, db, cluster = True, place["db"], place.get("cluster")
    try:
        with Meter() as meter:
            result = run(**settings, **place, on_message=say, on_progress=on_progress)
    except Stopped as stop:
        result, finished = stop.result, False
    is_tuning = isinstance(result, arena.Tuning)
    if output == "json":
        show(json.dumps((tuning_row if is_tuning else comparison_row)(result) | {"stopped": not finished}))
    elif is_tuning:
        show(tuning_text(result, db_flag(db), finished=finished))
    else:
        show(comparison_text(result, remedy="raise --max-rounds" if finished else "it was stopped"))
    if not finished:
        go_on = f"arena resume --experiment {result.experiment}{db_flag(db)}"
        say(
            f"Stopped, with every finished match stored. To go on: {go_on}"
            + f" --cluster {cluster}" * bool(cluster)
        )
        raise Exit(130)
    if not is_tuning and not result.passed:
        raise Exit(1)


COMMANDS = (compare, tune)
