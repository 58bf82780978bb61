"""Which file of a folder is the bot. It goes by names, imports and `main` functions, and by nothing else.

1. bot.toml says what runs.
2. Otherwise the program with a main name runs, or else the only program.
3. Tests and helpers are no programs.
4. A folder with no program stands for the folder or archive in it that has one.
5. Of two that are left, neither is chosen.
"""

import os
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple, TypeVar

from arena.core import UsageError
from arena.hosting.finding.listing import files_below, portable_name, why_left_out
from arena.hosting.finding.manifest import MANIFEST, manifest_path, read_manifest
from arena.hosting.finding.scripts import (
    C_SUFFIXES,
    COMPILED_SUFFIXES,
    NODE_SUFFIXES,
    OTHER_SOURCE_SUFFIXES,
    PYTHON_SUFFIXES,
    has_main,
    head_of,
    imported_by,
    is_archive,
    is_compiled,
    is_hidden,
    is_native,
    is_program,
    is_shell_script,
    text_of,
)

T = TypeVar("T")
P = TypeVar("P", bound=PurePath)

MAIN_NAMES = ("bot", "run", "start", "main", "__main__", "player", "index")  # The earlier wins.
MAKEFILES = ("makefile", "gnumakefile")
CARGO = "cargo.toml"

_PROJECT_FILES = (CARGO, "go.mod", "pom.xml", "build.gradle", "build.gradle.kts", "cmakelists.txt")
_TEST = re.compile(
    r"(?i:(conftest|test(s|er|ing)?)([\W\d_].*)?|.*[._-](tests?|spec))|Test[A-Z].*|.*[a-z]Tests?"
)
_TOOL = re.compile(r"(?i)(setup|build|compile|configure|install|pack|submit|train|gradlew|mvnw)([\W_].*)?")
_OLD_COPY = re.compile(r"(?i)(old|backups?)([\W\d_].*)?")
_SIDE_FOLDER = re.compile(
    r"(?i)tests?|examples?|starter|template|docs|tools|scripts|libs?|vendor|build|out|bin|target|gradle"
)
_SOURCE_FOLDERS = ("src", "source", "include", "cmd", "internal", "pkg", "com", "org")
_NEVER_COMPILED = re.compile(r"(?i)^examples?/|(^|/)(tests?|CMakeFiles|node_modules|\.[^/]*)/|(^|/)\._")
_RUNS_BY_ITSELF = re.compile(r"__name__\s*==|require\.main")


class Main(NamedTuple):
    script: str  # What runs as it is. Empty if bot.toml gives a command, or if the bot is compiled.
    sources: list[str]  # What a build starts from: a Makefile, Cargo.toml, a jar, or each source with `main`.


def main_of(folder: Path) -> Main:
    """Raises UsageError."""
    manifest, sources = read_manifest(folder), _build_starts(folder)
    names = [portable_name(str(path.relative_to(folder))) for path in sources]
    if manifest.command:
        return Main("", names)
    programs = programs_in(folder) or ([] if sources else _scripts(folder))
    scripts = [path for path in programs if is_program(path)]
    chosen = by_main_name(scripts if any(map(_has_main_name, scripts)) else programs)
    if not any(map(_has_main_name, chosen)) and _is_project(folder) and sources:
        chosen = []
    if not any(map(is_program, chosen)):
        files = [str(file.relative_to(folder)) for file in files_below(folder)]
        if not (sources or manifest.build):
            raise UsageError(why_no_bot(files))
        return Main("", names)
    if len(chosen) > 1:
        raise UsageError(several([path.name for path in chosen]))
    return Main(chosen[0].name, names if is_shell_script(chosen[0].name, head_of(chosen[0], 512)) else [])


def step_down(folder: Path) -> Path | None:
    """The folder or archive in `folder` that holds its bot. None if the bot is here, or nowhere."""
    if has_main_file(folder):
        return None
    here, inner = programs_in(folder), _places_with_code(folder)
    if here:
        rivals = [path for path in inner if path.is_dir() and not _is_side(path) and has_main_file(path)]
        if rivals := [path for path in rivals if not any(path in imported_by(each) for each in here)]:
            raise UsageError(several([path.name for path in (*here, *rivals)]))
        return None
    if any(map(can_start, _entries(folder))) and not any(map(is_compiled, _compiled_along(folder))):
        return None  # A jar that has come without sources.
    bare = [path for path in inner if _is_bare_source(path) and not _is_side(path)]
    inner = _prefer(
        inner, lambda path: not _is_side(path), _holds_a_source, Path.is_dir, _has_main_file_below
    )
    # Compiled sources are one project, however they are spread over folders.
    if inner and set(inner) <= set(bare):
        is_spread = len(bare) > 1 or any(map(is_compiled, _entries(folder))) or names_a_sibling(inner[0])
        if is_spread or inner[0].name in _SOURCE_FOLDERS:
            return None
    if len(inner) > 1:
        raise UsageError(several([path.name for path in inner]))
    return None if not inner or (_is_side(inner[0]) and _scripts(folder)) else inner[0]


def has_main_file(folder: Path) -> bool:
    return bool(manifest_path(folder)) or _is_project(folder) or any(map(_has_main_name, programs_in(folder)))


def holds_several(folder: Path) -> bool:
    """Whether it has no main file, and more than one thing that could be a bot."""
    if has_main_file(folder):
        return False
    programs = programs_in(folder)
    parts = {path for program in programs for path in imported_by(program)}
    places = [path for path in _places_with_code(folder) if not (is_part(path) or path in parts)]
    return len(programs) + len(places) > 1


def programs_in(folder: Path) -> list[Path]:
    """The scripts and the sources with `main` in the folder itself, less tests, tools and helpers."""
    found = [*_scripts(folder), *(path for path in _entries(folder) if _is_main_source(path))]
    return _less_helpers([path for path in found if not (is_test(path) or _TOOL.fullmatch(path.stem))])


def by_main_name(paths: Sequence[P]) -> list[P]:
    """Those with the best main name, or all if none has one."""
    named = (lambda path, name=name: path.stem.lower() == name for name in MAIN_NAMES)
    return _prefer(paths, lambda path: path.name.lower() == "bot.py", *named)


def is_test(path: PurePath) -> bool:
    return bool(_TEST.fullmatch(path.stem))


def is_compiled_along(name: str) -> bool:
    """Whether a file, by its path in the bot's folder, goes into a build that the arena arranges."""
    path = PurePath(name)
    is_old = any(map(_OLD_COPY.fullmatch, path.parts[:-1]))
    return not (is_old or _NEVER_COMPILED.search(name) or (is_compiled(path) and is_test(path)))


def is_part(folder: Path) -> bool:
    """Whether its name is that of a part of a project."""
    return folder.is_dir() and (folder.name in _SOURCE_FOLDERS or _is_side(folder))


def holds_code(path: Path) -> bool:
    if not path.is_dir():
        is_source = path.suffix.lower() in (*COMPILED_SUFFIXES, *OTHER_SOURCE_SUFFIXES, ".jar")
        return is_source or is_archive(path) or is_program(path)
    if path.name == "node_modules" or why_left_out(path):
        return False
    if not os.access(path, os.R_OK | os.X_OK):
        return True  # So that it is listed, with the reason.
    return any(file.name.lower() == MANIFEST or holds_code(file) for file in files_below(path))


def names_a_sibling(inner: Path) -> bool:
    """Whether the code in a folder names a file or folder beside it, which its snapshot then needs."""
    beside = (path for path in _entries(inner.parent) if not os.path.lexists(inner / path.name))
    names = "|".join([re.escape(portable_name(path.name)) for path in beside if path != inner][:200])
    mention = re.compile(rf"""["'/]({names})["'/]|\b(import|from) ({names})\b""")
    code = (file for file in files_below(inner) if is_program(file) or is_compiled(file))
    return bool(names) and any(mention.search(text_of(file)) for file in code)


def several(names: Sequence[str]) -> str:
    listed = ", ".join(map(portable_name, names[:8])) + ", ..." * (len(names) > 8)
    return (
        f"it has several programs ({listed}); keep one, call the main file `bot` (as in bot.py), "
        f'or add a {MANIFEST} with command = "..."'
    )


def why_no_bot(names: Sequence[str]) -> str:
    """For a submission whose files hold nothing to run."""
    names = [portable_name(name) for name in names if not Path(name).name.startswith(".")]
    for name in filter(is_misnamed, names):
        remedy = "take .txt off its name" if name.lower().endswith(".txt") else "save it as plain text"
        return f"it has no script, but has {name}; {remedy}"
    listed = ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
    for name in filter(is_compiled_along, names):
        suffix = Path(name).suffix.lower()
        if suffix in (*COMPILED_SUFFIXES, ".jar"):
            lack = "Main-Class" if suffix == ".jar" else "`main` function"
            return f"it has no {lack} in {listed}; add one, or a {MANIFEST} with its command"
        if suffix == ".ipynb":
            return f"{name} is a notebook; export it as a script called bot.py"
        if suffix in (".exe", ".class"):
            kind = "a program for Windows" if suffix == ".exe" else "compiled Java"
            return f"{name} is {kind}; hand in its source"
        if suffix in OTHER_SOURCE_SUFFIXES:
            return (
                f"{name} is not a script that arena can run; "
                f"put it in a folder with a {MANIFEST} that gives its command"
            )
    if not names:
        return "it is empty; hand in a script or a project"
    return f"it has no program, only {listed}; hand in a script or a project, or a folder with a {MANIFEST}"


def is_misnamed(name: str) -> bool:
    """Notepad and mail programs add .txt to a name."""
    path, code = Path(name.lower()), (*PYTHON_SUFFIXES, *NODE_SUFFIXES, *COMPILED_SUFFIXES, ".sh", ".toml")
    return path.suffix in (".txt", ".rtf") and Path(path.stem).suffix in code


def can_start(path: Path) -> bool:
    """Whether it is a source with `main`, or a jar with a Main-Class."""
    if path.suffix.lower() != ".jar":
        return _is_main_source(path)
    try:
        with zipfile.ZipFile(path) as jar, jar.open(info := jar.getinfo("META-INF/MANIFEST.MF")) as manifest:
            return info.compress_type <= zipfile.ZIP_DEFLATED and b"Main-Class:" in manifest.read(65536)
    except Exception:  # zipfile raises many kinds at a damaged file.
        return False


def _prefer(choices: Sequence[T], *preferences: Callable[[T], object]) -> list[T]:
    """Those that meet each preference in turn. One that none meets is passed over."""
    left = list(choices)
    for preferred in preferences:
        if len(left) > 1:
            left = [choice for choice in left if preferred(choice)] or left
    return left


def _entries(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if not is_hidden(path) or path.name == "__main__.py"]


def _scripts(folder: Path) -> list[Path]:
    """A compiled program counts only where it has come without sources."""
    scripts = [path for path in _entries(folder) if is_program(path)]
    if any(map(is_native, scripts)) and any(map(is_compiled, _compiled_along(folder))):
        return [path for path in scripts if not is_native(path)]
    return scripts


def _less_helpers(programs: Sequence[Path]) -> list[Path]:
    """What another imports is its helper, unless it has a main name and a block that runs it by itself."""
    helpers = {path for program in programs for path in imported_by(program)} if len(programs) > 1 else set()
    return [
        path
        for path in programs
        if path not in helpers
        or (_has_main_name(path) and (is_compiled(path) or _RUNS_BY_ITSELF.search(text_of(path))))
    ] or list(programs)


def _build_starts(folder: Path) -> list[Path]:
    top = {path.name.lower(): path for path in _entries(folder) if path.is_file()}
    if CARGO in top:
        return [top[CARGO]]
    files, makefiles = _compiled_along(folder), [top[name] for name in MAKEFILES if name in top][:1]
    mains = [*filter(_is_main_source, files)] or [*filter(_is_main_source, top.values())]
    if makefiles and any(path.suffix.lower() in C_SUFFIXES for path in mains):
        return makefiles
    starts = mains or [path for path in files if path.suffix.lower() == ".jar" and can_start(path)]
    starts = _prefer(
        [path for path in starts if "-wrapper" not in path.name],  # Gradle's and Maven's own.
        lambda path: not _is_side(folder / path.relative_to(folder).parts[0]),
        lambda path: not _TOOL.fullmatch(path.stem),
        lambda path: "with-dependencies" in path.name,
    )
    return by_main_name(_less_helpers(starts)) or ([] if _scripts(folder) else makefiles)


def _compiled_along(folder: Path) -> list[Path]:
    return [path for path in files_below(folder) if is_compiled_along(str(path.relative_to(folder)))]


def _is_project(folder: Path) -> bool:
    names = {path.name.lower() for path in _entries(folder)}
    if not names.isdisjoint(_PROJECT_FILES):
        return True
    return not names.isdisjoint(MAKEFILES) and any(map(_is_c_program, _compiled_along(folder)))


def _places_with_code(folder: Path) -> list[Path]:
    places = (path for path in _entries(folder) if path.is_dir() or is_archive(path))
    new = (path for path in places if not (path.is_symlink() or _OLD_COPY.fullmatch(path.name)))
    return list(filter(holds_code, new))


def _holds_a_source(place: Path) -> bool:
    """Rather than only what a compiler has made."""
    sources = (
        file for file in files_below(place) if not (is_native(file) or file.suffix in (".jar", ".exe"))
    )
    return is_archive(place) or any(map(holds_code, sources))


def _is_bare_source(place: Path) -> bool:
    """Sources to compile, with nothing that makes their folder a bot or a project by itself."""
    files = list(files_below(place))
    own = (MANIFEST, *_PROJECT_FILES, *MAKEFILES)
    return any(map(is_compiled, files)) and not any(
        file.name.lower() in own or (is_program(file) and not is_native(file)) for file in files
    )


def _has_main_file_below(place: Path) -> bool:
    folders: Iterable[Path] = dict.fromkeys(file.parent for file in files_below(place))
    return any(map(has_main_file, folders))


def _is_side(path: Path) -> bool:
    return bool(_SIDE_FOLDER.fullmatch(path.name)) and path.is_dir() and not manifest_path(path)


def _has_main_name(path: Path) -> bool:
    return path.stem.lower() in MAIN_NAMES


def _is_main_source(path: Path) -> bool:
    return is_compiled(path) and has_main(text_of(path))


def _is_c_program(path: Path) -> bool:
    return path.suffix.lower() in C_SUFFIXES and _is_main_source(path)
