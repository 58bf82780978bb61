"""Which of the things in a bot's folder go into its snapshot."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from pathlib import Path

from arena.core import UsageError
from arena.hosting.finding.layout import BROKEN_LINK, CACHE, ENVIRONMENT, OUTWARD_LINK, RESULTS, Layout
from arena.hosting.finding.scripts import head_of
from arena.records.limits import MIB

MAX_BYTES = 256 * MIB
MAX_FILES = 20_000
MAX_DEPTH = 100
TOO_LARGE = (
    f"has more than {MAX_BYTES // MIB} MiB or {MAX_FILES:,} files; move out what it does not need to play"
)
TOO_DEEP = f"has folders more than {MAX_DEPTH} deep; move out what it does not need to play"

_APPLICATION_ID = b"AREN"  # In the header of every database that the arena writes.
_LEFT_OUT_NAMES = {
    *("__pycache__", "__MACOSX", ".git", ".hg", ".svn", ".venv", ".idea", ".vscode", ".cache", ".hypothesis"),
    *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db"),
}
_LEFT_OUT_ENDINGS = (".pyc", ".swp", "~")
MARKERS = {"pyvenv.cfg": ENVIRONMENT, "conda-meta": ENVIRONMENT, "CACHEDIR.TAG": CACHE}
CHECKSUMS = ".cargo-checksum.json"  # Cargo refuses a vendored crate in which any file is changed or missing.


def portable_name(name: str) -> str:
    """Valid Unicode, which a name out of an archive from Windows need not be. Such a name is Latin-1."""
    try:
        return os.fsencode(name).decode()
    except UnicodeDecodeError:
        return os.fsencode(name).decode("latin-1")


def is_clutter(name: str) -> bool:
    return name in _LEFT_OUT_NAMES or name.endswith(_LEFT_OUT_ENDINGS)


def why_left_out(path: Path) -> str | None:
    marked = (what for marker, what in MARKERS.items() if os.path.lexists(path / marker))
    what = next(marked, None)
    if what and not any(path.glob("*.py")):  # Otherwise `python -m venv .` was run in a bot's own folder.
        return what
    return CACHE if is_clutter(path.name) else None


def _as_results(path: Path) -> str | None:
    """A database holds the seeds and every rival's code. So do its logs, its work folder and its copies."""
    head = head_of(Path(re.sub(r"-(wal|shm|journal|work)$", "", str(path))), 72)
    return RESULTS if head.startswith(b"SQLite format 3") and head.endswith(_APPLICATION_ID) else None


def real(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise on a circle of links."""
    return Path(os.path.realpath(path))


def files_below(folder: Path) -> Iterator[Path]:
    """A bounded look at a folder's own files, for finding its bot. It follows no link to a folder."""

    def walk() -> Iterator[Path]:
        for parent, folders, files in os.walk(folder):
            here = Path(parent)
            folders[:] = sorted(
                name for name in folders if name != "node_modules" and not why_left_out(here / name)
            )
            if len(here.parts) - len(folder.parts) >= MAX_DEPTH:
                folders.clear()
            yield from (here / name for name in sorted(files) if not name.startswith("._"))

    return islice(walk(), MAX_FILES)


class Listing:
    """Links are followed, since a version covers what they lead to. Confined, none leads out of `home`."""

    def __init__(
        self, home: Path, *, confined: bool = False, withheld: Callable[[Path], str | None] = lambda _: None
    ) -> None:
        self.files: dict[str, Path] = {}
        self.left_out: dict[str, str] = {}
        self._home, self._real_home = home, real(home)
        self._confined = confined
        self._withheld = withheld
        self._folders: set[str] = set()
        self._links: dict[str, Path] = {}
        self._times: dict[str, int] = {}
        self._size = 0

    def name_of(self, path: Path) -> str:
        return "/".join(map(portable_name, path.relative_to(self._home).parts))

    def add(self, path: Path, above: frozenset[Path] = frozenset()) -> None:
        """A file, or a folder with all that it holds."""
        name, target = self.name_of(path), real(path)
        if name and (what := self._withheld(path) or _as_results(target)):
            self.left_out[name] = what
            return
        if target.is_relative_to(self._real_home):
            if name and path.is_symlink():
                self._links[name] = target
        elif self._confined or not path.exists():
            self.left_out[name] = OUTWARD_LINK if self._confined else BROKEN_LINK
            return
        if path.is_file():
            self.add_file(path)
        elif path.is_dir() and target not in above:
            self.add_empty(path)
            if len(above) > MAX_DEPTH:
                raise UsageError(f"it {TOO_DEEP}")
            is_crate = any((folder / CHECKSUMS).is_file() for folder in (*above, target))
            for entry in sorted(path.iterdir()):
                if not is_crate and (what := why_left_out(entry)):
                    self.left_out[self.name_of(entry)] = what
                else:
                    self.add(entry, above | {target})
        self._check_size()

    def add_file(self, path: Path) -> None:
        """Wherever it leads."""
        if (name := self.name_of(path)) not in self.files:
            status = path.stat()
            self.files[name], self._times[name] = path, status.st_mtime_ns // 1_000_000
            self._size += status.st_size
        self._check_size()

    def _check_size(self) -> None:
        if self._size > MAX_BYTES or max(len(self.files), len(self._folders), len(self._links)) > MAX_FILES:
            raise UsageError(f"it {TOO_LARGE}")

    def add_empty(self, folder: Path) -> None:
        self._folders.add(self.name_of(folder))

    def layout(self) -> Layout:
        links: dict[str, str] = {}
        for name, target in sorted(self._links.items()):
            goal = "/".join(map(portable_name, target.relative_to(self._real_home).parts))
            # A link to what is left out stays a copy. One to nothing may be to what a build will make.
            if (goal in self.files or goal in self._folders or not os.path.lexists(target)) and not (
                links.keys() & parents_of(name)
            ):
                links[name] = os.path.relpath(f"/{goal}", f"/{name}/..")
        implied = {parent for name in (*self.files, *self._folders, *links) for parent in parents_of(name)}
        folders = (name for name in self._folders - implied - {""} if not is_linked(name, links))
        left_out = {name: what for name, what in self.left_out.items() if "__pycache__" not in name}
        return Layout(sorted(folders), links, self._times, dict(islice(left_out.items(), 100)))


def parents_of(name: str) -> list[str]:
    parts = name.split("/")
    return ["/".join(parts[:length]) for length in range(1, len(parts))]


def is_linked(name: str, links: Collection[str]) -> bool:
    return bool(links) and any(place in links for place in (name, *parents_of(name)))
