"""What a confined process may read. Besides this, it has only folders of its own."""

import os
import site
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

import arena
from arena.core import UsageError

Mechanism = Literal["bubblewrap", "landlock", "none"]

CODE_FOLDER = "/bot"  # Where bubblewrap shows a bot its own files. Landlock cannot move a folder.
SEEN_CODE_FOLDER = (
    rf"(?<![\w/.])(?:(?:/[^/\s'\"]+)*/arena-scratch-\w+(?:/\w+)?)?{CODE_FOLDER}"  # Under either.
)

_MOST_LINKS = 40
_SYSTEM = ("bin", "sbin", "lib*", "nix/store", "sys/devices/system/cpu", "sys/kernel/mm/transparent_hugepage")
_SETTINGS = (
    *("alternatives", "ld.so.*", "localtime", "timezone", "os-release", "mime.types", "fonts"),
    *("ssl/openssl.cnf", "pki/tls/openssl.cnf", "crypto-policies"),
    *("java*", "maven", "python3*", "matplotlibrc", "perl", "R"),
)
# Not the whole prefix, which may be a project's folder or a home.
_PARTS_OF_A_PYTHON = ("bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg")
_PARTS_OF_AN_ENVIRONMENT = ("share", "ssl")


@dataclass(frozen=True)
class Policy:
    """It travels with every batch, so it holds plain strings."""

    mechanism: Mechanism
    readable: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()  # What lies inside readable folders. The deepest rule wins.
    links: Mapping[str, str] = field(default_factory=dict)  # Those that lead to a readable program.

    def shows(self, path: Path) -> bool:
        rules = [rule for rule in (*self.readable, *self.hidden) if path.is_relative_to(rule)]
        return bool(rules) and max(rules, key=len) in self.readable


@dataclass(frozen=True)
class Sandbox:
    """What all the bots of a run have in common."""

    allowed: tuple[str, ...] = ()  # By --sandbox-allow.
    private: tuple[str, ...] = ()  # The user's folders, in case they lie inside a runtime.
    results: str | None = None  # The database's folder.

    def policy(self, mechanism: Mechanism, also: Iterable[Path] = (), python: str | None = None) -> Policy:
        """With what one bot needs besides, and its own interpreter."""
        resolved = _runtimes(sys.executable) | _resolved([*map(Path, self.allowed), *also])
        if self.results and Path(self.results).resolve() in resolved.values():
            raise UsageError(
                f"bots may read {self.results}, but it holds the database; give --db a folder of its own"
            )
        private = {Path(each).resolve() for each in (*self.private, self.results) if each}
        hidden = {
            path / folder.relative_to(real)
            for folder in private - set(resolved.values())
            for path, real in resolved.items()
            if f"{folder}/".startswith(f"{real}/") and folder.exists()
        }
        links = _ways_to({Path(sys.executable), Path(python or sys.executable)}, resolved)
        return Policy(mechanism, tuple(sorted(map(str, resolved))), tuple(sorted(map(str, hidden))), links)


def python_folders(interpreter: Path, *, base_only: bool = False) -> list[Path]:
    """Those of its environment, and of the installation under that. None unless they really are Python's."""
    root = interpreter.parent.parent
    roots = {root, interpreter.resolve().parent.parent}
    if (root / "pyvenv.cfg").is_file():
        lines = (
            line.partition("=") for line in (root / "pyvenv.cfg").read_text(errors="replace").split("\n")
        )
        homes = [Path(value.strip()).parent for key, _, value in lines if key.strip() == "home"]
        roots |= {*homes, *(home.resolve() for home in homes)}
    roots = {each for each in roots if each.is_absolute() and not (base_only and _is_environment(each))}
    return [folder for each in roots for folder in _parts_of(each)]


def _is_environment(root: Path) -> bool:
    return (root / "pyvenv.cfg").is_file() or (root / "conda-meta").is_dir()


def _parts_of(root: Path) -> list[Path]:
    is_environment = _is_environment(root)
    if not (is_environment or any(root.glob("lib*/*py*3*/os.py"))):
        return []
    parts = (root / name for name in (*_PARTS_OF_A_PYTHON, *_PARTS_OF_AN_ENVIRONMENT * is_environment))
    return [part for part in parts if part.exists() and part.resolve().is_relative_to(root.resolve())]


def _resolved(paths: Iterable[Path]) -> dict[Path, Path]:
    return {path: path.resolve() for path in paths if path.exists()}


@cache
def _runtimes(python: str) -> dict[Path, Path]:
    return _resolved([*_of_the_system(), *python_folders(Path(python))])


def _of_the_system() -> Iterator[Path]:
    yield from (path for pattern in _SYSTEM for path in Path("/").glob(pattern))
    yield from (path for path in Path("/usr").iterdir() if path.name not in ("src", "tmp", "home"))
    yield from (path for pattern in _SETTINGS for path in Path("/etc").glob(pattern))
    yield from _parts_of(Path(sys.base_prefix))
    yield from [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []
    yield Path(arena.__file__).parent


def _ways_to(programs: Iterable[Path], readable: Collection[Path]) -> dict[str, str]:
    """The links that it takes to reach readable programs by way of hidden folders. They show nothing more."""

    def is_readable(path: Path) -> bool:
        return any(folder in readable for folder in (path, *path.parents))

    ways: dict[Path, Path] = {}
    for program in programs:
        if program.is_absolute() and program.is_file() and is_readable(target := program.resolve()):
            ways |= {stop: target for stop in _stops_of(program) if not is_readable(stop)}
    return {str(stop): str(to) for stop, to in ways.items() if stop.parts[1] not in ("proc", "dev", "bot")}


def _stops_of(link: Path) -> Iterator[Path]:
    for _ in range(_MOST_LINKS):
        yield link
        if not link.is_symlink():
            return
        link = Path(os.path.normpath(link.parent / link.readlink()))
