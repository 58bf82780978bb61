"""Which bots --trust means. It goes by where a bot lies, which its author cannot choose."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from arena.core.errors import UsageError, suggest
from arena.core.text import loose_name
from arena.hosting.finding.folders import BOTS_FOLDER, built_in
from arena.hosting.finding.scripts import ARCHIVE_SUFFIXES
from arena.records.params import split_name
from arena.records.settings import Settings
from arena.records.tournament import UPLOADED


@dataclass(frozen=True)
class Trust:
    places: tuple[Path, ...] = ()
    fields: tuple[Path, ...] = ()  # The folders of bots that the user has named, in this run or a stored one.

    def covers(self, origin: str | Path) -> bool:
        if str(origin).startswith(UPLOADED):
            return False
        return any(map(_place(origin).is_relative_to, self.places))

    def is_own(self, origin: str | Path) -> bool:
        """Whether it lies in ./bots or was named by itself, and is no archive."""
        place = _place(origin)
        if str(origin).startswith(UPLOADED) or _is_packed(place):
            return False
        own = (BOTS_FOLDER.resolve(), *(_place(source.path) for source in built_in().values()))
        return any(map(place.is_relative_to, own)) or not any(field in place.parents for field in self.fields)


def trust_of(settings: Settings, origins: Mapping[str, str] | None = None) -> Trust:
    """`origins` are those of a run's bots, each with its bot's name. Without them, no name is an error."""
    fields = tuple(Path(field).resolve() for field in settings.access.fields)
    if settings.access.strict:
        return Trust((), fields)
    places = [place for typed in settings.standing_trust for place in _places(typed)]
    for typed in settings.trust:
        meant = _places(typed) or ([] if origins is None else [_called(typed, origins)])
        if origins and not any(_overlap(_place(origin), place) for origin in origins for place in meant):
            settings.say(f"Warning: --trust {typed} means {meant[0]}, where none of these bots lies.")
        places += meant
    return Trust(tuple(places), fields)


def _overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)


def _places(typed: str) -> list[Path]:
    """What a path means, or the name of a bot of the user's own."""
    path = Path(os.path.expanduser(typed))  # noqa: PTH111  (never raises)
    own = [*BOTS_FOLDER.glob("*"), *(source.path for source in built_in().values())]
    found = [each for each in own if loose_name(typed) in map(loose_name, (each.name, each.stem))]
    found += [path] if typed and (path.exists() or _is_packed(path)) else []
    return [place for each in found for place in (_place(each), each.resolve())]


def _called(typed: str, origins: Mapping[str, str]) -> Path:
    """Among strangers a name must be beyond doubt, or one could take the name of another."""

    def names(origin: str) -> Iterable[str]:
        return map(loose_name, (split_name(origins[origin])[0], Path(origin).stem))

    if "/" in typed and any(_place(typed).is_relative_to(_place(origin)) for origin in origins):
        return _place(typed)  # A student's loose files from a course site have no folder on disk.
    meant = {_place(origin) for origin in origins if loose_name(typed) in names(origin)}
    if len(meant) > 1:
        raise UsageError(f"--trust {typed} could mean {' or '.join(sorted(map(str, meant)))}; give its path")
    if not meant:
        known = suggest(typed, sorted(set(origins.values())))
        raise UsageError(f"--trust names {typed!r}, which is neither a path nor a bot here; {known}")
    return meant.pop()


def _place(origin: str | Path) -> Path:
    """A link counts where it lies, and not where it leads."""
    path = Path(os.path.abspath(origin))  # noqa: PTH100
    return Path(os.path.realpath(path.parent), path.name)


def _is_packed(path: Path) -> bool:
    return any(each.suffix.lower() in ARCHIVE_SUFFIXES and each.is_file() for each in (path, *path.parents))
