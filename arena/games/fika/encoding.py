"""FIKA as numbers, with the seat's own cafe first. docs/reference/encodings.md describes the layout."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations, product

from arena.core import Action, Encoding, Feature, Seat, View
from arena.core.encoding import starts_of
from arena.games.fika.cards import CARDS, EXTRA_PLAYS, NUMBER, SLOTS, SUIT, SUITS, TIPS_TO_WIN, Card

_DECISIONS = {name: index for index, name in enumerate(("rank_suit", "play", "place", "effect", "put_back"))}
_CARD = {card: index for index, card in enumerate(CARDS)}
_SUIT = {suit: index for index, suit in enumerate(SUITS)}
_CARDS, _SLOTS, _SUITS = len(CARDS), len(SLOTS), len(SUITS)
# A card in a place is its number and its suit, so that what is learnt of one card carries over to its like.
_FACE: dict[Card | None, bytes] = {
    card: bytes(
        [*(NUMBER[card] == number for number in range(1, 7)), *(SUIT[card] == suit for suit in SUITS)]
    )
    for card in CARDS
}
_FACE[None] = bytes(6 + _SUITS)
_FACE_SIZE = len(_FACE[None])

_FEATURES = (
    Feature("decision", len(_DECISIONS)),
    Feature("hand", _CARDS),
    Feature("supply", _CARDS),
    Feature("suit_order", _SUITS * _SUITS),
    Feature("group_slot", 2 * _SLOTS),
    Feature("group_triple", 2 * 2),
    Feature("peeked", 2 * 2),
    Feature("in_seen", 2),
    Feature("peeking", 2),
    Feature("seen", 2 * _CARDS),
    Feature("seen_groups", 2 * _CARDS),
    Feature("placed", _SLOTS),
    Feature("active", 2),
    Feature("finished", 2),
    Feature("extra_plays", 1, EXTRA_PLAYS),
    Feature("tips", 2, TIPS_TO_WIN),
    Feature("cafes", 2 * _SLOTS * _FACE_SIZE),
    Feature("revealed", 2 * _FACE_SIZE),
    Feature("group_card", 2 * _FACE_SIZE),
)
(
    _,
    _HAND,
    _SUPPLY,
    _SUIT_ORDER,
    _GROUP_SLOT,
    _GROUP_TRIPLE,
    _PEEKED,
    _IN_SEEN,
    _PEEKING,
    _SEEN,
    _SEEN_GROUPS,
    _PLACED,
    _ACTIVE,
    _FINISHED,
    _EXTRA_PLAYS,
    _TIPS,
    _CAFES,
    *_LATER,
) = starts_of(_FEATURES)


class FikaEncoding(Encoding):
    version = 1

    def features(self) -> Sequence[Feature]:
        return _FEATURES

    def observe(self, decision: str | None, view: View) -> bytearray:
        seat = view["seat"]  # `other ^ seat` is 0 for this seat, and 1 for its rival.
        row = bytearray(_CAFES)
        if decision:
            row[_DECISIONS[decision]] = 1
        for card in view["hand"]:
            row[_HAND + _CARD[card]] = 1
        for card in view["supply"]:
            row[_SUPPLY + _CARD[card]] = 1
        for rank, suit in enumerate(view["suit_order"]):
            row[_SUIT_ORDER + rank * _SUITS + _SUIT[suit]] = 1
        groups, peeked = view["groups"], view["peeked"]
        for index in (0, 1):
            if (slot := groups[index]["slot"]) is not None:
                row[_GROUP_SLOT + index * _SLOTS + slot] = 1
                row[_GROUP_TRIPLE + index * 2 + (groups[index]["triple"] ^ seat)] = 1
            if peek := peeked[index]:
                row[_PEEKED + index * 2 + (peek["seat"] ^ seat)] = 1
                row[_IN_SEEN + index] = peek["in_seen"]
        for seen in view["seen"]:
            row[_SEEN + (seen["seat"] ^ seat) * _CARDS + _CARD[seen["card"]]] = 1
            for index in seen["groups"]:
                row[_SEEN_GROUPS + index * _CARDS + _CARD[seen["card"]]] = 1
        if view["peeking"] is not None:
            row[_PEEKING + view["peeking"]] = 1
        if view["placed"] is not None:
            row[_PLACED + view["placed"]] = 1
        if view["active"] is not None:
            row[_ACTIVE + (view["active"] ^ seat)] = 1
        if view["finished"] is not None:
            row[_FINISHED + (view["finished"] ^ seat)] = 1
        tips, cafes, revealed, rival = view["tips"], view["cafes"], view["revealed"], 1 - seat
        row[_EXTRA_PLAYS], row[_TIPS], row[_TIPS + 1] = view["extra_plays"], tips[seat], tips[rival]
        places = *cafes[seat], *cafes[rival], revealed[seat], revealed[rival]
        for card in (*places, groups[0]["card"], groups[1]["card"]):
            row += _FACE[card]
        return row

    def moves(self, seat: Seat) -> Sequence[tuple[str, Action]]:
        return _moves(seat)

    def numbers(self, decision: str, legal: Sequence[Action], seat: Seat) -> Sequence[int]:
        known = _numbers(seat)[decision]
        if decision == "effect":
            return [known[_effect_key(action)] for action in legal]
        field = _FIELD[decision]
        return [known[action[field]] for action in legal]


_FIELD = {"rank_suit": "suit", "play": "card", "place": "slot", "put_back": "card"}


@cache
def _moves(seat: Seat) -> list[tuple[str, Action]]:
    return [
        *(("rank_suit", {"suit": suit}) for suit in SUITS),
        *(("play", {"card": card}) for card in CARDS),
        *(("place", {"slot": slot}) for slot in SLOTS),
        *(("put_back", {"card": card}) for card in CARDS),
        *(("effect", action) for action in _effects((seat, 1 - seat))),
    ]


def _effects(cafes: tuple[Seat, Seat]) -> Iterator[Action]:
    yield {"do": "pass"}
    for cafe, slot, card in product(cafes, SLOTS, CARDS):
        yield {"do": "supply", "card": card, "cafe": cafe, "slot": slot}
    for slot in SLOTS:
        yield {"do": "across", "slot": slot}
    for group in (0, 1):
        yield {"do": "peek", "group": group}
    for group, slot in product((0, 1), SLOTS):
        yield {"do": "group", "group": group, "slot": slot}
    for cafe, slots in product(cafes, combinations(SLOTS, 2)):
        yield {"do": "swap", "cafe": cafe, "slots": list(slots)}
    for slot, cleared, card in product(SLOTS, SLOTS, CARDS):
        yield {"do": "trade", "take": sorted({slot, cleared}), "put": [{"card": card, "slot": slot}]}
    # Two cards take up whatever lies in their slots, so `take` is no choice.
    for (left, right), (first, second) in product(combinations(SLOTS, 2), permutations(CARDS, 2)):
        yield {"do": "trade", "put": [{"card": first, "slot": left}, {"card": second, "slot": right}]}


@cache
def _numbers(seat: Seat) -> dict[str, dict[object, int]]:
    numbers: dict[str, dict[object, int]] = {decision: {} for decision in _DECISIONS}
    for number, (decision, action) in enumerate(_moves(seat)):
        numbers[decision][_effect_key(action) if decision == "effect" else action[_FIELD[decision]]] = number
    return numbers


def _effect_key(action: Action) -> object:
    """Differs between any two moves."""
    do = action["do"]
    if do == "supply":
        return action["card"], action["cafe"], action["slot"]
    if do == "trade":
        put = action["put"]
        first = put[0]
        if len(put) == 2:
            return first["card"], first["slot"], put[1]["card"], put[1]["slot"]
        return do, first["card"], first["slot"], *action["take"]
    if do == "swap":
        return do, action["cafe"], *action["slots"]
    return do, action.get("group"), action.get("slot")
