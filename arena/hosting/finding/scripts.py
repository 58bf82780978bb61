"""Which files are programs, and which of their neighbours they use."""

import ast
import os
import re
import sys
import threading
import unicodedata
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePath

from arena.core.decoding import decode

PYTHON_SUFFIXES = (".py",)
NODE_SUFFIXES = (".js", ".mjs", ".cjs")
ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz2", ".xz", ".txz", ".7z", ".rar")
C_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++")
COMPILED_SUFFIXES = (*C_SUFFIXES, ".go", ".java", ".rs")
# Code that needs a bot.toml to say how it is built or run.
OTHER_SOURCE_SUFFIXES = (
    *(".cs", ".hs", ".ipynb", ".jl", ".kt", ".lua", ".php", ".pl", ".r", ".rb", ".swift", ".ts", ".exe"),
)
_LIBRARY_SUFFIXES = (".so", ".dylib", ".o", ".node", ".class", ".bak", ".orig")
NATIVE_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
_MAX_SCANNED_BYTES = 4 << 20
_PARSING = threading.Lock()  # In Python 3.11, two threads that parse at once can raise SystemError.
_MAIN = re.compile(r"\b(?:int|void|func|fn|auto|signed|int32_t)\s+main\s*\(|^main\s*\(", re.MULTILINE)
_NODE_IMPORT = re.compile(r"""\b(?:require|import|from)[ (]{0,9}["'](\./[^"'\n]{1,200})["']""")
_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)'""")


def is_hidden(path: Path) -> bool:
    return path.name.startswith((".", "_")) or path.name.endswith("~")


def shebang(content: bytes) -> list[str]:
    """The interpreter that a script's first line names, even if it was saved on Windows."""
    first = content[:512].removeprefix(b"\xef\xbb\xbf").split(b"\n")[0]
    return os.fsdecode(first[2:]).split() if first.startswith(b"#!") else []


def is_shell_script(name: str, content: bytes) -> bool:
    interpreter = [Path(word).name for word in shebang(content)[:3]]
    return any(word in _SHELLS for word in interpreter) if interpreter else name.lower().endswith(".sh")


def is_archive(path: Path) -> bool:
    return is_archive_name(path.name) and path.is_file()


def is_archive_name(name: str) -> bool:
    return PurePath(name).suffix.lower() in ARCHIVE_SUFFIXES


def head_of(path: Path, size: int = _MAX_SCANNED_BYTES) -> bytes:
    """Empty for what cannot be read, and for a pipe, which would wait for ever."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def source_text(content: bytes) -> str:
    """A comment in an encoding that we do not know must not keep the code from running."""
    if content.isascii():  # As most is, which saves each command loading the decoder.
        return content.decode()
    return decode(content) or content.decode(errors="replace")


def text_of(path: Path) -> str:
    return source_text(head_of(path))


def is_compiled(path: PurePath) -> bool:
    return path.suffix.lower() in COMPILED_SUFFIXES


def is_native(path: Path) -> bool:
    return head_of(path, 4).startswith(NATIVE_MAGIC)


def is_library(path: PurePath) -> bool:
    return path.suffix.lower() in _LIBRARY_SUFFIXES or ".so." in path.name


def is_built_program(name: str, content: bytes) -> bool:
    """A native program. Those of npm's packages are no part of what the bot's author wrote."""
    return content.startswith(NATIVE_MAGIC) and not (is_library(PurePath(name)) or "node_modules/" in name)


def is_program(path: Path) -> bool:
    suffix = path.suffix.lower()
    if not path.is_file() or is_library(path):
        return False
    if suffix in (*PYTHON_SUFFIXES, *NODE_SUFFIXES, ".sh"):
        return True
    head = head_of(path, 512)
    return head.startswith(NATIVE_MAGIC) or bool(shebang(head))


def only_defines(script: Path) -> bool:
    """Python's counterpart of a source with no `main`: outside its functions and classes it only assigns."""
    tree = parsed(text_of(script)) if script.suffix.lower() in PYTHON_SUFFIXES else None
    unread: list[ast.AST] = list(tree.body) if tree else []
    while unread:
        node = unread.pop()
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue
        if isinstance(node, ast.Expr | ast.Raise | ast.While) or getattr(node, "id", "") == "__name__":
            return False
        if not isinstance(node, _DEFINITIONS):
            unread += ast.iter_child_nodes(node)
    return tree is not None


def companions(script: Path) -> set[Path]:
    """The modules and packages beside a script that it imports, and the files that it names."""
    return neighbours(script)[0]


def imported_by(script: Path) -> set[Path]:
    """The modules, packages and classes beside a program that its language loads for it."""
    found = {path for path, is_module in _used_by(script, script.parent) if is_module}
    if script.suffix.lower() in NODE_SUFFIXES:
        for name in _NODE_IMPORT.findall(text_of(script)):
            found |= {script.parent / (name.split("/")[1] + ending) for ending in ("", *NODE_SUFFIXES)}
    elif script.suffix == ".java":
        words = set(re.findall(r"\w+", without_comments(text_of(script))))
        found |= {path for path in _entries(script.parent) if path.suffix == ".java" and path.stem in words}
    return found - {script}


def neighbours(script: Path) -> tuple[set[Path], set[Path]]:
    """A script's companions, and the folders that it names, which may be there only to be written in."""
    home, compiled = script.parent, script.suffix.lower() in COMPILED_SUFFIXES
    found, unread, folders = {script}, [script], set()
    while unread:
        for path, is_module in set(_used_by(unread.pop(), home)):
            if path.is_dir() and not is_module:
                folders.add(path)
            elif path not in found:
                found.add(path)
                if path.is_dir():
                    unread += path.rglob("*.py")
                elif is_program(path) or (
                    compiled and path.suffix.lower() in (*COMPILED_SUFFIXES, ".h", ".hpp")
                ):
                    unread.append(path)
    return found - {script}, folders


def _used_by(script: Path, home: Path) -> Iterator[tuple[Path, bool]]:
    """Each with whether it is imported."""
    source, suffix = text_of(script), script.suffix.lower()
    if suffix in PYTHON_SUFFIXES:
        modules, texts = _python_names(source)
        beside = {composed(entry.name): entry for entry in _entries(home)}
        for module in (name for name in modules - sys.stdlib_module_names if len(name) < 100):
            file, package = (beside.get(name, home / name) for name in (f"{module}.py", module))
            if file.is_file():
                yield file, True
            elif any(package.glob("*.py")):
                yield package, True
            yield from ((library, True) for library in home.glob(f"{module}.*so"))
    else:
        texts = set(re.findall(r"[\w.-]+", source)) | set(re.findall(r"""["'`]([^"'`\n]+)["'`]""", source))
        for module in re.findall(r"""["'](\./[^"'\n]+)["']""", source):
            texts |= {module + ending for ending in (".js", ".json", "/index.js")}
        if suffix in (*COMPILED_SUFFIXES, ".h", ".hpp"):
            yield from ((unit, True) for unit in _units(script, set(re.findall(r"\w+", source))))
    parts = {composed(part) for text in texts if len(text) < 300 for part in text.split("/")}
    for folder in {home, script.parent}:
        for path in _named(folder, parts):
            # To a compiler, another program is no part of this one, whatever a comment says.
            if suffix not in COMPILED_SUFFIXES or not (is_program(path) or has_main(text_of(path))):
                yield path, False


def _units(source: Path, words: set[str]) -> Iterator[Path]:
    """The classes, modules and C files beside a source that it names, if they are no programs themselves."""
    suffixes = (source.suffix,) if source.suffix in (".java", ".rs") else C_SUFFIXES
    for entry in _entries(source.parent):
        named = entry.stem in words and entry.suffix in suffixes and source.suffix != ".go"
        if named and not has_main(text_of(entry)):
            yield entry


def has_main(source: str) -> bool:
    return bool(_MAIN.search(without_comments(source)))


def without_comments(source: str) -> str:
    """Code in a language like C, with its comments and strings blanked."""
    return _NOT_CODE.sub(" ", source)


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _named(folder: Path, names: set[str], depth: int = 0) -> Iterator[Path]:
    """Files and folders whose every path part is named, since paths are often joined from pieces."""
    for entry in _entries(folder):
        if composed(entry.name) not in names:
            continue
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not entry.is_symlink() and depth < 100:
            yield entry
            yield from _named(entry, names, depth + 1)


def parsed(source: str | bytes) -> ast.Module | None:
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _python_names(source: str) -> tuple[set[str], set[str]]:
    """The top-level modules that some source imports, and its strings."""
    if (tree := parsed(source)) is None:
        # It may be meant for a newer Python. If it is just broken, starting it will say so.
        imported = re.findall(r"^[ \t]*(?:import|from)\s+(\w+)", source, re.MULTILINE)
        return set(imported), set(re.findall(r"""["']([^"'\n]+)["']""", source))
    modules, texts = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.add(node.module.partition(".")[0])
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.add(node.value)
    return modules, texts
