"""FIKA behind the one game interface."""

from collections.abc import Sequence
from random import Random

from arena.core import Action, Chance, Encoding, Event, EventLog, Game, GameInfo, Piece, Scene, Variant, View
from arena.games.fika import drawing, words
from arena.games.fika.board import NO_CARD, Board
from arena.games.fika.cards import CARDS, filled_slots
from arena.games.fika.knowledge import Knowledge, Peek, Sighting
from arena.games.fika.state import FikaState


class Fika(Game):
    info = GameInfo(
        name="fika",
        title="FIKA",
        rules_version=1,
        variants={"standard": Variant("two cafes compete for coins; two tips win", (2,))},
        credit="FIKA is by Kwibus Gamedesign. This version is unofficial.",
    )

    @classmethod
    def encoding_class(cls) -> type[Encoding]:
        from arena.games.fika.encoding import FikaEncoding  # Most bots never need it.

        return FikaEncoding

    def start(self, chance: Chance, log: EventLog | None) -> FikaState:
        return FikaState.dealt(chance, log)

    def imagine(self, decision: str, view: View, rng: Random) -> FikaState:
        seat, (first, second) = view["seat"], view["groups"]
        board = Board([])
        board.hands[seat] = list(view["hand"])
        board.supply = list(view["supply"])
        board.under = [first["card"] or NO_CARD, second["card"] or NO_CARD]
        board.spaces = first["slot"], second["slot"]
        board.triples = first["triple"], second["triple"]
        board.cafes = [list(cafe) for cafe in view["cafes"]]
        board.filled = [filled_slots(cafe) for cafe in board.cafes]
        board.knowledge = Knowledge(
            tuple(Sighting(seen["card"], seen["seat"], tuple(seen["groups"])) for seen in view["seen"]),
            tuple(peek and Peek(peek["seat"], peek["in_seen"]) for peek in view["peeked"]),
        )
        state = FikaState(board)
        state.phase, state.active = decision, seat
        state.round, state.tips = view["round"], list(view["tips"])
        state.suit_order, state.revealed = list(view["suit_order"]), list(view["revealed"])
        state.placed, state.peeking = view["placed"], view["peeking"]
        state.finished, state.extra_plays = view["finished"], view["extra_plays"]
        shown = {
            *view["hand"],
            *board.supply,
            *board.under,
            *board.cafes[0],
            *board.cafes[1],
            *state.revealed,
        }
        unknown = [group for group in (0, 1) if group != state.peeking and not board.under[group]]
        state.hide(seat, unknown, [card for card in CARDS if card not in shown], rng)
        return state

    def step_cost(self) -> float:
        return 25  # Lines over steps in sample rollouts.

    def describe_event(self, event: Event, names: Sequence[str]) -> str:
        return words.describe_event(event, names)

    def describe_decision(self, decision: str, view: View) -> str:
        return words.describe_decision(decision, view)

    def kind_of_action(self, decision: str, action: Action, view: View) -> str:
        return words.kind_of_action(decision, action, view)

    def describe_action(self, decision: str, action: Action, view: View) -> str:
        return words.describe_action(decision, action, view)

    def keys(self, decision: str, action: Action, view: View) -> Sequence[str | Piece]:
        return drawing.keys(decision, action, view)

    def draw(self, view: View, events: Sequence[Event], names: Sequence[str]) -> Scene:
        return drawing.draw(view, names)

    def draw_event(self, event: Event, names: Sequence[str]) -> Scene | None:
        return self.draw_event_for(None, event, names)

    def draw_event_for(self, viewer: int | None, event: Event, names: Sequence[str]) -> Scene | None:
        return drawing.draw_round_end(event, names, viewer) if event["type"] == "round_end" else None

    def guide(self) -> dict[str, str]:
        return words.GUIDE
