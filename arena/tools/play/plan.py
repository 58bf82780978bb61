"""A person's moves that are decided already, and taking moves back."""

from collections import deque
from collections.abc import Sequence

from arena.core import Action, Shortcut
from arena.core.referee import Question


class TakeBack(Exception):
    """The person wants to be asked one of their earlier questions again."""

    def __init__(self, request_id: int) -> None:
        self.request_id = request_id


class Plan:
    def __init__(self) -> None:
        self._actions: deque[Action] = deque()
        self._is_shortcut = False
        self._followed: set[int] = set()  # The requests that a shortcut answered, after its first.

    def answer(self, question: Question) -> int | None:
        """None if the person must be asked."""
        self._followed.discard(question.id)
        if not (self._actions and self._actions[0] in question.legal):
            self._actions.clear()
            return None
        if self._is_shortcut:
            self._followed.add(question.id)
        return question.legal.index(self._actions.popleft())

    def follow(self, shortcut: Shortcut, legal: Sequence[Action]) -> int:
        """Its first choice."""
        self._actions, self._is_shortcut = deque(shortcut.actions), True
        return legal.index(self._actions.popleft())

    def repeat(self, actions: Sequence[Action]) -> None:
        """Moves to make again, once the one before them has been taken back."""
        self._actions, self._is_shortcut = deque(actions), False

    def last_move(self, request_id: int) -> int | None:
        """The request to take back from this one. A shortcut counts as one move."""
        return max(set(range(1, request_id)) - self._followed, default=None)
