"""How a snapshot is built and run: as its bot.toml says, or as its files imply."""

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath as Name

from arena.core import UsageError
from arena.hosting.finding.copying import runnable, stale_programs
from arena.hosting.finding.layout import OUTPUT
from arena.hosting.finding.listing import parents_of
from arena.hosting.finding.main_file import CARGO, MAKEFILES, by_main_name, is_tool, several, why_no_bot
from arena.hosting.finding.manifest import MANIFEST
from arena.hosting.finding.scripts import (
    C_SUFFIXES,
    NODE_SUFFIXES,
    PYTHON_SUFFIXES,
    has_main,
    is_compiled,
    is_shell_script,
    shebang,
    source_text,
    without_comments,
)
from arena.hosting.finding.snapshot import Snapshot

_PROGRAM = f"{OUTPUT}/bot"
_CLASSES = f"{OUTPUT}/classes"
_BASH_ONLY = re.compile(r"(^|[;&|(])[ \t]*source\s", re.MULTILINE)
_PLAIN_SH = ("sh", "/bin/sh")
_COMPILERS = re.compile(r"(cc|gcc|clang|(c|g|clang)\+\+)(-\d+)?|javac|rustc|go|cmake|mvnw?|gradlew?")
_BEFORE_A_PROGRAM = re.compile(
    r"(?s)exec|env|nice|time(out)?|stdbuf|(ba)?sh|if|then|else|do|[!{]|-.*|\d+|\w+=.*"
)


@dataclass(frozen=True)
class Recipe:
    subject: str  # The file or command that a failure names.
    command: Sequence[str] = ()  # Empty: the program that the build makes.
    build: Sequence[str] = ()
    renames: Mapping[str, str] = field(default_factory=dict)


def recipe_for(snapshot: Snapshot) -> Recipe:
    """Raises UsageError."""
    if snapshot.manifest.build:
        return replace(as_given(snapshot), build=_with_shell(snapshot.manifest.build, snapshot))
    if not snapshot.layout.sources:
        return as_given(snapshot)
    if snapshot.manifest.command or snapshot.script not in (
        "",
        *snapshot.layout.sources,
        *stale_programs(snapshot),
    ):
        return _built_for(as_given(snapshot), snapshot)
    return _from_sources(snapshot, snapshot.layout.sources)


def _built_for(launch: Recipe, snapshot: Snapshot) -> Recipe:
    """A command or a script finds, in the place of each program that it starts, one built afresh."""
    sources, text, stale = snapshot.layout.sources, snapshot.launch_text, stale_programs(snapshot)
    started = _programs_started(text)
    commands = {Name(word).name for word in started}
    if any(map(_COMPILERS.fullmatch, commands)):
        return launch
    if sources[0].lower() == CARGO and ("cargo" in commands or "target/" in text):
        return replace(launch, build=("cargo", "build", *["--release"] * ("release" in text)))
    if "java" in commands and (classes := [name for name in sources if name.endswith(".java")]):
        return _java_built_for(launch, snapshot, classes)
    code = (each for name, each in snapshot.files.items() if name.endswith((".py", *NODE_SUFFIXES)))
    named = set(re.findall(r"[\w.+-]+", "\n".join([text, *map(source_text, code)])))
    # A shell script may work out the program's name as it runs.
    wanted = {name for name in stale if not name.endswith(".class")}
    wanted = {name for name in wanted if Name(name).name in named or "$" in "".join(commands)}
    own = (re.fullmatch(r"(?:\./|\$\w+/|(?=\w+/))(\w[\w/.+-]*)", word) for word in started)
    wanted |= {found[1] for found in own if found and not _is_there(found[1], snapshot)}
    if sources[0].lower() in MAKEFILES:
        is_needed = wanted or "make" in commands or (snapshot.script and text)
        return replace(launch, build=_from_sources(snapshot, sources).build) if is_needed else launch
    steps: list[Sequence[str]] = []
    for program in sorted(wanted) if is_compiled(Name(sources[0])) else ():
        steps += [_from_sources(snapshot, _sources_of(program, sources)).build, *_copy(_PROGRAM, program)]
    return replace(launch, build=_in_turn(*steps)) if steps else launch


def _is_there(name: str, snapshot: Snapshot) -> bool:
    """A virtual environment is, although no snapshot holds it."""
    return name in snapshot.files or any(parent in snapshot.layout.left_out for parent in parents_of(name))


def _sources_of(program: str, sources: Sequence[str]) -> list[str]:
    """The one with its name, or else the only one."""
    found = [name for name in sources if Name(name).stem.lower() == Name(program).stem.lower()]
    found = found or [name for name in sources if not is_tool(Name(name))]
    if len(found) != 1:
        raise UsageError(
            f"it starts {program}, which must be built from its source, and that could be none or any of "
            f"{', '.join(sources[:8])}; give the source the program's name, or add a `build` to {MANIFEST}"
        )
    return found


def _programs_started(text: str) -> list[str]:
    """The first word of each command, as the shell splits them."""
    text = re.sub(r"\$\([^()]*\)|\$\{[^{}]*\}|`[^`]*`", "$X", text[:20_000].replace("\\\n", " "))
    words = shlex.shlex(re.sub(r"\d?>&[\d-]", "", text), posix=True, punctuation_chars=";&|()\n")
    words.whitespace, words.whitespace_split, words.commenters = " \t\r", True, ""
    found, is_first = [], True
    with suppress(ValueError):  # A quote that is never closed, as in a here-document.
        for word in words:
            if word and not word.strip(";&|()\n"):
                is_first = True
            elif is_first and not _BEFORE_A_PROGRAM.fullmatch(word):
                found.append(word)
                is_first = False
    return found


def _java_built_for(launch: Recipe, snapshot: Snapshot, sources: Sequence[str]) -> Recipe:
    text = snapshot.launch_text
    named = [name for name in sources if Name(name).stem in re.findall(r"\w+", text)]
    if any(Name(name).name in text for name in sources):  # `java Bot.java` compiles it.
        return launch
    built = _from_sources(snapshot, named or [str(name) for name in by_main_name([*map(Name, sources)])])
    main = built.command[-1].replace(".", "/") + ".class"
    jars = [name for name in snapshot.files if re.search(rf"-jar\s+\S*{re.escape(Name(name).name)}", text)]
    steps: list[tuple[str, ...]]
    steps = [("jar", "uf", f"./{jar}", "-C", _CLASSES, ".") for jar in jars if jar.endswith(".jar")]
    stale = (name for name in stale_programs(snapshot) if f"/{name}".endswith(f"/{main}"))
    steps += [
        step for name in sorted(stale) for step in _copy(f"{_CLASSES}/.", f"{name.removesuffix(main)}.")
    ]
    return replace(launch, build=_in_turn(built.build, *steps), renames=built.renames) if steps else built


def _copy(source: str, target: str) -> list[tuple[str, ...]]:
    return [("mkdir", "-p", f"./{target.rpartition('/')[0]}"), ("cp", "-R", source, f"./{target}")]


def _in_turn(*commands: Sequence[str]) -> Sequence[str]:
    return commands[0] if len(commands) == 1 else ("sh", "-c", " && ".join(map(shlex.join, commands)))


def as_given(snapshot: Snapshot) -> Recipe:
    """The manifest's command, or the script itself."""
    script = snapshot.script
    if command := snapshot.manifest.command:
        return Recipe(
            f"`{command[2] if command[:2] == ('sh', '-c') else ' '.join(command)}`",
            _with_shell(command, snapshot),
        )
    if not script or is_compiled(Name(script)):
        return Recipe(f"the build in {MANIFEST}")
    command = tuple(_with_shell(_script_command(snapshot), snapshot))
    if "/" in script and b"../" in snapshot.files[script]:  # It was written to run in its own folder.
        command = ("sh", "-c", 'cd "./$0" && exec "$@"', str(Name(script).parent), *command[:-1])
        command += (f"./{Name(script).name}",)
    return Recipe(script, command)


def _with_shell(command: Sequence[str], snapshot: Snapshot) -> Sequence[str]:
    """A terminal runs a script that has no #! line, and macOS's sh knows `source`. Debian's does not."""
    if not command:
        return command
    if command[0] == "source":
        return ("bash", "-c", " ".join(command))
    words = command[1:] if command[0] in ("sh", "/bin/sh") else command
    if words != command and len(words) > 1 and words[0] == "-c":
        return ("bash", *words) if _BASH_ONLY.search(words[1]) else command
    name = words[0].removeprefix("./") if words else ""
    content = runnable(name, snapshot.files.get(name, b""))
    if not (content and is_shell_script(name, content)) or (shebang(content) or ["sh"])[-1] not in _PLAIN_SH:
        return command
    if _BASH_ONLY.search(content.decode(errors="replace")):
        return ("bash", *words)
    return command if shebang(content) else ("sh", *words)


def _script_command(snapshot: Snapshot) -> tuple[str, ...]:
    script, suffix = f"./{snapshot.script}", Name(snapshot.script).suffix.lower()
    if suffix in PYTHON_SUFFIXES:
        return (sys.executable, script)
    if suffix in NODE_SUFFIXES:
        return ("node", script)
    content = runnable(script, snapshot.files[snapshot.script])
    interpreter = shebang(content) or (["sh"] if suffix == ".sh" else [])
    if interpreter and Name(interpreter[0]).name == "env":
        interpreter = [word for word in interpreter[1:] if word != "-S"]
    if interpreter:
        return (*interpreter, script)
    if snapshot.script not in snapshot.executables or (suffix and b"\0" not in content[:512]):
        raise UsageError(why_no_bot([snapshot.script]))
    return (script,)


def _from_sources(snapshot: Snapshot, starts: Sequence[str]) -> Recipe:
    if len(starts) > 1:
        raise UsageError(several(starts))
    [main] = starts
    if main.lower() == CARGO:
        return Recipe(main, (), ("cargo", "build", "--release", "--target-dir", f"{OUTPUT}/target"))
    if main.lower() in MAKEFILES:
        return Recipe(main, (), ("make", "-f", main))
    names = [name for name in snapshot.files if name == main or name in snapshot.layout.parts]
    texts = {name: source_text(snapshot.files[name]) for name in names if is_compiled(Name(name))}
    sources = {name: text for name, text in texts.items() if name == main or _is_part(name, text, texts)}
    match Name(main).suffix.lower():
        case ".jar":
            return Recipe(main, ("java", "-jar", f"./{main}"))
        case ".java":
            jars = [name for name in names if name.lower().endswith(".jar") and "-wrapper" not in name]
            return _java(main, sources, jars)
        case ".go":
            return _go(main, sources, is_module="go.mod" in names)
        case ".rs":
            options = ("-O", "--edition=2021", "--crate-name=bot", "-o", _PROGRAM)
            return Recipe(main, (_PROGRAM,), ("rustc", *options, f"./{main}"))
    return _c(main, sources, names)


def _is_part(name: str, text: str, texts: Mapping[str, str]) -> bool:
    """Another program is not. A Java class may have a `main` for trying it out, and still be used."""
    if name.endswith("module-info.java"):
        return False
    word = re.compile(rf"\b{re.escape(Name(name).stem)}\b")
    users = (other for each, other in texts.items() if each != name and name.endswith(".java"))
    return not has_main(text) or any(word.search(without_comments(other)) for other in users)


def _java(main: str, sources: Mapping[str, str], jars: Sequence[str]) -> Recipe:
    """javac wants a public class in a file of its name, which a course site may have changed."""
    # In a compact file `main` lies in no class, and the file's name is that of the class.
    home = _top_classes(sources[main])[1]
    files: dict[str, str] = {}  # By the name that it must have.
    for name in sorted(sources, key=lambda name: (name != main, len(name))):
        if name.lower().endswith(".java"):
            public = _top_classes(sources[name])[0]
            stem = "ArenaBot" if name == main and not home else public or Name(name).stem
            files.setdefault(str(Name(name).with_name(f"{stem}.java")), name)
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", without_comments(sources[main]))
    main_class = (f"{package[1]}." if package else "") + (home or "ArenaBot")
    path = ":".join([_CLASSES, ".", "src/main/resources", "src", *jars])
    quickly = ("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData")
    options = ("-encoding", "UTF-8", "-nowarn", "-d", _CLASSES, "-cp", ":".join(jars) or OUTPUT)
    return Recipe(
        main,
        ("java", "-cp", path, main_class),
        ("javac", *quickly, *options, *(f"./{name}" for name in files)),
        renames={name: proper for proper, name in files.items() if name != proper},
    )


def _top_classes(source: str) -> tuple[str, str]:
    """A file's public class, and the class that holds its `main`. Either may be empty."""
    declaration = r"(?P<before>(?:\b(?:public|final|abstract)\s+){0,3})\b(?:class|enum|record|interface)\s+"
    tokens = rf"[{{}}]|(?P<main>\bvoid\s+main\s*\()|{declaration}(?P<name>[\w$]{{1,100}})"
    public, current, homes, depth = "", "", [], 0
    for token in re.finditer(tokens, without_comments(source)):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token["main"]:
            homes.append(current if depth else "")
        elif token["name"] and depth == 0:
            current = token["name"]
            public = public or (current if "public" in token["before"] else "")
    return public, min(homes, key=lambda home: (home != "", home != public), default="")


def _go(main: str, sources: Mapping[str, str], *, is_module: bool) -> Recipe:
    folder = Name(main).parent
    files = [f"./{name}" for name in sources if name.endswith(".go") and Name(name).parent == folder]
    return Recipe(
        main, (_PROGRAM,), ("go", "build", "-o", _PROGRAM, *([f"./{folder}"] if is_module else files))
    )


def _c(main: str, sources: Mapping[str, str], names: Sequence[str]) -> Recipe:
    included = {
        Name(name).name for text in sources.values() for name in re.findall(r'#\s*include\s*"(.+?)"', text)
    }
    units = [
        name for name in sources if name.lower().endswith(C_SUFFIXES) and Name(name).name not in included
    ]
    headers = sorted({f"-I./{Name(name).parent}" for name in names if name.endswith((".h", ".hpp"))})
    options = ("-O2", "-pthread", *headers[:50], "-I.", "-Iinclude")
    plain = [f"./{name}" for name in units if name.endswith(".c")]
    others = [f"./{name}" for name in units if not name.endswith(".c")]
    if not others:
        return Recipe(main, (_PROGRAM,), ("cc", *options, "-o", _PROGRAM, *plain, "-lm"))
    # No one command gives C and C++ each their own standard.
    objects = {f"{OUTPUT}/{number}.o": name for number, name in enumerate(plain)}
    steps = [("cc", *options, "-c", "-o", made, name) for made, name in objects.items()]
    link = ("c++", "-std=gnu++2a", *options, "-o", _PROGRAM, *objects, "-x", "c++", *others, "-lm")
    return Recipe(main, (_PROGRAM,), _in_turn(*steps, link))
