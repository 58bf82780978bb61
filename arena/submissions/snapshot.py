"""A bot's files, frozen. The snapshot's hash is the bot's version."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from arena.core import UsageError
from arena.core.identity import digest
from arena.core.records import Entrant
from arena.submissions.archives import HOSTS_ERRORS
from arena.submissions.layout import CACHE, HIDDEN, NEIGHBOUR, Layout
from arena.submissions.listing import Listing, portable_name, real
from arena.submissions.main_script import main_script
from arena.submissions.manifest import MANIFEST, Manifest, parse_manifest, read_manifest
from arena.submissions.scripts import companions, is_program, is_shell_script, neighbours, text_of


@dataclass(frozen=True)
class Snapshot:
    script: str  # The file to run. Empty if the manifest gives a command, or if it is a project to build.
    files: Mapping[str, bytes] = field(repr=False)
    executables: frozenset[str]
    layout: Layout | None = field(default=None, repr=False)  # None: stored by a release that kept none.

    @cached_property
    def hashes(self) -> dict[str, str]:
        return {path: sha256(content).hexdigest() for path, content in self.files.items()}

    @cached_property
    def version(self) -> str:
        return digest("snapshot", self.script, self.hashes)[:12]

    @cached_property
    def manifest(self) -> Manifest:
        found = [content for path, content in self.files.items() if path.lower() == MANIFEST]
        return parse_manifest(found[0]) if found else Manifest()

    @cached_property
    def shell_text(self) -> str:
        """Its command and its shell scripts: all that may say how it is started."""
        scripts = (content for name, content in self.files.items() if is_shell_script(name, content))
        return "\n".join([*self.manifest.command, *(script.decode(errors="replace") for script in scripts)])


@dataclass(frozen=True)
class Bot:
    name: str
    snapshot: Snapshot
    origin: str  # The author's file or folder, as it was when the snapshot was taken.

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.name, self.snapshot.version)

    @property
    def is_script(self) -> bool:
        return portable_name(Path(self.origin).name) == self.snapshot.script

    @property
    def home(self) -> Path:
        return Path(self.origin).parent if self.is_script else Path(self.origin)


@contextmanager
def reading_a_bot() -> Iterator[None]:
    """What cannot be read is the submission's problem, unless the machine is failing."""
    try:
        yield
    except OSError as error:
        if error.errno in HOSTS_ERRORS:
            raise
        raise UsageError(f"cannot read {error.filename}: {error.strerror}; check its permissions") from None


def take_snapshot(
    source: Path, *, script: str | None = None, confined: bool = False, classes: Collection[Path] = ()
) -> Snapshot:
    """Raises UsageError if `source` is no usable bot.

    If it is `confined`, no link leads out of its folder, and a script takes nothing from the `classes`.
    """
    with reading_a_bot():
        if source.is_dir():
            listing = Listing(source, confined=confined)
            listing.add(source)
            script = main_script(source) if script is None else script
            for program in _built_programs(source, script, listing):
                listing.add(program)
        else:
            listing, script = _list_script(source, confined, classes), source.name
        # Archives and Windows lose the executable bit, so a program has it whatever the disk says.
        paths = listing.files
        executables = (name for name, path in paths.items() if is_program(path) or os.access(path, os.X_OK))
        files = {name: path.read_bytes() for name, path in paths.items()}
        snapshot = Snapshot(portable_name(script), files, frozenset(executables), listing.layout())
    if script and snapshot.script not in snapshot.files:
        raise UsageError(f"{script} is a link that leads out of its folder; put the file itself there")
    return snapshot


def _list_script(script: Path, confined: bool, classes: Collection[Path]) -> Listing:
    """The script, with the modules that it imports and the files that it names, beside it or below."""
    home = real(script.parent)
    closed = [folder for folder in map(real, classes) if confined and folder.is_relative_to(home)]

    def withheld(path: Path) -> str | None:
        if path == script:
            return None
        places = [home / path.relative_to(script.parent), real(path)]
        if any(place.is_relative_to(folder) for place in places for folder in closed):
            return NEIGHBOUR
        inside = (place.relative_to(home) for place in places if place.is_relative_to(home))
        return HIDDEN if any(part.startswith(".") for place in inside for part in place.parts) else None

    if home in closed and script.is_symlink():
        raise UsageError(f"{script.name} is a link; put the file itself there, or give --trust")
    listing = Listing(script.parent, confined=confined, withheld=withheld)
    listing.add_file(script)
    used, folders = neighbours(script)
    for path in sorted(used):
        listing.add(path)
    for folder in folders:
        listing.add_empty(folder)
    for name in [name for name in listing.files if Path(name).name.lower() == MANIFEST]:
        del listing.files[name]
    return listing


def through_link(script: Path) -> Path:
    """The file that a link leads to, if the modules that it imports lie there and not beside the link."""

    def modules(path: Path) -> set[str]:
        return {used.name for used in companions(path) if used.is_dir() or used.suffix == path.suffix}

    target = real(script)
    return target if script.is_symlink() and modules(target) - modules(script) else script


def _built_programs(folder: Path, script: str, listing: Listing) -> Iterator[Path]:
    """What the bot runs out of a build's folder, such as Cargo's target/, if it does not build it itself."""
    manifest = read_manifest(folder)
    words = [*" ".join(manifest.command).split(), script]
    started = (listing.files[name] for word in words if (name := word.removeprefix("./")) in listing.files)
    text = "\n".join([*manifest.command, *map(text_of, started)])
    if manifest.build or re.search(r"\b(cargo|make)\b", text):
        return
    for cache in [name for name, what in listing.left_out.items() if what == CACHE]:
        for rest in re.findall(rf"(?<![\w.-]){re.escape(cache)}/([\w./-]{{1,200}})", text):
            path = folder / cache / rest
            if ".." not in rest and real(path).is_relative_to(real(folder)) and is_program(path):
                yield path
