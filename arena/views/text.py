"""Text that fits 80 columns, in which users' text is never markup or control codes."""

import io
import textwrap
from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.core.text import printable

WIDTH = 80


def grid(headers: Sequence[str], rows: Iterable[Sequence[object]], *, left: Sequence[str] = ()) -> str:
    """Columns are right-aligned and kept whole, except those named in `left`, which fold to fit."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    natural = sum(max(map(cell_len, column)) + 2 for column in zip(headers, *cells, strict=True)) - 2
    table = Table(box=None, pad_edge=False, padding=(0, 2 if natural <= WIDTH else 1, 0, 0))
    for header in headers:
        folds = header in left
        table.add_column(
            Text(header), justify="left" if folds else "right", no_wrap=not folds, overflow="fold"
        )
    for row in cells:
        table.add_row(*map(Text, row))
    output = io.StringIO()
    Console(file=output, width=WIDTH, color_system=None, force_terminal=False, force_jupyter=False).print(
        table
    )
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines())


def wrapped(text: str, indent: int = 0) -> str:
    """Each line wrapped, with what runs over set in further."""
    first, rest = " " * indent, " " * (indent + 2)
    return "\n".join(
        textwrap.fill(line, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
        for line in printable(text, keep="\n\t").split("\n")
    )


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}%"


def span(interval: tuple[float, float] | None) -> str:
    """Rounded outward, so that no interval is shown narrower than it is."""
    if interval is None:
        return "-"
    return f"{interval[0] * 1000 // 1 / 10:.1f}-{-(-interval[1] * 1000 // 1) / 10:.1f}"


def clock_time(seconds: float) -> str:
    minutes, whole_seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{whole_seconds:02}" if hours else f"{minutes}:{whole_seconds:02}"
