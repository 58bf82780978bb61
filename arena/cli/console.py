"""Results go to stdout; progress and warnings go to stderr."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Self

from arena.core.text import printable
from arena.records.defaults import DB

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_FIRST_PLAIN_LINE = 2.0
_LONGEST_SILENCE = 60.0


def show(text: str) -> None:
    print(printable(text, keep="\n\t"), flush=True)


def say(text: str) -> None:
    with suppress(OSError):  # A closed terminal must not cost a run.
        print(printable(text, keep="\n\t"), file=sys.stderr, flush=True)


def db_flag(db: Path) -> str:
    """What a suggested command needs to use the same database."""
    return "" if db == Path(DB) else f" --db {shlex.quote(str(db))}"


class Meter:
    """A progress bar on a terminal. Elsewhere, plain lines that come ever more seldom."""

    def __init__(self) -> None:
        self._bar: Bar | None = None
        self._said = ""
        self._began = monotonic()
        self._due = self._began + _FIRST_PLAIN_LINE

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            with suppress(OSError):
                self._bar.stop()

    def update(self, share: float | None, text: str, *, last: bool = False) -> None:
        """`share` is how much is done, if that is known."""
        if sys.stderr.isatty():
            with suppress(OSError):
                self._draw(share, text)
        elif text != self._said and (last or monotonic() >= self._due):
            say(text)
            self._said = text
            self._due = monotonic() + min(
                max((monotonic() - self._began) / 2, _FIRST_PLAIN_LINE), _LONGEST_SILENCE
            )

    def _draw(self, share: float | None, text: str) -> None:
        if self._bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn

            columns = (BarColumn(24), TextColumn("{task.description}", markup=False))
            self._bar = Progress(
                *columns,
                console=Console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            self._bar.add_task(text, total=None)
            self._bar.start()
        total = None if share is None else 1
        self._bar.update(
            self._bar.task_ids[0], total=total, completed=share or 0, description=text, refresh=True
        )
