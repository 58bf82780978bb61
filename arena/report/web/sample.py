"""Which matches get a replay. docs/report.md and templates/replays.html state the rule."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, zip_longest

from jinja2.utils import htmlsafe_json_dumps

from arena.core import Game
from arena.core.errors import ArenaError
from arena.core.records import Entrant
from arena.games.registry import open_game
from arena.report.web.contents import Contents, Section
from arena.report.web.frames import Replay, replay_of
from arena.store.database import Store
from arena.store.matches import find_match
from arena.store.samples import Meeting

MOST_SAMPLED = 200
FEWEST_A_TABLE = 12


def sampled_replays(
    store: Store, contents: Contents, room: int, say: Callable[[str], None]
) -> Iterator[Replay]:
    """The named matches, whatever their size, then as much of the sample as fits in `room` bytes."""
    for match in contents.named_matches:
        try:
            replay = replay_of(open_game(match.table), match)
        except Exception as error:
            raise ArenaError(f"match {match.id} cannot be shown: {_cause(error)}") from error
        room -= _size(replay)
        yield replay

    @cache
    def game_at(index: int) -> Game:
        return open_game(contents.sections[index].board.table)

    taken, sampled, warned = {match.id for match in contents.named_matches}, 0, set()
    for index, match_id in _in_turns(contents.sections):
        if match_id in taken:
            continue
        taken.add(match_id)
        try:
            replay = replay_of(game_at(index), find_match(store, match_id))
        except Exception as error:  # A plug-in's drawing may fail in any way, and the ratings still stand.
            if index not in warned:
                game = contents.sections[index].caption.game
                say(f"Warning: replays of {game} are left out: {_cause(error)}")
            warned.add(index)
            continue
        room -= _size(replay)
        if room < 0:
            return
        yield replay
        sampled += 1
        if sampled == MOST_SAMPLED:
            return


def _size(replay: Replay) -> int:
    return len(htmlsafe_json_dumps(replay)) + len(", ")


def _cause(error: Exception) -> str:
    if isinstance(error, ArenaError):
        return str(error)
    return f"the game's code failed ({type(error).__name__}: {error}); try `arena check-game`"


def _in_turns(sections: Sequence[Section]) -> Iterator[tuple[int, str]]:
    for turn in zip_longest(*map(_by_interest, sections)):
        yield from ((index, match_id) for index, match_id in enumerate(turn) if match_id)


def _by_interest(section: Section) -> Iterator[str]:
    """Neighbours in the ratings, then each kind of fault, the other pairs, other results, and spares."""
    place = {row.entrant: index for index, row in enumerate(section.rows)}
    pairs = sorted(
        (sorted(map(place.__getitem__, pair)) for pair, met in section.meetings.items() if met),
        # First with second, third with fourth and so on come first: they show every bot soonest.
        key=lambda places: (places[1] - places[0], places[0] % 2, places[0]),
    )
    choices = []
    for number, places in enumerate(pairs):
        first, second = (section.rows[index].entrant for index in places)
        met = section.meetings[frozenset((first, second))]
        start = number * section.board.table.players % len(met)  # So that the pairs show different deals.
        choices.append(_one_of_each_result([*met[start:], *met[:start]], first, second))
    neighbours = sum(low - high == 1 for high, low in pairs)
    yield from (ids[0] for ids in choices[:neighbours])
    yield from (group.match_id for group in section.faults)
    yield from (ids[0] for ids in choices[neighbours:])
    yield from (match_id for ids in choices for match_id in ids[1:])
    chosen = {match_id for ids in choices for match_id in ids}
    listed = (meeting.id for turn in zip_longest(*section.meetings.values()) for meeting in turn if meeting)
    spare = dict.fromkeys(match_id for match_id in listed if match_id not in chosen)
    yield from islice(spare, max(FEWEST_A_TABLE - len(chosen), 0))


def _one_of_each_result(meetings: Iterable[Meeting], first: Entrant, second: Entrant) -> list[str]:
    """Matches that were played out come before forfeits."""
    ids: dict[tuple[bool, bool], str] = {}
    for meeting in sorted(meetings, key=lambda meeting: bool(meeting.offenders)):
        ours, theirs = (meeting.ranks[meeting.entrants.index(bot)] for bot in (first, second))
        ids.setdefault((ours < theirs, ours > theirs), meeting.id)
    return list(ids.values())
