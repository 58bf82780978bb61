"""Runs a Python bot: `python -u launcher.py SCRIPT [ARGUMENT...]`.

This file runs in the bot's process, in any Python 3, so it imports next to nothing.
"""

import os
import sys

# ruff: noqa: PTH100, PTH118, PTH119, PTH120, PTH123  (pathlib is slow to import)


class KitFinder:
    """Lets a bot that is itself called arena.py import `arena.sdk`."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name != "arena":
            return None
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, os.path.dirname(os.path.dirname(__file__)) + "/__init__.py")


def prefer_own_modules(folder: str, names: "list[str]") -> None:
    """The bot's files get its own `queue` or `code`, while the kit and libraries keep the standard ones."""
    import builtins

    own = sys.modules["_own"] = type(sys)("_own")
    own.__path__ = [folder]
    usual = builtins.__import__

    def find(
        name: str, globals: "Any" = None, locals: "Any" = None, fromlist: "Any" = (), level: int = 0
    ) -> "Any":
        top = name.partition(".")[0]
        if level or top not in names or not str((globals or {}).get("__file__")).startswith(folder + os.sep):
            return usual(name, globals, locals, fromlist, level)
        module = usual("_own." + name, globals, locals, fromlist)
        return module if fromlist else sys.modules["_own." + top]

    builtins.__import__ = find


def show_traceback(kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None") -> None:
    while trace and trace.tb_frame.f_globals is globals():  # By now, Python 3.14 has deleted `__file__`.
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


def main() -> None:
    del sys.argv[0]
    script = os.path.abspath(sys.argv[0])
    if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        del sys.path[0]
    kit = os.path.join(os.path.dirname(__file__), "kit_path")
    sys.path[:] = [entry for entry in sys.path if entry != kit]
    # After the standard library, so that a file called random.py hides nothing; before installed packages.
    installed = [index for index, entry in enumerate(sys.path) if entry.endswith("-packages")]
    standard = sys.path.index(os.path.dirname(os.__file__)) + 2
    sys.path.insert(max(min(installed, default=standard), standard), os.path.dirname(script))
    sys.path.append(kit)  # Unlike a finder, this reaches the processes that multiprocessing starts.
    if os.path.basename(script) == "arena.py":
        sys.meta_path.insert(0, KitFinder)
    if "ARENA_OWN_MODULES" in os.environ:
        prefer_own_modules(os.path.dirname(script), os.environ.pop("ARENA_OWN_MODULES").split())
    sys.excepthook = show_traceback
    for stream in (sys.stdout, sys.stderr):  # One write a line, with no need to flush.
        stream.reconfigure(line_buffering=True, write_through=False)  # type: ignore[union-attr]
    with open(script, "rb") as file:
        source = file.read()
    if "ARENA_DEBUG" in os.environ:
        from runpy import run_path

        run_path(os.path.dirname(__file__) + "/debugger.py")["attach"](os.path.dirname(script))
    bot = type(sys)("__main__")
    bot.__file__ = script
    sys.modules["_arena_launcher"], sys.modules["__main__"] = sys.modules["__main__"], bot
    exec(compile(source, script, "exec"), bot.__dict__)


TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import TracebackType
    from typing import Any

if __name__ == "__main__":
    main()
