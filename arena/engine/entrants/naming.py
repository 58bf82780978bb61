"""Giving the bots of one run names of their own."""

import os
from collections.abc import Iterable, Sequence

from arena.engine.entrants.finder import Finder, Submission
from arena.hosting.finding.folders import with_distinct_names
from arena.records.matches import Entrant
from arena.records.params import split_typed, values_text


def identity(submission: Submission) -> object:
    """What makes two submissions the same, whatever they are called."""
    return submission.location.path, submission.entrant.version, values_text(submission.params)


def as_field(submissions: Iterable[Submission], taken: Iterable[str] = ()) -> list[Submission]:
    """Each bot once, under a name of its own. Versions and settings of one bot share theirs."""
    unique: dict[object, Submission] = {}
    for submission in submissions:
        key = identity(submission)
        if key not in unique or submission.named:
            unique[key] = submission
    on_disk = [submission for submission in unique.values() if not submission.stored]
    locations = with_distinct_names(
        list({each.location.path: each.location for each in on_disk}.values()), taken
    )
    names = {location.path: location.name for location in locations}
    field = [submission.renamed(names[submission.location.path]) for submission in on_disk]
    field += [submission for submission in unique.values() if submission.stored]
    return list({submission.entrant: submission for submission in field}.values())


def as_entered(submission: Submission, field: Sequence[Submission]) -> Submission:
    """The same bot, under the name that `as_field` gave it."""
    same = (
        other
        for other in field
        if (other.entrant.version, other.params) == (submission.entrant.version, submission.params)
    )
    return max(same, key=lambda other: other.location.path == submission.location.path)


def as_seats(submissions: Sequence[Submission], finder: Finder) -> list[Submission]:
    """The same bots in the same order. One that is named twice plays as a copy, such as `random-2`."""
    field = as_field(submissions)
    seats: list[Submission] = []
    for submission in submissions:
        seat = as_entered(submission, field)
        name, copy = seat.location.name, 1
        # Under the name of another bot, the copy would become that bot's latest version.
        while seat.entrant in (other.entrant for other in seats) or (
            copy > 1 and seat.location.name in finder.known_names(field)
        ):
            copy += 1
            seat = seat.renamed(f"{name}-{copy}")
        seats.append(seat)
    return seats


def as_typed(entrant: Entrant, typed: str) -> str:
    """Its name for people: with the label or version that was typed for it, if any."""
    bot = typed if os.path.lexists(typed) else split_typed(typed)[0]
    has_version = not os.path.lexists(bot) and bot.count("@") > entrant.plain.name.count("@")
    return entrant.name + f"@{bot.rpartition('@')[2]}" * has_version
