"""Which programs of a submission could be its bot. It goes by names and by `main`, never by what code means.

A folder with bot.toml, a main name or a project file has a candidate, and hides what lies below it. In any
other folder each program is one, and so is each in its folders and archives. `choosing` picks among them.
"""

import os
import re
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple, TypeVar

from arena.hosting.finding.listing import MAX_DEPTH, files_below, portable_name, why_left_out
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
    only_defines,
    text_of,
)

P = TypeVar("P", bound=PurePath)

MAIN_NAMES = ("bot", "run", "start", "main", "__main__", "player", "index")  # The earlier wins.
MAKEFILES = ("makefile", "gnumakefile")
CARGO = "cargo.toml"

_PROJECT_FILES = (CARGO, "go.mod", "pom.xml", "build.gradle", "build.gradle.kts", "cmakelists.txt")
_TEST = re.compile(r"(?i:(conftest|test(s|ing)?)([\W\d_].*)?|.*[._-](tests?|spec))|Test[A-Z].*|.*[a-z]Tests?")
_TOOL = re.compile(r"(?i)setup|build|compile|configure|install|pack|submit|train|gradlew|mvnw|.*\.config")
_TOOL_FOLDER = re.compile(r"(?i)tests?|docs|tools|scripts|libs?|vendor|build|out|bin|target|gradle")
_COPY = re.compile(r"(?i)(?<![a-z])(old|backups?|copy|starter|skeleton)(?![a-z])")
_SAMPLES = re.compile(r"(?i)examples?|template|samples?|opponents?")
_NEVER_PLAYS = re.compile(r"(?i)old|backups?|examples?")
_SOURCE_FOLDERS = ("src", "source", "include", "cmd", "internal", "pkg", "com", "org")
_NEVER_COMPILED = re.compile(r"(?i)^examples?/|(^|/)(tests?|CMakeFiles|node_modules|\.[^/]*)/|(^|/)\._")


class Main(NamedTuple):
    folder: Path  # What its snapshot holds.
    script: str = ""  # What runs as it is. Empty if bot.toml gives a command, or if the bot is compiled.
    source: str = (
        ""  # What a compiled bot is built from: a Makefile, Cargo.toml, a jar, or a file with `main`.
    )

    @property
    def path(self) -> Path:
        return self.folder / (self.script or self.source)


Candidate = list[Main]  # A program. After one with a main name come those that may stand in for it.


class Search:
    """One submission's tree. `opened` gives the folder that an archive unpacks to, if it does."""

    def __init__(self, opened: Callable[[Path], Path | None] = lambda _: None) -> None:
        self._opened = opened
        self._with_tools = self._with_copies = self._has_other_code = False

    def candidates(self, top: Path) -> list[Candidate]:
        """Tests, tools and helpers count only if there is nothing else, and a copy as the only code."""
        found = self._in(top)
        if not found:
            self._with_tools = True
            found = self._in(top)
        if not (found or self._has_other_code):
            self._with_copies = True
            found = self._in(top)
        if any(
            is_compiled(each[0].path) or each[0].path.name.lower() in (CARGO, *MAKEFILES) for each in found
        ):
            return [each for each in found if not (is_native(each[0].path) or each[0].path.suffix == ".jar")]
        return found

    def overlooked(self, top: Path, found: Sequence[Candidate]) -> list[Path]:
        """Code called `bot` that is no candidate and no part of one. Nothing else may play in its place."""
        mains = [main.path for candidate in found for main in candidate]
        if not top.is_dir() or any(_has_main_name(path) or not is_program(path) for path in mains):
            return []
        used = {path for main in mains for path in imported_by(main)}
        return [
            path
            for path in files_below(top)
            if path.name.lower().startswith("bot.") and path not in used and not is_test(path)
            if (is_program(path) or _cannot_run(path)) and is_compiled_along(str(path.relative_to(top)))
        ]

    def _in(self, folder: Path, depth: int = 0) -> list[Candidate]:
        if is_archive(folder):
            unpacked = self._opened(folder)
            return self._in(unpacked, depth + 1) if unpacked else []
        manifest, entries = read_manifest(folder), _entries(folder)
        if manifest.command:
            return [[Main(folder)]]
        self._has_other_code |= any(map(_cannot_run, entries))
        programs = _programs_in(folder, with_tools=self._with_tools)
        built: list[Candidate] = []
        if _is_whole(folder):
            programs = list(filter(is_program, programs))
            starts = by_main_name(_less_tools(build_starts(folder), folder))
            built = [[Main(folder, source=str(path.relative_to(folder)))] for path in starts]
            built = [[Main(folder)]] if manifest.build and (built or not programs) else built
        if named := sorted(filter(_has_main_name, programs), key=_rank):
            best = named[0]
            # It may be a module that tests itself, or a script that tries the compiled program out.
            others = [_main_at(path) for path in programs if best in imported_by(path)]
            if is_program(best) and not is_shell_script(best.name, head_of(best, 512)):
                others += [*map(_main_at, filter(is_compiled, named)), *(each[0] for each in built)][:1]
            return [[_main_at(best), *others]]
        if built and _is_project(folder):
            return built
        found = [*([_main_at(path)] for path in programs), *built]
        for place in filter(self.is_searched, entries) if not (built or depth > MAX_DEPTH) else ():
            for candidate in self._in(place, depth + 1):
                if _needs_its_parent(candidate[0], place) or manifest_path(folder):
                    candidate = [_from(folder, main) for main in candidate]
                found.append(candidate)
        makefiles = [path for path in entries if path.name.lower() in MAKEFILES and self._with_tools]
        return found or [[Main(folder, source=path.name)] for path in makefiles[:1]]

    def is_searched(self, place: Path) -> bool:
        if place.is_symlink() or place.name == "node_modules" or why_left_out(place):
            return False
        if not (place.is_dir() or is_archive(place)):
            return False
        name = place.name if place.is_dir() else place.stem.removesuffix(".tar")
        if _COPY.search(name) or (_SAMPLES.fullmatch(name) and place.parent.name not in ("com", "org")):
            return self._with_copies and not _NEVER_PLAYS.fullmatch(name)
        if place.is_dir():
            return self._with_tools or not _TOOL_FOLDER.fullmatch(name) or bool(manifest_path(place))
        return not (place.parent / name).is_dir()  # It has been unpacked there.


def has_main_file(folder: Path) -> bool:
    return _is_whole(folder) or any(map(_has_main_name, _programs_in(folder)))


def holds_several(folder: Path) -> bool:
    """Whether it has no main file, and more than one thing that could be a bot."""
    if has_main_file(folder):
        return False
    programs = _programs_in(folder)
    parts = {path for program in programs for path in imported_by(program)}
    places = (path for path in _entries(folder) if Search().is_searched(path) and holds_code(path))
    return len({path for path in (*programs, *places) if path.name not in _SOURCE_FOLDERS} - parts) > 1


def build_starts(folder: Path) -> list[Path]:
    """Cargo.toml, or the Makefile of a C program, or else each source with `main`."""
    top = {path.name.lower(): path for path in _entries(folder) if path.is_file()}
    if CARGO in top:
        return [top[CARGO]]
    mains = list(filter(_is_main_source, _compiled_along(folder)))
    is_c = any(path.suffix.lower() in C_SUFFIXES for path in mains)
    return [top[name] for name in MAKEFILES if name in top and is_c][:1] or mains


def by_main_name(paths: Sequence[P]) -> list[P]:
    """Those with the best main name, or all if none has one."""
    named = ([path for path in paths if path.stem.lower() == name] for name in MAIN_NAMES)
    return next(filter(None, named), list(paths))


def is_tool(name: PurePath) -> bool:
    """Or a test, by its path in the bot's folder."""
    is_aside = len(name.parts) > 1 and _TOOL_FOLDER.fullmatch(name.parts[0])
    return bool(is_aside or _TEST.fullmatch(name.stem) or _TOOL.fullmatch(name.stem))


def is_test(path: PurePath) -> bool:
    return bool(_TEST.fullmatch(path.stem))


def is_compiled_along(name: str) -> bool:
    """Whether a file, by its path in the bot's folder, goes into a build that the arena arranges."""
    path = PurePath(name)
    is_copy = _COPY.search(str(path.parent))
    return not (is_copy or _NEVER_COMPILED.search(name) or (is_compiled(path) and is_test(path)))


def holds_code(path: Path) -> bool:
    if not path.is_dir():
        is_source = path.suffix.lower() in (*COMPILED_SUFFIXES, *OTHER_SOURCE_SUFFIXES, ".jar")
        return is_source or is_archive(path) or is_program(path)
    if path.name == "node_modules" or why_left_out(path):
        return False
    if not os.access(path, os.R_OK | os.X_OK):
        return True  # So that it is listed, with the reason.
    return any(file.name.lower() == MANIFEST or holds_code(file) for file in files_below(path))


def several(names: Sequence[str]) -> str:
    listed = ", ".join(map(portable_name, names[:8])) + ", ..." * (len(names) > 8)
    return (
        f"it has several programs ({listed}); keep one, put a main file such as bot.py at its top, "
        f'or say what runs in {MANIFEST}, with command = "..."'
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


def _entries(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if not is_hidden(path) or path.name == "__main__.py"]


def _programs_in(folder: Path, *, with_tools: bool = False) -> list[Path]:
    """Those in the folder itself. What a compiler has made counts only where it has come without sources."""
    found = [path for path in _entries(folder) if is_program(path) or can_start(path)]
    made = {path for path in found if is_native(path) or path.suffix.lower() == ".jar"}
    if made and any(map(is_compiled, _compiled_along(folder))):
        found = [path for path in found if path not in made]
    if with_tools:
        return found
    found = [path for path in found if not (is_tool(Path(path.name)) or only_defines(path))]
    scripts = [path for path in found if path.suffix.lower() in NODE_SUFFIXES]
    modules = {path for script in scripts for path in imported_by(script)}
    return [path for path in found if path not in modules or "require.main" in text_of(path)]


def _less_tools(paths: Sequence[Path], folder: Path) -> list[Path]:
    return [path for path in paths if not is_tool(path.relative_to(folder))] or list(paths)


def _main_at(path: Path) -> Main:
    return Main(path.parent, script=path.name) if is_program(path) else Main(path.parent, source=path.name)


def _from(folder: Path, main: Main) -> Main:
    """The same program, with all of a folder above it. One out of an archive stays as it is."""
    if not main.folder.is_relative_to(folder) or _is_whole(main.folder):
        return main
    name = str(main.path.relative_to(folder))
    return Main(folder, script=name) if main.script else Main(folder, source=name)


def _needs_its_parent(main: Main, inner: Path) -> bool:
    """Such as src/bot.py that reads data/ beside src/, or sources that are spread over folders."""
    if not inner.is_dir():
        return False
    if main.script:
        is_part = inner.name in _SOURCE_FOLDERS or _TOOL_FOLDER.fullmatch(inner.name)
        return (
            main.folder == inner and bool(is_part or "../" in text_of(main.path)) and _names_a_sibling(inner)
        )
    others = [
        path for path in _compiled_along(inner.parent) if is_compiled(path) and inner not in path.parents
    ]
    is_spread = others and not any(map(_is_main_source, others))
    return bool(inner.name in _SOURCE_FOLDERS or is_spread or _names_a_sibling(inner))


def _names_a_sibling(inner: Path) -> bool:
    beside = (path for path in _entries(inner.parent) if not os.path.lexists(inner / path.name))
    names = "|".join([re.escape(portable_name(path.name)) for path in beside if path != inner][:200])
    mention = re.compile(rf"""["'/]({names})["'/]|\b(import|from) ({names})\b""")
    code = (file for file in files_below(inner) if is_program(file) or is_compiled(file))
    return bool(names) and any(mention.search(text_of(file)) for file in code)


def _compiled_along(folder: Path) -> list[Path]:
    return [path for path in files_below(folder) if is_compiled_along(str(path.relative_to(folder)))]


def _is_whole(folder: Path) -> bool:
    return bool(manifest_path(folder)) or _is_project(folder)


def _is_project(folder: Path) -> bool:
    names = {path.name.lower() for path in _entries(folder)}
    if not names.isdisjoint(_PROJECT_FILES):
        return True
    return not names.isdisjoint(MAKEFILES) and any(p.name.lower() in MAKEFILES for p in build_starts(folder))


def _cannot_run(path: Path) -> bool:
    return is_misnamed(path.name) or path.suffix.lower() in (*COMPILED_SUFFIXES, *OTHER_SOURCE_SUFFIXES)


def _rank(path: Path) -> tuple[bool, int, bool]:
    """A script comes first, since it may be there to start the compiled program."""
    return not is_program(path), MAIN_NAMES.index(path.stem.lower()), path.suffix.lower() != ".py"


def _has_main_name(path: Path) -> bool:
    return path.stem.lower() in MAIN_NAMES


def _is_main_source(path: Path) -> bool:
    return is_compiled(path) and has_main(text_of(path))
