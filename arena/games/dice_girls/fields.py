"""One table of a deck file, read as people type it, with errors that say where and what to write."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

from arena.core.errors import suggest
from arena.core.text import loose_name, printable

T = TypeVar("T")


def quoted(value: Any) -> str:
    """A value from the file, short and harmless."""
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) >= 10**12:
        return "a huge number"
    text = printable(value) if isinstance(value, str) else str(value).lower()
    text = text if len(text) <= 40 else text[:37] + "..."
    return f'"{text}"' if isinstance(value, str) else text


def whole_number(value: Any) -> int | None:
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip()
        return int(text) if re.fullmatch(r"[+-]?[0-9]{1,9}", text) else None
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


class _Abandoned(Exception):
    """A mistake was noted, and what depends on that part cannot be read."""


class Mistakes(list[str]):
    @contextmanager
    def apart(self) -> Iterator[None]:
        """A part of the file, after whose mistakes the rest is still read."""
        with suppress(_Abandoned):
            yield


class Fields:
    def __init__(self, table: Mapping[str, Any], where: str, mistakes: Mistakes, prefix: str = "") -> None:
        self.where, self.mistakes = where, mistakes
        self._prefix = prefix
        self._misspelt: set[str] = set()
        self._values: dict[str, Any] = {}
        for typed, value in table.items():
            key = loose_name(typed).replace("-", "_")
            if key in self._values:
                self.note(key, "is given twice; keep one")
            self._values[key] = value

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def note(self, key: str, problem: str) -> None:
        if key in self or key not in self._misspelt:  # A misspelt field is one mistake, and not two.
            self.mistakes.append(f"{self.where}: `{self._prefix}{printable(key)[:40]}` {problem}")

    def fail(self, key: str, problem: str) -> NoReturn:
        self.note(key, problem)
        raise _Abandoned

    def refuse(self, key: str, remedy: str) -> NoReturn:
        """Fail on a field that is missing or holds the wrong value."""
        found = f"cannot be {quoted(self[key])}" if key in self else "is missing"
        self.fail(key, f"{found}; {remedy}")

    def allow(self, keys: Iterable[str], of: str) -> None:
        keys = list(keys)
        for key in [key for key in self._values if key not in keys]:
            self.note(key, f"is not a field of {of}; remove or rename it: {suggest(key[:40], keys)}")
            self._misspelt.update(get_close_matches(key[:40], keys, n=1))
            del self._values[key]

    def number(self, key: str, low: int, high: int, or_else: str = "") -> int:
        number = whole_number(self._values.get(key))
        if number is None or not low <= number <= high:
            self.refuse(key, f"write a whole number from {low} to {high}{or_else}")
        return number

    def spelling(self, key: str) -> str:
        """A word or a number, with case, width and spacing forgiven. Empty for anything else."""
        return _spelling(self._values.get(key))

    def word(self, key: str, words: Iterable[T], default: T | None = None) -> T:
        if key not in self and default is not None:
            return default
        return self._one_of(key, self._values.get(key), words, {})

    def words(self, key: str, words: Iterable[T], aliases: Mapping[str, T] | None = None) -> list[T]:
        """One word or a list of them, in the order of `words`."""
        typed = self._values.get(key)
        listed = typed if isinstance(typed, list) and typed else [typed]
        found = {self._one_of(key, value, words, aliases or {}) for value in listed}
        return [word for word in words if word in found]

    def table(self, key: str, example: str, short_for: str = "") -> "Fields":
        """A nested table. A bare word may stand for its field `short_for`."""
        value = self[key]
        if short_for and isinstance(value, str):
            value = {short_for: value}
        if not isinstance(value, dict):
            self.refuse(key, f"write a table such as {example}")
        return Fields(value, self.where, self.mistakes, f"{self._prefix}{key}.")

    def tables(self, key: str, header: str) -> list[Mapping[str, Any]]:
        value = self._values.get(key, [])
        tables = [value] if isinstance(value, dict) else value
        if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
            self.refuse(key, f"start each one with a line {header} and put its fields below")
        return tables

    def _one_of(self, key: str, value: Any, words: Iterable[T], aliases: Mapping[str, T]) -> T:
        known = {_spelling(word): word for word in words}
        found = {**known, **aliases}.get(_spelling(value))
        if found is None:
            problem = f"cannot be {quoted(value)}" if key in self else "is missing"
            self.fail(key, f"{problem}; {suggest(_spelling(value)[:40], map(str, known.values()))}")
        return found


def _spelling(value: Any) -> str:
    number = whole_number(value)
    if number is not None:
        return str(number) if abs(number) < 10**12 else ""
    return loose_name(value) if isinstance(value, str) else ""
