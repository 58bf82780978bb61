"""What each seat can tell about the cards that are hidden from it.

All 18 cards are in play, so a seat's only doubt is which of the hidden cards lie under the two groups. All
that bears on this is known to both seats, so one record serves both, and it holds no secret.
"""

from collections.abc import Collection, Sequence
from random import Random
from typing import NamedTuple

from arena.games.fika.cards import Card


class Sighting(NamedTuple):
    """Both seats know that `card` went into the hand of `seat`, who may have hidden it under `groups`."""

    card: Card
    seat: int
    groups: tuple[int, ...] = ()


class Peek(NamedTuple):
    """The last peek at a group."""

    seat: int
    in_seen: bool = False  # The other seat can rule out every card that it has never seen.


class Knowledge(NamedTuple):
    seen: tuple[Sighting, ...] = ()
    peeks: tuple[Peek | None, ...] = (None, None)

    def knows(self, seat: int, group: int) -> bool:
        peek = self.peeks[group]
        return peek is not None and peek.seat == seat

    def after_showing(self, cards: Collection[Card | None]) -> "Knowledge":
        return Knowledge(
            tuple([sighting for sighting in self.seen if sighting.card not in cards]), self.peeks
        )

    def after_taking(self, seat: int, cards: Sequence[Card]) -> "Knowledge":
        return Knowledge(self.seen + tuple([Sighting(card, seat) for card in cards]), self.peeks)

    def after_peek(self, seat: int, group: int, hand: Sequence[Card], under: Sequence[Card]) -> "Knowledge":
        """`seat`, holding `hand`, takes the card `under` a group and will put one back."""
        card, rest = under[group], 1 - group
        seen, peeks = list(self.seen), list(self.peeks)
        if self.knows(1 - seat, group):
            seen = [sighting for sighting in seen if sighting.card != card] + [Sighting(card, seat)]
        elif self.knows(seat, rest) and len(self.candidates(group, [*hand, *under])) == 1:
            # The watcher knew this card by elimination, so it was not under the other group. The peek is
            # about to wipe out the evidence: keep the conclusion.
            if any(sighting.card == card for sighting in seen):
                seen = [Sighting(card, seat) if sighting.card == card else sighting for sighting in seen]
            else:
                peeks[rest] = Peek(seat, in_seen=True)
        for index, (sighted, holder, groups) in enumerate(seen):
            places = {*groups, group} if holder == seat else set(groups) - {group}
            seen[index] = Sighting(sighted, holder, tuple(sorted(places)))
        peeks[group] = Peek(seat)
        return Knowledge(tuple(seen), tuple(peeks))

    def candidates(self, group: int, hidden: Sequence[Card]) -> list[Card]:
        """Those of a seat's hidden cards that may lie under a group that it does not know."""
        peek = self.peeks[group]
        sighted = {sighting.card: group in sighting.groups for sighting in self.seen}
        unseen_fit = peek is None or not peek.in_seen
        return [card for card in hidden if sighted.get(card, unseen_fit)]

    def guess(self, groups: Sequence[int], hidden: Sequence[Card], rng: Random) -> list[Card]:
        """A card for each of `groups`, with every possible way equally likely."""
        candidates = [self.candidates(group, hidden) for group in groups]
        if len(groups) < 2:
            return [rng.choice(cards) for cards in candidates]
        return rng.choice([[a, b] for a in candidates[0] for b in candidates[1] if a != b])
