"""The PettingZoo environment, in which every seat is an agent."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from arena.core import Seat, UsageError
from arena.core.referee import Referee
from arena.games.registry import make_table
from arena.records.matches import Table
from arena.rl import episodes
from arena.rl.episodes import Episodes
from arena.rl.spaces import Actions


def env(
    game: str,
    *,
    variant: str | None = None,
    players: int = 2,
    options: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> "AllSeats":
    """A PettingZoo AEC environment for one table."""
    return AllSeats(make_table(game, variant, players, options), render_mode)


class AllSeats(AECEnv):  # type: ignore[misc]
    """Seats that choose at once are asked in turn, and the referee hears nothing until all have chosen."""

    def __init__(self, table: Table, render_mode: str | None) -> None:
        self._episodes = Episodes(table, render_mode)
        self.encoder = encoder = self._episodes.encoder
        self.metadata = {**self._episodes.metadata(), "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = agents = list(self._episodes.names)
        self.action_spaces = {agent: Actions(encoder.action_count) for agent in agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._episodes.observation_space(),
                action_mask=spaces.Box(0, 1, (encoder.action_count,), np.int8),
            )
            for agent in agents
        }
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(agents)}
        self._referee: Referee | None = None
        self._choices: dict[Seat, int | None] = {}
        self._mover: Seat | None = None  # None: the match is over.
        self._offered: Sequence[int] = ()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Actions:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.seed(seed)
        for _ in range(episodes.MOST_EMPTY_MATCHES):
            referee, _deal = self._episodes.deal(None, events=False)
            if referee.waiting:
                break
        else:
            raise episodes.never_asked(self._episodes.table)
        self._referee, self._choices = referee, {}
        self.agents = agents = self.possible_agents[:]
        self.rewards, self._cumulative_rewards = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._select(referee)
        if self.render_mode == "human":
            self.render()

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        if self._referee is None:
            raise episodes.not_started()
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def observe(self, agent: str) -> dict[str, Any]:
        referee, seat = self._referee, self._seats[agent]
        if referee is None:
            raise episodes.not_started()
        decision = referee.waiting.get(seat)
        return {
            "observation": self.encoder._observation(decision and decision.name, referee.state.view(seat)),
            "action_mask": self.encoder._mask(self._offered if seat == self._mover else ()),
        }

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise episodes.not_started()
        agent = self.agent_selection
        observation = self.observe(agent) if observe else None
        reward, terminated = self._cumulative_rewards[agent], self.terminations[agent]
        return observation, reward, terminated, self.truncations[agent], self.infos[agent]

    def step(self, action: Any) -> None:
        referee, seat = self._referee, self._mover
        if referee is None or not self.agents:
            raise episodes.not_started()
        if seat is None:
            if action is not None:
                raise UsageError(f"the match is over for {self.agent_selection}; its last step takes None")
            self._was_dead_step(None)
            return
        number, choices = self.encoder._checked(action), self._choices
        try:
            choices[seat] = self._offered.index(number)
        except ValueError:
            choices[seat] = None  # A forfeit, as in a real match.
        if self.render_mode:
            self._episodes.forget_told()
        if len(choices) == len(referee.waiting):
            referee.answer(choices)
            choices.clear()
        self._select(referee)
        if self.render_mode == "human" and not choices:
            self.render()

    def render(self) -> str | None:
        return self._episodes.render()

    def close(self) -> None:
        """There is nothing to release."""

    def _select(self, referee: Referee) -> None:
        for seat, (decision, legal) in referee.waiting.items():
            if seat not in self._choices:
                self._mover, self.agent_selection = seat, self.possible_agents[seat]
                self._offered = self.encoder._numbers(decision, legal, seat)
                return
        self._finish(referee)

    def _finish(self, referee: Referee) -> None:
        outcome, agents = referee.outcome(), self.agents
        self.rewards = dict(zip(agents, episodes.rewards_of(outcome.ranks), strict=True))
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(agents, True)
        self.infos = {
            agent: episodes.ending_of(outcome, seat, seat in referee.offenders)
            for seat, agent in enumerate(agents)
        }
        self._mover, self.agent_selection = None, agents[0]
