"""Every stored version of a bot, and how it did."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from orjson import loads

from arena.core.errors import UsageError, suggest
from arena.core.text import loose_name
from arena.engine.entrants.finder import Finder, Submission
from arena.records.defaults import DB
from arena.records.matches import Entrant, Table, labels_of, points_of
from arena.records.params import with_values
from arena.records.settings import AnyPath
from arena.store.bots import stored_versions
from arena.store.database import Store, open_store
from arena.store.labels import labels_of_bot, version_labels
from arena.store.matches import entrants_in, results_of_versions
from arena.store.tournaments import load_tables


@dataclass(frozen=True)
class VersionResult:
    """One version's matches against one opponent at one table. A win is to finish ahead of that opponent."""

    table: Table
    bot: str  # With the values that were set.
    opponent: str  # With its label, or its version where several were met.
    opponent_version: str
    score: float
    matches: int
    wins: int
    draws: int
    losses: int
    faults: int


@dataclass(frozen=True)
class BotVersion:
    bot: str
    version: str
    first_used: str
    labels: list[str]
    current: bool  # Its files are those on disk now.
    results: list[VersionResult]


def read_versions(name: str, *, db: AnyPath = DB) -> list[BotVersion]:
    """The oldest first. See `arena versions`."""
    with open_store(Path(db)) as store:
        name, now = stored_name(store, name), on_disk(store, name)
        if now and now.stored:  # NAME@VERSION was typed.
            now = on_disk(store, name)
        known = [each for each in stored_versions(store) if not each.entrant.params]
        own = [each for each in known if each.entrant.name == name]
        # Beside a namesake, the same file has played under a longer name.
        origins = {each.origin for each in own}
        stored = own + [
            each for each in known if each.origin in origins and each not in own and "/" in each.entrant.name
        ]
        labels, results = labels_of_bot(store, name), _results(store, name, [each.entrant for each in stored])
    names = {each.entrant.version: each.entrant.name for each in reversed(stored)}
    first_used = {
        each.entrant.version: each.first_used
        for each in sorted(stored, key=lambda each: each.first_used, reverse=True)
    }
    return [
        BotVersion(
            names[version],
            version,
            first_used[version],
            [label for label, its in labels.items() if its == version],
            now is not None and now.entrant.version == version,
            results[version],
        )
        for version in sorted(first_used, key=first_used.__getitem__)
    ]


def on_disk(store: Store, typed: str) -> Submission | None:
    with suppress(UsageError):
        return Finder(store, lambda _: None).find(typed)
    return None


def stored_name(store: Store, typed: str) -> str:
    """The name under which the bot that a name or a path means has played."""
    versions = [each for each in stored_versions(store) if not each.entrant.params]
    names = sorted({each.entrant.name for each in versions})
    found = on_disk(store, typed)
    # Beside a namesake, the same file has played under a longer name.
    from_there = [each.entrant.name for each in versions if found and found.bot.origin == each.origin]
    for fitting in (
        (name for name in names if name == typed),
        (name for name in names if loose_name(name) == loose_name(typed)),
        (name for name in from_there if found and name == found.location.name),
        iter(from_there),
        (name for name in names if found and name == found.location.name),
    ):
        if name := next(fitting, None):
            return name
    hint = "a version is kept once it has played, or has a label" if found else suggest(typed, names)
    raise UsageError(f"{store.path} holds no version of {typed!r}; {hint}")


def _results(store: Store, name: str, versions: list[Entrant]) -> dict[str, list[VersionResult]]:
    """By version, and all under `name`."""
    counts: dict[tuple[str, Entrant, str, str], Counter[float | str]] = defaultdict(Counter)
    for played_as in {each.name for each in versions}:
        for row in results_of_versions(store, played_as):
            entrants = entrants_in(row)
            for seat, entrant in enumerate(entrants):
                if entrant.plain.name == played_as and entrant.plain in versions:
                    bot = with_values(name, entrant.params)
                    for other, points in points_of(loads(row["ranks"]), seat).items():
                        count = counts[row["table_id"], entrants[other], entrant.version, bot]
                        count[points] += row["times"]
                        count["fault"] += row["times"] * (seat in loads(row["offenders"]))
    opponents = list({key[1] for key in counts} | set(versions))
    names = dict(zip(opponents, labels_of(opponents, version_labels(store)), strict=True))
    tables, results = load_tables(store), defaultdict(list)
    for (table_id, opponent, version, bot), count in sorted(counts.items()):
        ends = count[1], count[0.5], count[0]
        score = (count[1] + count[0.5] / 2) / sum(ends)
        results[version].append(
            VersionResult(
                tables[table_id],
                bot,
                names[opponent],
                opponent.version,
                score,
                sum(ends),
                *ends,
                count["fault"],
            )
        )
    return results
