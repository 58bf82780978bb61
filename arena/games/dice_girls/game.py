"""Dice Girls behind the game interface."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any

from arena.core import (
    Action,
    Chance,
    Encoding,
    Event,
    EventLog,
    Game,
    GameInfo,
    Option,
    Piece,
    Scene,
    Shortcut,
    State,
    UsageError,
    Variant,
    View,
)
from arena.games.dice_girls import picture, presentation, teams
from arena.games.dice_girls.basic import Basic
from arena.games.dice_girls.cards import HAND_SIZE, Card
from arena.games.dice_girls.commands import COMMANDS
from arena.games.dice_girls.draft import Draft
from arena.games.dice_girls.stage import Stage
from arena.games.dice_girls.three_set import PICKS, ThreeSet

_STATES: Mapping[str, type[ThreeSet | Basic | Draft]] = {
    "three-set": ThreeSet,
    "basic": Basic,
    "draft": Draft,
}
# Lines over steps in sample rollouts, by variant and seats.
_STEP_COSTS = {
    "three-set": {2: 77},
    "basic": {2: 102, 3: 105, 4: 104, 5: 108, 6: 112},
    "draft": {2: 75, 3: 73},
}


class DiceGirls(Game):
    info = GameInfo(
        name="dice-girls",
        title="Dice Girls",
        rules_version=1,
        variants={
            "three-set": Variant("build three teams of six, then play a set with each", (2,)),
            "basic": Variant("play five of six hidden cards", range(2, 7)),
            "draft": Variant("pick six cards openly, then play five", (2, 3)),
        },
        options={
            "deck": Option("a deck file; `arena dice-girls deck` prints one to start from", "built-in"),
            "score": Option("what decides the match", "pips", ("pips", "sets"), ("three-set",)),
        },
        credit="A fan-made game, after the manual posted by Yaburon. The built-in deck is ours, "
        "not the published one.",
    )
    commands = COMMANDS

    def __init__(
        self, variant: str, players: int, options: Mapping[str, str], setup: Mapping[str, Any]
    ) -> None:
        super().__init__(variant, players, options, setup)
        self._deck = tuple(map(Card, setup["deck"]))
        self._card_actions = tuple({"card": card.id} for card in self._deck)

    @classmethod
    def prepare(
        cls, variant: str, players: int, options: Mapping[str, str]
    ) -> tuple[Mapping[str, str], Mapping[str, Any]]:
        from arena.games.dice_girls.deck_file import deck_hash, load_deck  # No bot needs the reader.

        deck = load_deck(options.get("deck", "built-in"))
        needed = PICKS if variant == "three-set" else HAND_SIZE * players
        if len(deck) < needed:
            raise UsageError(
                f"the deck has {len(deck)} cards, and {variant} for {players} players needs {needed}; "
                "add cards, or change --variant or --players"
            )
        return {**options, "deck": deck_hash(deck)}, {"deck": deck}

    @classmethod
    def encoding_class(cls) -> type[Encoding]:
        from arena.games.dice_girls.encoding import DiceGirlsEncoding  # Most bots never need it.

        return DiceGirlsEncoding

    def start(self, chance: Chance, log: EventLog | None) -> State:
        return self._scored(_STATES[self.variant].start(self._card_actions, self.stage(), chance, log))

    def imagine(self, decision: str, view: View, rng: Random) -> State:
        return self._scored(_STATES[self.variant].imagine(self._card_actions, self.stage(view), view, rng))

    def stage(self, view: View | None = None) -> Stage:
        """The cards in play as a view shows them, or an empty table."""
        stage = Stage(self._deck, self.players, view.get("set", 0) if view else 0)
        if view:
            stage.restore(view)
        return stage

    def step_cost(self) -> float:
        return _STEP_COSTS.get(self.variant, {}).get(self.players) or super().step_cost()

    def describe_setup(self) -> str:
        cards = "\n".join(f"- {presentation.card_line(card)}" for card in self.setup["deck"])
        return f"The deck has these {len(self._deck)} cards:\n\n{cards}"

    def describe_event(self, event: Event, names: Sequence[str]) -> str:
        return presentation.describe_event(self.setup["deck"], event, names)

    def describe_decision(self, decision: str, view: View) -> str:
        return presentation.describe_decision(self.setup["deck"], decision, view)

    def kind_of_action(self, decision: str, action: Action, view: View) -> str:
        if decision == "team":
            return f"team {action['team'] + 1}"
        owner = "" if decision != "target" else "your " if action["seat"] == view["seat"] else "a rival's "
        return f"{owner}{self.setup['deck'][action['card']]['name']}"

    def describe_action(self, decision: str, action: Action, view: View) -> str:
        return presentation.describe_action(self.setup["deck"], decision, action, view)

    def shortcuts(self, decision: str, view: View) -> Sequence[Shortcut]:
        if decision != "pick":
            return ()
        picked = [card for team in view["teams"][view["seat"]] for card in team]
        plans = self._ready_made
        if picked:
            free = [card for card in self._strongest_first if card not in picked]
            plans = {"Fill the teams with the strongest cards left": free[: PICKS - len(picked)]}
        return [Shortcut(label, [{"card": card} for card in plan]) for label, plan in plans.items()]

    def keys(self, decision: str, action: Action, view: View) -> Sequence[str | Piece]:
        return picture.keys(self.setup["deck"], decision, action, view)

    def view_after(self, view: View, event: Event) -> View | None:
        return picture.view_after(view, event)

    def draw(self, view: View, events: Sequence[Event], names: Sequence[str]) -> Scene:
        return picture.draw(self.setup["deck"], view, events, names)

    def draw_event(self, event: Event, names: Sequence[str]) -> Scene | None:
        return self.draw_event_for(None, event, names)

    def draw_event_for(self, viewer: int | None, event: Event, names: Sequence[str]) -> Scene | None:
        return picture.draw_event(self.setup["deck"], event, names, viewer)

    def guide(self) -> dict[str, str]:
        return presentation.guide(self.variant, self.options)

    @cached_property
    def _strongest_first(self) -> list[int]:
        return teams.strongest_first(self.stage())

    @cached_property
    def _ready_made(self) -> Mapping[str, list[int]]:
        return {
            "Ready-made teams: Cute, Cool and Passion": teams.by_attribute(
                self.stage(), self._strongest_first
            ),
            "Ready-made teams: the strongest cards, spread evenly": teams.spread_evenly(
                self._strongest_first
            ),
        }

    def _scored(self, state: State) -> State:
        if isinstance(state, ThreeSet):
            state.by_sets = self.options.get("score") == "sets"
        return state
