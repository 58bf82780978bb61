"""FIKA in words, for people."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from arena.core import Action, Event, View
from arena.core.text import counted
from arena.games.fika.cards import COINS, NUMBER, SLOTS, SUIT, TIPS_TO_WIN, Card
from arena.games.fika.scoring import CafeScore, score_round, tie_break

EFFECT_TEXT = {
    1: "exchange a supply card with a card in either cafe",
    2: "exchange one of your cafe cards with the card facing it",
    3: "take a group's card, then put any hand card back",
    4: "trade 1 or 2 of your other cafe cards for 1 or 2 hand cards",
    5: "place or turn a group, three cups toward you",
    6: "swap or move cards within either cafe",
}
OBJECTIVE_TEXT = {
    1: "two neighbours share a number",
    2: "the end slots hold a 1 and a 6",
    3: "a group lies in front of it",
    4: "three neighbours share a suit",
    5: "three neighbours count up or down",
    6: "four cards share a suit",
}
GROUP_NAMES = ("group A", "group B")
GUIDE = {
    "Tips": "The cafe that earns more coins wins the round, and a tip. Two tips win the match.",
    "Cards": "Both seats reveal a card at once, and the higher is placed first. A card may use its effect "
    "as it is placed, and pays coins if its cafe meets its objective.",
    "Groups": "A group on the street is a multiplier: it triples the card on its three-cup side, and doubles "
    "the one opposite. So \N{UPWARDS ARROW}2 \N{DOWNWARDS ARROW}3 doubles the card above and triples the "
    "card below.",
    "6 as 3": "A 6 that faces a 1 counts as the best of 2, 3, 4 and 5.",
    "Tie-break": "On level coins, the cafes' cards of the strongest suit are compared from the highest down, "
    "and any card beats none. If those are level too, the next suit decides.",
}


class TieBreak(NamedTuple):
    """The suit that decided a round of level coins. The others are by seat."""

    suit: str
    held: Sequence[Sequence[int]]  # The numbers of that suit, highest first.
    deciding: Sequence[int | None]  # The first of them that differ. None: the cafe had no card left.


def card_name(card: Card | None) -> str:
    return f"{SUIT[card]} {NUMBER[card]}" if card else "a gap"


def card_help(card: Card) -> str:
    number = NUMBER[card]
    return f"May {EFFECT_TEXT[number]}. Pays {COINS[number]} if {OBJECTIVE_TEXT[number]}."


def _names(cards: Sequence[Card]) -> str:
    return ", ".join(map(card_name, cards))


def _in_slots(cards: Sequence[Card], slots: Sequence[int]) -> str:
    return " and ".join(f"{card_name(card)} (slot {slot})" for card, slot in zip(cards, slots, strict=True))


def _trade(taken: Sequence[Card], trade: Action) -> str:
    put = _in_slots([each["card"] for each in trade["put"]], [each["slot"] for each in trade["put"]])
    return f"{_in_slots(taken, trade['take'])} for {put}"


def _swap(before: Sequence[Card | None], slots: Sequence[int], ending: str) -> str:
    """`ending` makes the verb fit the sentence."""
    (left, right), (i, j) = before, slots
    if left and right:
        return f"swap{ending} {_in_slots([left, right], slots)}"
    source, target = (i, j) if left else (j, i)
    return f"move{ending} {card_name(left or right)} from slot {source} to slot {target}"


def describe_event(event: Event, names: Sequence[str]) -> str:
    kind = event["type"]
    if kind == "round_start":
        return f"Round {event['round']}: {names[event['starter']]} starts. Supply: {_names(event['supply'])}."
    if kind == "reveal":
        shown = [
            f"{names[seat]} reveals {card_name(card)}" for seat, card in enumerate(event["cards"]) if card
        ]
        if len(shown) == 1:
            return f"{shown[0]} for an extra play."
        return f"{shown[0]} and {shown[1]}: {names[event['first']]} goes first."
    if kind == "round_end":
        return _round_end(event, names)
    return "" if kind == "pass" else f"{names[event['seat']]} {_deed(event, names)}."


def _deed(event: Event, names: Sequence[str]) -> str:
    kind, seat, card = event["type"], event["seat"], event.get("card")
    owner = event.get("cafe", seat)
    cafe = "their own cafe" if owner == seat else f"the cafe of {names[owner]}"
    if kind == "hand":
        return f"is dealt {_names(event['cards'])}"
    if kind == "rank_suit":
        if len(event["suit_order"]) == 1:
            return f"names {event['suit']} the strongest suit"
        return f"names {event['suit']} second, so the suits rank {' > '.join(event['suit_order'])}"
    if kind == "place":
        return f"places {card_name(card)} in slot {event['slot']}"
    if kind == "supply":
        removed = _in_slots([event["removed"]], [event["slot"]])
        return f"replaces {removed} in {cafe} with {card_name(card)} from the supply"
    if kind == "across":
        given, taken = card_name(event["cards"][1 - seat]), card_name(event["cards"][seat])
        return f"sends {given} across the street at slot {event['slot']} and takes {taken}"
    if kind == "peek":
        return f"takes {card_name(card) if card else 'the card'} from {GROUP_NAMES[event['group']]}"
    if kind == "put_back":
        return f"puts {card_name(card) if card else 'a card'} back as {GROUP_NAMES[event['group']]}"
    if kind == "trade":
        return f"trades {_trade(event['taken'], event)}"
    if kind == "group":
        return f"sets {GROUP_NAMES[event['group']]} on space {event['slot']}, three cups their way"
    if kind == "swap":
        return f"{_swap(event['cards'][::-1], event['slots'], 's')} in {cafe}"
    return f"has a full cafe; {names[1 - seat]} gets up to two extra plays"


def counted_as(card: Card, score: CafeScore, slot: int) -> str:
    """A note for a 6 that faces a 1."""
    return "" if score.numbers[slot] == NUMBER[card] else f" as {score.numbers[slot]}"


def verdict(event: Event, names: Sequence[str]) -> str:
    """Who won a round, and how."""
    winner, coins = event["winner"], event["coins"]
    how = f"by {coins[winner]} to {coins[1 - winner]}" if coins[0] != coins[1] else "on the tie-break"
    match = ", and the match" if event["tips"][winner] == TIPS_TO_WIN else ""
    return f"{names[winner]} wins round {event['round']} {how}{match}"


def tie_break_of(event: Event) -> TieBreak | None:
    """None if the coins decided, or if every suit was level too."""
    if event["coins"][0] != event["coins"][1]:
        return None
    cafes, order = event["cafes"], event["suit_order"]
    scores = score_round(cafes, event["groups"], order).cafes
    by_seat = (tie_break(cafe, score.numbers, order) for cafe, score in zip(cafes, scores, strict=True))
    for suit, *held in zip(order, *by_seat, strict=True):
        for numbers in zip_longest(*held):
            if numbers[0] != numbers[1]:
                return TieBreak(suit, held, numbers)
    return None


def deciding_cards(event: Event) -> str:
    """What won a round of level coins, in a few words."""
    tie, winner = tie_break_of(event), event["winner"]
    if tie is None:
        return "every suit is level too, so seat 0 wins"
    beaten = tie.deciding[1 - winner]
    lacking = f"no {'further ' * bool(tie.held[1 - winner])}{tie.suit} card"
    return f"{tie.suit} {tie.deciding[winner]} beats {f'{tie.suit} {beaten}' if beaten else lacking}"


def _tie_break_line(event: Event, names: Sequence[str]) -> str:
    rule = "On level coins the strongest suit decides, from its highest card down"
    tie, order = tie_break_of(event), event["suit_order"]
    if tie is None:
        return f"{rule}; {deciding_cards(event)}."
    level = order[: order.index(tie.suit)]
    passed = f"; {' and '.join(level)} {'is' if len(level) == 1 else 'are'} level" if level else ""
    held = (
        f"{name} has {' '.join(map(str, numbers)) or 'none'}"
        for name, numbers in zip(names, tie.held, strict=True)
    )
    return f"{rule}{passed}. In {tie.suit}, {' and '.join(held)}: {deciding_cards(event)}."


def _round_end(event: Event, names: Sequence[str]) -> str:
    lines = []
    for seat, score in enumerate(score_round(event["cafes"], event["groups"], event["suit_order"]).cafes):
        cards = []
        for slot in SLOTS:
            card, pay = event["cafes"][seat][slot], score.pay[slot]
            note = counted_as(card, score, slot) if card else ""
            cards.append(card_name(card) + note + (f" (+{pay})" if pay else ""))
        lines.append(f"{names[seat]} earns {score.coins} coins: {', '.join(cards)}.")
    if event["coins"][0] == event["coins"][1]:
        lines.append(_tie_break_line(event, names))
    return "\n".join([*lines, f"{verdict(event, names)}. Tips: {event['tips'][0]} to {event['tips'][1]}."])


def describe_decision(decision: str, view: View) -> str:
    seat = view["seat"]
    if decision == "rank_suit":
        return f"Name the {'second ' if view['suit_order'] else ''}strongest suit. Strong suits win ties."
    if decision == "play":
        if view["finished"] is None:
            return "Choose a card. The higher number is placed first."
        return (
            f"Choose a card for an extra play ({view['extra_plays']} left). The other cafe is out of reach."
        )
    if decision == "place":
        return f"Where does {card_name(view['revealed'][seat])} go?"
    if decision == "put_back":
        return f"Which card goes back, face down, as {GROUP_NAMES[view['peeking']]}?"
    card = view["cafes"][seat][view["placed"]]
    return f"With {card_name(card)} you may {EFFECT_TEXT[NUMBER[card]]}."


def describe_action(decision: str, action: Action, view: View) -> str:
    if decision == "rank_suit":
        return str(action["suit"])
    if decision == "play":
        return f"{card_name(action['card'])}: {EFFECT_TEXT[NUMBER[action['card']]]}"
    if decision == "put_back":
        return card_name(action["card"])
    if decision == "place":
        facing = view["cafes"][1 - view["seat"]][action["slot"]]
        return f"slot {action['slot']}, facing {card_name(facing)}"
    return _describe_effect(action, view)


def kind_of_action(decision: str, action: Action, view: View) -> str:
    if decision == "rank_suit":
        held = sum(SUIT[card] == action["suit"] for card in view["hand"])
        return f"a suit with {counted(held, 'card')} in hand"
    if decision == "place":
        where = ("at an end", "beside an end", "in the middle")[min(action["slot"], 4 - action["slot"])]
        return f"a {NUMBER[view['revealed'][view['seat']]]} {where}"
    if decision != "effect":
        return f"a {NUMBER[action['card']]}"
    effect = {"supply": "a supply card", "across": "an exchange", "group": "a group move", "pass": "a pass"}
    where = (
        ""
        if "cafe" not in action
        else " in your cafe"
        if action["cafe"] == view["seat"]
        else " in the other cafe"
    )
    return effect.get(action["do"], f"a {action['do']}") + where


def _describe_effect(action: Action, view: View) -> str:
    kind, seat = action["do"], view["seat"]
    owner = action.get("cafe", seat)
    cafe, where = view["cafes"][owner], "in your cafe" if owner == seat else "in the other cafe"
    if kind == "supply":
        removed = _in_slots([cafe[action["slot"]]], [action["slot"]])
        return f"replace {removed} {where} with {card_name(action['card'])}"
    if kind == "across":
        slot = action["slot"]
        return (
            f"exchange your {_in_slots([cafe[slot]], [slot])} for {card_name(view['cafes'][1 - seat][slot])}"
        )
    if kind == "peek":
        card = view["groups"][action["group"]]["card"]
        return f"take {card_name(card) if card else 'the card'} from {GROUP_NAMES[action['group']]}"
    if kind == "trade":
        return f"trade {_trade([cafe[slot] for slot in action['take']], action)}"
    if kind == "group":
        name, slot = GROUP_NAMES[action["group"]], action["slot"]
        verb = "turn" if view["groups"][action["group"]]["slot"] == slot else "put"
        return f"{verb} {name} on space {slot}, three cups toward {card_name(cafe[slot])} in your cafe"
    if kind == "swap":
        return f"{_swap([cafe[slot] for slot in action['slots']], action['slots'], '')} {where}"
    return "pass"
