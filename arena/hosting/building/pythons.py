"""A bot's own Python, which holds however the bot is started."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from arena.hosting.building.builder import InstallError
from arena.hosting.finding.layout import ENVIRONMENT, OUTPUT
from arena.hosting.finding.listing import real
from arena.hosting.finding.snapshot import Bot

PROGRAMS = f"{OUTPUT}/bin"


def interpreter_for(bot: Bot, typed: str, folder: Path, search_path: str) -> str:
    """What a command's first word, such as `python3`, means for this bot."""
    wanted = bot.snapshot.manifest.python or typed
    if found := _find(bot, wanted, folder, search_path):
        return found
    if wanted in ("python", "python3", "py"):
        return sys.executable
    raise InstallError(f"needs the Python {wanted!r}, which is not here; create it, or mend bot.toml")


@cache
def _behind(found: str) -> Path | None:
    try:  # pyenv's and asdf's are scripts that choose an interpreter.
        asked = [found, "-I", "-S", "-c", "import sys; print(sys.executable)"]
        return Path(os.fsdecode(subprocess.check_output(asked, stderr=subprocess.DEVNULL)).strip())
    except (OSError, subprocess.CalledProcessError):
        return None


def on_users_path(name: str) -> Path | None:
    """The interpreter that the user gets by typing `name`."""
    found = shutil.which(name)
    return _behind(found) if found else None


def environment_roots(bot: Bot, folder: Path) -> list[Path]:
    """The virtual environments that it uses, the one in bot.toml last. A relative one is its build's."""
    roots = [bot.home / name for name in _named_environments(bot)]
    own = bot.snapshot.manifest.python and _own(bot, bot.snapshot.manifest.python, folder)
    return [*roots, Path(own).parent.parent] if own and Path(own).parent.name == "bin" else roots


def visible_environment(bot: Bot, root: Path) -> list[Path]:
    """A virtual environment inside the bot's own folder, which the sandbox may show."""
    inside = root.is_absolute() and real(root).is_relative_to(real(bot.home))
    return [root] if inside and not bot.is_script and (root / "pyvenv.cfg").is_file() else []


def link_environments(bot: Bot, folder: Path) -> None:
    """So that `source .venv/bin/activate` works in a working copy."""
    for name in _named_environments(bot):
        if not os.path.lexists(folder / name) and _stays_in(folder / name, folder):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(bot.home / name)


def name_interpreter(bot: Bot, folder: Path, search_path: str) -> None:
    """Put the interpreter of bot.toml in PROGRAMS, as `python` and `python3`."""
    wanted, programs = bot.snapshot.manifest.python, folder / PROGRAMS
    interpreter = wanted and _find(bot, wanted, folder, search_path)
    if interpreter and Path(interpreter).is_absolute() and _stays_in(programs / "python", folder):
        programs.mkdir(parents=True, exist_ok=True)
        for name in ("python", "python3"):
            (programs / name).unlink(missing_ok=True)
            (programs / name).write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.quote(interpreter)} "$@"\n'))
            (programs / name).chmod(0o755)


def _named_environments(bot: Bot) -> list[str]:
    """Those in its author's folder that its command or its shell scripts name."""
    return [
        name
        for name, what in bot.snapshot.layout.left_out.items()
        if what == ENVIRONMENT
        and re.search(rf"(?<![\w.-]){re.escape(Path(name).name)}/bin\b", bot.snapshot.shell_text)
        and (bot.home / name).is_dir()
    ]


def _find(bot: Bot, wanted: str, folder: Path, search_path: str) -> str | None:
    is_folder = wanted == "env" or wanted in bot.snapshot.layout.left_out  # Not /usr/bin/env.
    return _own(bot, wanted, folder) or (None if is_folder else shutil.which(wanted, path=search_path))


def _own(bot: Bot, wanted: str, folder: Path) -> str | None:
    for place in (Path(wanted, "bin", "python"), Path(wanted)):
        if not place.is_absolute() and (folder / place).is_file() and _stays_in(folder / place, folder):
            return f"./{place}"  # Its build step made it.
        if (authors := bot.home / os.path.expanduser(place)).is_file():  # noqa: PTH111  (never raises)
            return os.path.normpath(authors)
    return None


def _stays_in(path: Path, folder: Path) -> bool:
    """Whatever links a build has left."""
    return real(path.parent).is_relative_to(folder)
