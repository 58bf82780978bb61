"""Matches between functions, stored as `arena match` would store them."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from arena.games.registry import make_table
from arena.hosting.finding.snapshot import Bot, take_snapshot
from arena.records.matches import Match, match_id
from arena.records.seating import seatings_of
from arena.sdk import Request, play_match
from arena.store.bots import save_bot
from arena.store.database import open_store
from arena.store.matches import save_matches
from arena.store.tournaments import save_table

Choose = Callable[[Request], Any]


def at_random(request: Request) -> Any:
    return request.rng.choice(request.legal)


def built_in(name: str, game: str, variant: str | None = None, move_time: float = 1.0) -> Choose:
    """The `choose` function of random, greedy or expert, at a table of two."""
    if name == "random":
        return at_random
    package = game.replace("-", "_")
    module = f"bots.greedy.greedy_{package}" if name == "greedy" else f"bots.expert.{package}.strategy"
    choose: Choose = import_module(module).make_strategy(
        make_table(game, variant, 2, None, move_time).hello()
    )
    return choose


def store_match(
    db: Path,
    game: str,
    bots: Mapping[str, Choose],
    *,
    variant: str | None = None,
    round_: int = 0,
    move_time: float = 1.0,
) -> Match:
    """The bots sit in the order given, and a name may end in `@` and a mark of its version."""
    table, asked = make_table(game, variant, len(bots), None, move_time), [0] * len(bots)

    def counting(choose: Choose) -> Choose:
        def count(request: Request) -> Any:
            asked[request.seat] = request.id
            return choose(request)

        return count

    seated = [counting(choose) for choose in bots.values()]
    ranks, scores, choices = play_match(game, seated, variant=variant, round=round_, move_time=move_time)
    with open_store(db, create=True) as store, store.writing():
        save_table(store, table)
        entrants = []
        for label in bots:
            (path := db.with_name(f"{label}.py")).write_text(f"# {label}\n")
            save_bot(store, bot := Bot(label.partition("@")[0], take_snapshot(path), str(path)))
            entrants.append(bot.entrant)
        match = Match(
            id=match_id(table, "0", round_, entrants, "match"),
            table=table,
            kind="match",
            tournament=None,
            seed="0",
            round=round_,
            lineup=seatings_of(table, tuple(entrants))[0].lineup,
            rotation=0,
            entrants=entrants,
            ranks=ranks,
            scores=scores,
            asked=asked,
            thinking=[[0, 0]] * len(bots),
            choices=choices,
        )
        save_matches(store, [match])
    return match
