"""A balance as one page, which needs no script."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup
from rich.cells import cell_len

from arena import __version__
from arena.tools import report
from arena.tools.decks import output, verdicts
from arena.tools.decks.balance import Balance
from arena.tools.decks.figures import Row
from arena.tools.report.page import environment
from arena.views.web.assets import joined

WIDTH, HEIGHT = 1000, 520
LEFT, RIGHT, TOP, BOTTOM = 56, 24, 16, 48
LETTER, LINE = 6.6, 14  # The room that a label takes.


class Axis(NamedTuple):
    """From shares, as whole percentages at its ends, to places in the plot."""

    low: int
    high: int
    start: float
    end: float

    @classmethod
    def over(cls, shares: Sequence[float], start: float, end: float) -> "Axis":
        return cls(5 * floor(20 * min(shares)), 5 * ceil(20 * max(shares)), start, end)

    def at(self, share: float) -> float:
        return round(
            self.start + (100 * share - self.low) / (self.high - self.low) * (self.end - self.start), 1
        )

    def ticks(self) -> list[int]:
        step = 5 if self.high - self.low <= 50 else 10
        return [tick for tick in range(self.low, self.high + 1) if tick % step == 0]


class Label(NamedTuple):
    name: str
    x: float
    y: float


def balance_page(balance: Balance, title: str) -> bytes:
    upward = "three-set" if balance.teams else "draft"
    plotted = [row for row in balance.cards if None not in (row["basic"]["score"], row[upward]["score"])]

    def ends(variant: str) -> list[float]:
        return [0.4, 0.65, *(end for row in plotted for end in row[variant]["interval"])]

    across, up = Axis.over(ends("basic"), LEFT, WIDTH - RIGHT), Axis.over(ends(upward), HEIGHT - BOTTOM, TOP)
    remarkable = output.remarkable(balance)
    plotted.sort(key=lambda row: row not in remarkable)
    loader = ChoiceLoader([PackageLoader(__package__), PackageLoader(report.__name__)])
    page = environment().overlay(loader=loader).get_template("balance.html")
    return page.render(
        balance=balance,
        title=title,
        remarkable=remarkable,
        plotted=plotted,
        labels=_labels(plotted, upward, across, up),
        upward=upward,
        across=across,
        up=up,
        size=(WIDTH, HEIGHT),
        words=output,
        limits=verdicts,
        version=__version__,
        style=Markup(joined("styles", ("page", "charts"), "css")),
    ).encode()


def _labels(rows: Sequence[Row], upward: str, across: Axis, up: Axis) -> list[Label]:
    """Beside its dot, for each card in turn that finds room. The others have their names as tooltips."""
    dots = [(across.at(row["basic"]["score"]), up.at(row[upward]["score"])) for row in rows]
    boxes, labels = [(x - 5, y - 5, x + 5, y + 5) for x, y in dots], []
    for row, (x, y) in zip(rows, dots, strict=True):
        width = LETTER * cell_len(row["name"])
        for left, top in [(x + dx, y + dy) for dy in (-LINE - 1, 2, -LINE / 2) for dx in (7, -7 - width)]:
            right, bottom = left + width, top + LINE
            free = all(right < a or left > c or bottom < b or top > d for a, b, c, d in boxes)
            if free and left > LEFT and right < WIDTH and top > 0:
                boxes.append((left, top, right, bottom))
                labels.append(Label(row["name"], round(left, 1), round(bottom - 3, 1)))
                break
    return labels
