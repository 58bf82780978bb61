"""Random play to the end of a match, without actions or sorting. Tests hold it to the rules in `state`.

Dice are a tally here: a number with one octal digit a face, so that adding tallies joins dice.
"""

from functools import cache
from random import Random

from arena.core import Seat
from arena.games.dicy_cards.cards import CARDS, DICE_COUNT, ROUND_LIMIT, TARGET_SCORE, Dice, seats_reached
from arena.games.dicy_cards.choices import BIT, names_in, selections

_FACES = range(1, 7)
_CARD_AT = {BIT[name]: card for name, card in CARDS.items()}


def play_turns(
    cards: int, active: list[int], scores: list[int], round_: int, turn: Seat, dice: Dice, rng: Random
) -> int:
    """Play on from a `turn` decision, changing `active` and `scores`. Returns the last round's number."""
    random, players = rng.random, len(scores)
    rolls = _throws(DICE_COUNT)
    tally = _tally(dice)
    while True:
        scoring, points = _offer(tally)
        scorable, spendable = _bits(active[turn] & scoring), _bits(active[turn])
        choice = int(random() * (len(scorable) + len(spendable) + 1))
        if choice < len(spendable):
            active[turn] ^= spendable[choice]
            rerolls = _rerolls(tally)
            kept, throws = rerolls[int(random() * len(rerolls))]
            tally = kept + throws[int(random() * len(throws))]
            continue

        if choice == len(spendable):
            active[turn] = cards
            affected, flip = seats_reached("others", turn, players), cards
        else:
            bit = scorable[choice - len(spendable) - 1]
            active[turn] ^= bit
            scores[turn] += points[bit]
            card = _CARD_AT[bit]
            affected, flip = card.affected(turn, players), cards if card.effect == "thaw" else 0
        for seat in affected:
            if candidates := _bits(active[seat] ^ flip):  # Flipped, the mask is of the frozen cards.
                active[seat] ^= candidates[int(random() * len(candidates))]

        turn += 1
        if turn == players:
            if max(scores) >= TARGET_SCORE or round_ >= ROUND_LIMIT:
                return round_
            turn, round_ = 0, round_ + 1
        tally = rolls[int(random() * len(rolls))]


@cache
def _tally(dice: Dice) -> int:
    return sum(1 << 3 * (face - 1) for face in dice)


def _dice(tally: int) -> Dice:
    return tuple(face for face in _FACES for _ in range(tally >> 3 * (face - 1) & 7))


@cache
def _throws(count: int) -> list[int]:
    """The equally likely ways in which `count` dice fall."""
    if count == 0:
        return [0]
    faces = [_tally((face,)) for face in _FACES]
    return [rest + face for rest in _throws(count - 1) for face in faces]


@cache
def _bits(mask: int) -> tuple[int, ...]:
    return tuple(BIT[name] for name in names_in(mask))


@cache
def _offer(tally: int) -> tuple[int, dict[int, int]]:
    """The mask of the cards that this roll can score, and their points by bit."""
    dice = _dice(tally)
    points = {bit: worth for bit, card in _CARD_AT.items() if (worth := card.points(dice))}
    return sum(points.keys()), points


@cache
def _rerolls(tally: int) -> list[tuple[int, list[int]]]:
    """For each legal reroll, the dice kept and the ways in which the others fall."""
    return [(tally - _tally(thrown), _throws(len(thrown))) for thrown in selections(_dice(tally))]
