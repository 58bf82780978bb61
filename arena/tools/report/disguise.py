"""`--hide`: which bots it means, and the neutral entrants that stand for them in a page."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from arena.core.errors import UsageError, suggest
from arena.core.text import loose_name
from arena.engine.entrants.finder import Finder
from arena.ratings.summary import HeadToHead
from arena.records.matches import Entrant
from arena.records.params import split_name
from arena.store.bots import stored_versions
from arena.store.database import Store
from arena.store.leaderboard import Leaderboard
from arena.store.tournaments import load_tournaments
from arena.tools.report.selection import Meeting

_Origins = Sequence[tuple[Entrant, Path]]  # Each stored bot with each place that it came from, oldest first.


class Disguise:
    """Gives a hidden entrant a neutral name and version, and leaves any other as it is."""

    def __init__(self, hidden: Iterable[Entrant] = (), names_in_use: Collection[str] = ()) -> None:
        free = (label for number in count(1) if (label := f"hidden-{number}") not in names_in_use)
        self.labels: dict[str, str] = {}  # By real name.
        self._masks: dict[Entrant, Entrant] = {}
        for entrant in dict.fromkeys(hidden):
            label = self.labels[entrant.name] = self.labels.get(entrant.name) or next(free)
            number = 1 + sum(mask.name == label for mask in self._masks.values())
            self._masks[entrant] = Entrant(label, f"v{number}")
        self.hidden = frozenset(self._masks)

    def __call__(self, entrant: Entrant) -> Entrant:
        return self._masks.get(entrant, entrant)

    def hides(self, *entrants: Entrant) -> bool:
        """Any of them."""
        return not self.hidden.isdisjoint(entrants)

    def meeting(self, meeting: Meeting) -> Meeting:
        return meeting._replace(entrants=list(map(self, meeting.entrants)))

    def pair(self, pair: HeadToHead) -> HeadToHead:
        return replace(pair, bot=self(pair.bot), opponent=self(pair.opponent))

    def board(self, board: Leaderboard) -> Leaderboard:
        """Also without reasons and notes, which quote what bots wrote."""
        masks = ((row, self(row.entrant)) for row in board.ratings)
        return replace(
            board,
            ratings=[
                replace(row, bot=mask.name, version=mask.version or None, reason=None, note=None)
                for row, mask in masks
            ],
            head_to_head=list(map(self.pair, board.head_to_head)),
            history=[
                replace(point, mu={self(entrant): mu for entrant, mu in point.mu.items()})
                for point in board.history
            ],
        )


def read_disguise(store: Store, typed: Sequence[str]) -> Disguise:
    """Each bot that is meant, in every version and with any parameters.

    A word that means none is refused, since a typo would leave a bot in the page.
    """
    if not typed:
        return Disguise()
    entered = [(entry.entrant, entry.origin) for run in load_tournaments(store) for entry in run.entries]
    played = [(version.entrant, version.origin) for version in stored_versions(store)]
    origins = [(entrant, _real(origin)) for entrant, origin in dict.fromkeys((*entered, *played))]
    known, names = {entrant.name for entrant, _ in origins}, set()
    for word in typed:
        meant = _called(word, origins) | _found_at(word, origins, store)
        if not meant:
            raise UsageError(
                f"--hide {word!r} is no stored bot, and no folder of any; {suggest(word, sorted(known))}"
            )
        names |= meant
    bots = {split_name(name)[0] for name in names}
    return Disguise((entrant for entrant, _ in origins if split_name(entrant.name)[0] in bots), known)


def _called(typed: str, origins: _Origins) -> set[str]:
    names = {split_name(entrant.name)[0] for entrant, _ in origins}
    for word, _ in map(split_name, (typed, typed.rpartition("@")[0])):
        if found := names & {word} or {name for name in names if loose_name(name) == loose_name(word)}:
            return found
    return set()


def _found_at(typed: str, origins: _Origins, store: Store) -> set[str]:
    """The bots that came from that path, and those that lie there now but played from somewhere else."""
    if not typed.strip():
        return set()
    path = _real(typed)
    names = {entrant.name for entrant, origin in origins if origin.is_relative_to(path)}
    if os.path.exists(path):  # noqa: PTH110  Path.exists raises at a name that is too long.
        with suppress(UsageError):
            for found in Finder(store, lambda _: None).find_staff(str(path), broken_too=True):
                if not any(origin == _real(str(found.location.path)) for _, origin in origins):
                    names |= _called(found.location.name, origins)
    return names


def _real(path: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111  It must not raise at ~nobody.
