"""A FIKA baseline: try every way to finish this turn's play, and take the largest lead in coins.

It weighs card, slot and effect together, with the real rules, and ignores what the other seat will do.
"""

from collections.abc import Mapping
from typing import Any

from arena.core import Action, Chance, EventLog, RandomChance, State
from arena.games.fika import SUITS, Fika, score_round
from arena.sdk import Request, run

GAME = Fika("standard", 2, {}, {})


def coin_lead(table: Mapping[str, Any], seat: int) -> int:
    cafes = score_round(table["cafes"], table["groups"], SUITS).cafes
    return cafes[seat].coins - cafes[1 - seat].coins


def lead_after(world: State, seat: int, action: Action, chance: Chance) -> int:
    """The best lead that `seat` can have at the end of its play, if it goes on with `action`."""
    world, log = world.clone(), EventLog(2)
    world.apply({seat: action}, chance, log)
    for event in log.take(seat):
        if event["type"] == "round_end":  # The next round may be on the table already.
            return coin_lead(event, seat)
    decision = world.pending().get(seat)
    if decision and decision.name == "effect":
        return max(lead_after(world, seat, effect, chance) for effect in decision.legal)
    return coin_lead(world.view(seat), seat)


def lead_with_card(request: Request, card: str) -> int:
    """The best lead that a hand card gives, if it is placed before the other seat's."""
    seat, view = request.seat, request.view
    revealed = [card if holder == seat else None for holder in (0, 1)]
    hand = [kept for kept in view["hand"] if kept != card]
    world = GAME.imagine("place", {**view, "hand": hand, "revealed": revealed}, request.rng)
    chance = RandomChance(request.rng)
    return max(lead_after(world, seat, slot, chance) for slot in world.pending()[seat].legal)


def choose(request: Request) -> Any:
    legal, rng = request.legal, request.rng
    if request.decision == "rank_suit":
        return rng.choice(legal)
    if request.decision == "play":
        leads = [lead_with_card(request, action["card"]) for action in legal]
    else:
        world = GAME.imagine(request.decision, request.view, rng)
        leads = [lead_after(world, request.seat, action, RandomChance(rng)) for action in legal]
    best = max(leads)
    return rng.choice([action for action, lead in zip(legal, leads, strict=True) if lead == best])


if __name__ == "__main__":
    run(choose, games=["fika"])
