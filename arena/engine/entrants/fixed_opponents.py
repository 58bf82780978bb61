"""The fixed opponents that --against names."""

from collections.abc import Sequence, Sized
from dataclasses import replace

from arena.core.errors import UsageError
from arena.engine.entrants.finder import Finder, Submission
from arena.engine.entrants.naming import as_field
from arena.records.settings import AnyPath


def fixed_opponents(
    finder: Finder, against: Sequence[AnyPath], *, all_needed: bool = True
) -> list[Submission]:
    """If `all_needed`, a run does not start without one of a folder's bots, since every mark would change."""
    opponents = []
    for typed in against:
        found = finder.find_staff(str(typed))
        if not found:
            raise UsageError(f"--against names {typed}, which holds no bot; give a bot or a folder of bots")
        opponents += [
            replace(each, named=each.named or (all_needed and not each.location.imported)) for each in found
        ]
    return as_field(opponents)


def refuse_too_few_opponents(opponents: Sized, seats: int) -> None:
    if opponents and len(opponents) < seats - 1:
        raise UsageError(
            f"a table of {seats} needs {seats - 1} fixed opponents to fill the other seats, and --against "
            f"names {len(opponents)}; add more, such as --against greedy"
        )
