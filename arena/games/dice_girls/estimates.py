"""Quick estimates of what a move does to a seat's lead, in pips, for bots and ready-made teams.

They take rolls at their average, and follow a MIX that the move sets off but not the chain beyond it.
"""

from collections.abc import Callable, Sequence
from random import Random

from arena.core import RandomChance
from arena.games.dice_girls.cards import Dice, Step, without
from arena.games.dice_girls.stage import Choice, Stage

AVERAGE_FACE = 3.5
_TYPICAL_ROLLS: tuple[Dice, ...] = ((), (3,), (2, 5), (2, 4, 5), (2, 3, 4, 5))
_PIPS = (0, 1, 2, 3, 4, 5, 6)
_REROLLED = tuple(AVERAGE_FACE - face for face in _PIPS)
_SAMPLE_TABLES = 40
_MOST_MOVES = 16  # Weighed for a MIX that moves dice: it is itself weighed for every choice that sets it off.
_RUNAWAY_DICE = 40  # A seat. A sample ends there, so that a deck of endless chains is quick too.


def play_gain(stage: Stage, card_id: int) -> float:
    """What the seat whose turn it is gains at once by playing this card."""
    card, place = stage.deck[card_id], len(stage.cards)
    rolled = card.icon + (card.icon > 0 and place == 0)
    gain = AVERAGE_FACE * rolled
    if not card.on_play and rolled not in card.on_mix:
        return gain
    stage = stage.clone()
    stage.cards.append(card)
    stage.dice.append(_TYPICAL_ROLLS[rolled])
    step = card.on_play
    while step:
        step_gain, stage.same, stage.affected = _best_use(stage, step, place, follow=True)
        gain += step_gain
        step = step.next
    return gain + _mix_gain(stage, place, rolled) if rolled else gain


def choice_gain(stage: Stage, choice: Choice, *, follow: bool = True) -> float:
    """What `stage.chooser` gains by one of `stage.choices`, if it makes the rest of the step well.

    Without `follow`, a MIX that the step sets off is left out.
    """
    place, face = choice
    step, source, amount, picked = stage.step, stage.source, stage.amount, stage.picked
    if face or (stage.target is None and not step.every):
        picked = (*picked, face) if face else ()
        return _best_end(stage, step, source, amount, (place,), picked, follow)[0]
    targets = stage.targets(step, source) if stage.target is None else (stage.target,)
    return _gain(stage, step, source, amount, targets, picked, place, follow)[0]


def card_worths(empty: Stage, company: Sequence[int] = (), tired: Callable[[], bool] = bool) -> list[float]:
    """Each card's mean `play_gain` over sample tables, on which one's own cards come from `company`.

    It makes do with fewer tables once it is `tired`.
    """
    rng, totals, tables = Random(0), [0.0] * len(empty.deck), 0
    chance, everyone = RandomChance(rng), range(len(empty.deck))
    while tables < _SAMPLE_TABLES:
        stage, seat = empty.clone(), int(rng.random() * empty.players)
        while not stage.over and sum(map(len, stage.dice)) < _RUNAWAY_DICE * stage.players:
            if stage.turn == seat:
                gains = [play_gain(stage, card) for card in everyone if not (tables and tired())]
                if len(gains) < len(totals):
                    return [total / tables for total in totals]
                totals = [total + gain for total, gain in zip(totals, gains, strict=True)]
                tables += 1
            pool = company if company and stage.turn == seat else everyone
            stage.play(pool[int(rng.random() * len(pool))], chance)
            while choices := stage.choices:
                stage.choose(choices[int(rng.random() * len(choices))], chance)
    return [total / tables for total in totals]


def _best_use(stage: Stage, step: Step, source: int, follow: bool) -> tuple[float, int | None, int]:
    """The gain of a step, the target that gives it, and how many dice it handles."""
    amount = stage.amount_of(step, source)
    if step.effect == "roll":
        amount += source == 0
        return AVERAGE_FACE * amount + (_mix_gain(stage, source, amount) if amount else 0), None, amount
    targets = stage.targets(step, source) if amount else ()
    if not targets:
        return 0.0, None, 0
    if step.every:
        gain, handled = _best_end(stage, step, source, amount, targets, (), follow)
        return gain, None, handled
    if step.destination and not follow and (ends := len(stage.places(step.destination, source))) > 1:
        targets = targets[: max(1, _MOST_MOVES // ends)]
    (gain, handled), target = max(
        [(_best_end(stage, step, source, amount, (place,), (), follow), place) for place in targets]
    )
    return gain, target, handled


def _best_end(
    stage: Stage, step: Step, source: int, amount: int, targets: Sequence[int], picked: Dice, follow: bool
) -> tuple[float, int]:
    if not step.destination:
        return _gain(stage, step, source, amount, targets, picked, None, follow)
    ends = [end for end in stage.places(step.destination, source) if len(targets) > 1 or end != targets[0]]
    return max([_gain(stage, step, source, amount, targets, picked, end, follow) for end in ends])


def _gain(
    stage: Stage,
    step: Step,
    source: int,
    amount: int,
    targets: Sequence[int],
    picked: Dice,
    end: int | None,
    follow: bool,
) -> tuple[float, int]:
    """The gain of a step on these targets, with moved dice going to `end`, and how many dice it handles."""
    players, effect = stage.players, step.effect
    against = -1 / (players - 1)  # A rival's pip counts against the rivals' average.
    end_weight = 0.0 if end is None else against if (end - source) % players else 1.0
    gain, handled = 0.0, 0
    for place in targets:
        if place == end:
            continue
        weight, held = against if (place - source) % players else 1.0, stage.dice[place]
        if effect == "add":
            gain += weight * AVERAGE_FACE * amount
            count, left = amount, len(held) + amount
        elif effect == "reroll" or effect == "turn":
            change = _REROLLED if effect == "reroll" else step.change
            dice_gain, count = _dice_gain(step, held, amount, picked, weight, change)
            gain, left = gain + dice_gain, len(held)
        else:
            dice_gain, count = _dice_gain(step, held, amount, picked, end_weight - weight, _PIPS)
            gain, left = gain + dice_gain, len(held) - count
        handled += count
        if follow and left != len(held) and left in stage.cards[place].on_mix:
            gain += weight * _mix_gain(stage, place, left)
    if follow and end is not None:
        gain += end_weight * _mix_gain(stage, end, len(stage.dice[end]) + handled)
    return gain, handled


def _dice_gain(
    step: Step, held: Dice, amount: int, picked: Dice, weight: float, by_face: Sequence[float]
) -> tuple[float, int]:
    if step.picks_dice and len(picked) < amount:
        free = [weight * by_face[face] for face in without(step.eligible(held), picked)]
        gains = sorted(free, reverse=True)[: amount - len(picked)]
        return sum(gains) + weight * sum([by_face[face] for face in picked]), len(gains) + len(picked)
    taken = picked or step.split(held, amount)[0]
    return weight * sum([by_face[face] for face in taken]), len(taken)


def _mix_gain(stage: Stage, place: int, count: int) -> float:
    """What the card's owner gains when its dice change to `count`."""
    gain, step = 0.0, stage.cards[place].on_mix.get(count)
    while step:
        gain += _best_use(stage, step, place, follow=False)[0]
        step = step.next
    return gain
