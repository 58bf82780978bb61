"""Bots and their snapshots.

Earlier releases worked out at each start what a snapshot is built from, and mended its bot.toml. What they
would have decided is written into its layout here, so that it plays as it did.
"""

import codecs
import io
import json
import re
import sys
import tomllib
import unicodedata
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from sqlite_utils import Database

_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NATIVE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_C = (".c", ".cc", ".cpp", ".cxx", ".c++")
_COMPILED = (*_C, ".go", ".java", ".rs")
_ASIDE = re.compile(r"(^|/)(tests?|examples?|old|backup|CMakeFiles|node_modules|\.[^/]*)/|(^|/)\._", re.I)
_TEST_SOURCE = re.compile(r"org\.junit|org\.testng|<gtest/|catch2?[/.]|doctest\.h")
_MAIN = re.compile(r"\b(?:int|void|func|fn|auto|signed|int32_t)\s+main\s*\(|^main\s*\(", re.MULTILINE)
_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)'""")
_SELF_SUFFICIENT = re.compile(
    r"\b(ready|cc|gcc|clang|javac|rustc|cargo|go|c?make|mvnw?|gradlew?|node)\b|\+\+|python|\.(java|py|js|c|cpp)\b"
)
_USUAL_NAMES = ("bot", "run", "start", "main", "__main__", "player", "index")
_PLAIN_PUNCTUATION = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0\u3000\uff1d", '"""\'\'  =')
# A bot's name was once the whole name that a course site gave its file or folder.
_STUDENTS = (
    (r"(.+?)_assignsubmission_[a-z]+(?:_.*)?", r"\1"),
    (r"[^_]+(?:_\d+)*_(.+?)_attempt_\d{4}(?:-\d\d){5}_.+", r"\1"),
    (r"(\d+)-\d+ - (.+?) - \w{3} \d\d?, \d{4} \d{3,4} [AP]M.*", r"\2_\1"),
    (r"(?i:late_)?(anon_[^\W_]+)_\d{4,}_.+", r"\1"),
    (r"(\D+_\d\d?)_(?i:late_)?(\d{3,})_\d{4,}_.+", r"\1_\2"),
    (r"(.+?)_(?i:late_)?(\d+)_\d{4,}_.+", r"\1_\2"),
)


def upgrade(db: Database) -> None:
    _add_aliases(db)
    for row in list(db.query("SELECT * FROM snapshots")):
        layout: dict[str, Any] = json.loads(row["layout"] or "{}")
        files = _Files(db, json.loads(row["files"]))
        manifest = next((_text(files[name]) for name in files.names if name.lower() == "bot.toml"), "")
        if not _is_toml(manifest):
            lines = manifest.translate(_PLAIN_PUNCTUATION).split("\n")
            layout["manifest"] = manifest = "\n".join(map(_mended, lines)) + "\n"
        origins = db.execute("SELECT origin FROM bots WHERE version = ?", [row["version"]]).fetchall()
        is_script = any(Path(origin).name == row["script"] for (origin,) in origins)
        if not re.search(r"""(?im)^\s*["']?(bot\.)?(command|build)["']?\s*=""", manifest):
            layout["sources"] = _built_from(
                row["script"], files, {} if is_script else layout.get("times", {})
            )
            if sources := layout["sources"]:
                layout["parts"] = _parts(files)
                if not row["script"] and not manifest and (made := _one_of_several_made(sources[0], files)):
                    layout["manifest"] = made
        layout.setdefault("sources", [])
        db.execute("UPDATE snapshots SET layout = ? WHERE version = ?", [json.dumps(layout), row["version"]])
        if not row["layout"] and row["script"].lower().endswith(".py"):
            _narrow_working_copies(db, row["version"], row["script"])


class _Files:
    """Read one at a time, since a snapshot can be large."""

    def __init__(self, db: Database, hashes: Mapping[str, str]) -> None:
        self._db, self._hashes, self.names = db, hashes, list(hashes)

    def __getitem__(self, name: str) -> bytes:
        row = self._db.execute(
            "SELECT content FROM files WHERE hash = ?", [self._hashes.get(name)]
        ).fetchone()
        return bytes(row[0]) if row else b""


def _add_aliases(db: Database) -> None:
    """Ids and deals depend on a bot's name, so it cannot be changed. The latest that was used stands."""
    aliases = {}
    for (stored,) in db.execute("SELECT name FROM bots ORDER BY last_used").fetchall():
        name = unicodedata.normalize("NFC", stored)
        forms = ((re.fullmatch(pattern, name), student) for pattern, student in _STUDENTS)
        if not re.search(r":[^:]*=", name):  # A bot with values has a row without them too.
            aliases[name] = stored
            aliases |= next(({found.expand(student): stored} for found, student in forms if found), {})
    db.table("aliases").create({"name": str, "stored": str}, pk="name")
    for name, stored in aliases.items():
        if name != stored:
            db.execute("INSERT INTO aliases VALUES (?, ?)", [name, stored])


def _text(content: bytes) -> str:
    text = content.decode("utf-16" if content.startswith(_WIDE) else "utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n")


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _mended(line: str) -> str:
    if "\r" in line:
        return "\n".join(map(_mended, line.split("\r")))
    typed = re.fullmatch(r"\s*(\w+)\s*[=:]\s*(.*?)\s*", line)
    if not typed:
        return "" if line.lstrip().startswith("```") else line.strip()
    key, value = typed.groups()
    if not value.startswith(('"', "'", "[")):
        value = json.dumps(re.sub(r"\s+#.*", "", value), ensure_ascii=False)
    return f"{key} = {value}"


def _built_from(script: str, files: _Files, times: Mapping[str, int]) -> list[str]:
    """Without `times`, as in schema 1, a program or a shell script played as it was handed in."""
    if not script or script.lower().endswith((*_COMPILED, ".jar")):
        return [script] if script else _start(files)
    compiled = [name for name in files.names if name.lower().endswith(_COMPILED)]
    if not (times and any(b"ready" in files[name] for name in compiled)):
        return []
    start, content = _start(files), files[script]
    is_made = [name.lower() for name in start] in (["makefile"], ["gnumakefile"])
    if content.startswith(_NATIVE):
        sources = (name for name in times if name.lower().endswith((*_COMPILED, ".h", ".hpp")))
        lead = times.get(script, 0) - max(
            (times[name] for name in sources if not _ASIDE.search(name)), default=0
        )
        runs_here = content.startswith(_NATIVE[0]) != (sys.platform == "darwin")
        return [] if lead > 10 and runs_here and not is_made else start
    is_shell = script.lower().endswith(".sh") or re.match(rb"#!.*\b(ba|da|z|k)?sh\b", content)
    if not is_shell or _SELF_SUFFICIENT.search(re.sub(r"(?m)^[ \t]*#.*", "", _text(content))):
        return []
    may_run = (
        name.lower().endswith((".o", ".a", ".obj", ".exe", ".jar"))
        or files[name].startswith(_NATIVE)
        or PurePosixPath(name).name in _text(content)
        for name in files.names
        if name != script
    )
    return start if is_made or not any(may_run) else []


def _parts(files: _Files) -> list[str]:
    inputs = (
        name for name in files.names if name.lower().endswith((*_COMPILED, ".h", ".hpp", ".jar", "go.mod"))
    )
    return [
        name
        for name in inputs
        if not (
            _ASIDE.search(name)
            or (name.lower().endswith(_COMPILED) and _TEST_SOURCE.search(_text(files[name])))
        )
    ]


def _one_of_several_made(start: str, files: _Files) -> str:
    """Of the programs that a Makefile made, the one with the word `ready` played. As a bot.toml."""
    texts = (_text(files[name]) for name in files.names if name.lower().endswith(_C))
    if (
        start.lower() not in ("makefile", "gnumakefile")
        or sum(bool(_MAIN.search(each)) for each in texts) < 2
    ):
        return ""
    build = f"""make -f {start} || exit
find . -type f -perm -100 ! -name '*.so*' | sort | while read -r file; do
  [ "$(head -c 2 "$file")" = '#!' ] || echo "$file"
done > .made
narrow() {{ [ -s .left ] && mv .left .made; }}
grep -iv test .made > .left; narrow
while read -r file; do grep -l ready "$file"; done < .made > .left; narrow
grep -E '/({"|".join(_USUAL_NAMES)})$' .made > .left; narrow
ln -s "$(head -n 1 .made)" .bot"""
    return f'build = {json.dumps(build)}\ncommand = "./.bot"\n'


def _start(files: _Files) -> list[str]:
    names = [name for name in files.names if not _ASIDE.search(name)]
    top = {name.lower(): name for name in names}
    if "cargo.toml" in top:
        return [top["cargo.toml"]]
    texts = {name: _text(files[name]) for name in names if name.lower().endswith(_COMPILED)}
    texts = {name: text for name, text in texts.items() if not _TEST_SOURCE.search(text)}
    jars = [name for name in names if name.lower().endswith(".jar") and "-wrapper" not in name]
    jars = [name for name in jars if _is_runnable(files[name])]
    makefiles = [top[name] for name in ("makefile", "gnumakefile") if name in top]
    if makefiles and (any(name.lower().endswith(_C) for name in texts) or not (texts or jars)):
        return makefiles[:1]
    left = [name for name, text in texts.items() if _MAIN.search(_NOT_CODE.sub(" ", text))] or jars
    preferences: list[Callable[[str], object]] = [
        lambda name: name in texts or not re.match(r"libs?/", name),
        lambda name: "with-dependencies" in name,
        lambda name: not re.search(r"(?i)^test|tests?$", PurePosixPath(name).stem),
        lambda name: "ready" in texts.get(name, ""),
        lambda name: PurePosixPath(name).stem.lower() in _USUAL_NAMES,
    ]
    for preferred in preferences:
        left = list(filter(preferred, left)) or left
    return left


def _is_runnable(jar: bytes) -> bool:
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(jar)) as archive:
        return b"Main-Class:" in archive.open("META-INF/MANIFEST.MF").read(65536)
    return False


def _narrow_working_copies(db: Database, version: str, script: str) -> None:
    """Schema 1 left a script in UTF-16 there, and decoded it at each start."""
    if path := db.execute("PRAGMA database_list").fetchone()[2]:
        for folder in Path(f"{path}-work").glob(f"tournament-*/*-{version}"):
            with suppress(OSError):
                if (
                    not (folder / script).is_symlink()
                    and (old := (folder / script).read_bytes())[:2] in _WIDE
                ):
                    (folder / script).write_bytes(_text(old).encode())
