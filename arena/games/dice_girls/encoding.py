"""Dice Girls as numbers, for any deck. docs/reference/encodings.md describes the layout."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from arena.core import Action, Encoding, Feature, Seat, View
from arena.core.encoding import starts_of
from arena.games.dice_girls.cards import CARDS_PLAYED, CHAIN_CAP, FACE_UP, FACES, HAND_SIZE, TEAMS
from arena.games.dice_girls.language import MAX_STEPS

_DECISIONS = {name: index for index, name in enumerate(("pick", "team", "draft", "play", "target"))}
_ASKS = {name: index for index, name in enumerate(("target", "die", "destination"))}
_FACES = len(FACES)
# A deck can pile up any number of dice. Counts stop at these, which leaves room for all but freak tables.
_MOST_DICE = 24
_MOST_OF_A_FACE = 12
_MOST_PIPS = 120
_MOST_POINTS = 255
_MOST_LEAD = 100


class DiceGirlsEncoding(Encoding):
    version = 1

    def __init__(
        self, variant: str, players: int, options: Mapping[str, str], setup: Mapping[str, Any]
    ) -> None:
        super().__init__(variant, players, options, setup)
        self._cards = len(setup["deck"])
        self._by_sets = options.get("score") == "sets"
        features = self.features()
        *starts, self._length = starts_of(features)
        self._at = {feature.name: start for feature, start in zip(features, starts, strict=True)}
        # By the observing seat: how many places after it each seat sits.
        self._sides = [[(other - seat) % players for other in range(players)] for seat in range(players)]
        self._on_table = self._shares("points", "hand_sizes", "hands", "table", "dice", "pips", "faces")
        self._of_teams = self._shares("teams", "used", "set_pips", "played") if "teams" in self._at else []

    def _shares(self, *names: str) -> list[list[tuple[int, ...]]]:
        """By the observing seat: each seat, with where its share of each of these features starts."""
        sizes = {name: size // self.players for name, size, _ in self.features()}
        return [
            [
                (other, *(self._at[name] + side * sizes[name] for name in names))
                for other, side in enumerate(sides)
            ]
            for sides in self._sides
        ]

    def features(self) -> Sequence[Feature]:
        players, cards, places = self.players, self._cards, self.players * CARDS_PLAYED
        by_variant = {
            "basic": [],
            "draft": [Feature("pack", cards)],
            "three-set": [
                Feature("set", TEAMS),
                Feature("picks", TEAMS + HAND_SIZE),
                Feature("teams", players * TEAMS * cards, 2),
                Feature("used", players * TEAMS, TEAMS),
                Feature("set_pips", players * TEAMS, _MOST_POINTS),
                Feature("played", players * cards),
            ],
        }
        return [
            Feature("decision", len(_DECISIONS)),
            Feature("first", players),
            Feature("points", players, TEAMS if self._by_sets else _MOST_POINTS),
            Feature("lead", 2, TEAMS if self._by_sets else _MOST_LEAD),
            Feature("hand_sizes", players, HAND_SIZE),
            Feature("hands", players * cards),
            Feature("table", players * cards, CARDS_PLAYED),
            Feature("dice", players * cards, _MOST_DICE),
            Feature("pips", players * cards, _MOST_PIPS),
            Feature("faces", places * _FACES, _MOST_OF_A_FACE),
            Feature("ability", cards),
            Feature("chooser", players),
            Feature("step", MAX_STEPS),
            Feature("asks", len(_ASKS)),
            Feature("amount", 1, _MOST_DICE),
            Feature("target", places),
            Feature("picked", _FACES, _MOST_OF_A_FACE),
            Feature("same", places),
            Feature("affected", 1, _MOST_DICE),
            Feature("queue", places),
            Feature("fired", 1, CHAIN_CAP),
            *by_variant[self.variant],
        ]

    def observe(self, decision: str | None, view: View) -> bytearray:
        at, seat, row = self._at, view["seat"], bytearray(self._length)
        if decision:
            row[_DECISIONS[decision]] = 1
        row[at["first"] + self._sides[seat][view["first"]]] = 1
        if decision == "pick":  # Half of a match's steps, and nothing else shows yet.
            row[at["set"]] = 1
            self._add_picks(row, view["teams"][seat])
            return row
        self._add_table(row, view, seat)
        if view["resolving"]:
            self._add_ability(row, view, self._sides[seat])
        if self.variant == "three-set":
            self._add_teams(row, view, seat)
        elif self.variant == "draft":
            for card in view["pack"]:
                row[at["pack"] + card] = 1
        return row

    def _add_table(self, row: bytearray, view: View, seat: Seat) -> None:
        points, hands, table, best = view["points"], view["hands"], view["table"], 0
        for other, points_at, size_at, hand_at, place_at, dice_at, pips_at, faces_at in self._on_table[seat]:
            score, hand, place = points[other], hands[other], 0
            if score > best and other != seat:
                best = score
            row[points_at] = score if score < _MOST_POINTS else _MOST_POINTS
            row[size_at] = len(hand)
            for card in hand:
                if card is not None:
                    row[hand_at + card] = 1
            for played in table[other]:
                card, dice = played["card"], played["dice"]
                row[place_at + card] = place = place + 1
                if len(dice) <= _MOST_OF_A_FACE:
                    row[dice_at + card], row[pips_at + card] = len(dice), sum(dice)
                    for face in dice:
                        row[faces_at + face - 1] += 1
                else:
                    row[dice_at + card] = min(len(dice), _MOST_DICE)
                    row[pips_at + card] = min(sum(dice), _MOST_PIPS)
                    row[faces_at : faces_at + _FACES] = _by_face(dice)
                faces_at += _FACES
        gap = abs(points[seat] - best)
        row[self._at["lead"] + (best > points[seat])] = gap if gap < _MOST_LEAD else _MOST_LEAD

    def _add_ability(self, row: bytearray, view: View, sides: Sequence[int]) -> None:
        at, resolving = self._at, view["resolving"]
        row[at["ability"] + view["ability"]] = 1
        row[at["chooser"] + sides[resolving["seat"]]] = 1
        row[at["step"] + resolving["step"]] = 1
        row[at["asks"] + _ASKS[resolving["asks"]]] = 1
        row[at["amount"]] = min(resolving["amount"] or _MOST_DICE, _MOST_DICE)
        if resolving["picked"]:
            row[at["picked"] : at["picked"] + _FACES] = _by_face(resolving["picked"])
        row[at["affected"]] = min(resolving["affected"], _MOST_DICE)
        row[at["fired"]] = resolving["fired"]
        marks = [("target", resolving["target"]), ("same", resolving["same"])]
        for name, named in marks + [("queue", trigger) for trigger in resolving["queue"]]:
            if named:
                side = sides[named["seat"]]
                place = row[at["table"] + side * self._cards + named["card"]] - 1
                row[at[name] + side * CARDS_PLAYED + place] = 1

    def _add_picks(self, row: bytearray, teams: Sequence[Sequence[int]]) -> None:
        start, team, pick = self._at["teams"], 0, 0
        for picks in teams:
            for card in picks:
                row[start + card] = 2 if pick < FACE_UP else 1
                pick += 1
            if pick < HAND_SIZE:
                break
            start, team, pick = start + self._cards, team + 1, 0
        row[self._at["picks"] + team] = row[self._at["picks"] + TEAMS + pick] = 1

    def _add_teams(self, row: bytearray, view: View, seat: Seat) -> None:
        row[self._at["set"] + view["set"]] = 1
        teams, cards = view["teams"], self._cards
        if len(teams[seat][-1]) < HAND_SIZE:
            self._add_picks(row, teams[seat])
            return
        for other, start, used_at, pips_at, played_at in self._of_teams[seat]:
            for first, second, third, fourth, fifth, sixth in teams[other]:
                row[start + first] = row[start + second] = row[start + third] = 2
                if fourth is not None:  # A rival's face-down cards show from the left.
                    row[start + fourth] = 1
                    if fifth is not None:
                        row[start + fifth] = 1
                        if sixth is not None:
                            row[start + sixth] = 1
                start += cards
            set_ = 0
            for team in view["used"][other]:
                row[used_at + team] = set_ = set_ + 1
            for result in view["results"]:
                pips = result["pips"][other]
                row[pips_at] = pips if pips < _MOST_POINTS else _MOST_POINTS
                pips_at += 1
                for card in result["played"][other]:
                    row[played_at + card] = 1

    def moves(self, seat: Seat) -> Sequence[tuple[str, Action]]:
        cards, seats = range(self._cards), [(seat + side) % self.players for side in range(self.players)]
        moves: list[tuple[str, Action]] = [("play", {"card": card}) for card in cards]
        for other, card in product(seats, cards):
            moves.append(("target", {"seat": other, "card": card}))
            moves += [("target", {"seat": other, "card": card, "die": face}) for face in FACES]
        if self.variant == "draft":
            moves += [("draft", {"card": card}) for card in cards]
        elif self.variant == "three-set":
            moves += [("pick", {"card": card}) for card in cards]
            moves += [("team", {"team": team}) for team in range(TEAMS)]
        return moves

    def numbers(self, decision: str, legal: Sequence[Action], seat: Seat) -> Sequence[int]:
        if decision == "play":
            return [action["card"] for action in legal]
        cards, each = self._cards, 1 + _FACES
        if decision == "target":
            sides = self._sides[seat]
            return [
                cards + (sides[action["seat"]] * cards + action["card"]) * each + action.get("die", 0)
                for action in legal
            ]
        start = cards + self.players * cards * each
        if decision == "team":
            return [start + cards + action["team"] for action in legal]
        return [start + action["card"] for action in legal]


def _by_face(dice: Sequence[int]) -> bytes:
    return bytes(min(dice.count(face), _MOST_OF_A_FACE) for face in FACES)
