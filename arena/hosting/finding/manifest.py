"""bot.toml."""

import re
import shlex
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from arena.core import UsageError
from arena.hosting.finding.scripts import source_text

MANIFEST = "bot.toml"
FORMAT = 1
MAX_BYTES = 64 * 1024

_KEYS = ("command", "build", "python", "default", "format")
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SHELL_SYNTAX = re.compile(r"[|&;<>$*`\n]|^\w+=|^exec ")
# tomllib's time and memory grow with the square of a dotted key's parts.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")
_WIDE_SPACE = re.compile("[\u00a0\u2007\u202f\u3000]")


@dataclass(frozen=True)
class Manifest:
    command: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    python: str = ""  # The author's own interpreter or virtual environment.
    default: bool = True


def parse_manifest(content: bytes) -> Manifest:
    if len(content) > MAX_BYTES:
        raise UsageError(f"{MANIFEST} is larger than {MAX_BYTES // 1024} KiB; it needs only a few lines")
    fields = _known_fields(_parse_toml(source_text(content)))
    if str(fields.get("format", FORMAT)).strip() != str(FORMAT):
        raise UsageError(f"{MANIFEST} has format {fields['format']!r}; write 1, or upgrade arena")
    python = fields.get("python", "")
    if not isinstance(python, str):
        raise UsageError(f'`python` in {MANIFEST} must be a path, such as python = ".venv"')
    default = _SWITCHES.get(str(fields.get("default", True)).strip().lower())
    if default is None:
        raise UsageError(f"`default` in {MANIFEST} must be true or false, not {fields['default']!r}")
    return Manifest(_command(fields, "command"), _command(fields, "build"), python.strip(), default)


def manifest_path(folder: Path) -> Path | None:
    return next((path for path in sorted(folder.iterdir()) if path.name.lower() == MANIFEST), None)


def read_manifest(folder: Path) -> Manifest:
    path = manifest_path(folder)
    if path is None or not path.is_file():
        return Manifest()
    with path.open("rb") as file:
        return parse_manifest(file.read(MAX_BYTES + 1))


def _parse_toml(text: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise UsageError(f'{MANIFEST} has a key of a great many parts; write lines such as command = "./bot"')
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f'{MANIFEST} is not valid TOML: {error}; write lines such as command = "node bot.js", '
            "with straight quotes, and with / in paths"
        ) from None


def _known_fields(document: dict[str, Any]) -> dict[str, Any]:
    """Other keys, such as `author`, are the author's own business, unless they look like a slip."""
    items = list(document.items())
    for key, value in document.items():
        if key.strip().lower() == "bot" and isinstance(value, dict):
            items += value.items()
    fields: dict[str, Any] = {}
    for typed, value in items:
        key = typed.strip().lower()
        if key in fields:
            raise UsageError(f"{MANIFEST} gives `{key}` twice; keep one")
        if key in _KEYS:
            fields[key] = value
        elif near := ["command"] if key in ("cmd", "run") else get_close_matches(key, _KEYS, 1, 0.75):
            raise UsageError(f"{MANIFEST} has the unknown key {typed!r}; did you mean `{near[0]}`?")
    return fields


def _command(fields: dict[str, Any], key: str) -> tuple[str, ...]:
    value = fields.get(key, [])
    parts = [value] if isinstance(value, str) else value
    if not isinstance(parts, list) or not all(type(part) in (str, int, float) for part in parts):
        raise UsageError(f'`{key}` in {MANIFEST} must be text or a list of words, such as "node bot.js"')
    words = [_WIDE_SPACE.sub(" ", str(part)).strip() for part in parts]
    if any(re.search(r"[\x00-\x08\x0b-\x1f]|^\.\\", word) for word in words):
        raise UsageError(f"`{key}` in {MANIFEST} has a backslash in a path; write / instead")
    if len(words) != 1:
        return tuple(words)
    if _SHELL_SYNTAX.search(words[0]):
        return ("sh", "-c", words[0])
    try:
        return tuple(shlex.split(words[0]))
    except ValueError:
        raise UsageError(f"`{key}` in {MANIFEST} has a quote that is never closed; close it") from None
