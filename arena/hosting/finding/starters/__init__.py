"""The short working bots that `arena new` writes."""

import re
import shlex
import shutil
from pathlib import Path

from arena.core import UsageError
from arena.core.words import file_beside
from arena.games.registry import game_class
from arena.hosting.finding.folders import BOTS_FOLDER, built_in

_SCRIPTS = {"python": ("starter.py.txt", ".py"), "javascript": ("starter.js", ".js")}  # The rest are folders.


def write_starter(typed: str, language: str, game: str | None = None, *, llm: bool = False) -> Path:
    if (game is not None or llm) and language != "python":
        raise UsageError("the starters of --game and --llm are in Python; leave out --language")
    template_name, suffix = _SCRIPTS.get(language, (language, ""))
    name = typed.strip().removesuffix(suffix)
    if not re.fullmatch(r"[^\W_][\w -]{0,59}", name):
        raise UsageError(
            f"{typed!r} is no good as a name; start with a letter, and use up to 60 letters, digits, - and _"
        )
    if name.lower() in built_in():
        raise UsageError(f"{name} is a built-in bot; choose another name")
    code = _python_code(name, game, llm)
    if BOTS_FOLDER.exists() and not BOTS_FOLDER.is_dir():
        raise UsageError(f"{BOTS_FOLDER} is a file, and must be a folder; rename it")
    BOTS_FOLDER.mkdir(exist_ok=True)
    if taken := [path for path in BOTS_FOLDER.iterdir() if path.stem.casefold() == name.casefold()]:
        raise UsageError(f"{taken[0]} is there already, and was left as it is; choose another name")
    template, target = Path(__file__).with_name(template_name), BOTS_FOLDER / (name + suffix)
    if code:
        target.write_text(code, "utf-8")
        return target
    for file in filter(Path.is_file, [template, *template.rglob("*")]):
        copy = target / file.relative_to(template)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return target


def _python_code(name: str, game: str | None, llm: bool) -> str | None:
    """None for the plain starter. A game brings its own, or gets one that needs only its rules."""
    rules = None if game is None else game_class(game)
    if not (rules or llm):
        return None
    if rules and not llm and (own := file_beside(rules, "starter.py.txt")):
        return own
    code = Path(__file__).with_name("llm.py.txt" if llm else "any_game.py.txt").read_text("utf-8")
    if rules:
        code = code.replace("games=None", f"games=[{rules.info.name!r}]")
    return code.replace("BOT_NAME", shlex.quote(name))
