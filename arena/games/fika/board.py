"""The cards of one round, and the effects that move them."""

from bisect import insort
from collections.abc import Callable, Sequence
from typing import Self

from arena.core import Action, Event, EventLog
from arena.games.fika import actions
from arena.games.fika.cards import FULL, NUMBER, SLOTS_IN, Card
from arena.games.fika.knowledge import Knowledge
from arena.games.fika.shapes import Group

NOTHING_KNOWN = Knowledge()
NO_CARD = ""  # Under a group, between a peek and its put_back.


class Board:
    """Hands stay sorted, so that their order tells nothing of where a card came from."""

    __slots__ = ("cafes", "filled", "hands", "knowledge", "spaces", "supply", "triples", "under")

    def __init__(self, deck: list[Card]) -> None:
        self.hands = [sorted(deck[:6]), sorted(deck[6:12])]
        self.supply = deck[12:16]
        self.under = deck[16:]  # By group, as are the next two.
        self.spaces: tuple[int | None, int | None] = (None, None)
        self.triples: tuple[int | None, int | None] = (None, None)
        self.cafes: list[list[Card | None]] = [[None] * 5, [None] * 5]
        self.filled = [0, 0]
        self.knowledge = NOTHING_KNOWN

    def clone(self) -> Self:
        copy = object.__new__(type(self))
        copy.hands = [self.hands[0][:], self.hands[1][:]]
        copy.supply = self.supply[:]
        copy.under = self.under[:]
        copy.spaces = self.spaces
        copy.triples = self.triples
        copy.cafes = [self.cafes[0][:], self.cafes[1][:]]
        copy.filled = self.filled[:]
        copy.knowledge = self.knowledge
        return copy

    def groups(self, first: Card | None = None, second: Card | None = None) -> list[Group]:
        """The groups on the wire, showing the given cards."""
        spaces, triples = self.spaces, self.triples
        return [
            {"slot": spaces[0], "triple": triples[0], "card": first},
            {"slot": spaces[1], "triple": triples[1], "card": second},
        ]

    def effects(self, seat: int, card: Card, placed: int, alone: bool) -> Sequence[Action]:
        """The choices for a card just placed. A seat playing `alone` cannot touch the other cafe."""
        number, in_reach = NUMBER[card], self.filled
        if alone:
            in_reach = [0, in_reach[1]] if seat else [in_reach[0], 0]
        if number == 1:
            return actions.supply_actions(self.supply, in_reach)
        if number == 2:
            return actions.ACROSS_BY_FACING[in_reach[0] & in_reach[1]]
        if number == 3:
            return actions.PEEKS
        if number == 4:
            return actions.trade_actions(self.hands[seat], in_reach[seat], placed)
        if number == 5:
            return actions.group_actions(seat, self.spaces, self.triples)
        return actions.swap_actions(in_reach[0], in_reach[1])

    def exchange_with_supply(self, seat: int, action: Action, log: EventLog | None) -> None:
        card, cafe, slot = action["card"], self.cafes[action["cafe"]], action["slot"]
        removed = cafe[slot]
        assert removed
        self.supply[self.supply.index(card)] = removed
        cafe[slot] = card
        if log:
            where = {"cafe": action["cafe"], "slot": slot}
            log.public({"type": "supply", "seat": seat, "card": card, "removed": removed, **where})

    def exchange_across(self, seat: int, action: Action, log: EventLog | None) -> None:
        slot, (first, second) = action["slot"], self.cafes
        first[slot], second[slot] = second[slot], first[slot]
        if log:
            log.public({"type": "across", "seat": seat, "slot": slot, "cards": [first[slot], second[slot]]})

    def peek(self, seat: int, action: Action, log: EventLog | None) -> None:
        group, hand = action["group"], self.hands[seat]
        self.knowledge = self.knowledge.after_peek(seat, group, hand, self.under)
        card, self.under[group] = self.under[group], NO_CARD
        insort(hand, card)
        if log:
            _tell_secretly(log, "peek", seat, group, card)

    def put_back(self, seat: int, group: int, card: Card, log: EventLog | None) -> None:
        self.hands[seat].remove(card)
        self.under[group] = card
        if log:
            _tell_secretly(log, "put_back", seat, group, card)

    def trade_untracked(self, seat: int, action: Action) -> list[Card]:
        """Move the cards of a trade, without noting who saw them. Returns those taken."""
        hand, cafe = self.hands[seat], self.cafes[seat]
        taken = []
        for slot in action["take"]:
            card, cafe[slot] = cafe[slot], None
            assert card
            taken.append(card)
            insort(hand, card)
            self.filled[seat] ^= 1 << slot
        for placement in action["put"]:
            hand.remove(placement["card"])
            cafe[placement["slot"]] = placement["card"]
            self.filled[seat] |= 1 << placement["slot"]
        return taken

    def trade(self, seat: int, action: Action, log: EventLog | None) -> None:
        taken = self.trade_untracked(seat, action)
        self.knowledge = self.knowledge.after_showing(self.cafes[seat]).after_taking(seat, taken)
        if log:
            put = [{"card": placement["card"], "slot": placement["slot"]} for placement in action["put"]]
            log.public(
                {"type": "trade", "seat": seat, "take": list(action["take"]), "taken": taken, "put": put}
            )

    def move_group(self, seat: int, action: Action, log: EventLog | None) -> None:
        group, slot = action["group"], action["slot"]
        if group:
            self.spaces, self.triples = (self.spaces[0], slot), (self.triples[0], seat)
        else:
            self.spaces, self.triples = (slot, self.spaces[1]), (seat, self.triples[1])
        if log:
            log.public({"type": "group", "seat": seat, "group": group, "slot": slot})

    def swap(self, seat: int, action: Action, log: EventLog | None) -> None:
        owner, (i, j) = action["cafe"], action["slots"]
        cafe = self.cafes[owner]
        left, right = cafe[i], cafe[j]
        cafe[i], cafe[j] = right, left
        if not (left and right):
            self.filled[owner] ^= 1 << i | 1 << j
        if log:
            log.public({"type": "swap", "seat": seat, "cafe": owner, "slots": [i, j], "cards": [right, left]})

    def play_at_random(self, seat: int, card: Card, alone: bool, random: Callable[[], float]) -> None:
        """Place a revealed card and decide its effect, each evenly. This leaves `knowledge` behind."""
        empty = SLOTS_IN[FULL ^ self.filled[seat]]
        slot = empty[int(random() * len(empty))]
        self.cafes[seat][slot] = card
        self.filled[seat] |= 1 << slot
        legal = self.effects(seat, card, slot, alone)
        if not (choice := int(random() * len(legal))):
            return  # The first is always to pass.
        action = legal[choice]
        kind = action["do"]
        if kind == "peek":
            hand, group = self.hands[seat], action["group"]
            insort(hand, self.under[group])
            self.under[group] = hand.pop(int(random() * len(hand)))
        elif kind == "trade":
            self.trade_untracked(seat, action)
        else:
            EFFECTS[kind](self, seat, action, None)

    def do_nothing(self, seat: int, action: Action, log: EventLog | None) -> None:
        if log:
            log.public({"type": "pass", "seat": seat})


EFFECTS = {
    "pass": Board.do_nothing,
    "supply": Board.exchange_with_supply,
    "across": Board.exchange_across,
    "peek": Board.peek,
    "trade": Board.trade,
    "group": Board.move_group,
    "swap": Board.swap,
}


def _tell_secretly(log: EventLog, kind: str, seat: int, group: int, card: Card) -> None:
    veiled: Event = {"type": kind, "seat": seat, "group": group, "card": None}
    log.private(seat, {**veiled, "card": card}, veiled)
