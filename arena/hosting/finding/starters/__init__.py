"""The short working bots that `arena new` writes."""

import re
import shutil
from pathlib import Path

from arena.core import UsageError
from arena.hosting.finding.folders import BOTS_FOLDER, built_in

_SCRIPTS = {"python": ("starter.py.txt", ".py"), "javascript": ("starter.js", ".js")}  # The rest are folders.


def write_starter(typed: str, language: str) -> Path:
    template_name, suffix = _SCRIPTS.get(language, (language, ""))
    name = typed.strip().removesuffix(suffix)
    if not re.fullmatch(r"[^\W_][\w -]{0,59}", name):
        raise UsageError(
            f"{typed!r} is no good as a name; start with a letter, and use up to 60 letters, digits, - and _"
        )
    if name.lower() in built_in():
        raise UsageError(f"{name} is a built-in bot; choose another name")
    if BOTS_FOLDER.exists() and not BOTS_FOLDER.is_dir():
        raise UsageError(f"{BOTS_FOLDER} is a file, and must be a folder; rename it")
    BOTS_FOLDER.mkdir(exist_ok=True)
    if taken := [path for path in BOTS_FOLDER.iterdir() if path.stem.casefold() == name.casefold()]:
        raise UsageError(f"{taken[0]} is there already, and was left as it is; choose another name")
    template, target = Path(__file__).with_name(template_name), BOTS_FOLDER / (name + suffix)
    for file in filter(Path.is_file, [template, *template.rglob("*")]):
        copy = target / file.relative_to(template)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return target
