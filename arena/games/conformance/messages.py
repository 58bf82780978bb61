"""Checks of the shape of what a game hands out, and of how it presents itself."""

from collections.abc import Mapping, Sequence
from itertools import chain
from random import Random
from typing import Any, get_args

from arena.core import Decision, Event, Game, Outcome, Piece, Row, Scene, Seat, View, ranks_of
from arena.core.scene import Mark, Shape, Tone
from arena.games.conformance.findings import Breach, encode, require, require_plain, through_json
from arena.games.conformance.keys import check_keys

_ACTIONS_DESCRIBED = 12
_SHAPES, _TONES, _MARKS = get_args(Shape), get_args(Tone), get_args(Mark)


def check_pending(pending: Mapping[Seat, Decision], players: int) -> None:
    in_order = [seat for seat in range(players) if seat in pending]
    require(list(pending) == in_order, "decisions", f"pending() must give seats in order: {list(pending)}")
    for seat, decision in pending.items():
        require(isinstance(decision, Decision), "decisions", "pending() must give each seat a Decision")
        name, legal = decision
        require(isinstance(name, str), "decisions", f"the name {name!r} is not a string")
        require_plain(legal, "legal")
        require(legal, "decisions", f"seat {seat} has no legal action in {name!r}")
        require(all(isinstance(action, dict) for action in legal), "decisions", "an action must be a dict")
        require(len(set(map(encode, legal))) == len(legal), "decisions", f"{name!r} offers an action twice")


def check_view(view: View, seat: Seat | None) -> None:
    require_plain(view, "view")
    holds_seat = isinstance(view, dict) and view.get("seat", "missing") == seat
    require(holds_seat, "views", f"view({seat}) must be a dict whose `seat` is {seat}")


def check_event(event: Event) -> None:
    require_plain(event, "event")
    has_type = isinstance(event, dict) and isinstance(event.get("type"), str)
    require(has_type, "events", "an event must be a dict whose `type` is a string")


def check_outcome(outcome: Outcome, players: int) -> None:
    require(isinstance(outcome, Outcome), "outcome", "outcome() must return an Outcome")
    for name, values in ("ranks", outcome.ranks), ("scores", outcome.scores):
        whole = len(values) == players and all(type(value) is int for value in values)
        require(whole, "outcome", f"{name} must hold one integer for each seat, and is {values!r}")
    ranks = list(outcome.ranks)
    counted = ranks_of([-rank for rank in ranks])
    require(ranks == counted, "outcome", f"a rank counts the seats that did better: {counted}, not {ranks}")
    require_plain(outcome.details, "details")


def check_table_presentation(game: Game, view: View, events: Sequence[Event]) -> None:
    names = [f"Seat {seat}" for seat in range(game.players)]
    _require_scene(game.draw(view, events, names), "draw")
    for event in events:
        words: Any = game.describe_event(event, names)
        require(isinstance(words, str), "presentation", f"describe_event gave {words!r} for {event['type']}")
        if (scene := game.draw_event_for(view["seat"], event, names)) is not None:
            _require_scene(scene, "draw_event")
    for words in chain(*game.guide().items()):
        require(isinstance(words, str), "presentation", f"guide must hold only strings, not {words!r}")


def check_decision_presentation(game: Game, decision: Decision, view: View, rng: Random) -> None:
    name, legal = decision
    _require_words(game.describe_decision(name, view), "describe_decision", name)
    sample = rng.sample(legal, min(len(legal), _ACTIONS_DESCRIBED))
    for action in sample:
        _require_words(game.describe_action(name, action, view), "describe_action", name)
    check_keys(game, name, sample, view)
    for label, actions in game.shortcuts(name, view):
        opens = actions and through_json(actions[0]) in through_json(legal)
        require(opens, "presentation", f"the shortcut {label!r} does not start with a legal action")


def _require_words(words: Any, method: str, decision: str) -> None:
    require(isinstance(words, str), "presentation", f"{method} gave {words!r} in {decision!r}")


def _require_scene(scene: Any, method: str) -> None:
    require(isinstance(scene, Scene), "presentation", f"{method} must return a Scene")
    for row in scene.rows:
        require(isinstance(row, Row), "presentation", f"{method} must fill its Scene with Rows")
        for piece in row.pieces:
            if not (isinstance(piece, Piece) and _drawable(piece)):
                raise Breach(f"presentation: {method} gave {piece!r}, which cannot be drawn")


def _drawable(piece: Piece) -> bool:
    texts: tuple[Any, ...] = (piece.title, piece.subtitle, piece.badge, piece.help)
    known = piece.shape in _SHAPES and piece.tone in _TONES and piece.mark in _MARKS
    return known and all(isinstance(text, str) for text in texts)
