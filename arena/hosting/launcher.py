"""Runs a Python bot: `python -u launcher.py SCRIPT [ARGUMENT...]`.

This file runs in the bot's process, in any Python 3, so it imports next to nothing.
"""

import os
import sys

# ruff: noqa: PTH100, PTH119, PTH120, PTH123  (pathlib is slow to import)


class KitFinder:
    """Lets a bot import `arena.sdk` in an environment where arena is not installed."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name != "arena":
            return None
        from importlib.machinery import PathFinder

        return PathFinder.find_spec(name, [os.path.dirname(os.path.dirname(os.path.dirname(__file__)))])


def show_traceback(kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None") -> None:
    while trace and trace.tb_frame.f_code.co_filename == __file__:
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


def main() -> None:
    del sys.argv[0]
    script = os.path.abspath(sys.argv[0])
    if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        del sys.path[0]
    # After the standard library, so that a file called random.py hides nothing; before installed packages.
    installed = [index for index, entry in enumerate(sys.path) if entry.endswith("-packages")]
    standard = sys.path.index(os.path.dirname(os.__file__)) + 2
    sys.path.insert(max(min(installed, default=standard), standard), os.path.dirname(script))
    sys.meta_path.insert(0 if os.path.basename(script) == "arena.py" else len(sys.meta_path), KitFinder)
    sys.excepthook = show_traceback
    for stream in (sys.stdout, sys.stderr):  # One write a line, with no need to flush.
        stream.reconfigure(line_buffering=True, write_through=False)  # type: ignore[union-attr]
    with open(script, "rb") as file:
        source = file.read()
    if source[:2] in (b"\xff\xfe", b"\xfe\xff"):
        source = source.decode("utf-16").encode()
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

if __name__ == "__main__":
    main()
