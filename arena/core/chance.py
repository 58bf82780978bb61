"""Dice and shuffles, keyed by their meaning.

Stored matches replay from this construction, so it can never change. docs/adding-a-game.md states it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from hashlib import shake_256
from random import Random
from struct import unpack
from typing import TypeVar

T = TypeVar("T")


class Chance(ABC):
    """A source of luck. A key says what a draw is for, as in `("roll", seat, turn, attempt)`."""

    __slots__ = ()

    @abstractmethod
    def below(self, bound: int, *key: str | int) -> int:
        """A number from 0 to `bound - 1`."""

    @abstractmethod
    def dice(self, count: int, *key: str | int) -> list[int]:
        """The faces of `count` six-sided dice."""

    @abstractmethod
    def shuffled(self, items: Iterable[T], *key: str | int) -> list[T]:
        """A new list of the items in random order."""


class KeyedChance(Chance):
    """The luck of one deal: the same key always gives the same draw, whatever was drawn before."""

    __slots__ = ("_prefix",)

    def __init__(self, deal: str) -> None:
        self._prefix = deal + "/"

    def _words(self, count: int, key: Sequence[str | int]) -> tuple[int, ...]:
        text = self._prefix + "/".join(map(str, key))
        return unpack(f">{count}Q", shake_256(text.encode()).digest(8 * count))

    def below(self, bound: int, *key: str | int) -> int:
        return self._words(1, key)[0] % bound

    def dice(self, count: int, *key: str | int) -> list[int]:
        return [word % 6 + 1 for word in self._words(count, key)]

    def shuffled(self, items: Iterable[T], *key: str | int) -> list[T]:
        listed = list(items)
        words = self._words(len(listed), key)
        return [listed[index] for index in sorted(range(len(listed)), key=words.__getitem__)]


class RandomChance(Chance):
    """Fast luck for imagined worlds. It ignores keys."""

    __slots__ = ("rng",)

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def below(self, bound: int, *key: str | int) -> int:
        return int(self.rng.random() * bound)

    def dice(self, count: int, *key: str | int) -> list[int]:
        random = self.rng.random
        return [int(random() * 6) + 1 for _ in range(count)]

    def shuffled(self, items: Iterable[T], *key: str | int) -> list[T]:
        random = self.rng.random
        return sorted(items, key=lambda _: random())
