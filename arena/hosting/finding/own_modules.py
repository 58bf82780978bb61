"""A bot's own modules that have the name of a standard one, such as `queue` or `code`."""

import ast
import sys
from collections.abc import Iterator
from pathlib import PurePosixPath as Name

from arena.hosting.finding.copying import runnable
from arena.hosting.finding.scripts import parsed
from arena.hosting.finding.snapshot import Snapshot


def own_modules(snapshot: Snapshot, script: str) -> list[str]:
    """Those beside `script` that define all that the bot uses from a module of that name."""
    folder = Name(script).parent
    sources = {
        Name(name).relative_to(folder).with_suffix("").parts: name
        for name in snapshot.files
        if name.endswith(".py") and Name(name).is_relative_to(folder)
    }
    clashes = {
        parts[0] for parts, name in sources.items() if Name(name) != Name(script)
    } & sys.stdlib_module_names
    trees = {parts: _tree(snapshot, name) for parts, name in sources.items()} if clashes else {}
    found = []
    for module in sorted(clashes):
        used = {name for parts, tree in trees.items() if parts != (module,) for name in _used(tree, module)}
        defined = {parts[1] for parts in trees if parts[0] == module and len(parts) > 1}
        for parts in {(module,), (module, "__init__")} & trees.keys():
            defined.update(_defined(trees[parts]))
        if used and used <= defined:
            found.append(module)
    return found


def _tree(snapshot: Snapshot, name: str) -> ast.Module:
    return parsed(runnable(name, snapshot.files[name])[: 1 << 20]) or ast.Module([], [])


def _used(tree: ast.Module, module: str) -> Iterator[str]:
    aliases = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top, *rest = alias.name.split(".")
                if top == module:
                    aliases.add(module if rest else alias.asname or module)
                    yield from rest[:1]
        elif isinstance(node, ast.ImportFrom) and not node.level and node.module:
            top, *rest = node.module.split(".")
            if top == module:
                yield from rest[:1] or (alias.name for alias in node.names)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in aliases:
            yield node.attr


def _defined(tree: ast.Module) -> Iterator[str]:
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield statement.name
        elif isinstance(statement, ast.ImportFrom):
            yield from (alias.asname or alias.name for alias in statement.names)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            yield from (name.id for name in names if isinstance(name.ctx, ast.Store))
