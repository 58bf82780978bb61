"""A step of a match as pictures, each with the words that lead up to it."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.core import Game, Scene
from arena.core.narration import NarratedStep


class Moment(NamedTuple):
    lines: Sequence[str]
    scene: Scene


def passing_moments(
    game: Game, step: NarratedStep, names: Sequence[str]
) -> tuple[list[Moment], Sequence[str]]:
    """The moments within a step that no view shows, and the lines that are left to tell after them."""
    moments, told = [], 0
    for event, reached in zip(step.events, step.told_by, strict=True):
        if scene := game.draw_event_for(step.view.get("seat"), event, step.names or names):
            moments.append(Moment(step.lines[told:reached], scene))
            told = reached
    return moments, step.lines[told:]
