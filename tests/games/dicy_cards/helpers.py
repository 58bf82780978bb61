"""Positions set up by hand, and matches between functions."""

import sys
from importlib import import_module
from pathlib import Path
from random import Random

from arena.core import EventLog, KeyedChance, RandomChance
from arena.games.dicy_cards import VARIANT_CARDS, DicyCards
from arena.sdk import Request, play_match

ROOT = Path(__file__).parents[3]
VARIANTS = list(DicyCards.info.variants)
SKIP = {"do": "skip"}


class LoadedDice(RandomChance):
    """Throws the given faces first, and then ones."""

    def __init__(self, faces):
        self.faces = list(faces)

    def dice(self, count, *key):
        return [self.faces.pop(0) if self.faces else 1 for _ in range(count)]


class Position:
    def __init__(self, variant="A", players=2, **fields):
        self.game = DicyCards(variant, players, {}, {})
        view = self.game.start(KeyedChance("position"), None).view(0)
        view = {**view, "active": [VARIANT_CARDS.get(variant, view["cards"])] * players, **fields}
        self.state = self.game.imagine(view["phase"], view, Random(0))
        self.log = EventLog(players)

    @property
    def view(self):
        return self.state.view(None)

    @property
    def asked(self):
        return [(seat, decision.name) for seat, decision in self.state.pending().items()]

    @property
    def legal(self):
        [decision] = self.state.pending().values()
        return list(decision.legal)

    def play(self, action, throws=()):
        assert action in self.legal
        self.state.apply({self.asked[0][0]: action}, LoadedDice(throws), self.log)

    def score(self, card):
        self.play(next(a for a in self.legal if a["do"] == "score" and a["card"] == card))

    def request(self):
        [(seat, decision)] = self.asked
        act = {
            "id": 1,
            "decision": decision,
            "view": self.state.view(seat),
            "events": [],
            "legal": self.legal,
        }
        return Request(hello(self.game.variant, self.game.players), act, Random(0))


def hello(variant, players=2, move_time=1.0):
    table = {"game": "dicy-cards", "variant": variant, "players": players, "move_time": move_time}
    return {**table, "options": {}, "setup": {}}


def bot_module(folder, name):
    sys.path.insert(0, str(ROOT / folder))
    try:
        return import_module(name)
    finally:
        sys.path.remove(str(ROOT / folder))


def at_random(request):
    return request.rng.randrange(len(request.legal))


def share_beaten(bot, rival, variant, deals, players=2):
    """The share of its rivals that `bot` ends above, over duplicate deals. A tie counts half."""
    beaten = []
    for deal in range(deals):
        for seat in range(players):
            bots = [bot if place == seat else rival for place in range(players)]
            ranks = play_match("dicy-cards", bots, variant=variant, seed="test", round=deal).ranks
            own = ranks.pop(seat)
            beaten += [(own < rank) + (own == rank) / 2 for rank in ranks]
    return sum(beaten) / len(beaten)
