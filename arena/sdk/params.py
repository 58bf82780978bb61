"""Parameters: numbers and texts that the arena can set, as in `mine:risk=0.7`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

_declared: dict[str, Parameter] = {}
_values: dict[str, Any] = {}
_read: set[str] = set()


class Parameter:
    """What `param` returns."""

    def __init__(self, name: str, kind: type, declaration: dict[str, Any]) -> None:
        self.name, self.default, self.declaration, self._kind = (
            name,
            declaration["default"],
            declaration,
            kind,
        )

    @property
    def value(self) -> Any:
        """The value that the arena has set, or else the default."""
        _read.add(self.name)
        return self._kind(_values.get(self.name, self.default))


def param(
    name: str,
    default: float | str,
    low: float | None = None,
    high: float | None = None,
    *,
    integer: bool | None = None,
    choices: Sequence[str] = (),
) -> Parameter:
    """Declare a number, with its range, or a text, with any `choices`.

    Unless `integer` says otherwise, a number is one if all three numbers are.
    """
    if isinstance(default, str):
        if (low, high, integer) != (None, None, None) or (choices and default not in list(choices)):
            raise ValueError(f"{name} is text, so it takes no range, and any choices must hold {default!r}")
        listed = {"choices": list(choices)} if choices else {}
        _declared[name] = Parameter(name, str, {"default": default, **listed})
        return _declared[name]
    if low is None or high is None or choices:
        raise ValueError(f'{name} is a number, so it takes a range and no choices: param("risk", 0.5, 0, 1)')
    if not low <= default <= high:
        raise ValueError(f"the default of {name} must be from {low} to {high}, not {default}")
    if integer is None:
        integer = all(type(number) is int for number in (default, low, high))
    declaration = {"default": default, "min": low, "max": high, "integer": integer}
    _declared[name] = Parameter(name, int if integer else float, declaration)
    return _declared[name]


def set_values(values: Mapping[str, Any]) -> None:
    """A value that was read before `hello` would be the default whatever is set, and nobody would know."""
    if early := sorted(_read.intersection(values)):
        raise SystemExit(
            f"this bot reads the value of {early[0]} as it starts, before the arena has set it; "
            "read it in `choose` or `prepare`"
        )
    _values.clear()
    _values.update(values)


def declarations() -> dict[str, dict[str, Any]]:
    """As `ready` holds them."""
    return {name: each.declaration for name, each in _declared.items()}
