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
from arena.hosting.finding.main_file import (
    Main,
    Search,
    build_starts,
    can_start,
    is_compiled_along,
    several,
    why_no_bot,
)
from arena.hosting.finding.manifest import MANIFEST, Manifest, parse_manifest
from arena.hosting.finding.scripts import (
    COMPILED_SUFFIXES,
    is_built_program,
    is_program,
    is_shell_script,
    neighbours,
    source_text,
)
from arena.records.matches import Entrant

_BUILD_INPUTS = (*COMPILED_SUFFIXES, ".h", ".hpp", ".jar", "go.mod")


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
        choice = self.layout.sources if self.layout.is_chosen else []
        return digest("snapshot", self.script, self.hashes, *choice)[:12]

    @cached_property
    def manifest(self) -> Manifest:
        found = [content for path, content in self.files.items() if path.lower() == MANIFEST]
        return parse_manifest(self.layout.manifest.encode() or b"".join(found[:1]))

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


def take_snapshot(source: Path, *, confined: bool = False, closed: Collection[Path] = ()) -> Snapshot:
    """Of a script, or of a folder with one candidate. Raises UsageError if `source` is no usable bot.

    If it is `confined`, no link leads out of its folder, and a script takes nothing that lies in `closed`.
    """
    with reading_a_bot():
        if source.is_dir():
            mains = [candidate[0] for candidate in Search().candidates(source)]
            if len(mains) != 1:
                names = [str(main.path.relative_to(source)) for main in mains]
                raise UsageError(
                    several(names) if names else why_no_bot([path.name for path in source.iterdir()])
                )
            return with_main(folder_snapshot(mains[0].folder, confined=confined), mains[0])
        if not (can_start(source) or is_program(source)):
            raise UsageError(why_no_bot([source.name]))
        name, files = portable_name(source.name), _read(_list_script(source, confined, closed))
        return _starting(files, name, [name] if can_start(source) else [])


def folder_snapshot(folder: Path, *, confined: bool) -> Snapshot:
    """Its files, with nothing yet that runs."""
    listing = Listing(folder, confined=confined)
    listing.add(folder)
    return _read(listing)


def with_main(files: Snapshot, main: Main) -> Snapshot:
    """The bot that a folder's files are if `main` runs."""
    starts = [portable_name(str(path.relative_to(main.folder))) for path in build_starts(main.folder)]
    script = portable_name(main.script)
    has_programs = any(is_built_program(name, content) for name, content in files.files.items())
    if main.source:
        sources = [portable_name(main.source)]
    else:  # A command or a script may start what is built from them.
        is_launcher = not script or is_shell_script(script, files.files.get(script, b""))
        sources = starts if is_launcher or has_programs else []
    is_chosen = (has_programs or len(starts) > 1) and not files.manifest.build
    return _starting(files, script, sources, is_chosen=is_chosen)


def _read(listing: Listing) -> Snapshot:
    # Archives and Windows lose the executable bit, so a program has it whatever the disk says.
    paths = listing.files
    executables = (name for name, path in paths.items() if is_program(path) or os.access(path, os.X_OK))
    files = {name: path.read_bytes() for name, path in paths.items()}
    return Snapshot("", files, frozenset(executables), listing.layout())


def _starting(files: Snapshot, script: str, sources: list[str], *, is_chosen: bool = False) -> Snapshot:
    for name in filter(None, [script, *sources]):
        if name not in files.files:
            raise UsageError(f"{name} is a link that leads out of its folder; put the file itself there")
    inputs = (name for name in files.files if sources and name.lower().endswith(_BUILD_INPUTS))
    parts = list(filter(is_compiled_along, inputs))
    layout = replace(files.layout, sources=sources, parts=parts, is_chosen=is_chosen)
    return replace(files, script=script, layout=layout)


def _list_script(script: Path, confined: bool, folders: Collection[Path]) -> Listing:
    """The script, with the modules that it imports and the files that it names, beside it or below."""
    home = real(script.parent)
    closed = [folder for folder in map(real, folders) if confined and folder.is_relative_to(home)]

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
    used, named = neighbours(script)
    for path in sorted(used):
        listing.add(path)
    for folder in named:
        listing.add_empty(folder)
    for name in [name for name in listing.files if Path(name).name.lower() == MANIFEST]:
        del listing.files[name]
    return listing
