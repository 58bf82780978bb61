"""From what users type to bots: paths, names, old versions and folders."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from arena.core import UsageError
from arena.core.errors import suggest
from arena.core.text import loose_name, printable
from arena.hosting.finding.choosing import Trial
from arena.hosting.finding.folders import (
    BOTS_FOLDER,
    DEFAULT_OPPONENTS,
    Location,
    built_in,
    with_distinct_names,
)
from arena.hosting.finding.listing import real
from arena.hosting.finding.reader import BotReader
from arena.hosting.finding.scripts import composed
from arena.hosting.finding.snapshot import Bot, Snapshot
from arena.records.matches import Entrant
from arena.records.params import Values, split_name, split_typed, with_values
from arena.store.bots import class_folders, load_bot, stored_names, stored_versions
from arena.store.database import Store
from arena.store.labels import labelled
from arena.store.tournaments import stored_fields


@dataclass(frozen=True)
class Submission:
    """Something that was put forward as a bot. It has either a snapshot or a problem."""

    location: Location
    snapshot: Snapshot | None
    problem: str = ""
    named: bool = False  # By the user, who is then stopped if it does not start.
    stored: bool = False  # An old version, which keeps its name.
    found_at: str = ""  # Where the bot lies, if that is further down than its location.
    params: Values = field(default_factory=dict)

    @property
    def entrant(self) -> Entrant:
        name = with_values(self.location.name, self.params)
        return Entrant(name, self.snapshot.version if self.snapshot else "")

    @property
    def bot(self) -> Bot:
        assert self.snapshot
        return Bot(self.entrant.name, self.snapshot, self.found_at or str(self.location.path))

    def renamed(self, name: str) -> "Submission":
        return replace(self, location=replace(self.location, name=name))


class Finder:
    def __init__(
        self,
        store: Store,
        say: Callable[[str], None],
        *,
        trusts: Callable[[Path], bool] = lambda _: False,
        fields: Sequence[str] = (),
        trial: Trial | None = None,
    ) -> None:
        """`fields` are this run's folders of bots. With no `trial`, a program counts if it has played."""
        self._store = store
        self._say = say
        self._reader = BotReader(
            trusts=trusts,
            classes=class_folders(store),
            staff=map(Path, (*fields, *stored_fields(store))),
            trial=trial or self._has_played,
            say=say,
        )
        self._built_in = built_in()
        self._has_class = False

    def beside_class(self, folder: Path) -> None:
        """A script that is named from now on may be a late student's, so it is only itself."""
        self._has_class |= real(folder) != real(BOTS_FOLDER)

    def _has_played(self, bot: Bot) -> str | None:
        versions = (each.entrant.version for each in stored_versions(self._store))
        return None if bot.snapshot.version in versions else ""

    def in_folder(self, folder: Path, *, everything: bool = False, as_class: bool = True) -> list[Submission]:
        """The bots of a folder or an archive, less those that ask to be left out, unless `everything`."""
        if as_class:
            self.beside_class(folder)
        with self._reader:
            locations, passed_over = self._scan(folder, as_class=as_class)
            aside = [location for location in locations if not (location.by_default or everything)]
            names = [path.name for path in passed_over]
            names += [
                f"{location.name} (default = false)"
                for location in aside
                if location not in self._built_in.values()
            ]
            if names:
                self._say(f"Passed over in {folder}: {', '.join(names[:12])}{', ...' * (len(names) > 12)}")
            return [self._submit(location) for location in locations if location not in aside]

    def find_all(
        self, typed: str, field: Sequence[Submission] = (), *, broken_too: bool = False
    ) -> list[Submission]:
        """All the bots of a folder or an archive that has several and no main file, or else one bot."""
        with self._reader:
            if typed.strip() and self._reader.holds_a_field(Path(typed)):
                return self.in_folder(Path(typed), everything=True)
            return [self.find(typed, field, broken_too=broken_too)]

    def find_staff(self, typed: str, *, broken_too: bool = False) -> list[Submission]:
        """What --against and --hide name. A folder is one bot only if it has bot.toml or a main file."""
        with self._reader:
            if typed.strip() and self._reader.holds_a_field(Path(typed), even_of_one=True):
                return self.in_folder(Path(typed), everything=True, as_class=False)
            return [self.find(typed, broken_too=broken_too, is_staff=True)]

    def find(
        self,
        typed: str,
        field: Sequence[Submission] = (),
        *,
        broken_too: bool = False,
        is_staff: bool = False,
    ) -> Submission:
        """The bot that a path, a name or NAME@VERSION means, with any values. `field` is searched first."""
        with self._reader:
            bot, values = (typed, {}) if typed.strip() and self._at(_as_path(typed)) else split_typed(typed)
            if values:
                return replace(self.find(bot, field, broken_too=broken_too, is_staff=is_staff), params=values)
            location = self._location(typed, field)
            if location is None and "@" in typed:
                name, _, version = typed.rpartition("@")
                return self._old_version(name, version, field)
            if location is None:
                names = self.known_names(field)
                raise UsageError(
                    f"unknown bot {typed!r}; give the path of one, or a name: {suggest(typed, names)}"
                )
            is_ours = location in self._built_in.values() or real(location.path.parent).is_relative_to(
                real(BOTS_FOLDER)
            )
            alone = self._has_class and not (is_staff or is_ours)
            submission = replace(self._submit(location, field, alone=alone), named=True)
        if submission.problem and not broken_too:
            raise UsageError(f"{typed} is no usable bot: {submission.problem}")
        return submission

    def known_names(self, field: Sequence[Submission]) -> list[str]:
        with self._reader:
            return [location.name for location in self._known(field)]

    def _submit(
        self, location: Location, field: Sequence[Submission] = (), *, alone: bool = False
    ) -> Submission:
        for submission in field:
            if submission.location == location:
                return replace(submission, params={})
        try:
            with self._reader:
                bot = self._reader.take(location, alone=alone)
        except UsageError as error:
            return Submission(location, None, printable(str(error)))
        return Submission(location, bot.snapshot, found_at=bot.origin)

    def _scan(self, folder: Path, *, as_class: bool = True) -> tuple[list[Location], list[Path]]:
        """An unchanged copy of a built-in bot, as in a checkout, is that bot."""

        def original(location: Location) -> Location:
            twin = self._built_in.get(location.name)
            same = twin and (
                twin.path == location.path or self._submit(twin).entrant == self._submit(location).entrant
            )
            return twin if twin and same else self._as_known(location)

        locations, passed_over = self._reader.scan(folder, as_class=as_class)
        return [original(location) for location in locations], passed_over

    def _as_known(self, location: Location) -> Location:
        """Under one name however its accents are encoded: the one that it has played under, if any."""
        name = composed(location.name)
        name = name.replace(":", "_") if split_name(name)[1] else name  # Or it would read as values.
        may_differ = location.uploads or not name.isascii()
        return replace(location, name=self._stored_names.get(name, name) if may_differ else name)

    @cached_property
    def _stored_names(self) -> dict[str, str]:
        return stored_names(self._store)

    def _known(self, field: Sequence[Submission]) -> list[Location]:
        local = self._scan(BOTS_FOLDER)[0] if BOTS_FOLDER.is_dir() else []
        usual = {location.path: location for location in (*self._built_in.values(), *local)}
        known = [*(submission.location for submission in field), *with_distinct_names(list(usual.values()))]
        return list({location.name: location for location in reversed(known)}.values())[::-1]

    def _location(self, typed: str, field: Sequence[Submission]) -> Location | None:
        path = _as_path(typed)
        there = self._at(path) if typed.strip() else None
        if there and ("/" in typed or path.suffix):
            return there
        known = self._known(field)
        for matches in (
            [location for location in known if location.name == typed],
            [
                location
                for location in known
                if loose_name(typed) in map(loose_name, (location.name, location.path.name))
            ],
        ):
            if matches:
                return matches[0]
        if there:
            return there
        for version in stored_versions(self._store):  # It has played from somewhere else.
            if composed(version.entrant.name) == composed(typed) and (
                location := self._at(Path(version.origin))
            ):
                return replace(location, name=version.entrant.name)
        return None

    def _at(self, path: Path) -> Location | None:
        spellings = dict.fromkeys(
            [str(path), *(unicodedata.normalize(form, str(path)) for form in ("NFC", "NFD"))]
        )
        location = next(
            filter(None, (self._reader.location_at(Path(spelling)) for spelling in spellings)), None
        )
        return location and self._as_known(location)

    def _old_version(self, typed: str, wanted: str, field: Sequence[Submission]) -> Submission:
        location = self._location(typed, field)
        name, wanted = location.name if location else typed, wanted.strip().lower()
        everything = [version for version in stored_versions(self._store) if not version.entrant.params]
        versions = [version for version in everything if loose_name(version.entrant.name) == loose_name(name)]
        current = self._submit(location, field).entrant.version if location else None
        if wanted == "current" and location:
            return self.find(typed, field)
        if label := next(
            filter(None, (labelled(self._store, each.entrant.name, wanted) for each in versions)), None
        ):
            matches = [version for version in versions if version.entrant.version == label[1]][:1]
        elif wanted == "previous":
            current = current or next((version.entrant.version for version in versions), None)
            matches = [version for version in versions if version.entrant.version != current][:1]
        else:
            matches = [
                version for version in versions if wanted and version.entrant.version.startswith(wanted)
            ]
            if not matches and wanted and current and current.startswith(wanted):
                return self.find(typed, field)
        if len(matches) == 1:
            bot = load_bot(self._store, matches[0].entrant)
            return Submission(Location(bot.name, Path(bot.origin)), bot.snapshot, named=True, stored=True)
        if not versions:
            names = sorted({version.entrant.name for version in everything})
            raise UsageError(
                f"{self._store.path} holds no version of {name!r}, since a version is kept once it has played"
                + (f"; {suggest(name, names)}" if names else "; run `arena tournament` first")
            )
        listed = ", ".join(
            f"{entrant} ({'current, ' * (entrant.version == current)}{first_used[:10]})"
            for entrant, _, first_used in (matches or versions)[:10]
        )
        trouble = "is ambiguous" if matches else "is unknown"
        if wanted == "previous":
            trouble = "does not exist, since no version but the current one has played"
        raise UsageError(
            f"the version {name}@{wanted} {trouble}; choose from {listed}, or see `arena versions {name}`"
        )

    def default_field(self) -> list[Submission]:
        ours = [self._submit(self._built_in[name]) for name in DEFAULT_OPPONENTS]
        return ours + (self.in_folder(BOTS_FOLDER) if BOTS_FOLDER.is_dir() else [])


def _as_path(typed: str) -> Path:
    return Path(typed).expanduser() if typed.startswith("~/") else Path(typed)
