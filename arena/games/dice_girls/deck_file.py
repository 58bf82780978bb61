"""Deck files: from TOML to the list of cards that `setup` carries."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from io import StringIO
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

from arena.core import UsageError
from arena.core.decoding import decode
from arena.core.identity import digest
from arena.core.text import loose_name, printable
from arena.games.dice_girls.card_text import ability_text
from arena.games.dice_girls.cards import ATTRIBUTES, HAND_SIZE, ICONS
from arena.games.dice_girls.fields import Fields, Mistakes, quoted, whole_number
from arena.games.dice_girls.language import ATTRIBUTE_ALIASES, read_ability
from arena.games.dice_girls.shapes import CardData

FORMAT = 1
BUILT_IN = Path(__file__).with_name("deck.toml")
MAX_BYTES = 256 * 1024
MAX_LINE = 1000
MIN_CARDS = 2 * HAND_SIZE
MAX_CARDS = 200
MAX_NAME = 40

_SAMPLE = "`arena dice-girls deck` prints a deck to start from"
_JOINERS = "\u200c\u200d"  # Invisible, but part of emoji and of some scripts.
_NAME_LINE = r"""(?i)\s*name\s*=\s*["']([^"']+)"""
_UNREADABLE: dict[str, Any] = {}  # In the place of a card that is not valid TOML.


def load_deck(option: str) -> list[CardData]:
    """The deck that `--option deck=...` names: a file, or the built-in one by that word or by its hash."""
    if loose_name(option) in ("built-in", "builtin"):
        return _built_in()
    if re.fullmatch("[0-9a-f]{8}", option) and not Path(option).exists():
        deck = _built_in()
        if deck_hash(deck) != option:
            raise UsageError(f"{option} looks like the hash of a deck; give the path of its file instead")
        return deck
    if not option:
        raise UsageError(f"the deck option is empty; write --option deck=FILE ({_SAMPLE})")
    return read_deck(Path(option))


def _built_in() -> list[CardData]:
    """It loads with only the standard library."""
    deck: list[CardData] = json.loads(_built_in_as_json())  # A copy of its own for each caller.
    return deck


@cache
def _built_in_as_json() -> str:
    return json.dumps(parse_deck(BUILT_IN.read_text(encoding="utf-8"), BUILT_IN.name))


def deck_hash(deck: Sequence[CardData]) -> str:
    """Names the cards, however their file was laid out."""
    cards = [(card["name"], card["attribute"], card["icon"], card["ability"]) for card in deck]
    return digest("deck", cards)[:8]


def read_deck(path: Path) -> list[CardData]:
    name = printable(str(path))
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UsageError(
            f"cannot read the deck file {name} ({reason}); check the path, or {_SAMPLE}"
        ) from None
    if len(content) > MAX_BYTES:
        raise UsageError(f"{name} is over the limit of {MAX_BYTES // 1024} KiB for a deck file; shorten it")
    text = decode(content)
    if content and not text:
        raise UsageError(f"{name} is not UTF-8 text; save it again as UTF-8")
    return parse_deck(StringIO(text, newline=None).read(), name)


def parse_deck(text: str, name: str) -> list[CardData]:
    """Raises one UsageError that lists all the mistakes."""
    mistakes, cards = Mistakes(), []
    with mistakes.apart():
        cards = _cards(Fields(_parse_toml(text, name, mistakes), name, mistakes))
    found = list(dict.fromkeys(mistakes))
    if len(found) == 1:
        raise UsageError(found[0])
    if found:
        lines = [f"{name} has {len(found):,} mistakes:"]
        lines += [f"- {mistake.removeprefix(f'{name}: ')}" for mistake in found]
        raise UsageError("\n".join(lines))
    # Sorted, so that the order in the file changes neither the hash nor the deals.
    cards.sort(key=lambda card: (ATTRIBUTES.index(card["attribute"]), card["name"]))
    return [cast(CardData, {"id": index, **card}) for index, card in enumerate(cards)]


def _cards(top: Fields) -> list[dict[str, Any]]:
    name, mistakes = top.where, top.mistakes
    if "format" in top and whole_number(top["format"]) != FORMAT:
        top.refuse("format", f"this release reads format = {FORMAT}, so write that or upgrade the arena")
    noted = len(mistakes)
    top.allow(("format", "card"), "a deck")
    if "format" not in top:
        top.note("format", f"is missing; start the file with the line format = {FORMAT} ({_SAMPLE})")
    tables = top.tables("card", "[[card]]")
    if len(tables) > MAX_CARDS:
        mistakes.append(f"{name} has {len(tables):,} cards; keep at most {MAX_CARDS}")
    elif len(tables) < MIN_CARDS and len(mistakes) == noted:
        mistakes.append(
            f"{name} has too few cards ({len(tables)}); write at least {MIN_CARDS} [[card]] tables"
        )

    cards, numbers = [], dict[str, int]()
    for number, table in enumerate(tables[:MAX_CARDS], 1):
        if table is not _UNREADABLE:
            fields = Fields(table, f"{name}: card {number}", mistakes)
            cards.append(card := _card(fields))
            if "name" in card and (twin := numbers.setdefault(loose_name(card["name"]), number)) != number:
                fields.note("name", f"is also the name of card {twin}; give each card its own")
    return cards


def _card(fields: Fields) -> dict[str, Any]:
    """The fields that could be read."""
    known, apart, card = ("name", "attribute", "icon", "ability"), fields.mistakes.apart, dict[str, Any]()
    if "name" not in fields:
        fields.allow(known, "a card")
    with apart():
        card["name"] = _name(fields)
        fields.where += f" ({printable(card['name'])})"
    fields.allow(known, "a card")
    with apart():
        card["attribute"], *more = fields.words("attribute", ATTRIBUTES, ATTRIBUTE_ALIASES)
        if more:
            fields.refuse("attribute", "a card has just one")
    with apart():
        card["icon"] = fields.word("icon", ICONS)
    with apart():
        card["ability"] = read_ability(fields, card.get("icon"))
    if not fields.mistakes:
        card["text"] = ability_text(card["ability"])
    return card


def _name(fields: Fields) -> str:
    if "name" not in fields or not isinstance(fields["name"], str):
        fields.refuse("name", 'write one in quotes, such as name = "Momo"')
    name = " ".join(unicodedata.normalize("NFC", fields["name"]).split())
    if not 0 < len(name) <= MAX_NAME:
        fields.refuse("name", f"use 1 to {MAX_NAME} characters")
    if printable(name, keep=_JOINERS) != name:
        fields.refuse("name", "remove the control or invisible character")
    return name


def _parse_toml(text: str, name: str, mistakes: Mistakes) -> Mapping[str, Any]:
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise UsageError(
                f"{name}: line {number} is over the limit of {MAX_LINE:,} characters; break it up"
            )
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            deck = _parse_apart(lines, name, mistakes)
            if not mistakes:  # The parts are sound, and clash.
                mistakes.append(f"{name}: {_syntax_mistake(error, lines, 0)}")
            return deck
    except RecursionError:
        raise UsageError(f"{name} nests lists or tables too deeply to be a deck; {_SAMPLE}") from None


def _parse_apart(lines: Sequence[str], name: str, mistakes: Mistakes) -> dict[str, Any]:
    """Card by card, so that one slip hides no mistake in the other cards."""
    starts = [index for index, line in enumerate(lines) if re.match(r"(?i)\s*\[\[\s*card\s*]]", line)]
    top: dict[str, Any] = {"format": FORMAT}
    cards = []
    for number, (start, stop) in enumerate(pairwise([0, *starts, len(lines)])):
        part = lines[start:stop]
        try:
            table = tomllib.loads("\n".join([*part, ""]))
        except tomllib.TOMLDecodeError as error:
            names = [found[1] for line in part if (found := re.match(_NAME_LINE, line))]
            card = f"card {number}{f' ({printable(names[0])[:MAX_NAME]})' if names else ''}, "
            mistakes.append(f"{name}: {card if number else ''}{_syntax_mistake(error, part, start)}")
            cards += [_UNREADABLE] * bool(number)
            continue
        if number:
            cards.append(table.pop(next(iter(table)))[0])
            top |= table  # A stray section, such as [[ability]].
        else:
            top = table
    return top | {"card": cards}


def _syntax_mistake(error: tomllib.TOMLDecodeError, lines: Sequence[str], before: int) -> str:
    """`before` is how many lines of the file stand above these."""
    found = re.search(r"at line (\d+)", str(error))
    number = min(int(found[1]) if found else len(lines), len("\n".join(lines).rstrip().split("\n")))
    return (
        f"line {before + number}, {quoted(lines[number - 1].strip())}, is not valid TOML "
        f"({printable(str(error).split(' (at ')[0])[:80]}); write each field once, as key = value, "
        'with words in straight quotes and no full-width signs, such as icon = "?"'
    )
