"""The Gymnasium environment, in which the learner has one seat and opponents have the rest."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils import EzPickle

from arena.core import Seat, UsageError
from arena.core.errors import ArenaError
from arena.core.referee import Referee
from arena.games.registry import make_table
from arena.records.defaults import DB, MOVE_TIME
from arena.records.limits import Limits
from arena.records.settings import AnyPath
from arena.rl import episodes
from arena.rl.arrays import Mask, Observation
from arena.rl.episodes import Episodes
from arena.rl.spaces import Actions
from arena.sdk import Request
from arena.sdk.testing import Player, ask, start_bots

if TYPE_CHECKING:
    from arena.engine.entrants.opponents import Opponents

_Step: TypeAlias = tuple[Observation, float, bool, bool, dict[str, Any]]

_MOST_FORFEITS_IN_A_ROW = 10


def gym_env(
    game: str,
    *,
    opponents: Iterable[Player] | Player = ("greedy",),
    variant: str | None = None,
    players: int = 2,
    options: Mapping[str, object] | None = None,
    render_mode: str | None = None,
    seat: Seat | None = None,
    move_time: float = MOVE_TIME,
    limits: Limits | None = None,
    trust: Sequence[AnyPath] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    db: AnyPath = DB,
) -> "OneSeat":
    """A Gymnasium environment for one table. An opponent is a bot's name or path, or a `choose` function."""
    return OneSeat({**locals(), "opponents": _listed(opponents)})


def _listed(opponents: Any) -> list[Any]:
    """A list can be pickled, unlike a generator, and has the same order in every run, unlike a set."""
    if isinstance(opponents, Mapping):
        raise UsageError("opponents is a list, with no weights; name one twice to meet it twice as often")
    if isinstance(opponents, str) or not isinstance(opponents, Iterable):
        return [opponents]
    listed = sorted(opponents, key=str) if isinstance(opponents, Set) else list(opponents)
    if not listed:
        raise UsageError("there are no opponents; name one, as in opponents=['greedy']")
    return listed


class OneSeat(gymnasium.Env[Observation, np.int64], EzPickle):
    """A copy, or a pickle, is a new environment with the same arguments: processes cannot be copied."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        EzPickle.__init__(self, arguments)
        self._set_up(**arguments)
        self.spec = EnvSpec(self.encoder.name, "arena.rl:gym_env", kwargs=dict(arguments))

    def _set_up(
        self,
        game: str,
        opponents: list[Any],
        variant: str | None,
        players: int,
        options: Mapping[str, object] | None,
        render_mode: str | None,
        seat: Seat | None,
        move_time: float,
        **hosting: Any,
    ) -> None:
        table = make_table(game, variant, players, options, move_time)
        if seat is not None and seat not in range(players):
            raise UsageError(f"seat must be from 0 to {players - 1}, or None to draw it, not {seat!r}")
        self._pool = opponents
        self._episodes = Episodes(table, render_mode)
        self.encoder = self._episodes.encoder
        self.metadata = self._episodes.metadata()
        self.render_mode = render_mode
        self.observation_space = self._episodes.observation_space()
        self.action_space = Actions(self.encoder.action_count)
        self._fixed_seat = seat
        self._seat = 0
        self._referee: Referee | None = None  # None: no match is in play.
        self._offered: Sequence[int] = ()
        self._functions: dict[Seat, tuple[Callable[[Request], Any], Random]] = {}
        self._forfeits: Counter[str] = Counter()  # By bot: in a row.
        self._warned: set[tuple[str, str]] = set()
        self._bots: Opponents | None = start_bots(self._pool, table, table.players - 1, **hosting)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.seed(seed)
        if self._referee:
            self._end(self._referee)
        for _ in range(episodes.MOST_EMPTY_MATCHES):
            referee = self._begin()
            self._play_on(referee, {})
            if referee.waiting:
                observation, _, _, _, info = self._report(referee)
                return observation, info
            self._end(referee)
        raise episodes.never_asked(self._episodes.table)

    def step(self, action: Any) -> _Step:
        referee = self._referee
        if referee is None:
            raise episodes.not_started()
        number = self.encoder._checked(action)
        if self.render_mode:
            self._episodes.forget_told()
        choice = self._offered.index(number) if number in self._offered else None  # None forfeits.
        self._play_on(referee, {self._seat: choice})
        return self._report(referee)

    def action_masks(self) -> Mask:
        """1 for each action that is legal now."""
        return self.encoder._mask(self._offered)

    def render(self) -> Any:
        return self._episodes.render()

    def close(self) -> None:
        self._referee, self._offered = None, ()
        if self._bots:
            self._bots.close()

    def _begin(self) -> Referee:
        players, draw = self._episodes.table.players, self.np_random.integers
        self._seat = int(draw(players)) if self._fixed_seat is None else int(self._fixed_seat)
        seated = {seat: self._pool[draw(len(self._pool))] for seat in range(players) if seat != self._seat}
        referee, deal = self._episodes.deal(self._seat, events=True)
        self._functions = {
            seat: (player, Random(deal.bot_seed(seat))) for seat, player in seated.items() if callable(player)
        }
        if self._bots:
            self._bots.begin(referee, deal, seated)
        self._referee = referee
        return referee

    def _play_on(self, referee: Referee, choices: dict[Seat, int | None]) -> None:
        """Add the opponents' choices to the learner's, and go on until it must choose or the match ends."""
        self._referee, self._offered = None, ()  # If an opponent raises, the match cannot go on.
        try:
            while referee.waiting and (choices or self._seat not in referee.waiting):
                if self._bots:
                    choices |= self._bots.ask(referee)
                for seat, (choose, rng) in self._functions.items():
                    if seat in referee.waiting:
                        choices[seat] = ask(choose, referee, seat, self.encoder.hello, rng)
                referee.answer(choices)
                choices = {}
        except BaseException:
            if self._bots:  # One may be in mid-reply.
                self._bots.stop()
            raise
        self._referee = referee

    def _report(self, referee: Referee) -> _Step:
        seat = self._seat
        reward, decision = 0.0, referee.waiting.get(seat)
        info: dict[str, Any] = {"seat": seat}
        if decision:
            self._offered = self.encoder._numbers(decision.name, decision.legal, seat)
        else:
            outcome, faults = referee.outcome(), self._end(referee)
            reward = episodes.rewards_of(outcome.ranks)[seat]
            info |= episodes.ending_of(outcome, seat, seat in referee.offenders) | {"faults": faults}
        info["action_mask"] = self.action_masks()
        observation = self.encoder._observation(decision and decision.name, referee.state.view(seat))
        if self.render_mode == "human":
            self.render()
        return observation, reward, not decision, False, info

    def _end(self, referee: Referee) -> int:
        """Close the match, and count the opponents' forfeits. Training on those would teach nothing."""
        self._referee, self._offered = None, ()
        if not self._bots:
            return 0
        forfeits = self._bots.end(referee)
        offenders = {forfeit.bot for forfeit in forfeits}
        for bot in self._bots.seated_names():
            if bot in offenders:
                self._forfeits[bot] += 1
            elif not referee.waiting:
                self._forfeits[bot] = 0
        for forfeit in forfeits:
            if self._forfeits[forfeit.bot] >= _MOST_FORFEITS_IN_A_ROW:
                raise ArenaError(
                    f"the opponent {forfeit.bot} forfeited {_MOST_FORFEITS_IN_A_ROW} matches in a row; mend "
                    f"it, raise move_time or limits, or leave it out. The last time: {forfeit}"
                )
            if (forfeit.bot, forfeit.fault.kind) not in self._warned:
                self._warned.add((forfeit.bot, forfeit.fault.kind))
                warnings.warn(f"an opponent forfeited a match: {forfeit}", RuntimeWarning, stacklevel=2)
        return len(forfeits)
