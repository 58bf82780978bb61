"""The variant in which two players build three teams each and play a set with every one."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Self

from arena.core import Action, Chance, Decision, EventLog, Outcome, Seat, View, ranks_of
from arena.games.dice_girls.cards import FACE_UP, HAND_SIZE, TEAMS
from arena.games.dice_girls.stage import Stage
from arena.games.dice_girls.turns import Hand, Turns

SEATS = (0, 1)
PICKS = TEAMS * HAND_SIZE
_TEAM_ACTIONS = tuple({"team": team} for team in range(TEAMS))
_HIDDEN = (None,) * PICKS

Shown = tuple[int | None, ...]


class Result(NamedTuple):
    pips: tuple[int, ...]  # By seat, as is the next.
    played: tuple[Hand, ...]


def _in_teams(picks: Sequence[int | None]) -> tuple[Sequence[int | None], ...]:
    return picks[:HAND_SIZE], picks[HAND_SIZE : 2 * HAND_SIZE], picks[2 * HAND_SIZE :]


def _face_up(picks: Hand) -> Shown:
    return tuple([card if index % HAND_SIZE < FACE_UP else None for index, card in enumerate(picks)])


class ThreeSet(Turns):
    """`picks`, `shown` and `used` are by seat. `shown` is what the rival has seen of `picks`."""

    __slots__ = ("by_sets", "picks", "results", "shown", "used")

    def __init__(self, card_actions: Sequence[Action], stage: Stage, hands: list[Hand]) -> None:
        super().__init__(card_actions, stage, hands)
        self.by_sets = False
        self.picks: list[Hand] = [(), ()]
        self.shown: list[Shown] = [(), ()]
        self.used: list[tuple[int, ...]] = [(), ()]
        self.results: tuple[Result, ...] = ()

    @classmethod
    def start(
        cls, card_actions: Sequence[Action], stage: Stage, chance: Chance, log: EventLog | None
    ) -> Self:
        return cls(card_actions, stage, [(), ()])

    @classmethod
    def imagine(cls, card_actions: Sequence[Action], stage: Stage, view: View, rng: Random) -> Self:
        state = cls(card_actions, stage, [(), ()])
        state.used = list(map(tuple, view["used"]))
        state.results = tuple(
            Result(tuple(result["pips"]), tuple(map(tuple, result["played"]))) for result in view["results"]
        )
        for seat in SEATS:
            known = [card for team in view["teams"][seat] for card in team]
            unseen = sorted(set(range(len(stage.deck))).difference(known))
            drawn = rng.sample(unseen, known.count(None))
            state.picks[seat] = picks = tuple([drawn.pop() if card is None else card for card in known])
            state.shown[seat] = _face_up(picks) if len(picks) == PICKS else _HIDDEN[: len(picks)]
            for set_, team in enumerate(state.used[seat]):
                played = state._played(seat) if set_ == stage.set else state.results[set_].played[seat]
                for card in played:
                    state._show(seat, team, card)
            state._take_hand(seat)
        return state

    def pending(self) -> Mapping[Seat, Decision]:
        if self.hands[0]:
            return super().pending()
        if len(self.picks[0]) < PICKS:
            return {0: self._pick_decision(0), 1: self._pick_decision(1)}
        return {
            seat: Decision("team", [action for action in _TEAM_ACTIONS if action["team"] not in used])
            for seat, used in enumerate(self.used)
        }

    def apply(self, actions: Mapping[Seat, Action], chance: Chance, log: EventLog | None) -> None:
        if self.hands[0]:
            if not self.stage.choices:
                ((seat, action),) = actions.items()
                self._show(seat, self.used[seat][-1], action["card"])
            super().apply(actions, chance, log)
        elif len(self.picks[0]) < PICKS:
            self._pick(actions, log)
        else:
            self._begin_set([actions[seat]["team"] for seat in SEATS], log)

    def view(self, seat: Seat | None) -> View:
        hands: list[Sequence[int | None]] = [*self.hands]
        teams: list[Sequence[int | None]] = [*self.picks]
        if seat is not None:
            rival = 1 - seat
            teams[rival] = self.shown[rival]
            hands[rival] = self.hands[rival] and self._as_shown(rival, self.hands[rival])
        view = self._view(seat, hands, self._sets_won() if self.by_sets else self._pips())
        view["set"] = self.stage.set
        view["teams"] = (_in_teams(teams[0]), _in_teams(teams[1]))
        view["used"] = self.used[:]
        view["results"] = [{"pips": pips, "played": played} for pips, played in self.results]
        return view

    def outcome(self) -> Outcome:
        details: dict[str, Any] = {"pips": self._pips(), "sets_won": self._sets_won()}
        points = list(details["sets_won" if self.by_sets else "pips"])
        details["set_pips"] = [list(result.pips) for result in self.results]
        return Outcome(ranks_of(points), points, details)

    def clone(self) -> Self:
        twin = super().clone()
        twin.by_sets, twin.results = self.by_sets, self.results
        twin.picks, twin.shown, twin.used = self.picks[:], self.shown[:], self.used[:]
        return twin

    def scrambled(self, seat: Seat, rng: Random) -> Self:
        twin, rival = self.clone(), 1 - seat
        picks = self.picks[rival]
        seen = {*self._played(rival), *(card for result in self.results for card in result.played[rival])}
        if len(picks) == PICKS:
            seen.update(card for index, card in enumerate(picks) if index % HAND_SIZE < FACE_UP)
        pool = [card.id for card in self.stage.deck if card.id not in seen]
        rng.shuffle(pool)
        redrawn = [card if card in seen else pool.pop() for card in picks]
        for start in range(FACE_UP, len(picks), HAND_SIZE):  # The order of face-down picks is a secret too.
            face_down = redrawn[start : start + HAND_SIZE - FACE_UP]
            redrawn[start : start + len(face_down)] = rng.sample(face_down, len(face_down))
        twin.picks[rival] = tuple(redrawn)
        twin._take_hand(rival)
        return twin

    def play_out(self, rng: Random) -> None:
        random = rng.random
        if len(self.picks[0]) < PICKS:
            for seat, picks in enumerate(self.picks):
                free = [card for card in range(len(self.card_actions)) if card not in picks]
                picks += tuple([free.pop(int(random() * len(free))) for _ in range(len(picks), PICKS)])
                self.picks[seat], self.shown[seat] = picks, _face_up(picks)
        while len(self.results) < TEAMS:
            if not self.hands[0]:
                unused = [[team for team in range(TEAMS) if team not in used] for used in self.used]
                self._begin_set([teams[int(random() * len(teams))] for teams in unused], None)
            super().play_out(rng)
            for seat in SEATS:
                for card in self._played(seat):
                    self._show(seat, self.used[seat][-1], card)
            self._finish_set(None)

    def _pick_decision(self, seat: Seat) -> Decision:
        legal = list(self.card_actions)
        for card in sorted(self.picks[seat], reverse=True):
            del legal[card]
        return Decision("pick", legal)

    def _pick(self, actions: Mapping[Seat, Action], log: EventLog | None) -> None:
        count = len(self.picks[0])
        for seat in SEATS:
            card = actions[seat]["card"]
            self.picks[seat] += (card,)
            if log:
                log.private(seat, {"type": "pick", "seat": seat, "team": count // HAND_SIZE, "card": card})
        if count + 1 < PICKS:
            self.shown = [_HIDDEN[: count + 1]] * 2
            return
        self.shown = list(map(_face_up, self.picks))
        if log:
            for seat in SEATS:
                built = {"type": "teams", "seat": seat, "teams": _in_teams(self.picks[seat])}
                log.private(seat, built, {**built, "teams": _in_teams(self.shown[seat])})

    def _begin_set(self, teams: Sequence[int], log: EventLog | None) -> None:
        if log:
            log.public({"type": "set", "set": self.stage.set, "first": self.stage.first})
        for seat, team in enumerate(teams):
            self.used[seat] += (team,)
            self.hands[seat] = hand = self.picks[seat][team * HAND_SIZE : (team + 1) * HAND_SIZE]
            if log:
                chosen = {"type": "team", "seat": seat, "team": team, "cards": hand}
                log.private(seat, chosen, {**chosen, "cards": self._as_shown(seat, hand)})

    def _finish_set(self, log: EventLog | None) -> None:
        stage = self.stage
        self.results += (Result(tuple(stage.pips()), (self._played(0), self._played(1))),)
        if len(self.results) < TEAMS:
            self.stage, self.hands = Stage(stage.deck, stage.players, stage.set + 1), [(), ()]
        if log:
            totals = {"total": self._pips(), "sets_won": self._sets_won()}
            log.public(
                {"type": "set-end", "set": stage.set, "table": stage.table(), "pips": stage.pips(), **totals}
            )
        if len(self.results) == TEAMS:
            super()._finish_set(log)

    def _take_hand(self, seat: Seat) -> None:
        """Work the hand out from the team in play and the table."""
        if len(self.used[seat]) > self.stage.set:
            start, played = self.used[seat][-1] * HAND_SIZE, self._played(seat)
            team = self.picks[seat][start : start + HAND_SIZE]
            self.hands[seat] = tuple([card for card in team if card not in played])

    def _show(self, seat: Seat, team: int, card: int) -> None:
        """A played card fills its team's first gap, so that its place among the picks stays a secret."""
        shown = self.shown[seat]
        if card not in shown:
            gap = shown.index(None, team * HAND_SIZE)
            self.shown[seat] = (*shown[:gap], card, *shown[gap + 1 :])

    def _as_shown(self, seat: Seat, hand: Hand) -> list[int | None]:
        shown = self.shown[seat]
        return [card if card in shown else None for card in hand]

    def _played(self, seat: Seat) -> Hand:
        return tuple([card.id for card in self.stage.cards[(seat - self.stage.first) % 2 :: 2]])

    def _pips(self) -> list[int]:
        total = self.stage.pips()
        for (first, second), _ in self.results[: self.stage.set]:  # The last set stays on the table.
            total[0] += first
            total[1] += second
        return total

    def _sets_won(self) -> list[int]:
        return [sum([pips[seat] > pips[1 - seat] for pips, _ in self.results]) for seat in SEATS]
