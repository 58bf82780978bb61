"""From a snapshot to a command line: the build, the working copy and the program that starts."""

import errno
import json
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from arena.core import UsageError
from arena.core.access import Access
from arena.core.identity import digest
from arena.core.limits import Limits
from arena.core.records import Entrant
from arena.core.text import printable
from arena.core.tournament import UPLOADED
from arena.hosting import launcher
from arena.hosting.building import pythons, runtimes
from arena.hosting.building.builder import BuildPastLimit, InstallError, program_made, programs_in, run_build
from arena.hosting.building.working_copy import WorkingCopy
from arena.hosting.containment.caps import Caps
from arena.hosting.containment.outage import check_disks
from arena.hosting.containment.sandbox import CODE_FOLDER, SHOW_RUNTIME, Sandbox, package_location
from arena.hosting.containment.warden import Patrol, Warden
from arena.hosting.diagnosis import left_out_note
from arena.hosting.launch import Launch
from arena.hosting.trust import Trust
from arena.submissions.clashes import own_modules
from arena.submissions.copying import write_snapshot
from arena.submissions.layout import Layout
from arena.submissions.recipes import OUTPUT, Recipe, as_given, recipes_for
from arena.submissions.scratch import remove_tree, try_lock
from arena.submissions.scripts import PYTHON_SUFFIXES, is_program
from arena.submissions.snapshot import Bot

__all__ = ["GAME_VARIABLE", "InstallError", "Installer", "remove_builds"]

GAME_VARIABLE = "ARENA_GAME"

_PYTHON_PROGRAM = re.compile(r"(python|pypy)[\d.]*|py")
_BOTS_OWN_ERRORS = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.ELOOP)
# A build's folder may lie inside a checkout of the organiser's, which is none of its business.
_BUILD_ALONE = {"GOWORK": "off", "CARGO_TERM_COLOR": "never"}


class Installer:
    """Keeps builds under `builds`, once a version, and one run's working copies under `copies`."""

    def __init__(self, builds: Path, copies: Path, sandbox: Sandbox, trust: Trust, access: Access) -> None:
        self.builds = builds.resolve()
        self.copies = copies.resolve()
        self._sandbox = sandbox
        self.trust = trust
        self.access = access

    def is_trusted(self, bot: Bot) -> bool:
        has_it = bot.entrant.plain in self.access.trusted and not bot.origin.startswith(UPLOADED)
        return has_it or self.trust.covers(bot.origin)

    def sandbox_of(self, bot: Bot) -> Sandbox | None:
        return None if self.is_trusted(bot) else self._sandbox

    def folder_of(self, entrant: Entrant) -> Path:
        name = re.sub(r"[^\w.-]+", "-", entrant.plain.name)[:50]
        return self.copies / f"{name}-{entrant.version}"

    def install(self, bot: Bot, limits: Limits, warden: Warden, patrol: Patrol) -> None:
        """Make the bot's working copy, unless it is there. `patrol` may raise to stop a build."""
        if self.is_trusted(bot):
            self.access |= Access(trusted=frozenset([bot.entrant.plain]))
        copy = WorkingCopy(self.folder_of(bot.entrant))
        if copy.is_whole():
            return
        unfinished = copy.folder.with_name(copy.folder.name + ".part")
        with self._alone_with(bot, patrol), _explaining(bot):
            if copy.is_whole():
                return
            remove_tree(unfinished)
            recipes = recipes_for(bot)
            if recipes[0].build:
                built, subject, command = self._built(bot, recipes, limits, warden, patrol)
                _copy_build(built, unfinished)
            else:
                subject, command = recipes[0].subject, recipes[0].command
                write_snapshot(bot.snapshot, unfinished)
            pythons.link_environments(bot, unfinished)
            pythons.name_interpreter(bot, unfinished, self._search_path(bot))
            # With no command of its own making, the note holds no path of today's Python.
            copy.fill(unfinished, subject, command if command != _given_command(bot) else ())

    def renew(self, entrant: Entrant, fresh: "Installer") -> Path:
        """Take over another installer's working copy. Returns where the old one is kept."""
        copy, new = WorkingCopy(self.folder_of(entrant)), WorkingCopy(fresh.folder_of(entrant))
        self.copies.mkdir(parents=True, exist_ok=True)
        old = Path(tempfile.mkdtemp(prefix=f"{copy.folder.name}-old-", dir=self.copies))
        if copy.folder.is_dir():
            copy.folder.replace(old)
        new.note.replace(copy.note)
        new.folder.rename(copy.folder)
        return old

    def remove_copy(self, entrant: Entrant) -> None:
        copy = WorkingCopy(self.folder_of(entrant))
        remove_tree(copy.folder)
        copy.note.unlink(missing_ok=True)

    def launch(self, bot: Bot, game_target: str, limits: Limits) -> Launch:
        """How to start an installed bot. `game_target` is the game's class, as `module:Class`."""
        folder = self.folder_of(bot.entrant)
        note = WorkingCopy(folder).read()
        with _explaining(bot):
            recipe = (
                Recipe(note["subject"], note["command"]) if note.get("command") else as_given(bot.snapshot)
            )
            environment, also = self._environment(bot, folder)
            environment |= {
                **runtimes.told_limits(bot.snapshot, limits, environment),
                GAME_VARIABLE: game_target,
            }
            command = list(recipe.command)
            if Path(command[0]).suffix.lower() in PYTHON_SUFFIXES:
                command.insert(0, sys.executable)
            is_python = bool(_PYTHON_PROGRAM.fullmatch(Path(command[0]).name))
            if is_python:
                interpreter = pythons.interpreter_for(bot, command[0], folder, environment["PATH"])
                arguments = command[2:] if command[1:2] == ["-u"] else command[1:]
                runs_script = bool(arguments) and not arguments[0].startswith("-")
                command = [interpreter, "-u", *([launcher.__file__] if runs_script else []), *arguments]
                also += pythons.visible_environment(bot, Path(interpreter).parent.parent)
                if runs_script and bot.snapshot.layout and (own := own_modules(bot.snapshot, arguments[0])):
                    environment["ARENA_OWN_MODULES"] = " ".join(own)
            else:
                command[0] = self._program(
                    bot, command[0], folder, environment, bool(bot.snapshot.manifest.build)
                )
        if self.sandbox_of(bot):
            if rules := package_location(game_target.partition(":")[0]):
                also.append(rules)
                if not game_target.startswith("arena."):
                    runtimes.prepend(environment, "PYTHONPATH", rules.parent)
            command = self._sandbox.wrap(command, folder, also=also)
        return Launch(
            bot.entrant,
            command,
            str(folder),
            environment,
            str(bot.home),
            bot.is_script,
            is_python,
            self.sandbox_of(bot) is not None,
            recipe.subject,
            (bot.snapshot.layout or Layout()).left_out,
        )

    @contextmanager
    def _alone_with(self, bot: Bot, patrol: Patrol) -> Iterator[None]:
        """Whoever else installs this version, in any process, waits."""
        while True:
            self.builds.mkdir(parents=True, exist_ok=True)
            with try_lock(self.builds / f"{bot.snapshot.version}.lock") as held:
                if held:
                    yield
                    return
            patrol()
            time.sleep(0.02)

    def _built(
        self, bot: Bot, recipes: Sequence[Recipe], limits: Limits, warden: Warden, patrol: Patrol
    ) -> tuple[Path, str, Sequence[str]]:
        """The build's folder, the file to name, and the command. A failure is that of the first recipe."""
        layout = bot.snapshot.layout
        plan = (
            f"-{digest(layout.folders, layout.links, [each.build for each in recipes])[:8]}" if layout else ""
        )
        built = self.builds / (bot.snapshot.version + plan + ("-confined" if self.sandbox_of(bot) else ""))
        done, failures = built.with_suffix(".done"), []
        for recipe in () if built.is_dir() and done.exists() else recipes:
            done.unlink(missing_ok=True)
            remove_tree(built)
            try:
                made = self._build(bot, recipe, built, limits, warden, patrol)
            except InstallError as error:
                remove_tree(built)
                failures.append(
                    str(error) if bot.snapshot.manifest.build else _of(recipe.subject, str(error))
                )
                if isinstance(error, BuildPastLimit) or recipe is recipes[-1]:
                    raise InstallError(failures[0]) from None
            else:
                built.with_suffix(".part").write_text(json.dumps([recipes.index(recipe), made]))
                built.with_suffix(".part").replace(done)
                break
        number, made = json.loads(done.read_text() or '[0, ""]')
        return built, made or recipes[number].subject, recipes[number].command or [f"./{made}"]

    def _build(
        self, bot: Bot, recipe: Recipe, folder: Path, limits: Limits, warden: Warden, patrol: Patrol
    ) -> str:
        """Returns the program that it made, if the recipe names none."""
        write_snapshot(bot.snapshot, folder, rebuild=recipe.rebuild)
        for name, proper in recipe.renames.items():
            (folder / name).replace(folder / proper)
        if not recipe.build:
            return ""
        pythons.name_interpreter(bot, folder, self._search_path(bot))
        environment, also = self._environment(bot, folder)
        caps = Caps.of_build(limits) if self.sandbox_of(bot) else None
        environment |= (
            runtimes.told_limits(bot.snapshot, Limits(memory=caps.memory), environment) if caps else {}
        )
        environment |= _BUILD_ALONE
        if not bot.snapshot.manifest.build:
            (folder / OUTPUT).mkdir(exist_ok=True)
            environment["GOFLAGS"] = f"-buildvcs=false {environment.get('GOFLAGS', '')}".strip()
        before = {} if recipe.command else programs_in(folder)
        command = [self._program(bot, recipe.build[0], folder, environment, built=False), *recipe.build[1:]]
        if self.sandbox_of(bot):
            command = self._sandbox.wrap(command, folder, also=also, writable=True)
        run_build(command, folder, environment, caps, warden, patrol)
        return "" if recipe.command else program_made(folder, before, bot.snapshot.script)

    def _environment(self, bot: Bot, folder: Path) -> tuple[dict[str, str], list[Path]]:
        """With the folders that a sandbox must show. `python` is the bot's own, however it is started."""
        environment = runtimes.base_environment(bot.snapshot, self.sandbox_of(bot))
        also = runtimes.toolchain_homes(bot.snapshot) if self.sandbox_of(bot) else []
        seen_as = Path(CODE_FOLDER) if self.sandbox_of(bot) else folder
        if bot.snapshot.manifest.python:
            runtimes.prepend(environment, "PATH", seen_as / pythons.PROGRAMS)
        for root in pythons.environment_roots(bot, folder):
            also += pythons.visible_environment(bot, root)
            if (folder / root / "pyvenv.cfg").is_file():
                environment["VIRTUAL_ENV"] = str(seen_as / root)
                runtimes.prepend(environment, "PATH", seen_as / root / "bin")
        return environment, also

    def _search_path(self, bot: Bot) -> str:
        return runtimes.base_environment(bot.snapshot, self.sandbox_of(bot))["PATH"]

    def _program(self, bot: Bot, typed: str, folder: Path, environment: dict[str, str], built: bool) -> str:
        search_path = environment["PATH"]
        if self.sandbox_of(bot):
            search_path = re.sub(rf"(?<![^:]){CODE_FOLDER}/", lambda _: f"{folder}/", search_path)
        if shutil.which(str(folder / typed) if "/" in typed else typed, path=search_path):
            return typed
        if is_program(folder / typed):
            return f"./{typed}"
        if "/" in typed and not typed.startswith("/"):
            cause = "its build step did not make" if built else "is not a program in its folder"
            raise InstallError(f"runs {typed!r}, which {cause}; mend `command` or `build` in bot.toml")
        hint = f"; {SHOW_RUNTIME}" if self.sandbox_of(bot) else ""
        raise InstallError(
            f"needs the program {typed!r}, which is not here; install it, or mend the command{hint}"
        )


def remove_builds(builds: Path, version: str) -> None:
    """Unless somebody is installing that version now."""
    if not builds.is_dir():
        return
    lock = builds / f"{version}.lock"
    with try_lock(lock) as held:
        # What says that a build is whole goes first.
        for path in sorted(set(builds.glob(f"{version}*")) - {lock}, key=Path.is_dir) if held else ():
            remove_tree(path) if path.is_dir() else path.unlink()


@contextmanager
def _explaining(bot: Bot) -> Iterator[None]:
    try:
        yield
    except (InstallError, UsageError) as error:
        first, newline, rest = str(error).partition("\n")
        note = left_out_note((bot.snapshot.layout or Layout()).left_out, str(error))
        first = first.removesuffix(":") + note + ":" * first.endswith(":")
        raise InstallError(printable(first) + newline + rest) from None
    except OSError as error:
        if error.errno not in _BOTS_OWN_ERRORS:
            raise
        name = printable(Path(os.fsdecode(error.filename or "")).name[:100])
        raise InstallError(f"its files cannot be laid out ({name}: {error.strerror}); rename that") from None


def _of(subject: str, failure: str) -> str:
    """The failure of a build that the arena chose, which must say for which file."""
    if failure.startswith("its build step"):
        return failure.replace("its build step", f"the build of {subject}", 1)
    return f"{subject} {failure}"


def _given_command(bot: Bot) -> Sequence[str]:
    try:
        return as_given(bot.snapshot).command
    except UsageError:
        return ()


def _copy_build(built: Path, copy: Path) -> None:
    try:
        shutil.copytree(built, copy, symlinks=True, copy_function=_copy_regular_file)
    except (shutil.Error, RecursionError) as error:
        check_disks(copy.parent, str(error), temporary_too=False)
        remove_tree(copy)
        raise InstallError(f"its build step left files that cannot be copied: {str(error)[-200:]}") from None


def _copy_regular_file(source: str, target: str) -> None:
    if Path(source).is_file():  # A build may leave a socket or a named pipe.
        shutil.copy2(source, target)
