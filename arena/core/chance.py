"""Dice and shuffles, keyed by their meaning.

Stored matches replay from this construction, so it can never change, and it owes nothing to `random`.

Let digest(parts) be the SHA-256, in lower-case hex, of the parts as a JSON array with no spaces, sorted keys
and escapes for all that is not ASCII. The seed is a string, and the round and the seat are integers.

- A deal is digest("deal", seed, game, round).
- A bot's seed is the first 31 bits of digest("bot", seed, game, round, seat).
- A key's n words are the first 8n bytes of SHAKE-256 of the UTF-8 text `deal/part/part/...`, as big-endian
  64-bit integers.
- `below` is the first word modulo the bound, and each die is a word modulo 6, plus 1.
- `shuffled` takes a word for each item, in order, and sorts the items by their words, lowest first.
- A stand-in chooses `below(len(legal), "stand-in", seat, step)`. Steps count from 1, forced ones too.

With the seed `abc`, in round 3 of `fika`, `dice(2, "roll", 1, 4, 0)` is `[1, 4]`:

    deal=$(printf '%s' '["deal","abc","fika",3]' | sha256sum | cut -c1-64)
    printf '%s' "$deal/roll/1/4/0" | openssl dgst -shake256 -xoflen 16  # fba3a1f2b41744e8 4e662e84a8c5bd21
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
