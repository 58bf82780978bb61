"""Unpacking zips and tarballs from strangers: measured first, and never outside the given folder."""

import errno
import os
import re
import shutil
import stat
import tarfile
import time
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import IO, Literal

from arena.core import UsageError
from arena.hosting.finding.layout import CACHE, OUTWARD_LINK
from arena.hosting.finding.listing import (
    CHECKSUMS,
    MARKERS,
    MAX_BYTES,
    MAX_DEPTH,
    MAX_FILES,
    TOO_DEEP,
    TOO_LARGE,
    is_clutter,
    portable_name,
    real,
)
from arena.hosting.finding.sites import upload_at
from arena.records.limits import MIB

MAX_EXPORT_BYTES = 2048 * MIB
MAX_EXPORT_FILES = 200_000
MAX_SUBMISSIONS = 5_000

HOSTS_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EIO)
_REPACK = "pack it again as an ordinary zip"
_EXPORT_TOO_LARGE = (
    f"has more than {MAX_EXPORT_BYTES // MIB:,} MiB or {MAX_EXPORT_FILES:,} files; "
    "unpack it yourself, and name the folder"
)


class _Refused(Exception):
    """The message follows the archive's name."""


@dataclass(frozen=True)
class _Member:
    parts: tuple[str, ...]
    kind: Literal["file", "folder", "link"]
    size: int
    changed: float
    executable: bool
    open: Callable[[], IO[bytes] | None]
    target: str = ""  # Of a link. A zip keeps it as the content.


@dataclass(frozen=True)
class Unpacked:
    left_out: dict[Path, str]  # What each one is.
    refused: dict[Path, str]  # In an export: submissions that stand empty, and why.


def unpack(archive: Path, into: Path, *, export: bool = False) -> Unpacked:
    """Raises UsageError. In an export, the snapshot's limits hold for each submission by itself."""
    into.mkdir(parents=True)
    result = Unpacked({}, {})
    try:
        with _explained(), ExitStack() as stack:
            members = _wanted(_list(archive, stack, export), into, result)
            groups = _by_submission(members) if export else {(): members}
            for top, group in groups.items():
                try:
                    with _explained():
                        _check(group)
                        _write(group, into)
                except _Refused as refusal:
                    if not top or ".." in top:
                        raise
                    _leave_empty(into.joinpath(*top), folder=group[-1].parts != top)
                    result.refused[into.joinpath(*top)] = f"it {refusal}"
            _link(members, into, result)
    except _Refused as refusal:
        raise UsageError(f"{portable_name(archive.name)} {refusal}") from None
    return result


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError):
        raise _Refused(f"is damaged or cut short, or is no zip or tarball; {_REPACK}") from None
    except OSError as error:
        if error.errno in HOSTS_ERRORS:
            raise
        raise _Refused(f"cannot be unpacked ({error.strerror or error}); {_REPACK}") from None
    except _Refused:
        raise
    except Exception as error:  # The readers raise many kinds at a header that makes no sense.
        raise _Refused(f"cannot be unpacked ({str(error)[:200]}); {_REPACK}") from None


def _list(archive: Path, stack: ExitStack, export: bool) -> Iterator[_Member]:
    file = stack.enter_context(archive.open("rb"))
    try:
        tarball = stack.enter_context(_Tarball.open(fileobj=file, export=export))  # type: ignore[call-overload]
    except tarfile.ReadError:
        return _zip_members(stack.enter_context(zipfile.ZipFile(file)))
    return _tar_members(tarball, export)


def _parts(name: str) -> tuple[str, ...]:
    """Windows writes backslashes. A path from the root is taken as relative, as unzip and tar take it."""
    return tuple(
        part for part in re.split(r"[/\\]", re.sub(r"^[A-Za-z]:\\", "", name)) if part not in ("", ".")
    )


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    def open_member(info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & 1:
            raise _Refused("is locked with a password; pack it again without one")
        # zipfile expands the other methods without a bound, whatever size the header gives.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _Refused(f"uses an unusual kind of compression; {_REPACK}")
        return archive.open(info)

    for info in archive.infolist():
        name, mode = info.filename, info.external_attr >> 16
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        yield _Member(
            _parts(name),
            "folder" if name.endswith(("/", "\\")) else "link" if stat.S_ISLNK(mode) else "file",
            info.file_size,
            time.mktime((*info.date_time, 0, 0, -1)),
            bool(mode & 0o100),
            partial(open_member, info),
        )


class _Bounded:
    """A tarball has no index, and tarfile believes any size that a header gives."""

    def __init__(self, stream: IO[bytes], most: int, refusal: str) -> None:
        self._stream, self._most, self._refusal = stream, most, refusal
        self.tell, self.close = stream.tell, stream.close

    def read(self, size: int) -> bytes:
        # A member's content is read in smaller pieces. Later Pythons read a long header 1 MiB at a time.
        if not 0 <= size < MIB or self.tell() > self._most:
            raise _Refused(self._refusal)
        return self._stream.read(size)

    def seek(self, position: int) -> int:
        if position > self._most:
            raise _Refused(self._refusal)
        return self._stream.seek(position)

    def seekable(self) -> bool:
        return True


class _Tarball(tarfile.TarFile):
    def __init__(self, name: None, mode: Literal["r"], fileobj: IO[bytes], *, export: bool) -> None:
        # One bot's tarball may be twice the limit, for the sake of what is left out.
        most, self.refusal = (MAX_EXPORT_BYTES, _EXPORT_TOO_LARGE) if export else (2 * MAX_BYTES, TOO_LARGE)
        super().__init__(name, mode, _Bounded(fileobj, most, self.refusal))  # type: ignore[arg-type]


def _tar_members(archive: _Tarball, export: bool) -> Iterator[_Member]:
    sizes: dict[str, int] = {}
    for count, info in enumerate(archive):
        if count > (MAX_EXPORT_FILES if export else 3 * MAX_FILES):
            raise _Refused(archive.refusal)
        if info.isfile() or info.isdir() or info.issym() or (info.islnk() and info.linkname in sizes):
            sizes[info.name] = sizes[info.linkname] if info.islnk() else max(info.size, 0)
            yield _Member(
                _parts(portable_name(info.name)),
                "folder" if info.isdir() else "link" if info.issym() else "file",
                sizes[info.name],
                info.mtime,
                bool(info.mode & 0o100),
                partial(archive.extractfile, info),
                portable_name(info.linkname) if info.issym() else "",
            )


def _wanted(listed: Iterator[_Member], into: Path, result: Unpacked) -> list[_Member]:
    """Less what no snapshot would keep, so that a packed virtual environment costs nothing."""
    members = [member for member in listed if member.parts and not member.parts[-1].startswith("._")]
    with_scripts = {member.parts[:-1] for member in members if member.parts[-1].endswith(".py")}
    marked = {
        member.parts[:index]: MARKERS[part]
        for member in members
        for index, part in enumerate(member.parts[:MAX_DEPTH])
        if index and part in MARKERS and member.parts[:index] not in with_scripts
    }
    crates = {member.parts[:-1] for member in members if member.parts[-1] == CHECKSUMS}

    @cache
    def why_left_out(parts: tuple[str, ...]) -> str | None:
        what = marked.get(parts) or (CACHE if is_clutter(parts[-1]) else None)
        return None if what and upload_at(Path(*parts)) else what  # A student never vanishes.

    kept: list[_Member] = []
    for member in members:
        for length in range(1, min(len(member.parts), MAX_DEPTH) + 1):
            if (parts := member.parts[:length]) in crates:
                break
            if what := why_left_out(parts):
                # The folder that held it stays, since it may be a student's.
                is_new = into.joinpath(*parts) not in result.left_out
                result.left_out[into.joinpath(*parts)] = what
                member = replace(member, parts=parts[:-1] * is_new, kind="folder", size=0)
                break
        kept += [member] if member.parts else []
    return kept


def _by_submission(members: list[_Member]) -> dict[tuple[str, ...], list[_Member]]:
    inner, depth = members, 0
    while len(tops := {member.parts[depth] for member in inner}) == 1 and not upload_at(Path(min(tops))):
        deeper = [member for member in inner if len(member.parts) > depth + 1]
        if not deeper or depth > MAX_DEPTH:
            break
        inner, depth = deeper, depth + 1
    if len(tops) > MAX_SUBMISSIONS:
        return {(): members}
    groups = defaultdict(list)
    for member in inner:
        groups[member.parts[: depth + 1]].append(member)
    usable = [member for group in groups.values() if _fits(group) for member in group]
    if not _fits(usable, MAX_EXPORT_BYTES, MAX_EXPORT_FILES):
        raise _Refused(_EXPORT_TOO_LARGE)
    return groups if len(groups) > 1 or upload_at(Path(min(tops, default=""))) else {(): members}


def _fits(members: Sequence[_Member], most_bytes: int = MAX_BYTES, most_files: int = MAX_FILES) -> bool:
    files = sum(member.kind != "folder" for member in members)
    if max(files, len(members) - files) > most_files or sum(member.size for member in members) > most_bytes:
        return False
    folders: set[tuple[str, ...]] = set()  # A few long paths can imply a great many.
    for parent in {member.parts[:-1][:MAX_DEPTH] for member in members}:
        folders.update(parent[:length] for length in range(len(parent)))
        if len(folders) > most_files:
            return False
    return True


def _check(members: Sequence[_Member]) -> None:
    for member in members:
        if ".." in member.parts:
            raise _Refused(f"holds {'/'.join(member.parts)[:200]}, which leads out of it; {_REPACK}")
        if len(member.parts) > MAX_DEPTH:
            raise _Refused(TOO_DEEP)
    if not _fits(members):
        raise _Refused(TOO_LARGE)


def _write(members: Sequence[_Member], into: Path) -> None:
    """No link exists yet, so nothing can be written through one."""
    for member in members:
        path = into.joinpath(*member.parts)
        (path if member.kind == "folder" else path.parent).mkdir(parents=True, exist_ok=True)
        if member.kind == "file" and (content := member.open()):
            with content, path.open("wb") as file:
                shutil.copyfileobj(content, file, MIB // 4)
            path.chmod(0o755 if member.executable else 0o644)
            with suppress(OverflowError, ValueError):
                os.utime(path, (member.changed, member.changed))


def _leave_empty(path: Path, *, folder: bool) -> None:
    shutil.rmtree(path, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    if folder and not path.exists():
        path.mkdir()
    else:
        path.write_bytes(b"")


def _link(members: Sequence[_Member], into: Path, result: Unpacked) -> None:
    made, home = [], real(into)
    for member in members:
        path = into.joinpath(*member.parts)
        if member.kind != "link" or any(parent in result.refused for parent in (path, *path.parents)):
            continue
        result.left_out[path] = OUTWARD_LINK
        if real(path.parent) == home.joinpath(*member.parts[:-1]):
            with suppress(OSError, ValueError, _Refused, zipfile.BadZipFile, zlib.error):
                path.symlink_to(member.target or _content(member))
                made.append(path)
    # Judged once all exist, since one link changes where another leads.
    while outward := {path for path in made if not real(path).is_relative_to(home)}:
        for path in outward:
            path.unlink()
        made = [path for path in made if path not in outward]
    for path in made:
        del result.left_out[path]


def _content(member: _Member) -> str:
    content = member.open()
    assert content
    with content:
        return os.fsdecode(content.read(4096))
