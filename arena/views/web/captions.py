"""Tables and bots, as a page names them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from arena.core.errors import ArenaError
from arena.core.text import printable
from arena.games.registry import game_class
from arena.records.matches import Entrant, Table

_LONGEST_KEPT = 16
_SHOWN_OF_A_CUT = 14
_WORD_START = re.compile(r"(?<![^\W_])[^\W_]|(?<=[a-z])[A-Z]")


class Caption(NamedTuple):
    """A table, for people."""

    game: str
    settings: Sequence[str]
    credit: str


def caption_of(table: Table) -> Caption:
    try:
        info = game_class(table.game).info
        title, credit = info.title, info.credit
    except ArenaError:  # Results outlive their game's package.
        title, credit = table.game, ""
    options = (
        f"{key} {PurePath(value).name if value.startswith(('/', '~/')) else value}"
        for key, value in {**table.options, **table.shown}.items()
    )
    limits = (f"{table.players} players", f"{table.move_time:g} s a move", f"rules v{table.rules_version}")
    return Caption(title, (f"variant {table.variant}", *options, *limits), credit)


def table_names(captions: Sequence[Caption]) -> list[str]:
    """The game, and whatever tells a table from that game's others."""
    names = []
    for game, settings, _ in captions:
        others = [other.settings for other in captions if other.game == game]
        names.append(", ".join([game, *(each for each in settings if any(each not in of for of in others))]))
    return names


def versioned(entrant: Entrant, labels: Mapping[Entrant, str] | None = None) -> str:
    version = (labels or {}).get(entrant.plain, entrant.version[:6])
    return printable(f"{entrant.name}@{version}" if version else entrant.name)


class ShortNames:
    """For where room is scarce: the part of a long name that no other name of the page has."""

    def __init__(self, entrants: Iterable[Entrant]) -> None:
        names = {printable(entrant.name) for entrant in entrants}
        self._short = {name: _shortened(name, names - {name}) for name in names}

    def __call__(self, label: str) -> str:
        """`label` is a name, or NAME@VERSION."""
        label = printable(label)
        name, _, version = label.rpartition("@")
        if label not in self._short and name in self._short:
            return f"{self._short[name]}@{version}"
        return self._short.get(label, label)


def _shortened(name: str, others: set[str]) -> str:
    if len(name) <= _LONGEST_KEPT:
        return name
    for start, end in _cuts(name):
        part, from_start, to_end = name[start:end], start == 0, end == len(name)
        fits = str.startswith if from_start else str.endswith if to_end else str.__contains__
        if not any(fits(other, part) for other in others):
            return f"{'' if from_start else '…'}{part}{'' if to_end else '…'}"
    return name


def _cuts(name: str) -> Iterator[tuple[int, int]]:
    """Its start, its last words, any words, and then any stretch at all; longer ones if none will do."""
    words = [found.start() for found in _WORD_START.finditer(name)]
    for length in range(_SHOWN_OF_A_CUT, len(name) - 2, 4):
        last = len(name) - length
        tail = [start for start in words if last <= start <= len(name) - length // 2][:1]
        for start in (0, *tail, last, *reversed([each for each in words if each < last]), *range(last)):
            yield start, min(start + length, len(name))
