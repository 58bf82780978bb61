"""A person at the terminal: shown the table, asked in words, and asked again after a typo."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from rich.cells import cell_len

from arena.cli.console import show
from arena.core import Event, Game, Scene
from arena.core.errors import ArenaError
from arena.core.narration import NarratedStep
from arena.core.referee import Question
from arena.core.text import printable
from arena.records.matches import Fault, Match
from arena.tools.play.hints import Hint, hint_text
from arena.tools.play.plan import Plan, TakeBack
from arena.tools.play.run import Left
from arena.views.matches import guide_text, result_line
from arena.views.moments import passing_moments
from arena.views.scenes import Look, legend, scene_text
from arena.views.text import WIDTH, wrapped

_MOST_IN_ONE_COLUMN = 10
_SHORTEST_SEARCH = 3  # A stray letter must not make a move.
_HOW = "Type a choice's number or words. ? explains cards, t draws the table, q quits."
_HELPS = "hint asks a judge for the best moves, and undo takes your last move back."


class TerminalPerson:
    def __init__(self, game: Game, names: Sequence[str], seat: int) -> None:
        self._game = game
        self._names = names
        self._seat = seat
        self._look = look_of_terminal()
        self._step: NarratedStep | None = None
        self._news: list[Event] = []  # Since the table was last drawn.
        self._said = ""  # All that could have told what a card does.
        self._plan = Plan()
        self._offered: dict[str, int] = {}  # By decision, the request at which its shortcuts get a menu.
        if sys.stdin and sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  Once it is loaded, the arrow keys edit an input line.
        show(f"{_HOW}\n{_HELPS}\n")

    def recall(self, step: NarratedStep) -> None:
        self._tell(step.lines)

    def see(self, step: NarratedStep) -> None:
        self._step = step
        self._news += step.events
        moments, rest = passing_moments(self._game, step, self._names)
        for lines, scene in moments:
            self._tell(lines)
            self._draw(scene)
            self._news.clear()
        self._tell(rest)

    def choose(self, question: Question, hint: Callable[[], Hint]) -> int:
        request_id, decision, view, _, legal = question
        if (planned := self._plan.answer(question)) is not None:
            return planned
        scene = self._game.draw(view, self._news, self._names)
        self._news = []
        shortcuts = self._game.shortcuts(decision, view)
        labels = [shortcut.label for shortcut in shortcuts]
        choices = [self._game.describe_action(decision, action, view) for action in legal]

        def ask(text: str, menu: Sequence[str], *, numbered: bool) -> int:
            return self._ask(text, menu, scene, request_id, lambda: hint_text(*hint(), choices, numbered))

        if shortcuts and self._offered.setdefault(decision, request_id) == request_id:
            chosen = ask("How do you want to start?", [*labels, "Choose step by step"], numbered=False)
            if chosen < len(shortcuts):
                return self._plan.follow(shortcuts[chosen], legal)
        self._said += "\n".join(choices)
        # The board comes last, so that a long list of cards does not push it off the screen.
        self._explain({about: names for about, names in legend(scene).items() if about not in self._said})
        self._draw(scene)
        chosen = ask(self._game.describe_decision(decision, view), [*choices, *labels], numbered=True)
        return chosen if chosen < len(legal) else self._plan.follow(shortcuts[chosen - len(legal)], legal)

    def hear_of(self, fault: Fault) -> None:
        sequel = (
            "It forfeits." if len(self._names) == 2 else "It ranks last, and random moves finish its seat."
        )
        show(wrapped(f"{self._names[fault.seat]} faulted ({fault.kind}): {fault.message}\n{sequel}"))

    def finish(self, match: Match) -> None:
        if self._step and self._news:
            self._draw(self._game.draw(self._step.view, self._news, self._names))
        show(result_line(self._names, match.ranks, match.scores, match.faults, you=self._seat))

    def _tell(self, lines: Sequence[str]) -> None:
        if lines:
            self._said += "\n".join(lines)
            show(wrapped("\n".join(lines)))

    def _draw(self, scene: Scene, *, whole: bool = False) -> None:
        scene = scene._replace(rows=tuple(row for row in scene.rows if whole or not row.aside))
        print(f"\n{scene_text(scene, self._look)}\n")

    def _explain(self, pieces: Mapping[str, Sequence[str]]) -> None:
        if pieces:
            lines = sorted(f"{', '.join(names)}: {about}" for about, names in pieces.items())
            self._said += "\n".join(lines)
            show("\nWhat the cards do:\n" + wrapped("\n".join(lines), 2))

    def _take_back(self, request_id: int) -> None:
        """Raises TakeBack, if there is a move to take back."""
        if last := self._plan.last_move(request_id):
            show("Your last move is taken back.")
            raise TakeBack(last)
        show("You have made no move yet.")

    def _ask(
        self, question: str, choices: Sequence[str], scene: Scene, request_id: int, hint: Callable[[], str]
    ) -> int:
        menu = f"{wrapped(question)}\n{_menu(dict(enumerate(choices, 1)))}"
        show(menu)
        while True:
            typed = _read(f"Your choice (1-{len(choices)}, ?, t, q): ")
            if typed in ("q", "quit", "exit"):
                raise Left
            if typed in ("?", "h", "help"):
                self._explain(legend(scene))
                if guide := guide_text(self._game):
                    show(f"\n{guide.rstrip()}")
                show(f"\n{_HOW}\n{_HELPS}\n{menu}")
            elif typed == "undo":
                self._take_back(request_id)
            elif typed == "hint":
                try:
                    show(hint())
                except ArenaError as error:  # The match goes on without it.
                    show(wrapped(f"There is no hint: {error}"))
            elif typed in ("t", "table"):
                self._draw(scene, whole=True)
                show(menu)
            elif len(fitting := fitting_choices(typed, choices)) == 1:
                [(number, text)] = fitting.items()
                show(wrapped(f"> {text}") + "\n")
                return number - 1
            elif fitting:
                show(f"That fits more than one:\n{_menu(fitting)}")
            else:
                show(f"That is not a choice. Type a number from 1 to {len(choices)}, or words from the list.")


def agrees(question: str) -> bool:
    """Anything but a yes is a no, and so is the end of the input."""
    try:
        return _read(f"{question} (y/N): ") in ("y", "yes", "review")
    except Left:
        return False


def fitting_choices(typed: str, choices: Sequence[str]) -> dict[int, str]:
    """By their numbers in the menu: the one with this number or these very words, or all that hold them."""
    numbered, wanted = dict(enumerate(choices, 1)), _words(typed)
    if not wanted:
        return {}
    if not any(char.isalpha() for char in typed):
        number = int(typed.rstrip(".")) if re.fullmatch(r"\d{1,9}\.?", typed) else 0
        return {number: numbered[number]} if number in numbered else {}
    # A choice's first clause names it: "Throw 1 2, keep 5".
    clauses = {number: _words(re.split(r"[,:(]", text)[0]) for number, text in numbered.items()}
    exact = {number: text for number, text in numbered.items() if wanted in (clauses[number], _words(text))}
    if exact or len(wanted) < _SHORTEST_SEARCH:
        return exact
    return {number: text for number, text in numbered.items() if f" {wanted} " in f" {_words(text)} "}


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _read(prompt: str) -> str:
    if sys.stdin is None:
        raise Left
    try:
        line = input(prompt)
    except UnicodeDecodeError:
        line = ""
    except EOFError:
        print()
        raise Left from None
    if not sys.stdin.isatty():
        print()
    return unicodedata.normalize("NFKC", line).replace("\ufeff", "").strip().casefold()


def _menu(choices: Mapping[int, str]) -> str:
    """A long list of short choices stands in columns."""
    digits = len(str(max(choices)))
    items = [f"  {number:>{digits}}. {printable(text)}" for number, text in choices.items()]
    width = max(map(cell_len, items))
    if len(items) <= _MOST_IN_ONE_COLUMN or width > WIDTH // 2:
        margin = digits + 2
        return "\n".join(
            item[: margin + 2] + wrapped(item[margin + 2 :], margin + 2).lstrip() for item in items
        )
    height = -(-len(items) // (WIDTH // width))
    lines = (
        "".join(item + " " * (width - cell_len(item)) for item in items[row::height]) for row in range(height)
    )
    return "\n".join(line.rstrip() for line in lines)


def look_of_terminal() -> Look:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Look(colour, unicode=sys.stdout.encoding.lower().startswith("utf"))
