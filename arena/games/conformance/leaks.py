"""Finding secrets in events.

Events may rightly differ between a world and its scrambled twin, since a step can reveal a card. So
the test is for a contradiction: a field of an event that a seat gets always repeats a value on the
table, over many other ways that the step could have gone, and yet `scrambled` redraws that value for
the seat. Either the event leaks it, or the view forgets it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from arena.core import Event, EventLog, Seat, State
from arena.games.conformance.findings import Breach, Path, leaves, spell

# Plays the step once more, with other secrets and other luck, and returns the state after it.
Retake = Callable[[EventLog], State]

# With no leak, a retake is as likely to miss the value as a scramble is. So this many misses by
# scrambles, and none by retakes, come by luck about once in a million inquiries.
_EVIDENCE = 20
_PATIENCE = 40  # An inquiry ends after this many retakes in a row with no new evidence.
_INQUIRIES = 3


class LeakFinder:
    """Serves one table, and remembers which suspicions it has already cleared."""

    def __init__(self, players: int, rng: Random) -> None:
        self._players = players
        self._rng = rng
        self._inquiries: Counter[tuple[Seat, Path, Path]] = Counter()

    def check(self, seat: Seat, events: Sequence[Event], after: State, retake: Retake) -> None:
        real, redrawn = _places(after), _places(after.scrambled(seat, self._rng))
        secrets = {place: gone for place, values in real.items() if (gone := values - redrawn[place])}
        for field, value in _fields(events).items() if secrets else ():
            for place, gone in secrets.items():
                if value in gone and self._inquiries[seat, field, place] < _INQUIRIES:
                    self._inquire(seat, field, place, retake)

    def _inquire(self, seat: Seat, field: Path, place: Path, retake: Retake) -> None:
        self._inquiries[seat, field, place] += 1
        told, evidence, patience = set(), 0, _PATIENCE
        while evidence < _EVIDENCE:
            if not patience:
                return
            patience -= 1
            log = EventLog(self._players)
            after = retake(log)
            value = _fields(log.take(seat)).get(field)
            if value is None:
                continue
            if value not in _places(after)[place]:
                return
            told.add(value)
            if value not in _places(after.scrambled(seat, self._rng))[place]:
                evidence, patience = evidence + 1, _PATIENCE
        if len(told) > 1:
            raise Breach(
                f"secrets: `{spell(field[2:])}` of the event {field[0]!r} tells seat {seat} what is in "
                f"`{spell(place)}`, which `scrambled` hides from it; log the event with `private`, or "
                "make the view and `scrambled` keep what the seat has seen"
            )


def _fields(events: Sequence[Event]) -> dict[Path, Any]:
    """Every value in the events, by the event's type, its number within that type, and the way to it."""
    fields: dict[Path, Any] = {}
    seen: Counter[str] = Counter()
    for event in events:
        seen[event["type"]] += 1
        fields.update(leaves(event, (event["type"], seen[event["type"]])))
    return {path: value for path, value in fields.items() if value is not None}


def _places(state: State) -> defaultdict[Path, set[Any]]:
    """What the spectator sees, by place. A list of plain values is one place, whatever its order."""
    places: defaultdict[Path, set[Any]] = defaultdict(set)
    for path, value in leaves(state.view(None)):
        places[path[:-1] if isinstance(path[-1], int) else path].add(value)
    return places
