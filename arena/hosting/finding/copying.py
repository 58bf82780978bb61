"""Writing a snapshot out as a folder in which its program runs as it did for its author."""

import os
import re
import time
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from arena.core import UsageError
from arena.hosting.finding.listing import CHECKSUMS, is_linked, parents_of, real
from arena.hosting.finding.main_file import MAKEFILES
from arena.hosting.finding.manifest import MANIFEST
from arena.hosting.finding.scripts import (
    COMPILED_SUFFIXES,
    NATIVE_MAGIC,
    NODE_SUFFIXES,
    is_built_program,
    is_shell_script,
    shebang,
    source_text,
)
from arena.hosting.finding.snapshot import Snapshot

_SOURCE_SUFFIXES = (".py", ".sh", ".h", ".hpp", *NODE_SUFFIXES, *COMPILED_SUFFIXES)
_QUOTED_FILE = re.compile(r"""["'/]([\w-][\w .-]{0,100}\.\w{1,8})(?=["'])""")
_DAY = 86_400_000  # In milliseconds.
_BUILT_SUFFIXES = (".o", ".a", ".obj", ".exe", ".jar")


def write_snapshot(snapshot: Snapshot, folder: Path, *, verbatim: bool = False) -> None:
    """`verbatim` mends nothing, and keeps the programs that a build is to make again."""
    layout, stale = snapshot.layout, set() if verbatim else stale_programs(snapshot)
    crates = {name.removesuffix(f"/{CHECKSUMS}") for name in snapshot.files if name.endswith(CHECKSUMS)}
    names = (*snapshot.files, *layout.folders, *layout.links)
    if any(".." in Path(name).parts or Path(name).is_absolute() for name in names):
        raise UsageError(f"the stored snapshot {snapshot.version} is damaged; run the bot from its file")
    times = _times(snapshot, rebuild=not verbatim and bool(layout.sources or snapshot.manifest.build))
    for name in ("", *layout.folders):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, content in snapshot.files.items():
        if name not in stale and not is_linked(name, layout.links):
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                content if verbatim or crates.intersection(parents_of(name)) else runnable(name, content)
            )
            if name in snapshot.executables:
                path.chmod(0o755)
            if name in times:
                os.utime(path, ns=(times[name] * 1_000_000,) * 2)
    for name, target in (*layout.links.items(), *_other_spellings(snapshot, () if verbatim else names)):
        path = folder / name
        if not os.path.lexists(path) and real(path.parent / target).is_relative_to(real(folder)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(target)


def stale_programs(snapshot: Snapshot) -> set[str]:
    """What was handed in beside its sources never plays, since nothing shows that it was made from them."""
    if not snapshot.layout.sources:
        return set()
    classes = {Path(name).stem for name in snapshot.files if name.endswith(".java")}
    return {
        name
        for name, content in snapshot.files.items()
        if is_built_program(name, content)
        or (name.endswith(".class") and Path(name).stem.partition("$")[0] in classes)
    }


def _is_built(name: str, content: bytes) -> bool:
    return content.startswith(NATIVE_MAGIC) or name.lower().endswith(_BUILT_SUFFIXES)


def _times(snapshot: Snapshot, *, rebuild: bool) -> Mapping[str, int]:
    """The author's, but none in the future, where a zip from another time zone puts them.

    With `rebuild`, whatever a compiler made is dated before its sources.
    """
    layout = snapshot.layout
    latest = int(time.time() * 1000) - 1000
    ahead = min(max(max(layout.times.values(), default=0) - latest, 0), _DAY)
    times = {name: min(max(changed - ahead, _DAY), latest) for name, changed in layout.times.items()}
    earliest = min(times.values(), default=latest) - 10_000
    built = (name for name, content in snapshot.files.items() if rebuild and _is_built(name, content))
    return times | dict.fromkeys(built, earliest)


def runnable(name: str, content: bytes) -> bytes:
    """Code as an editor on Windows saved it, in the form that its interpreter or compiler reads."""
    suffix, is_makefile = Path(name).suffix.lower(), Path(name).name.lower() in MAKEFILES
    if not (suffix in _SOURCE_SUFFIXES or is_makefile or shebang(content)):
        return content
    text = source_text(content)
    # A script may carry an archive, and Python obeys a line that names the encoding.
    if "\0" not in text and not (suffix == ".py" and re.search(rb"coding[:=]", content[:300])):
        content = text.encode()
    first, newline, rest = content.partition(b"\n")
    if first.endswith(b"\r"):
        whole = is_makefile or is_shell_script(name, content)
        if whole or shebang(content):
            content = first[:-1] + newline + (rest.replace(b"\r\n", b"\n") if whole else rest)
    return content


def _other_spellings(snapshot: Snapshot, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Links for names that the bot's code spells with other capitals or encoding, as macOS allows."""
    code = (name for name in snapshot.files if name.lower().endswith((*_SOURCE_SUFFIXES, MANIFEST)))
    text = b"\n".join(snapshot.files[name][: 1 << 20] for name in islice(code, 200)).decode(errors="ignore")
    quoted = {name.lower(): name for name in _QUOTED_FILE.findall(text)}
    places = sorted({place for name in names for place in (name, *parents_of(name))})
    accented = set(islice((place for place in places if not place.isascii()), 1000))
    for place in places:
        own = Path(place).name
        forms = (unicodedata.normalize(form, own) for form in ("NFC", "NFD") if place in accented)
        others = {quoted.get(own.lower(), own), *(other for other in forms if Path(other).stem in text)}
        yield from ((str(Path(place).with_name(other)), own) for other in others - {own})
