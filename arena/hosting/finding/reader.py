"""From a file, a folder, an archive or a course site's export to snapshots.

A path may lead into an archive, as in export.zip/ana. What is unpacked lasts until the `with` block ends.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Self

from arena.core import UsageError
from arena.hosting.finding.archives import unpack
from arena.hosting.finding.choosing import MOST_TRIED, Trial, choose, untried
from arena.hosting.finding.folders import BOTS_FOLDER, Location, location_at, scan, student_at
from arena.hosting.finding.listing import Listing, files_below, portable_name, real
from arena.hosting.finding.main_file import Main, Search, has_main_file, holds_several, several, why_no_bot
from arena.hosting.finding.manifest import manifest_path
from arena.hosting.finding.scripts import (
    companions,
    is_archive,
    is_archive_name,
    is_compiled,
    is_program,
    text_of,
)
from arena.hosting.finding.sites import Upload, is_paper, own_names, upload_at
from arena.hosting.finding.snapshot import (
    Bot,
    Snapshot,
    folder_snapshot,
    reading_a_bot,
    take_snapshot,
    with_main,
)
from arena.hosting.scratch import remove_tree, scratch_folder

_DEEPEST_ARCHIVE = 3  # One inside another.
_MOST_ARCHIVES = 8  # Of one submission.
_MOST_WRAPPERS = 4


class BotReader:
    """In a class's folder each entry is somebody else's, so an untrusted script there is only itself.

    The `classes` are known as such from the start, and every archive that a path leads into is one.
    Without `classes`, all is one person's, as in a league's upload. The `staff` folders are closed to the
    scripts outside them.
    """

    def __init__(
        self,
        *,
        trusts: Callable[[Path], bool] = lambda _: False,
        classes: Iterable[Path] | None = None,
        staff: Iterable[Path] = (),
        trial: Trial = untried,
        say: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._trusts, self._trial, self._say = trusts, trial, say
        self._staff = {real(folder) for folder in staff if folder.is_dir()} - {real(BOTS_FOLDER)}
        self._classes = set(map(real, classes or ())) - {real(BOTS_FOLDER)}
        self._has_one_owner = classes is None
        self._stack = ExitStack()
        self._depth = 0
        self._numbers = count()
        self._scratch: Path | None = None
        self._opened: dict[Path, Path] = {}  # Where each export was unpacked.
        self._unwrapped: dict[Path, Path] = {}
        self._refused: dict[Path, str] = {}
        self._left_out: dict[Path, str] = {}

    def __enter__(self) -> Self:
        self._depth += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._stack.close()
            self._scratch, self._opened, self._unwrapped, self._refused, self._left_out = None, {}, {}, {}, {}

    def holds_a_field(self, path: Path, *, even_of_one: bool = False) -> bool:
        """Whether it has no main file, and several bots. With `even_of_one`, a folder may have one."""
        path = _absolute(path)
        with suppress(UsageError), reading_a_bot():  # Taking it as one bot reports the cause.
            place = self._real(path)
            if self._student_at(path) or not (place.is_dir() or is_archive(place)):
                return False
            if place.is_dir() and (even_of_one or real(place) == real(BOTS_FOLDER)):
                return not has_main_file(place)
            return any(self._is_field(self._inside(each)) for each in self._wrappers(path))
        return False

    def scan(self, path: Path, *, as_class: bool = True) -> tuple[list[Location], list[Path]]:
        """The submissions of a folder or an archive, and what it holds besides."""
        path = _absolute(path)
        if as_class and real(path) != real(BOTS_FOLDER):
            self._classes.add(real(path))
        with reading_a_bot():
            path = self._unwrap(path)
            folder = self._inside(path)
            shared = self._trusts(path) or real(folder) not in self._classes_around(path)
            locations, passed_over = scan(folder, shared=shared)
        return [replace(location, path=path / location.path.name) for location in locations], passed_over

    def location_at(self, path: Path) -> Location | None:
        """None if there is nothing at the path. One file of a student's means the whole attempt."""
        path = _absolute(path)
        with suppress(OSError, UsageError):
            if student := self._student_at(path):
                return student
            if (place := self._real(path)).exists():
                return replace(location_at(place), path=path)
        return None

    def take(self, location: Location, *, alone: bool = False) -> Bot:
        """Raises UsageError if it is no usable bot. An untrusted script that is `alone` is only itself."""
        with reading_a_bot():
            places = [upload.path for upload in location.uploads] or [self._real(location.path)]
            place, confined = places[0], not self._trusts(location.path)
            classes = {
                *self._classes_around(location.path.parent),
                *(real(place.parent) for _ in location.uploads),
            }
            for refused, problem in self._refused.items():
                if any(map(refused.is_relative_to, places)):
                    raise UsageError(problem)
            if confined and real(place.parent) in classes and any(map(Path.is_symlink, places)):
                raise UsageError("it is a link, in a folder of bots; put its files there, or give --trust")
            origin = location.path
            if location.uploads and not os.path.lexists(place):
                raise UsageError(f"the export lists {place.name}, but has no such folder; export it again")
            if script := _lone_script(location.uploads):
                snapshot = take_snapshot(script, confined=True, closed=classes)
                origin = location.path.with_name(script.name)
            elif any(upload.own_name for upload in location.uploads) or len(places) > 1:
                with self._new_folder() as folder:
                    _gather(location.uploads, folder, confined)
                    return replace(self._find_in(folder, location, confined), origin=str(origin))
            elif place.is_dir() or is_archive(place):
                return self._find_in(place, location, confined)
            elif is_program(place) or is_compiled(place) or place.suffix.lower() == ".jar":
                if place.is_symlink() and companions(real(place)):  # Its modules lie where the link leads.
                    origin = place = real(place)
                closed = {*classes, *(self._staff - {real(place.parent)}), *[place.parent] * alone}
                snapshot = take_snapshot(place, confined=confined, closed=closed)
            else:
                raise UsageError(why_no_bot([place.name]))
        return Bot(location.name, snapshot, str(origin))

    def _find_in(self, top: Path, location: Location, confined: bool) -> Bot:
        """The bot anywhere in a folder or an archive."""
        trails: dict[Path, tuple[str, ...]] = {} if is_archive(top) else {top: ()}  # To each unpacked folder.
        problems: list[str] = []

        def trail(path: Path) -> tuple[str, ...]:
            home = next((each for each in trails if path.is_relative_to(each)), None)
            return (*trails[home], *path.relative_to(home).parts) if home else ()

        def name_of(path: Path) -> str:
            return portable_name("/".join(trail(path)))

        @cache
        def opened(archive: Path) -> Path | None:
            depth = is_archive(top) + sum(map(is_archive_name, trail(archive)))
            if depth > _DEEPEST_ARCHIVE or len(trails) + len(problems) > _MOST_ARCHIVES:
                problems.append(
                    "it has too many archives, or archives in archives; pack the files themselves"
                )
                return None
            folder = stack.enter_context(self._new_folder())
            try:
                self._left_out |= unpack(archive, folder).left_out
            except UsageError as error:
                problems.append(str(error))
                return None
            trails[folder] = trail(archive)
            return folder

        @cache
        def files_of(folder: Path) -> Snapshot:
            is_unpacked = self._scratch is not None and folder.is_relative_to(self._scratch)
            files = folder_snapshot(folder, confined=confined or is_unpacked)
            lost = [
                (str(path.relative_to(folder)), what)
                for path, what in self._left_out.items()
                if path.is_relative_to(folder)
            ]
            left_out = {**dict(lost[:100]), **files.layout.left_out}
            return replace(files, layout=replace(files.layout, left_out=left_out))

        def bot_of(main: Main) -> Bot:
            inner = main.folder.relative_to(top) if main.folder.is_relative_to(top) else ""
            return Bot(location.name, with_main(files_of(main.folder), main), str(location.path / inner))

        with ExitStack() as stack:
            search = Search(opened)
            found = search.candidates(top)
            if not found:
                names = [
                    name_of(file) for home in trails for file in files_below(home) if not is_archive(file)
                ]
                raise UsageError(problems[0] if problems else why_no_bot(names))
            for home in trails:
                for path in search.overlooked(home, found)[:1]:
                    raise UsageError(
                        f"{name_of(path)} cannot be started as it is or where it lies, and "
                        f"{name_of(found[0][0].path)} may not be the bot; mend it, or call the bot bot.py"
                    )
            if sum(map(len, found)) > MOST_TRIED and len(found) > 1:
                raise UsageError(several([name_of(candidate[0].path) for candidate in found]))
            bots = [{name_of(main.path): bot_of(main) for main in each[:MOST_TRIED]} for each in found]
        return choose(bots, self._trial, self._say)

    def _wrappers(self, path: Path) -> Iterator[Path]:
        """The path, and then each folder or archive that is the only submission in the one before."""
        for _ in range(_MOST_WRAPPERS + 1):
            yield path
            locations = scan(self._inside(path))[0]
            if len(locations) != 1 or locations[0].uploads or has_main_file(self._inside(path)):
                return
            inner = locations[0].path
            if inner.is_symlink() or not (is_archive(inner) or (inner.is_dir() and not manifest_path(inner))):
                return
            path /= inner.name

    def _unwrap(self, path: Path) -> Path:
        """Where the submissions lie, past the folders that only wrap them."""
        if path not in self._unwrapped:
            self._unwrapped[path], is_packed = path, is_archive(self._real(path))
            with suppress(UsageError):  # The row of a lone submission reports the cause.
                for inner in list(self._wrappers(path))[1:]:
                    folder = self._inside(inner)
                    locations = scan(folder)[0]
                    if is_packed:  # An export has its own top folder, whatever a student has called a file.
                        wraps = len(locations) > 1 or (inner.parent == path and not has_main_file(folder))
                    else:
                        wraps = real(path) != real(BOTS_FOLDER) and self._is_field(folder)
                    if wraps or any(location.uploads for location in locations):
                        self._unwrapped[path] = inner
        return self._unwrapped[path]

    def _is_field(self, folder: Path) -> bool:
        """A submission that was refused stands empty, whatever it held."""
        locations = scan(folder)[0]
        has_refused = len(locations) > 1 and any(location.path in self._refused for location in locations)
        return any(location.uploads for location in locations) or has_refused or holds_several(folder)

    def _classes_around(self, folder: Path) -> set[Path]:
        """Where classes lie on disk: the known ones, and those that wrap `folder`."""
        around = (
            each
            for each in (folder, *folder.parents)
            if real(each) in self._classes or (not self._has_one_owner and is_archive(self._real(each)))
        )
        return {*self._classes, *(real(self._inside(self._unwrap(each))) for each in around)}

    def _student_at(self, path: Path) -> Location | None:
        place = self._real(path)
        if not place.parent.is_dir() or (place.exists() and not upload_at(place)):
            return None
        student = student_at(place)
        return student and replace(student, path=path.with_name(student.path.name))

    def _real(self, path: Path) -> Path:
        """Where a path lies on disk, once the archives that it leads through are unpacked."""
        if os.path.lexists(path) or path.parent == path:
            return path
        return self._inside(path.parent) / path.name

    def _inside(self, path: Path) -> Path:
        place = self._real(path)
        if not is_archive(place):
            return place
        if place not in self._opened:
            folder = self._new_path() / place.stem.removesuffix(".tar")
            unpacked = unpack(place, folder, export=True)
            self._opened[place] = folder
            self._refused |= unpacked.refused
            self._left_out |= unpacked.left_out
        return self._opened[place]

    def _new_path(self) -> Path:
        self._scratch = self._scratch or self._stack.enter_context(scratch_folder())
        return self._scratch / str(next(self._numbers))

    @contextmanager
    def _new_folder(self) -> Iterator[Path]:
        """A path for one submission's files, which are removed at once."""
        folder = self._new_path()
        try:
            yield folder
        finally:
            remove_tree(folder)


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _lone_script(uploads: Sequence[Upload]) -> Path | None:
    """A student's script needs no folder if it has come alone, or with a report that it does not name."""
    files = [upload.path for upload in uploads if not is_paper(upload.path)]
    if len(files) != 1 or not is_program(files[0]):
        return None
    papers = (name for name, path in own_names(uploads).items() if path != files[0])
    return None if any(name in text_of(files[0]) for name in papers) else files[0]


def _gather(uploads: Sequence[Upload], folder: Path, confined: bool) -> None:
    """A student's loose files, as the folder that they came from."""
    folder.mkdir()
    for name, top in own_names(uploads).items():
        listing = Listing(top, confined=confined)
        listing.add(top)
        for path in listing.files.values():
            target = folder / name / path.relative_to(top)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, target)
