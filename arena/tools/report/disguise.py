"""Which bots a page hides, and the neutral entrants that stand for them in a page."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from arena.core.errors import UsageError, suggest
from arena.core.text import loose_name
from arena.engine.entrants.finder import Finder
from arena.hosting.finding.folders import built_in
from arena.ratings.summary import HeadToHead
from arena.records.matches import Entrant
from arena.records.params import split_name
from arena.records.tournament import Tournament
from arena.store.bots import stored_versions
from arena.store.database import Store
from arena.store.leaderboard import Leaderboard
from arena.store.league.hidden import hidden_in_league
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


def read_disguise(
    store: Store, hide: Sequence[str], unhide: Sequence[str] = (), marked: Tournament | None = None
) -> Disguise:
    """Each bot that is meant, in every version and with any parameters.

    What the league hides needs no --hide, and neither do the staff's bots of the run that is `marked`.
    """
    in_league = hidden_in_league(store)
    by_default = list(in_league)
    if marked:
        public = {location.path for location in built_in().values()}
        staff = (entry for entry in marked.entries if entry.entrant in marked.against)
        by_default += (entry.entrant.name for entry in staff if Path(entry.origin) not in public)
    if not (by_default or hide or unhide):
        return Disguise()
    entered = [(entry.entrant, entry.origin) for run in load_tournaments(store) for entry in run.entries]
    played = [(version.entrant, version.origin) for version in stored_versions(store)]
    origins = [(entrant, _real(origin)) for entrant, origin in dict.fromkeys((*entered, *played))]
    typed = _meant("--hide", hide, origins, store)
    defaults = {split_name(name)[0] for name in by_default} - _meant("--unhide", unhide, origins, store)
    # Every submission gets its page, even another version of a fixed opponent.
    submitted = {entry.entrant for entry in marked.entries}.difference(marked.against) if marked else set()
    hidden = (
        entrant
        for entrant, _ in origins
        if (bot := split_name(entrant.name)[0]) in typed
        or (bot in defaults and (entrant not in submitted or entrant.name in in_league))
    )
    return Disguise(hidden, {entrant.name for entrant, _ in origins})


def _meant(flag: str, typed: Sequence[str], origins: _Origins, store: Store) -> set[str]:
    """A word that means none is refused, since a typo would leave a bot in the page."""
    names: set[str] = set()
    for word in typed:
        meant = _called(word, origins) | _found_at(word, origins, store)
        if not meant:
            known = sorted({entrant.name for entrant, _ in origins})
            raise UsageError(
                f"{flag} {word!r} is no stored bot, and no folder of any; {suggest(word, known)}"
            )
        names |= meant
    return {split_name(name)[0] for name in names}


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
