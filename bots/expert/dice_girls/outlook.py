"""Dice Girls: from sets played out to the chance of ending above a rival."""

from collections.abc import Sequence
from functools import partial
from math import erf, sqrt
from typing import NamedTuple

from arena.games.dice_girls import Stage
from arena.games.dice_girls.cards import CARDS_PLAYED
from arena.games.dice_girls.planning import Luck, Plan, Planner
from arena.games.dice_girls.planning.luck import TAPE
from arena.sdk import Request

from ..chances import mean, variance


class Ending(NamedTuple):
    """One set played out: the seat's lead over each rival, as it fell and with the luck taken off."""

    leads: list[int]
    steady: list[float]


class Lead(NamedTuple):
    """A lead in pips over one rival at the end of a set, as a bell curve."""

    mean: float
    variance: float

    def corrected(self, shift: float, scale: float) -> "Lead":
        """Moved and widened, both in standard deviations, so that a fit holds for any deck."""
        return Lead(self.mean + shift * sqrt(self.variance), self.variance * scale**2)

    def chance(self) -> float:
        """That it ends above 0, with a tie as a half."""
        if self.variance < 1e-9:
            return 0.5 if abs(self.mean) < 0.5 else float(self.mean > 0)
        return (1 + erf(self.mean / sqrt(2 * self.variance))) / 2


def cards_left(request: Request) -> int:
    """Those that are still to be played in this set, after this decision."""
    played: int = sum(map(len, request.view["table"])) + (request.decision == "play")
    return CARDS_PLAYED * request.players - played


def ending(planner: Planner, stage: Stage, plans: Sequence[Plan], seat: int, luck: Luck) -> Ending:
    """Play the set out on `stage`. A plan with a card to spare ends with the better of its last two."""
    players, ahead = stage.players, list(plans)
    planner.settle(stage, luck, ahead)
    for place in range(len(stage.cards), players * CARDS_PLAYED):
        cards = ahead[stage.turn]
        card, ahead[stage.turn] = cards[0], cards[1:]
        if place >= players * (CARDS_PLAYED - 1) and len(cards) > 1:
            card = max(cards[:2], key=partial(_tried, planner, stage, luck))
        stage.play(card, luck)
        planner.settle(stage, luck, ahead)
    return ended(stage, seat, luck)


def ended(stage: Stage, seat: int, luck: Luck) -> Ending:
    pips, steady = stage.pips(), luck.steady_pips(stage)
    rivals = [rival for rival in range(stage.players) if rival != seat]
    return Ending([pips[seat] - pips[r] for r in rivals], [steady[seat] - steady[r] for r in rivals])


def _tried(planner: Planner, stage: Stage, luck: Luck, card: int) -> float:
    """The mover's lead after a card, on other dice than it will get. An estimate misses chains of MIX."""
    after, offset, excess = stage.clone(), luck.offset, luck.excess
    luck.offset, luck.excess = offset + TAPE // 3, [0.0] * len(excess)
    after.play(card, luck)
    planner.settle(after, luck, [()] * stage.players)
    pips = luck.steady_pips(after)
    luck.offset, luck.excess = offset, excess
    return pips.pop(stage.turn) - mean(pips)


def lead_of(endings: Sequence[Ending], rival: int = 0) -> Lead:
    """Taking the luck off steadies the mean, unless the dice that it counts no longer matter."""
    fell, steady = [e.leads[rival] for e in endings], [e.steady[rival] for e in endings]
    spread = variance(fell)
    return Lead(mean(steady if variance(steady) < spread else fell), spread)


def total(leads: Sequence[Lead]) -> Lead:
    return Lead(sum([lead.mean for lead in leads]), sum([lead.variance for lead in leads]))


def chance_by_sets(leads: Sequence[Lead]) -> float:
    """The chance to win more of these sets than the rival does."""
    margins = {0: 1.0}
    for lead in leads:
        won = Lead(lead.mean - 0.5, lead.variance).chance() if lead.variance else float(lead.mean > 0)
        lost = Lead(-lead.mean - 0.5, lead.variance).chance() if lead.variance else float(lead.mean < 0)
        before, margins = margins, {}
        for margin, chance in before.items():
            for step, odds in ((1, won), (0, 1 - won - lost), (-1, lost)):
                margins[margin + step] = margins.get(margin + step, 0.0) + chance * odds
    return sum([chance * Lead(margin, 0).chance() for margin, chance in margins.items()])
