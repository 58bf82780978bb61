"""Which matches get a replay. templates/replays.html states the rule."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from jinja2.utils import htmlsafe_json_dumps

from arena.core import Game
from arena.core.errors import ArenaError
from arena.games.registry import open_game
from arena.records.matches import Entrant, Match
from arena.store.database import Store
from arena.store.matches import find_match
from arena.tools.report.contents import Section
from arena.tools.report.selection import Meeting
from arena.views.web.captions import ShortNames, caption_of
from arena.views.web.frames import Drawn, Replay, draw_replay

MOST_SAMPLED = 200
MOST_REVIEWED = 12  # A judge needs seconds for one.
FEWEST_A_TABLE = 12


class ReplayDrawer:
    """Draws stored matches. If a game's matches cannot be drawn, it says so once and goes on."""

    def __init__(
        self, store: Store, short: ShortNames, say: Callable[[str], None], *, labelled: bool = False
    ) -> None:
        """The labels of versions are the organiser's own words, so a student's page has none."""
        self._labelled = labelled
        self._store = store
        self._short = short
        self._say = say
        self._games: dict[str, Game] = {}
        self._warned: set[str] = set()

    def replays(
        self,
        named: Iterable[Match],
        sample: Iterable[str],
        room: int,
        most: int,
        noted: Callable[[Entrant], bool],
    ) -> Iterator[Drawn]:
        """The named matches, whatever their size, then as much of the sample as fits in `room` bytes.

        `noted` says whose notes they may hold.
        """
        taken = set()
        for match in named:
            try:
                drawn = self._draw(match, noted)
            except Exception as error:
                raise ArenaError(f"match {match.id} cannot be shown: {_cause(error)}") from error
            room -= _size(drawn.replay)
            taken.add(match.id)
            yield drawn
        for match_id in sample:
            if match_id in taken:
                continue
            taken.add(match_id)
            if sampled := self._try(find_match(self._store, match_id), noted):
                room -= _size(sampled.replay)
                if room < 0:
                    return
                yield sampled
                if not (most := most - 1):
                    return

    def _draw(self, match: Match, noted: Callable[[Entrant], bool]) -> Drawn:
        if match.table.id not in self._games:
            self._games[match.table.id] = open_game(match.table)
        match = match if self._labelled else replace(match, labels=None)
        return draw_replay(self._games[match.table.id], match, self._short, [*filter(noted, match.entrants)])

    def _try(self, match: Match, noted: Callable[[Entrant], bool]) -> Drawn | None:
        try:
            return self._draw(match, noted)
        except Exception as error:  # A plug-in's drawing may fail in any way, and the ratings still stand.
            if match.table.id not in self._warned:
                self._say(f"Warning: replays of {caption_of(match.table).game} are left out: {_cause(error)}")
            self._warned.add(match.table.id)
            return None


def _size(replay: Replay) -> int:
    return len(htmlsafe_json_dumps(replay)) + len(", ")


def _cause(error: Exception) -> str:
    if isinstance(error, ArenaError):
        return str(error)
    return f"the game's code failed ({type(error).__name__}: {error}); try `arena check-game`"


def in_turns(offers: Iterable[Iterable[str]]) -> Iterator[str]:
    return (match_id for turn in zip_longest(*offers) for match_id in turn if match_id)


def sample_of(sections: Sequence[Section]) -> Iterator[str]:
    return in_turns(map(_by_interest, sections))


def _by_interest(section: Section) -> Iterator[str]:
    """Neighbours in the ratings, then each kind of fault, the other pairs, other results, and spares."""
    place = {row.entrant: index for index, row in enumerate(section.rows)}
    meetings = {
        pair: [meeting for meeting in met if section.hidden.isdisjoint(meeting.entrants)]
        for pair, met in section.meetings.items()
    }
    pairs = sorted(
        (sorted(map(place.__getitem__, pair)) for pair, met in meetings.items() if met),
        # First with second, third with fourth and so on come first: they show every bot soonest.
        key=lambda places: (places[1] - places[0], places[0] % 2, places[0]),
    )
    choices = []
    for number, places in enumerate(pairs):
        first, second = (section.rows[index].entrant for index in places)
        met = meetings[frozenset((first, second))]
        start = number * section.board.table.players % len(met)  # So that the pairs show different deals.
        choices.append(_one_of_each_result([*met[start:], *met[:start]], first, second))
    neighbours = sum(low - high == 1 for high, low in pairs)
    yield from (ids[0] for ids in choices[:neighbours])
    yield from (
        each.example.id for each in section.faults if section.hidden.isdisjoint(each.example.entrants)
    )
    yield from (ids[0] for ids in choices[neighbours:])
    yield from (match_id for ids in choices for match_id in ids[1:])
    chosen = {match_id for ids in choices for match_id in ids}
    listed = (meeting.id for turn in zip_longest(*meetings.values()) for meeting in turn if meeting)
    spare = dict.fromkeys(match_id for match_id in listed if match_id not in chosen)
    yield from islice(spare, max(FEWEST_A_TABLE - len(chosen), 0))


def _one_of_each_result(meetings: Iterable[Meeting], first: Entrant, second: Entrant) -> list[str]:
    """Matches that were played out come before forfeits."""
    ids: dict[tuple[bool, bool], str] = {}
    for meeting in sorted(meetings, key=lambda meeting: bool(meeting.offenders)):
        ours, theirs = (meeting.ranks[meeting.entrants.index(bot)] for bot in (first, second))
        ids.setdefault((ours < theirs, ours > theirs), meeting.id)
    return list(ids.values())
