"""Three-set: the last cards of a set, with both seats searching to its end.

Quick trials miss much here: one die put in the right place sets off a chain of MIX on the next turn, unless
the rival takes another away.

The search covers the cards, and the choices that change the numbers of dice. Choices among faces are greedy,
and each move is weighed on one imagined roll. Within a guess at the rival's hand, both seats see both hands.
What it finds for one table serves every table with the same numbers of dice, whatever their faces. That errs
alike in many trials, so it starts afresh for each block of them while that is cheap.
"""

from collections.abc import Sequence
from copy import copy
from math import inf
from typing import Any, TypeAlias

from arena.games.dice_girls import Stage, choice_gain
from arena.games.dice_girls.cards import without
from arena.games.dice_girls.planning import BLOCK, Luck, Plan, Planner
from arena.games.dice_girls.planning.solitaire import play_work
from arena.games.dice_girls.stage import Choice
from arena.sdk import Request

from .outlook import Ending, cards_left, ended

LAST_CARDS = 5  # To come after a decision. One more would take three times the work.
SEARCH_WORK = 80_000  # The most for a move. With the built-in deck, few need more.
CHEAP = 0.2  # The share of the work within which a search starts afresh.
MOST_DEPTH = 60  # Only a runaway chain asks so many choices in a row.

Hands: TypeAlias = tuple[Plan, Plan]
Move: TypeAlias = int | Choice  # A card to play, or the answer to an ability.


class _TooLongError(Exception):
    pass


def is_endgame(request: Request) -> bool:
    in_set = request.variant == "three-set" and request.decision in ("play", "target")
    return in_set and cards_left(request) <= LAST_CARDS


def searched_endings(
    planner: Planner, luck: Luck, request: Request, guesses: Sequence[list[list[int]]], work: float
) -> list[list[Ending]] | None:
    """For each legal action, a trial for each guess at the rival's teams, with the same luck for all actions.

    None if that takes more than `work`. Actions that were searched unequally could not be compared.
    """
    view, seat, rival = request.view, request.seat, 1 - request.seat
    stage, played = planner.game.stage(view), {entry["card"] for entry in view["table"][rival]}
    moves = [stage.choice_of(action) if stage.choices else action["card"] for action in request.legal]
    search, start = _Search(planner, copy(luck), work), BLOCK * request.rng.randrange(1 << 20)
    endings: list[list[Ending]] = [[] for _ in moves]
    for sample, teams in enumerate(guesses, start):
        if sample % BLOCK == 0 and search.work < CHEAP * work:
            search.known.clear()
        # Past every trial's samples, so that the search cannot see the dice that a trial will get.
        search.luck.rewind(sample + len(guesses) + BLOCK)
        own, other = tuple(view["hand"]), tuple(sorted({*teams[view["used"][rival][-1]]} - played))
        for move, found in zip(moves, endings, strict=True):
            after = stage.clone()
            try:
                search.play_out(after, (other, own) if seat else (own, other), move, luck.rewind(sample))
            except _TooLongError:
                return None
            found.append(ended(after, seat, luck))
    return endings


class _Search:
    """Alpha-beta, on dice of its own."""

    def __init__(self, planner: Planner, luck: Luck, most_work: float) -> None:
        self._planner, self.luck, self._most_work = planner, luck, most_work
        self._before, self._moves_work = planner.work, 0
        self.known: dict[tuple[Any, ...], tuple[float, float]] = {}  # The least and the most gain.

    @property
    def work(self) -> int:
        return self._moves_work + self._planner.work - self._before

    def play_out(self, stage: Stage, hands: Hands, move: Move, luck: Luck) -> None:
        hands = self._move(stage, hands, move, luck)
        while not stage.over:
            hands = self._move(stage, hands, self._best(stage, hands, -inf, inf, 0)[0], luck)

    def _best(self, stage: Stage, hands: Hands, low: float, high: float, depth: int) -> tuple[Move, float]:
        """The move, and what seat 0's lead gains from here. Beyond `low` or `high`, that is only a bound."""
        if depth > MOST_DEPTH or self._planner.late:
            raise _TooLongError
        mover, pips, gains = stage.chooser if stage.choices else stage.turn, stage.pips(), {}
        for move in _choices(stage) if stage.choices else hands[mover]:
            after, self.luck.excess = stage.clone(), [0.0, 0.0]
            left = self._move(after, hands, move, self.luck)
            steady = self.luck.steady_pips(after)
            now = steady[0] - steady[1] - (pips[0] - pips[1])
            gains[move] = gain = now + self._gain(after, left, low - now, high - now, depth + 1)
            low, high = (low, min(high, gain)) if mover else (max(low, gain), high)
            if low >= high:
                break
        best = (min if mover else max)(gains, key=gains.__getitem__)
        return best, gains[best]

    def _gain(self, stage: Stage, hands: Hands, low: float, high: float, depth: int) -> float:
        if stage.over:
            return 0.0
        key: tuple[Any, ...] = hands, *stage.cards, *map(len, stage.dice)
        if stage.choices:
            key += stage.step, stage.source, stage.amount, stage.target, len(stage.picked)
            key += stage.same, stage.affected, stage.queue, stage.fired
        least, most = self.known.get(key, (-inf, inf))
        if least >= min(high, most) or most <= low:  # Found on other faces, the bounds may cross.
            return least if least >= high else most
        _, gain = self._best(stage, hands, low, high, depth)
        self.known[key] = gain if gain > low else least, gain if gain < high else most
        return gain

    def _move(self, stage: Stage, hands: Hands, move: Move, luck: Luck) -> Hands:
        """Also makes the choices that follow it, as long as they are only among faces."""
        if isinstance(move, int):
            rest = without(hands[stage.turn], [move])
            hands = (hands[0], rest) if stage.turn else (rest, hands[1])
            stage.play(move, luck)
        else:
            stage.choose(move, luck)
        while True:
            self._moves_work += play_work(stage)
            if self.work > self._most_work:
                raise _TooLongError
            if not stage.choices or _changes_numbers(stage):
                return hands
            stage.choose(self._planner.choice(stage, ()), luck)


def _changes_numbers(stage: Stage) -> bool:
    """Whether the open choices differ in the numbers of dice that they leave."""
    return stage.step.effect not in ("turn", "reroll") and stage.choices[0][0] != stage.choices[-1][0]


def _choices(stage: Stage) -> Sequence[Choice]:
    """The open choices, with only the best die of each card."""
    if not stage.choices[0][1]:
        return stage.choices
    worst_first = sorted(stage.choices, key=lambda choice: choice_gain(stage, choice, follow=False))
    return list({choice[0]: choice for choice in worst_first}.values())
