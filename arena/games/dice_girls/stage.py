"""The cards in play during one set, the dice on them, and how abilities resolve."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from arena.core import Action, Chance, EventLog, Seat, View
from arena.games.dice_girls.cards import (
    ALL,
    CARDS_PLAYED,
    CHAIN_CAP,
    SAME,
    Card,
    Count,
    Dice,
    Group,
    Step,
    without,
)

Choice = tuple[int, int]  # A place, and the face of a die on it or 0.


@cache
def _scopes(players: int) -> list[list[tuple[Sequence[int], ...]]]:
    """The places in each scope, by number of cards played, then by the place whose ability is meant."""

    def seen_from(source: int, played: int) -> tuple[Sequence[int], ...]:
        everyone = tuple(range(played))
        own = everyone[source % players :: players]
        own_other = tuple(place for place in own if place != source)
        return (source,), own, own_other, tuple(place for place in everyone if place not in own), everyone

    counts = range(players * CARDS_PLAYED + 1)
    return [[seen_from(source, played) for source in range(played)] for played in counts]


@cache
def _owners(players: int, first: Seat) -> tuple[Seat, ...]:
    """The seat of each place."""
    return tuple((first + place) % players for place in range(players * CARDS_PLAYED))


class Stage:
    """All that is public in one set. Cards lie on *places*, which count from 0 in the order of play.

    After `play`, and after each `choose`, `choices` is empty or holds what `chooser` must decide.
    """

    __slots__ = (
        "_owners",
        "_scopes",
        "affected",
        "amount",
        "cards",
        "choices",
        "deck",
        "dice",
        "fired",
        "first",
        "picked",
        "players",
        "queue",
        "rolls",
        "same",
        "set",
        "source",
        "step",
        "target",
    )

    def __init__(self, deck: Sequence[Card], players: int, set_: int = 0) -> None:
        self.deck = deck
        self.players = players
        self.set = set_
        self.first = set_ % players
        self._owners = _owners(players, self.first)
        self._scopes = _scopes(players)
        self.cards: list[Card] = []
        self.dice: list[Dice] = []
        self.rolls: list[int] = []  # How often each card has rolled, which keys its next roll.
        self.choices: Sequence[Choice] = ()
        self.queue: tuple[tuple[int, int], ...] = ()  # The place and number of each MIX that waits.
        self.fired = 0
        # The step in progress.
        self.source = 0
        self.step: Step
        self.amount = 0
        self.target: int | None = None
        self.picked: Dice = ()
        # What the step before it did.
        self.same: int | None = None
        self.affected = 0

    def clone(self) -> "Stage":
        twin = Stage(self.deck, self.players, self.set)
        twin.cards, twin.dice, twin.rolls = self.cards[:], self.dice[:], self.rolls[:]
        if self.choices:
            twin.choices, twin.queue, twin.fired = self.choices, self.queue, self.fired
            twin.source, twin.step, twin.amount = self.source, self.step, self.amount
            twin.target, twin.picked = self.target, self.picked
            twin.same, twin.affected = self.same, self.affected
        return twin

    @property
    def turn(self) -> Seat:
        """Who plays the next card."""
        return (self.first + len(self.cards)) % self.players

    @property
    def chooser(self) -> Seat:
        return self._owners[self.source]

    @property
    def over(self) -> bool:
        return len(self.cards) == len(self._owners) and not self.choices

    def pips(self) -> list[int]:
        pips, owners = [0] * self.players, self._owners
        for place, held in enumerate(self.dice):
            pips[owners[place]] += sum(held)
        return pips

    def play(self, card_id: int, chance: Chance, log: EventLog | None = None) -> None:
        card = self.deck[card_id]
        self.source = place = len(self.cards)
        self.cards.append(card)
        self.dice.append(())
        self.rolls.append(0)
        self.fired, self.same, self.affected = 0, None, 0
        if log:
            log.public({"type": "play", "seat": self._owners[place], "card": card.id})
        if card.icon:
            self._first_roll(card.icon, chance, log)
        self._resolve(card.on_play, chance, log)

    def choose(self, choice: Choice, chance: Chance, log: EventLog | None = None) -> None:
        if self._settle((choice,), chance, log):
            self._resolve(self.step.next, chance, log)

    # Reading the table

    def places(self, group: Group, source: int) -> Sequence[int]:
        cards, dice = self.cards, self.dice
        if group.scope == SAME:
            places: Sequence[int] = () if self.same is None else (self.same,)
        else:
            places = self._scopes[len(cards)][source][group.scope]
        if not group.filtered:
            return places
        kinds, fewest, most = group.kinds, group.min_dice, group.max_dice
        return [place for place in places if cards[place].kind & kinds and fewest <= len(dice[place]) <= most]

    def targets(self, step: Step, source: int) -> Sequence[int]:
        """The cards on which the step can do something."""
        places = self.places(step.target, source)
        if step.faces:
            places = [place for place in places if not step.faces.isdisjoint(self.dice[place])]
        if step.destination:
            destinations = self.places(step.destination, source)
            if len(destinations) < 2:
                return [place for place in places if place != destinations[0]] if destinations else ()
        return places

    def amount_of(self, step: Step, source: int) -> int:
        if (test := step.condition) and not test.at_least <= self._count(test, source) <= test.at_most:
            return step.otherwise
        if count := step.count:
            amount = self._count(count, source) // count.per * count.times + count.plus
            return 0 if amount < 0 else count.max if amount > count.max else amount
        return step.amount

    def _count(self, count: Count, source: int) -> int:
        if count.what == "affected":
            return self.affected
        places = self.places(count.group, source)
        if count.what == "cards":
            return len(places)
        if count.what == "attributes":
            return len({self.cards[place].attribute for place in places})
        faces = [face for place in places for face in self.dice[place]]
        if count.faces:
            faces = [face for face in faces if face in count.faces]
        return len(faces) if count.what == "dice" else sum(faces)

    # Resolving abilities

    def _resolve(self, step: Step | None, chance: Chance, log: EventLog | None) -> None:
        """Go on from `step` through the waiting triggers, until all is done or somebody must choose."""
        while step or (self.queue and (step := self._next_trigger(log))):
            self.step, self.target, self.picked = step, None, ()
            self.amount = amount = step.amount if step.fixed else self.amount_of(step, self.source)
            if step.effect == "roll":
                self._first_roll(amount, chance, log)
            elif not (amount and (targets := self.targets(step, self.source))):
                self.same, self.affected = None, 0
                if log:
                    self._tell(log, "no-effect", self.source, step=step.number)
            elif not (step.picks_dice or step.destination) and (step.every or len(targets) == 1):
                self._carry_out(targets, None, chance, log)
            elif not self._settle(self._first_choices(targets), chance, log):
                return
            step = step.next
        self.choices = ()

    def _next_trigger(self, log: EventLog | None) -> Step | None:
        (place, mix), self.queue = self.queue[0], self.queue[1:]
        if self.fired == CHAIN_CAP:
            self.queue = ()
            if log:
                log.public({"type": "chain-cap", "cap": CHAIN_CAP})
            return None
        self.fired += 1
        self.source, self.same, self.affected = place, None, 0
        if log:
            self._tell(log, "mix", place, mix=mix)
        return self.cards[place].on_mix[mix]

    def _first_choices(self, targets: Sequence[int]) -> Sequence[Choice]:
        step = self.step
        if step.every:
            return self._destinations(targets)
        if step.picks_dice:
            dice = self.dice
            return [(place, face) for place in targets for face in dict.fromkeys(step.eligible(dice[place]))]
        return [(place, 0) for place in targets]

    def _further_choices(self, target: int) -> Sequence[Choice]:
        step = self.step
        if step.picks_dice and len(self.picked) < self.amount:
            eligible = step.eligible(self.dice[target])
            if len(eligible) > self.amount:
                return [(target, face) for face in dict.fromkeys(without(eligible, self.picked))]
            self.picked = eligible
        return self._destinations((target,)) if step.destination else ()

    def _destinations(self, targets: Sequence[int]) -> Sequence[Choice]:
        assert self.step.destination
        only_target = targets[0] if len(targets) == 1 else None
        places = self.places(self.step.destination, self.source)
        return [(place, 0) for place in places if place != only_target]

    def _settle(self, choices: Sequence[Choice], chance: Chance, log: EventLog | None) -> bool:
        """Make every choice that has one answer. False if the step now waits for a real one."""
        while len(choices) == 1:
            place, face = choices[0]
            if not face and (self.target is not None or self.step.every):
                targets = self.targets(self.step, self.source) if self.target is None else (self.target,)
                self._carry_out([target for target in targets if target != place], place, chance, log)
                return True
            self.target = place
            if face:
                self.picked = tuple(sorted((*self.picked, face)))
            if not (choices := self._further_choices(place)):
                self._carry_out((place,), None, chance, log)
                return True
        self.choices = choices
        return False

    def _carry_out(
        self, targets: Sequence[int], destination: int | None, chance: Chance, log: EventLog | None
    ) -> None:
        step, dice, picked = self.step, self.dice, self.picked
        effect = step.effect
        handled: Dice = ()
        for place in targets:
            held = dice[place]
            if effect == "add":
                taken = self._roll(self.amount, chance)
                self._change(place, tuple(sorted(held + taken)))
                if log:
                    self._tell(log, effect, place, dice=taken)
            else:
                taken, rest = (picked, without(held, picked)) if picked else step.split(held, self.amount)
                if effect == "reroll" or effect == "turn":
                    turned = step.turned
                    new = tuple([turned[f] for f in taken]) if turned[1] else self._roll(len(taken), chance)
                    dice[place] = tuple(sorted(rest + new))
                    if log:
                        self._tell(log, effect, place, dice=taken, new=new)
                else:
                    self._change(place, rest)
                    if log and destination is not None:
                        self._tell(log, effect, place, dice=taken, to=self._name(destination))
                    elif log:
                        self._tell(log, effect, place, dice=taken)
            handled += taken
        if destination is not None:
            self._change(destination, tuple(sorted(dice[destination] + handled)))
        self.same, self.affected = None if step.every else targets[0], len(handled)

    def _first_roll(self, count: int, chance: Chance, log: EventLog | None) -> None:
        place = self.source
        rolled = self._roll(count if place else count + 1, chance, first=True)
        if rolled:
            held = self.dice[place]  # Before its roll, a ? card may have taken some.
            self._change(place, tuple(sorted(held + rolled)) if held else rolled)
        if log:
            self._tell(log, "roll", place, dice=rolled, extra=not place)

    def _roll(self, count: int, chance: Chance, first: bool = False) -> Dice:
        turn, attempt = self.source, 0
        if not first:
            self.rolls[turn] = attempt = self.rolls[turn] + 1
        return tuple(sorted(chance.dice(count, "roll", self.set, turn, attempt)))

    def _change(self, place: int, dice: Dice) -> None:
        """Put a different number of dice on a card."""
        self.dice[place] = dice
        if len(dice) in self.cards[place].on_mix:
            self.queue += ((place, len(dice)),)

    # On the wire, a place is a seat and a card

    def legal(self) -> list[Action]:
        """`choices` as actions, in the same order."""
        actions: list[Action] = []
        for place, face in self.choices:
            action = self._name(place)
            if face:
                action["die"] = face
            actions.append(action)
        return actions

    def choice_of(self, action: Action) -> Choice:
        return self.place_of(action), action.get("die", 0)

    def place_of(self, named: Action) -> int:
        start: int = (named["seat"] - self.first) % self.players
        return start + self.players * self.cards[start :: self.players].index(self.deck[named["card"]])

    def table(self) -> list[list[dict[str, Any]]]:
        table: list[list[dict[str, Any]]] = [[] for _ in range(self.players)]
        dice, owners = self.dice, self._owners
        for place, card in enumerate(self.cards):
            table[owners[place]].append({"card": card.id, "dice": dice[place]})
        return table

    def resolving(self) -> dict[str, Any]:
        if self.target is None:
            asks = "destination" if self.step.every else "target"
        else:
            asks = "die" if self.choices[0][1] else "destination"
        return {
            "seat": self.chooser,
            "step": self.step.number,
            "asks": asks,
            "amount": None if self.amount == ALL else self.amount,
            "target": None if self.target is None else self._name(self.target),
            "picked": self.picked,
            "same": None if self.same is None else self._name(self.same),
            "affected": self.affected,
            "queue": [{**self._name(place), "mix": mix} for place, mix in self.queue],
            "fired": self.fired,
        }

    def restore(self, view: View) -> None:
        """Lay an empty stage out as the view shows it."""
        table, players = view["table"], self.players
        for place in range(sum(map(len, table))):
            played = table[(self.first + place) % players][place // players]
            self.cards.append(self.deck[played["card"]])
            self.dice.append(tuple(played["dice"]))
            self.rolls.append(0)
        if not (resolving := view["resolving"]):
            return
        self.source = self.place_of({"seat": resolving["seat"], "card": view["ability"]})
        self.step = self.cards[self.source].steps[resolving["step"]]
        self.amount = resolving["amount"] or ALL
        self.picked = tuple(resolving["picked"])
        self.same = resolving["same"] and self.place_of(resolving["same"])
        self.affected, self.fired = resolving["affected"], resolving["fired"]
        self.queue = tuple((self.place_of(trigger), trigger["mix"]) for trigger in resolving["queue"])
        if resolving["target"]:
            self.target = self.place_of(resolving["target"])
            self.choices = self._further_choices(self.target)
        else:
            self.choices = self._first_choices(self.targets(self.step, self.source))

    def _name(self, place: int) -> dict[str, Any]:
        return {"seat": self._owners[place], "card": self.cards[place].id}

    def _tell(self, log: EventLog, kind: str, place: int, **facts: Any) -> None:
        log.public({"type": kind, "seat": self._owners[place], "card": self.cards[place].id, **facts})
