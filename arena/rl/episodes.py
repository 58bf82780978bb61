"""What both environments share: the table, a deal for each episode, the rewards and the text."""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from arena.core import Outcome, Seat, UsageError
from arena.core.errors import ArenaError
from arena.core.identity import Deal
from arena.core.narration import NarratedStep, Narrator
from arena.core.referee import Referee
from arena.core.text import printable
from arena.games.registry import open_game
from arena.records.matches import Table
from arena.rl.arrays import Encoder
from arena.sdk.testing import as_sent

_RENDER_MODES = ("ansi", "human")
# A match in which the learner is never asked is no episode. This many in a row mean that none will be.
MOST_EMPTY_MATCHES = 100


class _UnknownMode(UsageError, TypeError):
    """Stable-Baselines3 asks a registered name for `rgb_array`, and does without after a TypeError."""


class Episodes:
    """After a seed, the episodes have the deals of a run with that seed, round by round."""

    def __init__(self, table: Table, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise _UnknownMode(f"unknown render_mode {render_mode!r}; choose 'ansi', 'human' or None")
        self.table = table
        self.game = open_game(table)
        self.encoder = Encoder(type(self.game), as_sent(**table.hello()))
        self.names = [f"player_{seat}" for seat in range(table.players)]
        self._render_mode = render_mode
        self._seed: str | None = None
        self._round = 0
        self._steps: list[NarratedStep] = []  # Since the last action. Only when rendering.

    def metadata(self) -> dict[str, Any]:
        return {"name": self.encoder.name, "render_modes": list(_RENDER_MODES), "render_fps": 2}

    def observation_space(self) -> "spaces.Box[Any]":
        return spaces.Box(0.0, 1.0, (self.encoder.observation_size,), np.float32)

    def seed(self, seed: int | None) -> None:
        if seed is not None:
            self._seed, self._round = str(seed), 0

    def deal(self, viewer: Seat | None, *, events: bool) -> tuple[Referee, Deal]:
        """The next match. `viewer` is whose knowledge is rendered."""
        if self._seed is None:  # Not before now, so that forked copies differ.
            self._seed = secrets.token_hex(16)
        deal = Deal(self._seed, self.table.game, self._round)
        self._round += 1
        if not self._render_mode:
            return Referee(self.game, deal, events=events), deal
        self._steps.clear()
        return Referee(self.game, deal, Narrator(self.game, self.names, viewer, self._note)), deal

    def forget_told(self) -> None:
        """The next picture tells what happens from here on."""
        self._steps[:] = [step._replace(lines=[], events=[]) for step in self._steps[-1:]]

    def render(self) -> str | None:
        from arena.views.scenes import Look, scene_text  # Slow to import, and seldom wanted.

        if not self._render_mode:
            raise UsageError("nothing is rendered without a render_mode; pass render_mode='ansi' or 'human'")
        if not self._steps:
            raise not_started()
        last = self._steps[-1]
        lines = [printable(line) for step in self._steps for line in step.lines]
        text = "\n".join([*lines, scene_text(self.game.draw(last.view, last.events, self.names), Look())])
        if self._render_mode == "ansi":
            return text
        print(text)
        return None

    def _note(self, step: NarratedStep) -> None:
        self._steps.append(step)


def rewards_of(ranks: Sequence[int]) -> list[float]:
    """By seat, the rivals beaten less those ahead, as a share of all rivals: from -1 to 1."""
    rivals = max(len(ranks) - 1, 1)
    return [(sum(other > rank for other in ranks) - rank) / rivals for rank in ranks]


def ending_of(outcome: Outcome, seat: Seat, illegal: bool) -> dict[str, Any]:
    """A seat's last `info`."""
    return {"rank": outcome.ranks[seat], "score": outcome.scores[seat], "illegal": illegal}


def not_started() -> UsageError:
    return UsageError("no match is in play; call reset() first")


def never_asked(table: Table) -> ArenaError:
    return ArenaError(
        f"{MOST_EMPTY_MATCHES} matches of {table.title} ended before the learner had a choice; "
        "try another table or seat"
    )
