"""The scripts and styles that pages share."""

from functools import cache
from importlib.resources import files


@cache
def joined(folder: str, names: tuple[str, ...], suffix: str) -> str:
    return "\n".join((files(__package__) / folder / f"{name}.{suffix}").read_text("utf-8") for name in names)
