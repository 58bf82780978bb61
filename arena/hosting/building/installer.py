"""From a snapshot to a command line: the build, the working copy and the program that starts."""

import errno
import json
import os
import re
import shlex
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.core import UsageError
from arena.core.identity import digest
from arena.core.text import printable
from arena.hosting.building import pythons, runtimes
from arena.hosting.building.builder import InstallError, executables_in, program_made, run_build
from arena.hosting.building.launching import Surroundings
from arena.hosting.building.working_copy import WorkingCopy
from arena.hosting.finding.copying import write_snapshot
from arena.hosting.finding.layout import OUTPUT
from arena.hosting.finding.recipes import Recipe, as_given, recipe_for
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.containment.outage import check_disks
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.diagnosis import left_out_note
from arena.hosting.process.launch import Launch
from arena.hosting.sandbox.caps import Caps
from arena.hosting.sandbox.choice import NO_MECHANISM, can_confine, require_mechanism
from arena.hosting.sandbox.policy import Sandbox
from arena.hosting.scratch import remove_tree, scratch_folder, try_lock
from arena.hosting.trust import Trust
from arena.records.access import Access
from arena.records.limits import Limits
from arena.records.matches import Entrant
from arena.records.tournament import UPLOADED

__all__ = ["InstallError", "Installer", "remove_builds"]

_BOTS_OWN_ERRORS = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.ELOOP)
# A build's folder may lie inside a checkout of the organiser's, which is none of its business.
_BUILD_ALONE = {"GOWORK": "off", "CARGO_TERM_COLOR": "never"}


class Installer:
    """Keeps builds under `builds`, once a version, and trusted bots' working copies under `copies`.

    A confined bot's files lie under `originals`, and each of its processes gets a copy of them.
    """

    def __init__(
        self, builds: Path, copies: Path, originals: Path, sandbox: Sandbox, trust: Trust, access: Access
    ) -> None:
        self.builds = builds.resolve()
        self.copies = copies.resolve()
        self.sandbox = sandbox
        self.trust = trust
        self._originals = originals.resolve()
        self._access = access
        self._trusted = set(access.trusted)

    @property
    def access(self) -> Access:
        return replace(self._access, trusted=frozenset(self._trusted))

    def folder_of(self, entrant: Entrant) -> Path:
        name = re.sub(r"[^\w.-]+", "-", entrant.plain.name)[:50]
        home = self.copies if entrant.plain in self._trusted else self._originals
        return home / f"{name}-{entrant.version}"

    def install(self, bot: Bot, limits: Limits, supervisor: Supervisor, heartbeat: Heartbeat) -> None:
        """Make the bot's working copy, unless it is there. `heartbeat` may raise to stop a build."""
        self._decide_trust(bot)
        copy = WorkingCopy(self.folder_of(bot.entrant))
        if copy.is_whole():
            return
        unfinished = copy.folder.with_name(copy.folder.name + ".part")
        with self._alone_with(bot, heartbeat), _explaining(bot):
            if copy.is_whole():
                return
            remove_tree(unfinished)
            recipe = recipe_for(bot.snapshot)
            if recipe.build:
                built, subject, command = self._built(bot, recipe, limits, supervisor, heartbeat)
                _copy_build(built, unfinished)
            else:
                subject, command = recipe.subject, recipe.command
                write_snapshot(bot.snapshot, unfinished)
            pythons.link_environments(bot, unfinished)
            pythons.name_interpreter(bot, unfinished, self._surroundings(bot, unfinished).search_path)
            # With no command of its own making, the note holds no path of today's Python.
            copy.fill(unfinished, subject, command if command != _given_command(bot) else ())

    def renew(self, entrant: Entrant, fresh: "Installer") -> Path:
        """Take over another installer's working copy. Returns where the old one is kept."""
        copy, new = WorkingCopy(self.folder_of(entrant)), WorkingCopy(fresh.folder_of(entrant))
        copy.folder.parent.mkdir(parents=True, exist_ok=True)
        old = Path(tempfile.mkdtemp(prefix=f"{copy.folder.name}-old-", dir=copy.folder.parent))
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
            around = self._surroundings(bot, folder)
            around.environment |= runtimes.told_limits(bot.snapshot, limits, around.environment)
            around.add_game(game_target, self._originals / ".games")
            command, is_python = around.command(recipe.command)
        return Launch(
            bot.entrant,
            command,
            str(folder),
            around.environment,
            str(bot.home),
            bot.is_script,
            is_python,
            around.policy(),
            recipe.subject,
            bot.snapshot.layout.left_out,
            _as_trust_names_it(bot),
        )

    def _decide_trust(self, bot: Bot) -> None:
        if bot.origin.startswith(UPLOADED):
            self._trusted.discard(bot.entrant.plain)
        elif self.trust.covers(bot.origin):
            self._trusted.add(bot.entrant.plain)
        if bot.entrant.plain in self._trusted or can_confine():
            return
        if self._access.strict:
            require_mechanism()
        if not self.trust.is_own(bot.origin):
            raise UsageError(
                f"{bot.name} would run with your rights, since {NO_MECHANISM}; run arena in a Linux virtual "
                "machine, or name its folder or archive with --trust if you accept that"
            )

    def _surroundings(self, bot: Bot, folder: Path) -> Surroundings:
        sandbox = None if bot.entrant.plain in self._trusted else self.sandbox
        return Surroundings(bot, folder, sandbox, self.trust.is_own(bot.origin))

    @contextmanager
    def _alone_with(self, bot: Bot, heartbeat: Heartbeat) -> Iterator[None]:
        """Whoever else installs this version, in any process, waits."""
        while True:
            self.builds.mkdir(parents=True, exist_ok=True)
            with try_lock(self.builds / f"{bot.snapshot.version}.lock") as held:
                if held:
                    yield
                    return
            heartbeat()
            time.sleep(0.02)

    def _built(
        self, bot: Bot, recipe: Recipe, limits: Limits, supervisor: Supervisor, heartbeat: Heartbeat
    ) -> tuple[Path, str, Sequence[str]]:
        """The build's folder, the file to name, and the command."""
        layout = bot.snapshot.layout
        plan = digest(layout.folders, layout.links, layout.sources, recipe.build)[:8]
        how = "" if bot.entrant.plain in self._trusted else "-sandboxed"
        built = self.builds / f"{bot.snapshot.version}-{plan}{how}"
        done = built.with_suffix(".done")
        if not (built.is_dir() and done.exists()):
            done.unlink(missing_ok=True)
            remove_tree(built)
            try:
                made = self._build(bot, recipe, built, limits, supervisor, heartbeat)
            except InstallError as error:
                remove_tree(built)
                if bot.snapshot.manifest.build:
                    raise
                raise InstallError(_of(recipe.subject, str(error))) from None
            built.with_suffix(".part").write_text(json.dumps(made))
            built.with_suffix(".part").replace(done)
        made = json.loads(done.read_text())
        return built, made or recipe.subject, recipe.command or [f"./{made}"]

    def _build(
        self,
        bot: Bot,
        recipe: Recipe,
        built: Path,
        limits: Limits,
        supervisor: Supervisor,
        heartbeat: Heartbeat,
    ) -> str:
        """Returns the program that it made, if the recipe names none."""
        if bot.entrant.plain in self._trusted:
            return self._build_in(built, bot, recipe, limits, supervisor, heartbeat)
        # Cargo and others read the folders above theirs, which under Landlock they can see but not open.
        with scratch_folder() as scratch:
            made = self._build_in(scratch.resolve() / "bot", bot, recipe, limits, supervisor, heartbeat)
            _copy_build(scratch / "bot", built)
        return made

    def _build_in(
        self,
        folder: Path,
        bot: Bot,
        recipe: Recipe,
        limits: Limits,
        supervisor: Supervisor,
        heartbeat: Heartbeat,
    ) -> str:
        write_snapshot(bot.snapshot, folder)
        for name, proper in recipe.renames.items():
            (folder / name).replace(folder / proper)
        around = self._surroundings(bot, folder)
        pythons.name_interpreter(bot, folder, around.search_path)
        environment, caps = around.environment, Caps.of_build(limits) if around.sandbox else None
        if caps:
            environment |= runtimes.told_limits(bot.snapshot, Limits(memory=caps.memory), environment)
        environment |= _BUILD_ALONE
        if not bot.snapshot.manifest.build:
            (folder / OUTPUT).mkdir(exist_ok=True)
            environment["GOFLAGS"] = f"-buildvcs=false {environment.get('GOFLAGS', '')}".strip()
        before = {} if recipe.command else executables_in(folder)
        command = [around.program(recipe.build[0], built=False), *recipe.build[1:]]
        run_build(
            command,
            folder,
            environment,
            around.policy(),
            caps,
            _as_trust_names_it(bot),
            supervisor,
            heartbeat,
        )
        return "" if recipe.command else program_made(folder, before)


def _as_trust_names_it(bot: Bot) -> str:
    """By its path, since a stranger chooses its name. Empty for an upload, which cannot be trusted."""
    if bot.origin.startswith(UPLOADED):
        return ""
    origin, here = Path(bot.origin), Path.cwd()
    return shlex.quote(str(origin.relative_to(here) if origin.is_relative_to(here) else origin))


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
        note = left_out_note(bot.snapshot.layout.left_out, str(error))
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
        check_disks(copy.parent, str(error))
        remove_tree(copy)
        raise InstallError(f"its build step left files that cannot be copied: {str(error)[-200:]}") from None


def _copy_regular_file(source: str, target: str) -> None:
    if Path(source).is_file():  # A build may leave a socket or a named pipe.
        shutil.copy2(source, target)
