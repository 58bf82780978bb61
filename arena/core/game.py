"""The one interface that every game implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from random import Random
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Self

from arena.core.chance import Chance, RandomChance
from arena.core.encoding import Encoding
from arena.core.errors import ArenaError
from arena.core.events import EventLog
from arena.core.scene import Piece, Scene, in_words, plain_scene
from arena.core.values import Action, Event, Seat, View


class Decision(NamedTuple):
    name: str
    legal: Sequence[Action]  # A list or tuple, never empty. Its order is part of the rules version.


class Outcome(NamedTuple):
    ranks: Sequence[int]  # By seat: how many seats did better.
    scores: Sequence[int]
    details: Mapping[str, Any] | None = None  # Plain JSON to keep with the match's record.


def ranks_of(merits: Sequence[Any]) -> list[int]:
    """Ranks from one comparable value a seat, where more is better."""
    return [sum(other > merit for other in merits) for merit in merits]


class Variant(NamedTuple):
    summary: str
    players: Sequence[int]


class Option(NamedTuple):
    summary: str
    default: str
    choices: Sequence[str] = ()  # Empty: any text, which `Game.prepare` checks.
    variants: Sequence[str] = ()  # Empty: all.


class GameInfo(NamedTuple):
    name: str
    title: str
    rules_version: int
    variants: Mapping[str, Variant]  # The first is the default.
    options: Mapping[str, Option] = MappingProxyType({})
    credit: str = ""


class Shortcut(NamedTuple):
    """A ready-made answer to a series of one seat's decisions, for a person."""

    label: str
    actions: Sequence[Action]


class GameCommand(NamedTuple):
    """`arena GAME NAME ...`. The function's parameters are the arguments, and it returns what to print."""

    name: str
    run: Callable[..., str]


class State(ABC):
    """A position. It holds no seed, so a clone cannot see the future."""

    __slots__ = ()

    @abstractmethod
    def pending(self) -> Mapping[Seat, Decision]:
        """Who must choose now, in seat order. Several seats: simultaneous. None: the match is over."""

    @abstractmethod
    def apply(self, actions: Mapping[Seat, Action], chance: Chance, log: EventLog | None) -> None:
        """Play one legal action for every pending seat. Without a log, build no events."""

    @abstractmethod
    def view(self, seat: Seat | None) -> View:
        """All that `seat` may know, sharing nothing changeable with the state. None sees everything."""

    @abstractmethod
    def outcome(self) -> Outcome:
        """The result as things stand, at any time."""

    @abstractmethod
    def clone(self) -> Self:
        """An independent copy."""

    def scrambled(self, seat: Seat, rng: Random) -> Self:
        """A copy with all that `seat` does not know redrawn. A game with secrets overrides this."""
        return self.clone()

    def play_out(self, rng: Random) -> None:
        """Play to the end, choosing evenly among the legal actions. Override only to go faster."""
        chance, random = RandomChance(rng), rng.random
        while pending := self.pending():
            actions = {seat: legal[int(random() * len(legal))] for seat, (_, legal) in pending.items()}
            self.apply(actions, chance, None)


class Game(ABC):
    """The rules of one table, built from what `hello` carries."""

    info: ClassVar[GameInfo]
    commands: ClassVar[Sequence[GameCommand]] = ()

    def __init__(
        self, variant: str, players: int, options: Mapping[str, str], setup: Mapping[str, Any]
    ) -> None:
        self.variant = variant
        self.players = players
        self.options = options
        self.setup = setup

    @classmethod
    def prepare(
        cls, variant: str, players: int, options: Mapping[str, str]
    ) -> tuple[Mapping[str, str], Mapping[str, Any]]:
        """Turn the user's options into the table's options and setup, reading any file once.

        Raises UsageError for a bad value.
        """
        return options, {}

    @classmethod
    def with_rules(cls, rules_version: int) -> type["Game"]:
        """The class that replays matches of a rules version. Override it when the version is raised."""
        if rules_version != cls.info.rules_version:
            raise ArenaError(
                f"these matches need rules version {rules_version} of {cls.info.name}, and version "
                f"{cls.info.rules_version} is installed; install the release that played them"
            )
        return cls

    @classmethod
    def encoding_class(cls) -> type[Encoding] | None:
        """What turns this game into numbers for `arena.rl`. None: it cannot be learnt there."""
        return None

    @abstractmethod
    def start(self, chance: Chance, log: EventLog | None) -> State:
        """Deal a new match."""

    @abstractmethod
    def imagine(self, decision: str, view: View, rng: Random) -> State:
        """A world that fits the view of a seat that is being asked `decision`."""

    def step_cost(self) -> float:
        """About how many lines of Python one step of `play_out` runs at this table.

        Searching bots budget by it, so a new figure changes their play. Declare it, and never measure it.
        """
        return 100.0

    def describe_setup(self) -> str:
        """What this table's `setup` adds to the rules, such as its cards, as Markdown."""
        return "\n".join(f"- {key}: {in_words(value)}" for key, value in self.setup.items())

    def describe_event(self, event: Event, names: Sequence[str]) -> str:
        """The event as one or more lines of text. Empty: not worth telling. `names` is by seat."""
        fields = {key: value for key, value in event.items() if key != "type"}
        seat = fields.pop("seat") if fields.get("seat") in range(len(names)) else None
        subject = "" if seat is None else f"{names[seat]}: "
        return f"{subject}{event['type']} {in_words(fields)}".strip()

    def describe_decision(self, decision: str, view: View) -> str:
        """The question to put to a person."""
        return f"Your decision: {decision}"

    def describe_action(self, decision: str, action: Action, view: View) -> str:
        """One choice in words, for the seat whose view this is."""
        return in_words(action)

    def kind_of_action(self, decision: str, action: Action, view: View) -> str:
        """A few words that like actions share in any position. A review groups mistakes by them."""
        return in_words(action)

    def shortcuts(self, decision: str, view: View) -> Sequence[Shortcut]:
        """Ready-made answers that start with this decision."""
        return ()

    def keys(self, decision: str, action: Action, view: View) -> Sequence[str | Piece]:
        """The keys of the pieces that a person touches, in any order, for this action. Empty: it is a button.

        A whole Piece is one that `draw` does not show. It is laid out beside the table.
        """
        return ()

    def view_after(self, view: View, event: Event) -> View | None:
        """A view to draw in the middle of a step: this one, changed by the event. None: no picture."""
        return None

    def draw(self, view: View, events: Sequence[Event], names: Sequence[str]) -> Scene:
        """The table as this view shows it, just after `events`."""
        return plain_scene(self.info.title, view)

    def draw_event(self, event: Event, names: Sequence[str]) -> Scene | None:
        """A picture for a moment that no view shows, such as a round scored and cleared in one step."""
        return None

    def draw_event_for(self, viewer: Seat | None, event: Event, names: Sequence[str]) -> Scene | None:
        """The same picture from one seat's side. Override it if `draw` turns the table to the viewer."""
        return self.draw_event(event, names)

    def guide(self) -> Mapping[str, str]:
        """A sentence or two on each term that someone who watches a match must know."""
        return {}
