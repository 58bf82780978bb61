"""A bot's files, frozen. The snapshot's hash is the bot's version."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from arena.core import UsageError
from arena.core.identity import digest
from arena.hosting.finding.archives import HOSTS_ERRORS
from arena.hosting.finding.layout import HIDDEN, NEIGHBOUR, Layout
from arena.hosting.finding.listing import Listing, portable_name, real
from arena.hosting.finding.main_file import Main, can_start, main_of, why_no_bot
from arena.hosting.finding.manifest import MANIFEST, Manifest, parse_manifest
from arena.hosting.finding.scripts import is_program, is_shell_script, neighbours, source_text
from arena.records.matches import Entrant


@dataclass(frozen=True)
class Snapshot:
    script: str  # The file to run. Empty if the manifest gives a command, or if it is a project to build.
    files: Mapping[str, bytes] = field(repr=False)
    executables: frozenset[str]
    layout: Layout = field(default_factory=Layout, repr=False)

    @cached_property
    def hashes(self) -> dict[str, str]:
        return {path: sha256(content).hexdigest() for path, content in self.files.items()}

    @cached_property
    def version(self) -> str:
        return digest("snapshot", self.script, self.hashes)[:12]

    @cached_property
    def manifest(self) -> Manifest:
        found = [content for path, content in self.files.items() if path.lower() == MANIFEST]
        return parse_manifest(self.layout.manifest.encode() or found[0]) if found else Manifest()

    @cached_property
    def shell_text(self) -> str:
        """Its command and its shell scripts: all that may say how it is started."""
        scripts = (content for name, content in self.files.items() if is_shell_script(name, content))
        return "\n".join([*self.manifest.command, *(source_text(script) for script in scripts)])

    @cached_property
    def launch_text(self) -> str:
        """Its command or main shell script, with the shell scripts that those name, less comments."""
        scripts = {name: content for name, content in self.files.items() if is_shell_script(name, content)}
        text = " ".join(self.manifest.command) or source_text(scripts.get(self.script, b""))
        named = (source_text(content) for name, content in scripts.items() if Path(name).name in text)
        return re.sub(r"(?m)(^|[ \t])#.*", "", "\n".join([text, *named]))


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
    source: Path, *, main: Main | None = None, confined: bool = False, classes: Collection[Path] = ()
) -> Snapshot:
    """Raises UsageError if `source` is no usable bot.

    If it is `confined`, no link leads out of its folder, and a script takes nothing from the `classes`.
    """
    with reading_a_bot():
        if source.is_dir():
            listing = Listing(source, confined=confined)
            listing.add(source)
            script, sources = main or main_of(source)
        else:
            listing, script = _list_script(source, confined, classes), source.name
            sources = [portable_name(script)] if can_start(source) else []
            if not (sources or is_program(source)):
                raise UsageError(why_no_bot([script]))
        # Archives and Windows lose the executable bit, so a program has it whatever the disk says.
        paths = listing.files
        executables = (name for name, path in paths.items() if is_program(path) or os.access(path, os.X_OK))
        files = {name: path.read_bytes() for name, path in paths.items()}
        layout = replace(listing.layout(), sources=sources)
        snapshot = Snapshot(portable_name(script), files, frozenset(executables), layout)
    for name in filter(None, [snapshot.script, *sources]):
        if name not in files:
            raise UsageError(f"{name} is a link that leads out of its folder; put the file itself there")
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
