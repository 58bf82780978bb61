"""FIKA as a picture: two cafes across a street, with the viewer's side nearest."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from arena.core import Action, Event, Piece, Row, Scene, Seat, View
from arena.core.scene import Tone
from arena.games.fika.cards import CARDS_A_SEAT, NUMBER, SLOTS, SUIT, SUITS, Card
from arena.games.fika.scoring import CafeScore, score_round
from arena.games.fika.shapes import Group
from arena.games.fika.words import (
    GROUP_NAMES,
    TieBreak,
    card_help,
    card_name,
    counted_as,
    deciding_cards,
    tie_break_of,
    verdict,
)

GROUP_HELP = "A group triples the card on its three-cup side and doubles the one opposite."
_OBJECTIVES = {1: "pair", 2: "ends 1 & 6", 3: "by a group", 4: "3 of a suit", 5: "run of 3", 6: "4 of a suit"}


def draw(view: View, names: Sequence[str]) -> Scene:
    near = view["seat"] or 0
    beside = [
        _group(index, group, near) for index, group in enumerate(view["groups"]) if group["slot"] is None
    ]
    rows = [
        _hand(view, 1 - near, names),
        *_street(view, near, names),
        _hand(view, near, names),
        Row("Supply", (*map(_card, view["supply"]), *beside), ground="felt"),
    ]
    ranking = f", {' > '.join(view['suit_order'])}" if view["suit_order"] else ""
    return Scene(f"FIKA, round {view['round']}{ranking}", tuple(rows))


def keys(decision: str, action: Action, view: View) -> list[str]:
    seat = view["seat"]
    if decision in ("play", "put_back"):
        return [action["card"]]
    cafe = action.get("cafe", seat)
    match action.get("do", decision):
        case "place" | "across":
            return [_slot_key(cafe, action["slot"])]
        case "supply":
            return [action["card"], _slot_key(cafe, action["slot"])]
        case "peek":
            return [GROUP_NAMES[action["group"]]]
        case "trade":
            slots = sorted({*action["take"], *(each["slot"] for each in action["put"])})
            return [*(_slot_key(cafe, slot) for slot in slots), *(each["card"] for each in action["put"])]
        case "group":
            only_turns = view["groups"][action["group"]]["slot"] == action["slot"]
            return [GROUP_NAMES[action["group"]], *[f"space {action['slot']}"] * (not only_turns)]
        case "swap":
            return [_slot_key(cafe, slot) for slot in action["slots"]]
    return []


def _slot_key(cafe: Seat, slot: int) -> str:
    return f"cafe {cafe} slot {slot}"


def draw_round_end(event: Event, names: Sequence[str], viewer: Seat | None = None) -> Scene:
    near = viewer or 0
    tips = [
        Row(names[seat], tuple([Piece("token", "tip", tone="orange")] * count), _count(count, "tip"), seat)
        for seat, count in enumerate(event["tips"])
    ]
    street = _street(event, near, names)
    if tie := tie_break_of(event):
        street = [row if row.seat is None else _with_deciding_card(row, event, tie) for row in street]
    how = f": {deciding_cards(event)}" if event["coins"][0] == event["coins"][1] else ""
    title = f"{verdict(event, names)}{how} ({' > '.join(event['suit_order'])})"
    return Scene(title, (tips[1 - near], *street, tips[near]))


def _with_deciding_card(cafe: Row, event: Event, tie: TieBreak) -> Row:
    assert cafe.seat is not None
    numbers = score_round(event["cafes"], event["groups"], event["suit_order"]).cafes[cafe.seat].numbers
    pieces = list(cafe.pieces)
    for slot, card in enumerate(event["cafes"][cafe.seat]):
        if card and (SUIT[card], numbers[slot]) == (tie.suit, tie.deciding[cafe.seat]):
            pieces[slot] = pieces[slot]._replace(subtitle=f"{tie.suit}, tie-break", mark="lit")
            break
    return cafe._replace(pieces=tuple(pieces))


def _count(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _card(card: Card) -> Piece:
    return Piece(
        "card", str(NUMBER[card]), SUIT[card], cast(Tone, SUIT[card]), help=card_help(card), key=card
    )


def _hand(view: View, seat: Seat, names: Sequence[str]) -> Row:
    revealed = view["revealed"][seat]
    if view["seat"] is None:
        pieces = [_card(card) for card in view["hands"][seat]]
    elif view["seat"] == seat:
        pieces = [_card(card) for card in view["hand"]]
    else:
        pieces = _other_hand(view, seat)
    if revealed:
        pieces.append(_card(revealed)._replace(badge="played", mark="lit"))
    return Row(f"{names[seat]}: hand", tuple(pieces), _count(view["tips"][seat], "tip"), seat)


def _other_hand(view: View, seat: Seat) -> list[Piece]:
    """Face up where the viewer saw a card go in and no peek has cast doubt on it."""
    size = CARDS_A_SEAT - sum(map(bool, [*view["cafes"][seat], view["revealed"][seat]]))
    if view["peeking"] is not None and view["active"] == seat:
        size += 1
    seen = [each for each in view["seen"] if each["seat"] == seat]
    sure = [_card(each["card"])._replace(badge="seen") for each in seen if not each["groups"]]
    doubtful = ", ".join(card_name(each["card"]) for each in seen if each["groups"])
    back = Piece("back", help=f"Either in this hand or under a group: {doubtful}." if doubtful else "")
    return sure + [back] * (size - len(sure))


def _street(table: Mapping[str, Any], near: Seat, names: Sequence[str]) -> list[Row]:
    """Both cafes as they would score now, and the groups between them."""
    scores = score_round(table["cafes"], table["groups"], table["suit_order"] or SUITS).cafes
    spaces = [Piece("gap", str(slot), key=f"space {slot}") for slot in SLOTS]
    for index, group in enumerate(table["groups"]):
        if group["slot"] is not None:
            spaces[group["slot"]] = _group(index, group, near)

    def cafe(seat: Seat) -> Row:
        pieces = tuple(
            _slot(card, slot, scores[seat])._replace(key=_slot_key(seat, slot))
            for slot, card in enumerate(table["cafes"][seat])
        )
        note = _count(scores[seat].coins, "coin") + (", finished" if table.get("finished") == seat else "")
        return Row(f"{names[seat]}: cafe", pieces, note, seat, aligned=True)

    return [cafe(1 - near), Row("Street", tuple(spaces), aligned=True, ground="street"), cafe(near)]


def _slot(card: Card | None, slot: int, score: CafeScore) -> Piece:
    if not card:
        return Piece("gap")
    objective = _OBJECTIVES[NUMBER[card]].replace(" ", "\N{NO-BREAK SPACE}")
    piece = _card(card)._replace(subtitle=f"{SUIT[card]}, {objective}")
    if change := counted_as(card, score, slot):
        piece = piece._replace(
            title=piece.title + change, help=f"{piece.help} Facing a 1, it counts{change}."
        )
    if pay := score.pay[slot]:
        piece = piece._replace(badge=f"+{pay}", mark="lit")
    return piece


def _group(index: int, group: Group, near: Seat) -> Piece:
    """On the street, the title gives the cups toward the cafe above and the one below."""
    hidden = card_name(group["card"]) if group["card"] else ""
    about = GROUP_HELP + (f" This one hides {hidden}." if hidden else "")
    name = GROUP_NAMES[index]
    if group["slot"] is None:
        return Piece("token", name, hidden or "face down", "orange", help=about, key=name)
    cups = "↑2 ↓3" if group["triple"] == near else "↑3 ↓2"
    return Piece("token", cups, name, "orange", badge=hidden, help=about, key=name)
