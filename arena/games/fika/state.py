"""The course of a match: who decides what, and what each seat sees."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any, Self

from arena.core import Action, Chance, Decision, EventLog, Outcome, RandomChance, Seat, State, View, ranks_of
from arena.games.fika.actions import CARD_ACTIONS, PLACE_BY_FILLED, suit_decision
from arena.games.fika.board import EFFECTS, NOTHING_KNOWN, Board
from arena.games.fika.cards import CARDS, EXTRA_PLAYS, FULL, SUITS, TIPS_TO_WIN, Card, leader
from arena.games.fika.scoring import score_round

OVER = "over"


class FikaState(State):
    """`phase` is the name of the pending decision, or OVER."""

    __slots__ = (
        "active",
        "board",
        "extra_plays",
        "finished",
        "peeking",
        "phase",
        "placed",
        "revealed",
        "round",
        "suit_order",
        "tips",
    )

    def __init__(self, board: Board) -> None:
        self.round = 1
        self.tips = [0, 0]
        self._lay_out(board, starter=0)

    def _lay_out(self, board: Board, starter: Seat) -> None:
        self.board = board
        self.phase = "rank_suit"
        self.active = starter  # Means nothing while both seats choose a card.
        self.suit_order: list[str] = []
        self.revealed: list[Card | None] = [None, None]
        self.placed: int | None = None
        self.peeking: int | None = None
        self.finished: Seat | None = None
        self.extra_plays = 0

    @classmethod
    def dealt(cls, chance: Chance, log: EventLog | None) -> Self:
        state = cls(Board(chance.shuffled(CARDS, "deal", 1)))
        if log:
            state._tell_deal(log)
        return state

    def clone(self) -> Self:
        copy = object.__new__(type(self))
        copy.round = self.round
        copy.tips = self.tips[:]
        copy.board = self.board.clone()
        copy.phase = self.phase
        copy.active = self.active
        copy.suit_order = self.suit_order[:]
        copy.revealed = self.revealed[:]
        copy.placed = self.placed
        copy.peeking = self.peeking
        copy.finished = self.finished
        copy.extra_plays = self.extra_plays
        return copy

    def outcome(self) -> Outcome:
        return Outcome(ranks_of(self.tips), self.tips[:])

    def pending(self) -> Mapping[Seat, Decision]:
        phase, seat, board = self.phase, self.active, self.board
        if phase == "place":
            return {seat: PLACE_BY_FILLED[board.filled[seat]]}
        if phase == "effect":
            assert self.placed is not None
            card = board.cafes[seat][self.placed]
            assert card
            return {seat: Decision(phase, board.effects(seat, card, self.placed, self.finished is not None))}
        if phase == "play" and self.finished is None:
            return {
                0: Decision(phase, [CARD_ACTIONS[card] for card in board.hands[0]]),
                1: Decision(phase, [CARD_ACTIONS[card] for card in board.hands[1]]),
            }
        if phase == "rank_suit":
            return {seat: suit_decision(*self.suit_order)}
        if phase == OVER:
            return {}
        return {seat: Decision(phase, [CARD_ACTIONS[card] for card in board.hands[seat]])}

    def apply(self, actions: Mapping[Seat, Action], chance: Chance, log: EventLog | None) -> None:
        phase, seat = self.phase, self.active
        if phase == "place":
            self._place(seat, actions[seat]["slot"], log)
        elif phase == "effect":
            action = actions[seat]
            EFFECTS[action["do"]](self.board, seat, action, log)
            if action["do"] == "peek":
                self.phase, self.peeking = "put_back", action["group"]
            else:
                self._end_play(chance, log)
        elif phase == "play":
            self._reveal(actions, log)
        elif phase == "put_back":
            assert self.peeking is not None
            self.board.put_back(seat, self.peeking, actions[seat]["card"], log)
            self.peeking = None
            self._end_play(chance, log)
        else:
            self._rank_suit(seat, actions[seat]["suit"], log)

    def _rank_suit(self, seat: Seat, suit: str, log: EventLog | None) -> None:
        order = self.suit_order
        order.append(suit)
        if len(order) == 1:
            self.active = 1 - seat
        else:
            order += [last for last in SUITS if last not in order]
            self.phase = "play"
        if log:
            log.public({"type": "rank_suit", "seat": seat, "suit": suit, "suit_order": order[:]})

    def _reveal(self, actions: Mapping[Seat, Action], log: EventLog | None) -> None:
        board, revealed = self.board, self.revealed
        for seat, action in actions.items():
            revealed[seat] = action["card"]
            board.hands[seat].remove(action["card"])
        if board.knowledge.seen:
            board.knowledge = board.knowledge.after_showing(revealed)
        first, second = revealed
        if first and second:
            self.active = leader(first, second, self.suit_order)
        else:
            self.extra_plays -= 1
        self.phase = "place"
        if log:
            log.public({"type": "reveal", "cards": revealed[:], "first": self.active})

    def _place(self, seat: Seat, slot: int, log: EventLog | None) -> None:
        card, self.revealed[seat] = self.revealed[seat], None
        self.board.cafes[seat][slot] = card
        self.board.filled[seat] |= 1 << slot
        self.phase, self.placed = "effect", slot
        if log:
            log.public({"type": "place", "seat": seat, "card": card, "slot": slot})

    def _end_play(self, chance: Chance, log: EventLog | None) -> None:
        self.placed = None
        if self.revealed[1 - self.active]:
            self.phase, self.active = "place", 1 - self.active
            return
        self.phase = "play"
        filled = self.board.filled
        if FULL not in filled:
            return
        if filled[0] == filled[1] or (self.finished is not None and not self.extra_plays):
            self._end_round(chance, log)
        elif self.finished is None:
            self.finished = filled.index(FULL)
            self.active, self.extra_plays = 1 - self.finished, EXTRA_PLAYS
            if log:
                log.public({"type": "finished", "seat": self.finished})

    def _end_round(self, chance: Chance, log: EventLog | None) -> None:
        board, groups = self.board, self.board.groups()
        scores, winner = score_round(board.cafes, groups, self.suit_order)
        self.tips[winner] += 1
        if log:
            log.public(
                {
                    "type": "round_end",
                    "cafes": [board.cafes[0][:], board.cafes[1][:]],
                    "groups": groups,
                    "suit_order": self.suit_order[:],
                    "coins": [scores[0].coins, scores[1].coins],
                    "winner": winner,
                    "round": self.round,
                    "tips": self.tips[:],
                }
            )
        if self.tips[winner] == TIPS_TO_WIN:
            self.phase, self.extra_plays = OVER, 0
            return
        self.round += 1
        self._lay_out(Board(chance.shuffled(CARDS, "deal", self.round)), starter=1 - winner)
        if log:
            self._tell_deal(log)

    def _tell_deal(self, log: EventLog) -> None:
        board = self.board
        log.public(
            {"type": "round_start", "round": self.round, "starter": self.active, "supply": board.supply[:]}
        )
        for seat in (0, 1):
            log.private(seat, {"type": "hand", "seat": seat, "cards": board.hands[seat][:]})

    def play_out(self, rng: Random) -> None:
        chance, random = RandomChance(rng), rng.random
        while self.phase != OVER:
            if self.phase == "play":
                self._play_out_turns(random)
                self._end_round(chance, None)
            else:
                [(seat, (_, legal))] = self.pending().items()
                self.apply({seat: legal[int(random() * len(legal))]}, chance, None)

    def _play_out_turns(self, random: Callable[[], float]) -> None:
        """The rest of a round, from the start of a turn, without building decisions."""
        board, order = self.board, self.suit_order
        hands, filled, play = board.hands, board.filled, board.play_at_random
        board.knowledge = NOTHING_KNOWN
        while FULL not in filled:
            cards = hands[0].pop(int(random() * len(hands[0]))), hands[1].pop(int(random() * len(hands[1])))
            first = leader(cards[0], cards[1], order)
            play(first, cards[first], False, random)
            play(1 - first, cards[1 - first], False, random)
        if filled[0] != filled[1] and self.finished is None:
            self.finished, self.extra_plays = filled.index(FULL), EXTRA_PLAYS
        seat = 1 - filled.index(FULL)
        for _ in range(self.extra_plays):
            if filled[seat] != FULL:
                play(seat, hands[seat].pop(int(random() * len(hands[seat]))), True, random)

    def view(self, seat: Seat | None) -> View:
        board, phase = self.board, self.phase
        seen, (first, second) = board.knowledge
        nobody_alone = phase == OVER or (phase == "play" and self.finished is None)
        view: dict[str, Any] = {
            "seat": seat,
            "round": self.round,
            "tips": self.tips[:],
            "suit_order": self.suit_order[:],
            "hand": [] if seat is None else board.hands[seat][:],
            "cafes": [board.cafes[0][:], board.cafes[1][:]],
            "supply": board.supply[:],
            "groups": board.groups(
                board.under[0] or None if seat is None or (first and first.seat == seat) else None,
                board.under[1] or None if seat is None or (second and second.seat == seat) else None,
            ),
            "revealed": self.revealed[:],
            "placed": self.placed,
            "finished": self.finished,
            "active": None if nobody_alone else self.active,
            "extra_plays": self.extra_plays,
            "peeking": self.peeking,
            "peeked": [
                first and {"seat": first.seat, "in_seen": first.in_seen},
                second and {"seat": second.seat, "in_seen": second.in_seen},
            ],
            "seen": [{"card": c, "seat": s, "groups": list(g)} for c, s, g in seen] if seen else [],
        }
        if seat is None:
            view["hands"] = [board.hands[0][:], board.hands[1][:]]
        return view

    def scrambled(self, seat: Seat, rng: Random) -> Self:
        copy = self.clone()
        board = copy.board
        unknown = [g for g in (0, 1) if g != self.peeking and not board.knowledge.knows(seat, g)]
        copy.hide(seat, unknown, board.hands[1 - seat] + [board.under[group] for group in unknown], rng)
        return copy

    def hide(self, seat: Seat, groups: list[int], hidden: list[Card], rng: Random) -> None:
        """Share the cards hidden from `seat` between `groups` and the other hand, in a way that it allows."""
        board = self.board
        hidden = sorted(hidden)
        for group, card in zip(groups, board.knowledge.guess(groups, hidden, rng), strict=True):
            board.under[group] = card
            hidden.remove(card)
        board.hands[1 - seat] = hidden
