"""A bot's parameters: how it declares them, and how their values stand in a name, as in `mine:risk=0.7`."""

import re
from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any, NamedTuple

from arena.core.errors import UsageError, suggest

Values = Mapping[str, Any]  # Numbers, and the text of text parameters.

MOST_PARAMS = 200
_NAME = r"[^\W\d][\w.-]{0,63}"
_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_TEXT = r"[\w.:/+ -]{1,200}"  # Enough for a model's name. `,`, `=` and `@` mean something in a BOT.
_VALUE = rf'(?:{_TEXT}|"{_TEXT}")'
_IN_A_NAME = re.compile(rf"(.+):({_NAME}={_VALUE}(?:,{_NAME}={_VALUE})*)", re.DOTALL)
_LARGEST = 1e15  # Whole numbers up to here are exact in every language's JSON.


class Param(NamedTuple):
    default: float
    low: float
    high: float
    integer: bool = False

    @property
    def span(self) -> str:
        return f"{number_text(self.low)}..{number_text(self.high)}"


class TextParam(NamedTuple):
    default: str
    choices: tuple[str, ...] = ()  # Empty: any text.


def number_text(value: float) -> str:
    return repr(_plain(value))


def value_text(value: float | str) -> str:
    """Text stands in quotes only where it would read as a number."""
    if isinstance(value, str):
        return f'"{value}"' if re.fullmatch(_NUMBER, value) else value
    return number_text(value)


def values_text(values: Values) -> str:
    return ",".join(f"{name}={value_text(values[name])}" for name in sorted(values))


def with_values(name: str, values: Values) -> str:
    """The entrant's name. Equal values give the same one, however they were typed."""
    return f"{name}:{values_text(values)}" if values else name


def split_name(name: str) -> tuple[str, dict[str, Any]]:
    """An entrant's name as its bot's name and the values that are set."""
    if found := _IN_A_NAME.fullmatch(name):
        try:
            return found[1], _parse_values(found[2])
        except UsageError:  # It is only a file's odd name.
            pass
    return name, {}


def split_typed(typed: str) -> tuple[str, dict[str, Any]]:
    """A typed BOT that is no path, as the rest of it and its values. A version may stand before or after."""
    found = re.fullmatch(r"(.+):([^:/=,]*=.*)", typed, re.DOTALL)
    if not found:
        return typed, {}
    text, at, version = found[2].partition("@")
    return found[1] + at + version, _parse_values(text)


def parse_number(text: str, subject: str) -> float:
    if not re.fullmatch(_NUMBER, text.strip()) or abs(float(text)) > _LARGEST:
        raise UsageError(f"{subject} must be a number such as 3 or 0.7, up to {_LARGEST:g}, not {text!r}")
    return _plain(float(text))


def _parse_values(text: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for pair in filter(str.strip, text.split(",")):
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not re.fullmatch(_NAME, name):
            raise UsageError(f"parameters are set as in mine:risk=0.7,depth=3, and {pair!r} is no NAME=VALUE")
        if name in values:
            raise UsageError(f"the parameter {name} is set twice in {text!r}; keep one")
        if re.fullmatch(_NUMBER, value):
            values[name] = parse_number(value, f"the parameter {name}")
        elif re.fullmatch(_VALUE, value) and (unquoted := value.strip('" ')):
            values[name] = unquoted
        else:
            raise UsageError(
                f"the parameter {name} must be a number, or text of up to 200 letters, digits, spaces and "
                f"any of . : / + - _, not {value[:80]!r}"
            )
    return values


def _plain(value: float) -> float:
    return int(value) if value == int(value) else value


def parse_declared(declared: object, bot: str) -> dict[str, Param | TextParam]:
    """The `params` of a `ready`. They are checked only when used, since `ready` may hold any other field."""
    if declared is None:
        return {}
    example = '"params":{"risk":{"default":0.5,"min":0,"max":1}}'
    if not isinstance(declared, dict) or len(declared) > MOST_PARAMS:
        raise UsageError(f"{bot} must declare up to {MOST_PARAMS} parameters in `ready`, as in {example}")
    params: dict[str, Param | TextParam] = {}
    for name, given in declared.items():
        fields = given if isinstance(given, dict) else {}
        numbers = [fields.get(key) for key in ("default", "min", "max")]
        usable = [
            n for n in numbers if isinstance(n, int | float) and type(n) is not bool and abs(n) <= _LARGEST
        ]
        integer = fields.get("integer", False)
        if not re.fullmatch(_NAME, name):
            problem = "a name of up to 64 letters, digits, `_`, `-` and `.` that starts with a letter"
        elif isinstance(default := fields.get("default"), str):
            choices = fields.get("choices", [])
            is_texts = isinstance(choices, list) and all(isinstance(choice, str) for choice in choices)
            if is_texts and (not choices or default in choices):
                params[name] = TextParam(default, tuple(choices))
                continue
            problem = "choices that are a list of texts with its default among them, or none"
        elif len(usable) < 3 or not all(map(isfinite, usable)) or type(integer) is not bool:
            problem = f"numbers for default, min and max, as in {example}"
        elif not usable[1] <= usable[0] <= usable[2]:
            problem = "a default from its min to its max"
        elif integer and any(number != int(number) for number in usable):
            problem = "whole numbers for default, min and max, since it is an integer"
        else:
            params[name] = Param(_plain(usable[0]), _plain(usable[1]), _plain(usable[2]), integer)
            continue
        raise UsageError(f"{bot} declares the parameter {name[:80]!r} wrongly; give it {problem}")
    return params


def check_values(values: Values, declared: Sequence[Mapping[str, Param | TextParam]], bot: str) -> None:
    """`declared` is by table. A value must be declared at one, and be in range wherever it is."""
    known = sorted({name for params in declared for name in params})
    for name, value in values.items():
        if name not in known:
            raise UsageError(f"{bot} declares no parameter {name!r} in this game; {suggest(name, known)}")
        for param in (params[name] for params in declared if name in params):
            if isinstance(param, TextParam):
                if not isinstance(value, str):
                    raise UsageError(
                        f"{name} of {bot} is text, and this reads as a number; put it in quotes, as in "
                        f"'{with_values(bot, {name: '4'})}'"
                    )
                if param.choices and value not in param.choices:
                    raise UsageError(f"{name} of {bot} cannot be {value!r}; {suggest(value, param.choices)}")
            elif isinstance(value, str):
                raise UsageError(f"{name} of {bot} must be a number such as 3 or 0.7, not {value!r}")
            elif not param.low <= value <= param.high or (param.integer and value != int(value)):
                kind = "a whole number " * param.integer
                low, high, given = map(number_text, (param.low, param.high, value))
                raise UsageError(f"{name} of {bot} must be {kind}from {low} to {high}, not {given}")
