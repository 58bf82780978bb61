"""The match in words and pictures."""

from collections.abc import Iterable, Sequence

from arena.core import Action, Event, Piece, Row, Scene, Seat, View
from arena.core.scene import Mark, Tone
from arena.core.text import counted
from arena.games.dicy_cards.cards import CARDS, DICE_COUNT, TARGET_SCORE, Effect

_TONES: dict[Effect | None, Tone] = {None: "green", "freeze": "purple", "thaw": "orange"}
_CARD_NEWS = {"spend": "spent", "freeze": "froze", "thaw": "thawed"}
_BETWEEN_TURNS = "between turns"  # A phase that is only drawn.
GUIDE = {
    "The race": f"The round in which someone reaches {TARGET_SCORE} points is the last. The most points win, "
    "and then the most active cards.",
    "Scoring": "A turn starts with six dice. Scoring takes the points of one active card that they fit, and "
    "freezes that card.",
    "Rerolling": "Freezing an active card pays for throwing any of the dice again.",
    "Frozen": "A frozen card can neither score nor pay for a reroll until it thaws. Scoring some cards makes "
    "rivals freeze or thaw one of theirs.",
    "Skipping": "A skip scores nothing, and thaws all of that seat's cards. Every other seat thaws one.",
}


def describe_event(event: Event, names: Sequence[str]) -> str:
    who = names[event["seat"]] if "seat" in event else ""
    match event["type"]:
        case "cards":
            lines = (f"  {name}: {CARDS[name].text}" for name in event["cards"])
            return "\n".join([f"The race is to {TARGET_SCORE} points. Everyone has these cards:", *lines])
        case "roll":
            heading = f"Round {event['round']}\n" if event["seat"] == 0 else ""
            return f"{heading}{who} rolls {_faces(event['dice'])}."
        case "spend":
            return f"{who} freezes {event['card']} to reroll."
        case "reroll":
            return f"{who} throws {_faces(event['thrown'])} again and has {_faces(event['dice'])}."
        case "score":
            return _describe_score(event, who)
        case "skip":
            return f"{who} skips and thaws every card."
        case "freeze" | "thaw":
            return f"{who} must {event['type']} a card: {event['card']}."
        case "finish":
            return _describe_finish(event, names)
    return ""


def describe_decision(decision: str, view: View) -> str:
    if decision == "turn":
        last = " This is your last turn." if max(view["scores"]) >= TARGET_SCORE else ""
        return f"You have {_faces(view['dice'])}.{last} Score, reroll or skip?"
    if decision == "reroll":
        return f"Which of {_faces(view['dice'])} do you throw again?"
    return f"You must {decision} a card. Which?"


def describe_action(decision: str, action: Action, view: View) -> str:
    if decision == "reroll":
        kept = list(view["dice"])
        for face in action["dice"]:
            kept.remove(face)
        return f"Throw {_faces(action['dice'])}, keep {_faces(kept)}" if kept else "Throw all six"
    if decision != "turn":
        return f"{decision.capitalize()} {action['card']}"
    if action["do"] == "skip":
        return "Skip: thaw all your cards; every other player thaws one"
    card = CARDS[action["card"]]
    if action["do"] == "reroll":
        last = " (your last card: you must then skip)" if len(view["active"][view["seat"]]) == 1 else ""
        return f"Reroll by freezing {card.name}{last}"
    effect = f"; {card.side_effect}" if card.effect else ""
    return f"Score {action['points']} with {card.name} ({_faces(card.take(tuple(view['dice'])))}){effect}"


def draw(view: View, events: Sequence[Event], names: Sequence[str]) -> Scene:
    if view["phase"] == "over":
        stage = f"finished after {counted(view['round'], 'round')}"
    else:
        stage = f"round {view['round']}" + (", the last" if max(view["scores"]) >= TARGET_SCORE else "")
    dice = tuple(Piece("die", dice=(face,), key=f"die {face}") for face in view["dice"])
    rows = [Row("Dice", dice, _dice_note(view, names), ground="felt")]
    for seat, name in sorted(enumerate(names), key=lambda each: each[0] != view["seat"]):  # The viewer first.
        news = _news(seat, events)
        cards = tuple(_card(card, seat, view, news.get(card, "")) for card in view["cards"])
        skipped = any(event["type"] == "skip" and event["seat"] == seat for event in events)
        note = counted(view["scores"][seat], "point") + (", skipped" if skipped else "")
        rows.append(Row(name, cards, note, seat, aligned=True))
    return Scene(f"Dicy Cards: {stage}", tuple(rows))


def keys(decision: str, action: Action, view: View) -> list[str]:
    dice = action.get("dice", ())
    if action.get("do") == "score":
        dice = CARDS[action["card"]].take(tuple(view["dice"]))
    cards = [f"{view['seat']} {action['card']}"] if "card" in action else []
    return [*(f"die {face}" for face in dice), *cards]


def view_after(view: View, event: Event) -> View | None:
    """A turn's end, with its dice still on the table."""
    kind = event["type"]
    if kind not in ("score", "skip", "freeze", "thaw"):
        return None
    seat, scores, active = event["seat"], list(view["scores"]), list(view["active"])
    scores[seat] = event.get("total", scores[seat])
    active[seat] = view["cards"] if kind == "skip" else sorted({*active[seat]} ^ {event["card"]})
    return {**view, "scores": scores, "active": active, "phase": _BETWEEN_TURNS, "affected": ()}


def _faces(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))


def _describe_score(event: Event, who: str) -> str:
    text = f"{who} scores {event['points']} with {event['card']} and has {event['total']}."
    return text + (" This round is the last." if event["total"] >= TARGET_SCORE else "")


def _describe_finish(event: Event, names: Sequence[str]) -> str:
    winners = [name for name, rank in zip(names, event["ranks"], strict=True) if rank == 0]
    best = max(event["scores"])
    verdict = f"{winners[0]} wins" if len(winners) == 1 else f"{' and '.join(winners)} share the win"
    tie_break = ", on active cards" if event["scores"].count(best) > len(winners) else ""
    limit = f"The match stops at the limit of {event['round']} rounds. " if best < TARGET_SCORE else ""
    return f"{limit}{verdict} with {counted(best, 'point')}{tie_break}."


def _dice_note(view: View, names: Sequence[str]) -> str:
    if view["phase"] == "over":
        return "the last roll"
    if view["phase"] == _BETWEEN_TURNS:
        return f"as {names[view['turn']]} left them"
    if view["affected"]:
        return f"{names[view['affected'][0]]} must {view['phase']} a card"
    if view["phase"] == "reroll":
        return f"{names[view['turn']]} picks 1 to {DICE_COUNT} to throw again"
    rerolls = f", after {counted(view['rerolls'], 'reroll')}" if view["rerolls"] else ""
    return f"{names[view['turn']]} to play{rerolls}"


def _news(seat: Seat, events: Sequence[Event]) -> dict[str, str]:
    """What last happened to each of the seat's cards."""
    news: dict[str, str] = {}
    for event in events:
        if event.get("seat") != seat:
            continue
        if event["type"] == "skip":
            news.clear()
        elif "card" in event:
            news[event["card"]] = _CARD_NEWS.get(event["type"]) or f"+{event['points']}"
    return news


def _card(name: str, seat: Seat, view: View, badge: str) -> Piece:
    card = CARDS[name]
    mark: Mark = "none"
    if name not in view["active"][seat]:
        subtitle, mark = "frozen", "frozen"
    elif seat == view["turn"] and view["phase"] in ("turn", "reroll"):
        points = card.points(view["dice"])
        subtitle, mark = (f"worth {points}", "lit") if points else ("no score", "none")
    else:
        subtitle = "active"
    return Piece(
        "card",
        name,
        subtitle,
        _TONES[card.effect],
        badge=badge,
        mark=mark,
        help=card.text,
        key=f"{seat} {name}",
    )
