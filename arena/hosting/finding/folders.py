"""The bots that a folder holds, and their names."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.core import UsageError
from arena.core.text import printable
from arena.hosting.finding.listing import portable_name, why_left_out
from arena.hosting.finding.main_file import holds_code, is_misnamed
from arena.hosting.finding.manifest import read_manifest
from arena.hosting.finding.scripts import is_archive, is_compiled, is_hidden, is_program, neighbours
from arena.hosting.finding.sites import DOCUMENT_SUFFIXES, Upload, attempts_in

BOTS_FOLDER = Path("bots")
DEFAULT_OPPONENTS = ("random", "greedy")
_BUILT_IN = ("random.py", "greedy", "mcts", "expert")
_ORGANISERS_OWN = re.compile(
    r"(readme|assignment|instructions|rules|rubric|marks|grades|feedback|notes|docs?|data|logs?|results?|reports?"
    r"|models?|weights|checkpoints|out|outputs?|tmp|temp|build|assets|replays|node_modules)([\W_].*|\d*)"
)


@dataclass(frozen=True)
class Location:
    """A file or folder that may be a bot."""

    name: str
    path: Path
    by_default: bool = True
    imported: bool = False  # By a neighbour: if it never answers `hello`, it is just a helper.
    uploads: tuple[Upload, ...] = ()  # From a course site, whose name for the student is never changed.


def built_in() -> dict[str, Location]:
    package = Path(__file__).resolve().parents[2]
    folder = package / "_bundled" / "bots"
    if not folder.is_dir():  # An editable install.
        folder = package.parent / "bots"
    locations = (location_at(folder / entry) for entry in _BUILT_IN)
    return {location.name: location for location in locations}


def location_at(path: Path) -> Location:
    path = Path(os.path.normpath(path.absolute()))
    name = path.name if path.is_dir() else path.stem.removesuffix(".tar" if is_archive(path) else "")
    name = Path(name).stem if is_misnamed(path.name) else name
    return Location(printable(portable_name(name)), path, by_default=_plays_by_default(path))


def student_at(path: Path) -> Location | None:
    """The attempt that a file or folder belongs to. For a student's name, the latest."""
    for student, attempts in attempts_in(_entries(path.parent)).items():
        for attempt in attempts:
            if any(upload.path == path for upload in attempt):
                return _student(student, attempt)
        if path.name == student and not path.exists():
            return _student(student, attempts[-1])
    return None


def _student(name: str, attempt: Sequence[Upload]) -> Location:
    """Loose files have a path of their own, which a resubmission keeps."""
    uploads = tuple(upload for upload in attempt if not upload.is_note) or (attempt[0],)
    is_folder = len(uploads) == 1 and not uploads[0].own_name
    path = uploads[0].path if is_folder else uploads[0].path.with_name(name)
    return Location(printable(name), path, uploads=uploads)


def scan(folder: Path, *, shared: bool = False) -> tuple[list[Location], list[Path]]:
    """What was handed in to a folder, and what plainly is no submission.

    If it is `shared`, its scripts may use what lies beside them. Otherwise each entry stands alone.
    """
    everything = _entries(folder)
    students = attempts_in(everything)
    locations = [_student(student, attempts[-1]) for student, attempts in students.items()]
    uploaded = {upload.path for attempts in students.values() for each in attempts for upload in each}
    entries = [path for path in everything if path not in uploaded and not is_hidden(path)]
    uses = [neighbours(path) for path in entries if shared and (is_program(path) or is_compiled(path))]
    used = {path for files, _ in uses for path in files}
    named = {path for _, folders in uses for path in folders}
    entries = [path for path in entries if path not in used or is_program(path) or path.is_dir()]
    code = [path for path in entries if holds_code(path)]
    locations += [replace(location_at(path), imported=path in used) for path in code]
    passed_over = []
    for path in (path for path in entries if path not in code and path not in used):
        location = location_at(path)
        if path in named or not _is_attempt(path) or location.name in (other.name for other in locations):
            passed_over.append(path)
        else:
            locations.append(location)
    return sorted(locations, key=lambda location: location.path), passed_over


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        raise UsageError(
            f"cannot list the bots in {folder}: {error.strerror}; name a folder or a zip"
        ) from None


def _is_attempt(path: Path) -> bool:
    """Something with no code that may yet be all that somebody handed in."""
    if _ORGANISERS_OWN.fullmatch(path.stem.lower()) or why_left_out(path):
        return False
    if path.is_dir():
        return not any(path.glob("*.db"))
    return is_misnamed(path.name) or path.suffix.lower() in (*DOCUMENT_SUFFIXES, ".class")


def _plays_by_default(path: Path) -> bool:
    try:
        return not path.is_dir() or read_manifest(path).default
    except (OSError, UsageError):
        return True  # Taking its snapshot reports the cause.


def with_distinct_names(locations: Sequence[Location], taken: Iterable[str] = ()) -> list[Location]:
    """Colliding names take parent folders as a prefix, and twins their endings.

    Built-in bots keep theirs, and so do a course site's students.
    """
    fixed = {
        location.path for location in (*built_in().values(), *(each for each in locations if each.uploads))
    }
    reserved = list(taken)
    named = list(locations)
    for depth in range(1, max((len(location.path.parts) for location in locations), default=0)):
        counts = Counter([*reserved, *(location.name for location in named)])
        for index, location in enumerate(locations):
            if counts[named[index].name] > 1 and location.path not in fixed:
                parents = location.path.parent.parts[1:][-depth:]
                twins = sum(
                    other.path.with_suffix("") == location.path.with_suffix("") for other in locations
                )
                leaf = location.path.name if twins > 1 else location.name
                named[index] = replace(
                    location, name=printable("/".join(map(portable_name, [*parents, leaf])))
                )
    return named
