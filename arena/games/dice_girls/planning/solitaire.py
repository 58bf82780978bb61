"""One seat's cards played against rivals who do nothing, to see how they work on each other."""

from collections.abc import Iterable
from random import Random

from arena.core import Chance, RandomChance
from arena.games.dice_girls.cards import Card
from arena.games.dice_girls.estimates import choice_gain
from arena.games.dice_girls.stage import Choice, Stage

BLANK = Card({"id": -1, "name": "", "attribute": "Cute", "icon": 3, "ability": [], "text": ""})
BLANK.kind = -1  # It passes every filter on attribute and icon.
BLANK_DICE = (2, 3, 5)
MOST_CARD_WORK = 150  # For each seat at the table. Only a runaway chain gets there, and is then cut short.


class EvenDice(RandomChance):
    """Every die shows the same face, so that only the numbers of dice matter."""

    __slots__ = ("face",)

    def __init__(self, face: int) -> None:
        super().__init__(Random(0))
        self.face = face

    def dice(self, count: int, *key: str | int) -> list[int]:
        return [self.face] * count


def play_alone(stage: Stage, seat: int, cards: Iterable[int], chance: Chance, favourite: int = -1) -> int:
    """Make the open choices and play these cards, between blank ones. Returns the work done.

    Choices are greedy. Among equals the place `favourite` comes first, and then a card with a MIX, so that
    dice pile up where they may set one off.
    """
    work = _choose(stage, chance, favourite)
    for card in cards:
        play_blanks(stage, seat)
        stage.play(card, chance)
        work += _choose(stage, chance, favourite) + play_work(stage)
    return work


def play_blanks(stage: Stage, seat: int) -> None:
    """Until it is that seat's turn."""
    while stage.turn != seat:
        stage.cards.append(BLANK)
        stage.dice.append(BLANK_DICE)
        stage.rolls.append(0)


def cut_short(stage: Stage) -> None:
    """Drop the rest of the card's chain. A deck may ask thousands of choices of one card."""
    stage.choices, stage.queue = (), ()


def play_work(stage: Stage) -> int:
    """The work of the card just played, in a unit that is about one choice weighed."""
    return 2 + len(stage.cards[-1].steps) + 3 * stage.fired + sum(map(len, stage.dice)) // 24


def choice_work(stage: Stage) -> int:
    """The work of weighing the open choices. Each looks at a card's dice, once for every destination."""
    ends = len(stage.places(stage.step.destination, stage.source)) if stage.step.destination else 1
    dice = max([len(stage.dice[place]) for place, _ in stage.choices])
    return (
        1
        + len(stage.choices)
        * (ends if stage.target is None or stage.choices[0][1] else 1)
        * (12 + dice)
        // 15
    )


def lead(pips: list[float] | list[int], seat: int) -> float:
    """Over the rivals' mean and over their best alike: at a large table the leader matters most."""
    rivals = pips[:seat] + pips[seat + 1 :]
    return pips[seat] - (max(rivals) + sum(rivals) / len(rivals)) / 2


def _choose(stage: Stage, chance: Chance, favourite: int) -> int:
    def appeal(choice: Choice) -> tuple[float, bool, bool]:
        return choice_gain(stage, choice), choice[0] == favourite, bool(stage.cards[choice[0]].on_mix)

    work = 0
    while choices := stage.choices:
        if (more := work + choice_work(stage)) > MOST_CARD_WORK * stage.players:
            cut_short(stage)
        else:
            stage.choose(max(choices, key=appeal), chance)
            work = more
    return work
