"""The command line and the environment of a bot or of its build, confined or not."""

import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from arena.hosting import launcher
from arena.hosting.building import pythons, runtimes
from arena.hosting.building.builder import InstallError
from arena.hosting.finding.own_modules import own_modules
from arena.hosting.finding.scripts import PYTHON_SUFFIXES, is_program
from arena.hosting.finding.snapshot import Bot
from arena.hosting.sandbox.choice import mechanism
from arena.hosting.sandbox.confinement import moved
from arena.hosting.sandbox.policy import CODE_FOLDER, Policy, Sandbox, python_folders

GAME_VARIABLE = "ARENA_GAME"

_PYTHON_PROGRAM = re.compile(r"(python|pypy)[\d.]*|py")


@dataclass
class Surroundings:
    """What a process of one bot starts in. `python` is the bot's own there, however it is started."""

    bot: Bot
    folder: Path
    sandbox: Sandbox | None  # None: the bot is trusted.
    is_own: bool  # The user's own bot may use any of the user's Python environments.

    def __post_init__(self) -> None:
        bot, sandbox = self.bot, self.sandbox
        self.environment = runtimes.base_environment(bot.snapshot, sandbox)
        self._readable = runtimes.toolchain_homes(bot.snapshot) if sandbox else []
        self._python: str | None = None
        if sandbox:
            self._show_pythons_on_path()
        self.search_path = self.environment["PATH"]
        seen_as = Path(CODE_FOLDER) if sandbox else self.folder
        if bot.snapshot.manifest.python:
            runtimes.prepend(self.environment, "PATH", seen_as / pythons.PROGRAMS)
        for root in pythons.environment_roots(bot, self.folder):
            self._show_python(root / "bin" / "python")
            if (self.folder / root / "pyvenv.cfg").is_file():
                self.environment["VIRTUAL_ENV"] = str(seen_as / root)
                runtimes.prepend(self.environment, "PATH", seen_as / root / "bin")

    def policy(self) -> Policy | None:
        return self.sandbox.policy(mechanism(), self._readable, self._python) if self.sandbox else None

    def command(self, words: Sequence[str]) -> tuple[list[str], bool]:
        """The bot's own, and whether it runs Python."""
        words = [sys.executable, *words] if Path(words[0]).suffix.lower() in PYTHON_SUFFIXES else words
        if not _PYTHON_PROGRAM.fullmatch(Path(words[0]).name):
            return [self.program(words[0], built=bool(self.bot.snapshot.manifest.build)), *words[1:]], False
        path = moved(self.environment["PATH"], self.folder)
        self._python = pythons.interpreter_for(self.bot, words[0], self.folder, path)
        self._show_python(Path(self._python))
        arguments = words[2:] if words[1:2] == ["-u"] else words[1:]
        if not arguments or arguments[0].startswith("-"):
            return [self._python, "-u", *arguments], True
        if own := own_modules(self.bot.snapshot, arguments[0]):
            self.environment["ARENA_OWN_MODULES"] = " ".join(own)
        return [self._python, "-u", launcher.__file__, *arguments], True

    def program(self, typed: str, *, built: bool) -> str:
        path = moved(self.environment["PATH"], self.folder) if self.sandbox else self.environment["PATH"]
        if shutil.which(str(self.folder / typed) if "/" in typed else typed, path=path):
            return typed
        if is_program(self.folder / typed):
            return f"./{typed}"
        if "/" in typed and not typed.startswith("/"):
            cause = "its build step did not make" if built else "is not a program in its folder"
            raise InstallError(f"runs {typed!r}, which {cause}; mend `command` or `build` in bot.toml")
        if self.sandbox and shutil.which(typed):
            raise InstallError(
                f"needs the program {typed!r}, which lies outside the sandbox; "
                "name the folder of its installation with --sandbox-allow"
            )
        raise InstallError(f"needs the program {typed!r}, which is not here; install it, or mend the command")

    def add_game(self, target: str, links: Path) -> None:
        """So that a bot can search with the rules. `target` is the game's class, as `module:Class`."""
        self.environment[GAME_VARIABLE] = target
        parts = target.partition(":")[0].strip().split(".")
        specs = (find_spec(".".join(parts[: depth + 1])) for depth in range(len(parts)))
        # The outermost package that has code of its own, and is no mere namespace.
        spec = next((each for each in specs if each and each.origin), None) if self.sandbox else None
        if spec is None or spec.name == "arena":
            return
        # By way of a link, since the folder that holds a plug-in may hold anything.
        rules = Path(str(spec.origin))
        rules, root = rules.parent if spec.submodule_search_locations else rules, links / spec.name
        link = root.joinpath(*spec.name.split(".")[:-1], rules.name)
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(rules)
        self._readable += [rules, root]
        runtimes.prepend(self.environment, "PYTHONPATH", root)

    def _show_pythons_on_path(self) -> None:
        """Such as pyenv's or conda's. For a stranger's bot, plain `python` is always the arena's."""
        snapshot = self.bot.snapshot
        text = " ".join([snapshot.shell_text, *snapshot.manifest.build, snapshot.manifest.python or ""])
        for name in sorted(set(re.findall(r"(?<![\w/.-])(?:python|pypy)[\d.]*(?![\w/-])", text)))[:8]:
            if (self.is_own or name not in ("python", "python3")) and (found := pythons.on_users_path(name)):
                self._readable += python_folders(found)
                self._python = str(found)
                runtimes.prepend(self.environment, "PATH", found.parent)

    def _show_python(self, interpreter: Path) -> None:
        if self.sandbox and interpreter.is_absolute():
            self._readable += pythons.visible_environment(self.bot, interpreter.parent.parent)
            self._readable += python_folders(interpreter, base_only=not self.is_own)
