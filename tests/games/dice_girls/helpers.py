"""Decks written in a line or two, loaded dice, and matches played by script."""

import json
from importlib import import_module
from pathlib import Path
from random import Random

from arena.core import EventLog, RandomChance
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.games.dice_girls import DiceGirls
from arena.games.dice_girls.deck_file import parse_deck
from arena.games.registry import make_table, open_game
from arena.sdk import Request

BOTS = Path(__file__).parents[3] / "bots"


def card(name, icon=1, *steps, attribute="Cute"):
    """A card in TOML. Each step is the inside of an inline table."""
    ability = ", ".join(f"{{ {step} }}" for step in steps)
    return f'[[card]]\nname = "{name}"\nattribute = "{attribute}"\nicon = "{icon}"\nability = [{ability}]\n'


def deck_text(*cards):
    """These cards, and plain ones named like `Cool 2a`, where 2 is the icon."""
    plain = [
        card(f"{attribute} {icon}{letter}", icon, attribute=attribute)
        for attribute in ("Cute", "Cool", "Passion")
        for icon in (1, 2, 3)
        for letter in "ab"
    ]
    return "format = 1\n" + "".join([*cards, *plain])


def game_with(*cards, variant="basic", players=2, **options):
    return DiceGirls(variant, players, options, {"deck": parse_deck(deck_text(*cards), "deck.toml")})


def built_in(variant, players=2, **options):
    return open_game(make_table("dice-girls", variant, players, options))


def as_json(value):
    return json.loads(json.dumps(value))


class LoadedDice(RandomChance):
    """Rolls the faces that it is given, and then `otherwise`."""

    def __init__(self, otherwise=None):
        super().__init__(Random(0))
        self.faces, self.otherwise = [], otherwise

    def dice(self, count, *key):
        assert self.otherwise or count <= len(self.faces), "more dice were rolled than expected"
        return [self.faces.pop(0) if self.faces else self.otherwise for _ in range(count)]


class Script:
    """A set in which the test says which card is played next and what the dice show."""

    def __init__(self, *cards, players=2, otherwise=None):
        self.game = game_with(*cards, players=players)
        self.ids = {entry["name"]: entry["id"] for entry in self.game.setup["deck"]}
        self.names = list(self.ids)
        self.stage, self.chance, self.log = self.game.stage(), LoadedDice(otherwise), EventLog(players)

    def play(self, name, *faces):
        assert not self.stage.choices, "a choice is still open"
        self.chance.faces = list(faces)
        self.stage.play(self.ids[name], self.chance, self.log)
        assert not self.chance.faces, "fewer dice were rolled than expected"
        return self

    def offered(self):
        """Each choice as a card's name, or as a name and a face."""
        named = [(self.names[action["card"]], action.get("die")) for action in self.stage.legal()]
        return [(name, die) if die else name for name, die in named]

    def choose(self, choice, *faces):
        self.chance.faces = list(faces)
        self.stage.choose(self.stage.choices[self.offered().index(choice)], self.chance, self.log)
        assert not self.chance.faces, "fewer dice were rolled than expected"
        return self

    def dice(self):
        return {self.names[entry["card"]]: list(entry["dice"]) for row in self.stage.table() for entry in row}

    def fired(self):
        return [self.names[event["card"]] for event in self.log.peek(None) if event["type"] == "mix"]


def hello_of(game, move_time=1.0):
    fields = {"variant": game.variant, "players": game.players, "options": dict(game.options)}
    return as_json({"game": "dice-girls", **fields, "setup": game.setup, "move_time": move_time})


def strategy(bot, game, monkeypatch, move_time=1.0):
    monkeypatch.syspath_prepend(BOTS / "greedy")
    module = {"greedy": "greedy_dice_girls", "expert": "bots.expert.dice_girls.strategy"}[bot]
    return import_module(module).make_strategy(hello_of(game, move_time))


def at_random(request):
    return request.rng.randrange(len(request.legal))


def request_of(game, decision, view, legal, seed=0):
    act = as_json({"id": 1, "decision": decision, "view": view, "events": [], "legal": legal})
    return Request({**vars(game), "game": "dice-girls", "move_time": 1.0}, act, Random(seed))


def play_match(game, bots, round_=0, watcher=None):
    referee = Referee(game, Deal("tests", "dice-girls", round_), watcher)
    hello, rngs = hello_of(game), [Random(round_ * 10 + seat) for seat in range(game.players)]
    while referee.waiting:
        requests = {
            seat: Request(hello, referee.question(seat)._asdict(), rngs[seat]) for seat in referee.waiting
        }
        referee.answer({seat: request.index_of(bots[seat](request)) for seat, request in requests.items()})
    return referee


def score_of(game, bot, rival, deals):
    """The bot's share over both seatings of each deal, with half for a draw."""
    total = 0
    for round_ in range(deals):
        for seat, bots in enumerate([(bot, rival), (rival, bot)]):
            ranks = play_match(game, bots, round_).outcome().ranks
            total += (1 + ranks[1 - seat] - ranks[seat]) / 2
    return total / (2 * deals)
