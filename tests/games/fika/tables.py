"""Positions written out in short: `p3` is pink3, and `-` a gap."""

import json
import sys
from importlib import import_module
from pathlib import Path
from random import Random

from arena.core import EventLog, RandomChance
from arena.games.fika import CARDS, Fika
from arena.games.fika.board import Board
from arena.games.fika.cards import filled_slots
from arena.games.fika.state import FikaState
from arena.sdk import Request, play_match

GAME = Fika("standard", 2, {}, {})
SUIT_NAMES = {"p": "pink", "g": "green", "b": "brown"}
PASS = {"do": "pass"}


def cards(text):
    return [None if word == "-" else SUIT_NAMES[word[0]] + word[1] for word in text.split()]


def card(text):
    return cards(text)[0]


def through_json(value):
    return json.loads(json.dumps(value))


class Table:
    """The start of a turn, with pink > green > brown. Cards not named go to the supply and groups."""

    def __init__(self, hands, cafes=("- - - - -", "- - - - -"), supply="", under="", tips=(0, 0)):
        hands, cafes = [cards(hand) for hand in hands], [cards(cafe) for cafe in cafes]
        supply, under = cards(supply), cards(under)
        rest = [c for c in CARDS if c not in [*hands[0], *hands[1], *cafes[0], *cafes[1], *supply, *under]]
        for pile, size in (supply, 4), (under, 2):
            pile += [rest.pop(0) for _ in range(size - len(pile))]
        assert not rest
        board = Board([])
        board.hands, board.cafes, board.supply, board.under = list(map(sorted, hands)), cafes, supply, under
        board.filled = [filled_slots(cafe) for cafe in cafes]
        self.state = FikaState(board)
        self.state.phase, self.state.tips = "play", list(tips)
        self.state.suit_order = ["pink", "green", "brown"]
        self.log = EventLog(2)

    def apply(self, actions):
        pending = self.state.pending()
        assert pending.keys() == actions.keys()
        assert all(action in pending[seat].legal for seat, action in actions.items())
        sent = {seat: through_json(action) for seat, action in actions.items()}
        self.state.apply(sent, RandomChance(Random(0)), self.log)
        return self

    def reveal(self, first, second):
        return self.apply({0: {"card": card(first)}, 1: {"card": card(second)}})

    def act(self, action):
        return self.apply({self.asked[0]: action})

    def place(self, slot):
        return self.act({"slot": slot})

    def play(self, slot, effect=PASS):
        return self.place(slot).act(effect)

    def choose(self, text):
        return self.act({"card": card(text)})

    def peek(self, slot, group, put_back):
        return self.play(slot, {"do": "peek", "group": group}).choose(put_back)

    @property
    def asked(self):
        [(seat, decision)] = self.state.pending().items()
        return seat, decision.name

    @property
    def legal(self):
        [decision] = self.state.pending().values()
        return list(decision.legal)

    def view(self, seat=None):
        return self.state.view(seat)

    def events(self, kind, seat=None):
        return [event for event in self.log.peek(seat) if event["type"] == kind]


def trade(take, **put):
    placements = [{"card": card(text), "slot": slot} for text, slot in put.items()]
    return {"do": "trade", "take": take, "put": placements}


def secretive(legal, rng):
    """A random action that favours 3s, 4s, peeks and trades, which move cards out of sight."""
    weights = [
        1 + 8 * (action.get("do") in ("peek", "trade") or action.get("card", " ")[-1] in "34")
        for action in legal
    ]
    return rng.choices(legal, weights)[0]


def steps(seed):
    """Every state of one match, with its log."""
    rng, log = Random(seed), EventLog(2)
    chance = RandomChance(rng)
    state = GAME.start(chance, log)
    yield state, log
    while pending := state.pending():
        state.apply({seat: secretive(legal, rng) for seat, (_, legal) in pending.items()}, chance, log)
        yield state, log


def hello(move_time=1.0):
    return {
        "game": "fika",
        "variant": "standard",
        "players": 2,
        "options": {},
        "setup": {},
        "move_time": move_time,
    }


def ask(strategy, table, seat, move_time=1.0):
    """The action that a bot takes at a table."""
    name, legal = table.state.pending()[seat]
    act = through_json({"id": 1, "decision": name, "view": table.view(seat), "events": [], "legal": legal})
    choice = strategy(Request(hello(move_time), act, Random(0)))
    return legal[choice] if isinstance(choice, int) else choice


def at_random(request):
    return request.rng.randrange(len(request.legal))


def match(strategies, number, move_time=1.0):
    return play_match("fika", strategies, seed="tests", round=number, move_time=move_time)


def score(strategy, rival, deals, move_time=1.0):
    """The share of matches won, with each deal played from both seats."""
    wins = 0
    for number in range(deals):
        wins += match([strategy, rival], number, move_time).ranks[0] == 0
        wins += match([rival, strategy], number, move_time).ranks[1] == 0
    return wins / (2 * deals)


def bot_module(folder, name):
    """Bots import their neighbours by bare name, as scripts do."""
    path = str(Path(__file__).parents[3] / folder)
    sys.path.insert(0, path)
    try:
        return import_module(name)
    finally:
        sys.path.remove(path)
