"""From a file, a folder, an archive or a course site's export to snapshots.

A path may lead into an archive, as in export.zip/ana. What is unpacked lasts until the `with` block ends.
"""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Self

from arena.core import UsageError
from arena.submissions.archives import unpack
from arena.submissions.discovery import (
    BOTS_FOLDER,
    Source,
    is_a_field,
    is_export,
    scan,
    source_at,
    students_in,
    wrapped_field,
)
from arena.submissions.exports import Upload, is_paper, may_be_upload, restored_names
from arena.submissions.listing import Listing, portable_name
from arena.submissions.main_script import main_script, why_no_bot
from arena.submissions.manifest import manifest_path
from arena.submissions.nesting import holds_code, is_part, names_a_sibling, step_down
from arena.submissions.scratch import remove_tree, scratch_folder
from arena.submissions.scripts import COMPILED_SUFFIXES, companions, head_of, is_archive, is_program
from arena.submissions.snapshot import Bot, Snapshot, reading_a_bot, take_snapshot, through_link

_MOST_ARCHIVES = 3  # One inside another.
_MOST_STEPS = 12
_READS_FILES = re.compile(rb"\b(open|load|Path|listdir|glob|fs|cat)\b|read_\w|^\x7fELF")


class Intake:
    def __init__(
        self, *, trusts: Callable[[Path], bool] = lambda _: False, classes: Iterable[Path] = ()
    ) -> None:
        self._trusts = trusts
        self._classes = set(classes)
        self._stack = ExitStack()
        self._depth = 0
        self._numbers = count()
        self._scratch: Path | None = None
        self._opened: dict[Path, Path] = {}  # Where each export was unpacked.
        self._refused: dict[Path, str] = {}
        self._left_out: dict[Path, str] = {}

    def __enter__(self) -> Self:
        self._depth += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._stack.close()
            self._scratch, self._opened, self._refused, self._left_out = None, {}, {}, {}

    def holds_a_field(self, path: Path) -> bool:
        path = _absolute(path)
        try:
            with reading_a_bot():
                if self._student_at(path):
                    return False
                place = self._real(path)
                if place.is_dir():
                    return is_a_field(place) or self._field_in(path) != path
                if not is_archive(place):
                    return False
                folder = self._inside(self._field_in(path))
                return is_a_field(folder) and (is_export(folder) or len(self._with_code(folder)) > 1)
        except UsageError:
            return False  # Taking it as one bot reports the cause.

    def scan(self, path: Path) -> tuple[list[Source], list[Path]]:
        """The submissions of a folder or an archive, and what it holds besides."""
        with reading_a_bot():
            path = self._field_in(_absolute(path))
            folder = self._inside(path)
            sources, passed_over = scan(folder)
            if folder.resolve() != BOTS_FOLDER.resolve():
                self._classes.add(folder)
        return [
            replace(source, path=path / source.path.relative_to(folder)) for source in sources
        ], passed_over

    def source_at(self, path: Path) -> Source | None:
        """None if there is nothing at the path. One file of a student's means the whole submission."""
        path = _absolute(path)
        with suppress(OSError, UsageError):
            if student := self._student_at(path):
                return student
            if (place := self._real(path)).exists():
                return replace(source_at(place), path=path)
        return None

    def take(self, source: Source) -> Bot:
        """Raises UsageError if it is no usable bot."""
        with reading_a_bot():
            places = [upload.path for upload in source.uploads] or [self._real(source.path)]
            for refused, problem in self._refused.items():
                if any(refused.is_relative_to(place) for place in places):
                    raise UsageError(problem)
            if (source.uploads and source.uploads[0].own_name) or len(source.uploads) > 1:
                snapshot, origin = self._take_uploads(source)
            elif places[0].is_dir() or is_archive(places[0]):
                snapshot, found = self._take_nested(places[0])
                origin = (
                    source.path / found.relative_to(places[0])
                    if found.is_relative_to(places[0])
                    else source.path
                )
            elif is_program(places[0]) or places[0].suffix.lower() in (*COMPILED_SUFFIXES, ".jar"):
                script = through_link(places[0])
                snapshot, origin = self._snapshot(script), source.path if script == places[0] else script
            else:
                raise UsageError(why_no_bot([places[0].name]))
        _ = snapshot.manifest
        return Bot(source.name, snapshot, str(origin))

    def _take_uploads(self, source: Source) -> tuple[Snapshot, Path]:
        """A student's loose files, as the folder that they came from."""
        texts = b"\n".join(head_of(upload.path) for upload in source.uploads if not is_archive(upload.path))
        names = restored_names([upload for upload in source.uploads if upload.own_name], texts)
        with self._new_folder() as folder:
            self._gather(source.uploads, names, folder)
            snapshot, found = self._take_nested(folder)
            script = folder / snapshot.script
            if found == folder and script.name in names and _stands_alone(script):
                # A script that stands alone has always been taken under the site's name for it.
                upload = names[script.name]
                alone = take_snapshot(upload, confined=not self._trusts(upload), classes=[upload.parent])
                return alone, source.path.with_name(upload.name)
            return snapshot, source.path

    def _gather(self, uploads: tuple[Upload, ...], names: dict[str, Path], folder: Path) -> None:
        listing = Listing(uploads[0].path.parent, confined=not self._trusts(uploads[0].path))
        for upload in uploads:
            listing.add(upload.path)
        folder.mkdir()
        own_names = {path: name for name, path in names.items()}
        for path in listing.files.values():
            top, *rest = path.relative_to(uploads[0].path.parent).parts
            target = folder.joinpath(own_names.get(uploads[0].path.with_name(top), ""), *rest)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, target)

    def _take_nested(self, top: Path) -> tuple[Snapshot, Path]:
        """With the folder in which the bot was found."""
        place, packed = top, 0
        trail: list[str] = []
        with ExitStack() as stack:
            try:
                for _ in range(_MOST_STEPS):
                    if is_archive(place):
                        packed += 1
                        if packed > _MOST_ARCHIVES:
                            raise UsageError(
                                "it has archives in archives, too deep; pack the files themselves"
                            )
                        archive, place = place, stack.enter_context(self._new_folder())
                        self._left_out |= unpack(archive, place).left_out
                    inner = step_down(place)
                    if inner is None:
                        break
                    if script := _script_using_its_parent(inner):
                        return self._snapshot(place, script), place
                    trail.append(portable_name(inner.name))
                    place = inner
                return self._snapshot(place), place
            except UsageError as error:
                where = "/".join(
                    trail[:-1] if is_archive(place) or str(error).startswith(tuple(trail[-1:])) else trail
                )
                raise UsageError(f"in {where}, {error}" if where else str(error)) from None

    def _snapshot(self, place: Path, script: str | None = None) -> Snapshot:
        is_unpacked = self._scratch is not None and place.is_relative_to(self._scratch) and place.is_dir()
        confined = is_unpacked or not self._trusts(place)
        snapshot = take_snapshot(place, script=script, confined=confined, classes=self._classes)
        assert snapshot.layout
        lost = {
            str(path.relative_to(place)): what
            for path, what in self._left_out.items()
            if path.is_relative_to(place)
        }
        left_out = {**dict(list(lost.items())[:100]), **snapshot.layout.left_out}
        return replace(snapshot, layout=replace(snapshot.layout, left_out=left_out))

    def _field_in(self, path: Path) -> Path:
        """Past the folders that only wrap an export."""
        trail = [path]
        with suppress(UsageError):
            while len(trail) < 5 and (inner := wrapped_field(self._inside(trail[-1]))):
                trail.append(trail[-1] / inner.name)
                if is_export(self._inside(trail[-1])):
                    return trail[-1]
            # A zip of a folder of scripts, or of a class in which only one has handed in code.
            folder = self._inside(trail[-1])
            if is_archive(self._real(path)) and is_a_field(folder) and len(_submissions(folder)) > 1:
                return trail[-1]
        return path

    def _with_code(self, folder: Path) -> list[Source]:
        """One that was refused stands empty, whatever it held."""
        return [each for each in _submissions(folder) if each.path in self._refused or holds_code(each.path)]

    def _student_at(self, path: Path) -> Source | None:
        place = self._real(path)
        if not (may_be_upload(place.name) and place.parent.is_dir()):
            return None
        for student in students_in(place.parent):
            if place == student.path or place in (upload.path for upload in student.uploads):
                return replace(student, path=path.with_name(student.path.name))
        return None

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


def _submissions(folder: Path) -> list[Source]:
    return [source for source in scan(folder)[0] if not source.imported]


def _stands_alone(script: Path) -> bool:
    others = [path for path in script.parent.iterdir() if not (is_program(path) or is_paper(path))]
    may_read_them = others and (manifest_path(script.parent) or _READS_FILES.search(head_of(script)))
    return not (may_read_them or companions(script))


def _script_using_its_parent(inner: Path) -> str | None:
    """Such as src/bot.py, if it reads data/ beside src/. Its snapshot must then hold both."""
    if not inner.is_dir() or not is_part(inner) or manifest_path(inner) or step_down(inner):
        return None
    script = main_script(inner)
    return f"{inner.name}/{script}" if script and names_a_sibling(inner) else None
