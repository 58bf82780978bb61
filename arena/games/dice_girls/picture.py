"""Dice Girls as a Scene."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from arena.core import Action, Event, Piece, Row, Scene, Seat, View
from arena.core.scene import Tone
from arena.core.text import counted
from arena.games.dice_girls.cards import CARDS_PLAYED, FACE_UP, HAND_SIZE, TEAMS, without
from arena.games.dice_girls.presentation import Deck, icon_words, mix_numbers

_TONES: Mapping[str, Tone] = {"Cute": "pink", "Cool": "blue", "Passion": "orange"}
_GAP, _BACK = Piece("gap"), Piece("back")

News = Mapping[tuple[Seat, int], str]  # A badge, by seat and card.


def draw(deck: Deck, view: View, events: Sequence[Event], names: Sequence[str]) -> Scene:
    if "teams" in view and not any(view["hands"]):
        return _between_sets(deck, view, names)
    if view.get("pack"):
        pack = Row(
            "Pack",
            tuple(_card(deck, card, _key("draft", view["seat"], card)) for card in view["pack"]),
            ground="felt",
        )
        return Scene("Dice Girls: the draft", (pack, *_hands(deck, view, names)))
    news = _news(events)
    if view["resolving"]:
        place = view["resolving"]["seat"], view["ability"]
        news[place] = "MIX!" if "mix" in deck[place[1]]["ability"][view["resolving"]["step"]] else "choosing"
    rows = [*_table(deck, view["table"], news, names, view["seat"]), *_hands(deck, view, names)]
    if "teams" not in view:
        return Scene("Dice Girls", tuple(rows))
    for seat, used in enumerate(view["used"]):
        rows += [
            _team(deck, view, seat, team, names)._replace(aside=True)
            for team in range(TEAMS)
            if team not in used
        ]
    return Scene(f"Dice Girls: set {view['set'] + 1} of {TEAMS}", (_scores(view, names), *rows))


def draw_event(deck: Deck, event: Event, names: Sequence[str], viewer: Seat | None) -> Scene | None:
    """A set's last position, which is cleared in the step that ends it. The third stays in the view."""
    if event["type"] != "set-end" or event["set"] == TEAMS - 1:
        return None
    rows = _table(deck, event["table"], {}, names, viewer)
    totals = tuple(Piece("token", str(pips), name) for name, pips in zip(names, event["total"], strict=True))
    return Scene(f"Dice Girls: the end of set {event['set'] + 1}", (*rows, Row("Pips so far", totals)))


def keys(deck: Deck, decision: str, action: Action, view: View) -> list[str | Piece]:
    if decision == "team":
        return [f"team {action['team']}"]
    if decision == "target":
        return [_key("table", action["seat"], action["card"])]
    key = _key(decision, view["seat"], action["card"])
    return [_card(deck, action["card"], key) if decision == "pick" else key]


def view_after(view: View, event: Event) -> View | None:
    """The table after one event of a card's play, so that a chain can be followed."""
    if event["type"] not in ("play", "mix") and "dice" not in event:
        return None
    table, hands = [list(row) for row in view["table"]], list(view["hands"])

    def change(place: Mapping[str, Any], gone: Sequence[int], come: Sequence[int]) -> None:
        row = table[place["seat"]]
        index = [played["card"] for played in row].index(place["card"])
        row[index] = {**row[index], "dice": sorted([*without(tuple(row[index]["dice"]), gone), *come])}

    if event["type"] == "play":
        hands[event["seat"]] = hand = list(hands[event["seat"]])
        hand.remove(event["card"] if event["card"] in hand else None)
        table[event["seat"]].append({"card": event["card"], "dice": ()})
    elif event["type"] in ("roll", "add"):
        change(event, (), event["dice"])
    elif "dice" in event:
        change(event, event["dice"], event.get("new", ()))
        if "to" in event:
            change(event["to"], (), event["dice"])
    return {**view, "table": table, "hands": hands, "resolving": None}


def _key(place: str, seat: Seat | None, card: int | None) -> str:
    return f"{place} {seat} {card}"


def _between_sets(deck: Deck, view: View, names: Sequence[str]) -> Scene:
    teams = [_team(deck, view, seat, team, names) for seat in range(len(names)) for team in range(TEAMS)]
    if len(view["teams"][0][-1]) < HAND_SIZE:
        own = [row for row in teams if view["seat"] in (None, row.seat)]
        return Scene("Dice Girls: building teams", tuple(own))
    return Scene(f"Dice Girls: choosing teams for set {view['set'] + 1}", (_scores(view, names), *teams))


def _scores(view: View, names: Sequence[str]) -> Row:
    sets = [Piece("token", _versus(result["pips"])) for result in view["results"]]
    if len(view["used"][0]) > len(sets):
        sets.append(Piece("token", _versus(map(_pips, view["table"])), badge="now", mark="lit"))
    sets += [Piece("token", "-")] * (TEAMS - len(sets))
    pieces = tuple(piece._replace(subtitle=f"set {number}") for number, piece in enumerate(sets, 1))
    return Row(_versus(names), pieces, f"points {_versus(view['points'])}", aligned=True)


def _versus(values: Iterable[object]) -> str:
    return " v ".join(map(str, values))


def _table(
    deck: Deck, table: Sequence[Any], news: News, names: Sequence[str], viewer: Seat | None
) -> Iterator[Row]:
    """The viewer's last, next to their hand."""
    for seat, row in sorted(enumerate(table), key=lambda each: each[0] == viewer):
        pieces = []
        for played in row:
            badge = news.get((seat, played["card"]), "")
            piece = _card(deck, played["card"], _key("table", seat, played["card"]), on_table=True)
            piece = piece._replace(dice=tuple(played["dice"]))
            pieces.append(piece._replace(badge=badge, mark="lit") if badge else piece)
        pieces += [_GAP] * (CARDS_PLAYED - len(pieces))
        yield Row(f"{names[seat]}: table", tuple(pieces), counted(_pips(row), "pip"), seat, ground="felt")


def _hands(deck: Deck, view: View, names: Sequence[str]) -> Iterator[Row]:
    """The viewer's first, next to the table."""
    for seat, hand in sorted(enumerate(view["hands"]), key=lambda each: each[0] != view["seat"]):
        note = f"team {view['used'][seat][-1] + 1}" if "used" in view else ""
        pieces = tuple(_card(deck, card, _key("play", seat, card)) for card in hand)
        yield Row(f"{names[seat]}: hand", pieces, note, seat)


def _team(deck: Deck, view: View, seat: Seat, team: int, names: Sequence[str]) -> Row:
    used, pieces = view["used"][seat], []
    is_building = len(view["teams"][seat][-1]) < HAND_SIZE
    for place, card in enumerate(view["teams"][seat][team]):
        key = _key("pick", seat, card) if is_building else f"team {team}"
        piece = _card(deck, card, key if seat == view["seat"] else "")
        if team in used:
            piece = piece._replace(mark="spent")
        elif card is not None and place >= FACE_UP:
            piece = piece._replace(badge="face down")
        pieces.append(piece)
    pieces += [_GAP] * (HAND_SIZE - len(pieces))
    note = f"played in set {used.index(team) + 1}" if team in used else ""
    return Row(f"{names[seat]}: team {team + 1}", tuple(pieces), note, seat)


def _card(deck: Deck, card_id: int | None, key: str, on_table: bool = False) -> Piece:
    if card_id is None:
        return _BACK
    card = deck[card_id]
    # Once a card is played, the number that fires it matters more than its icon.
    mixes = "/".join(map(str, mix_numbers(card)))
    detail = (mixes and f"MIX {mixes}") if on_table else icon_words(card)
    subtitle = f"{card['attribute']}, {detail}" if detail else card["attribute"]
    help_ = card["text"] + f" (Icon: {icon_words(card)}.)" * on_table
    return Piece("card", card["name"], subtitle, _TONES[card["attribute"]], help=help_, key=key)


def _news(events: Sequence[Event]) -> dict[tuple[Seat, int], str]:
    """What has just happened to each card: MIX, or else being played, or else its change in pips."""
    changes: dict[tuple[Seat, int], int] = {}
    badges: dict[tuple[Seat, int], str] = {}
    for event in events:
        kind = event["type"]
        if kind == "set":
            changes.clear()
            badges.clear()
        elif kind in ("play", "mix"):
            badges[event["seat"], event["card"]] = "MIX!" if kind == "mix" else "new"
        elif "dice" in event:
            pips, place = sum(event["dice"]), (event["seat"], event["card"])
            change = pips if kind in ("roll", "add") else sum(event.get("new", ())) - pips
            changes[place] = changes.get(place, 0) + change
            if "to" in event:
                end = event["to"]["seat"], event["to"]["card"]
                changes[end] = changes.get(end, 0) + pips
    return {place: f"{change:+}" for place, change in changes.items()} | badges


def _pips(row: Sequence[Any]) -> int:
    return sum(sum(played["dice"]) for played in row)
