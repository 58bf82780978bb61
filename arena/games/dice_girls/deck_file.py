"""Deck files: from TOML to the list of cards that `setup` carries."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from arena.core import UsageError
from arena.core.decoding import decode
from arena.core.identity import digest
from arena.core.text import loose_name, printable
from arena.games.dice_girls.card_text import ability_text
from arena.games.dice_girls.cards import ATTRIBUTES, HAND_SIZE, ICONS
from arena.games.dice_girls.fields import Fields, quoted, whole_number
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
    return parse_deck(BUILT_IN.read_text(encoding="utf-8"), BUILT_IN.name)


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
    return parse_deck(text, name)


def parse_deck(text: str, name: str) -> list[CardData]:
    top = Fields(_parse_toml(text, name), name)
    if "format" not in top:
        top.refuse("format", f"start the file with the line format = {FORMAT} ({_SAMPLE})")
    if whole_number(top["format"]) != FORMAT:
        top.refuse("format", f"this release reads format = {FORMAT}, so write that or upgrade the arena")
    top.allow(("format", "card"), "a deck")
    tables = top.tables("card", "[[card]]")
    if len(tables) > MAX_CARDS:
        raise UsageError(f"{name} has {len(tables):,} cards; keep at most {MAX_CARDS}")

    cards, numbers = [], dict[str, int]()
    for number, table in enumerate(tables, 1):
        fields = Fields(table, f"{name}: card {number}")
        cards.append(card := _card(fields))
        if (twin := numbers.setdefault(loose_name(card["name"]), number)) != number:
            fields.fail("name", f"is also the name of card {twin}; give each card its own")
    if len(cards) < MIN_CARDS:
        raise UsageError(
            f"{name} has too few cards ({len(cards)}); write at least {MIN_CARDS} [[card]] tables"
        )
    # Sorted, so that the order in the file changes neither the hash nor the deals.
    cards.sort(key=lambda card: (ATTRIBUTES.index(card["attribute"]), card["name"]))
    return [cast(CardData, {"id": index, **card}) for index, card in enumerate(cards)]


def _card(fields: Fields) -> dict[str, Any]:
    known = ("name", "attribute", "icon", "ability")
    if "name" not in fields:
        fields.allow(known, "a card")
    name = _name(fields)
    fields.where += f" ({printable(name)})"
    fields.allow(known, "a card")
    attribute, *more = fields.words("attribute", ATTRIBUTES, ATTRIBUTE_ALIASES)
    if more:
        fields.refuse("attribute", "a card has just one")
    icon = fields.word("icon", ICONS)
    ability = read_ability(fields, icon)
    return {
        "name": name,
        "attribute": attribute,
        "icon": icon,
        "ability": ability,
        "text": ability_text(ability),
    }


def _name(fields: Fields) -> str:
    if "name" not in fields or not isinstance(fields["name"], str):
        fields.refuse("name", 'write one in quotes, such as name = "Momo"')
    name = " ".join(unicodedata.normalize("NFC", fields["name"]).split())
    if not 0 < len(name) <= MAX_NAME:
        fields.refuse("name", f"use 1 to {MAX_NAME} characters")
    if printable(name, keep=_JOINERS) != name:
        fields.refuse("name", "remove the control or invisible character")
    return name


def _parse_toml(text: str, name: str) -> Mapping[str, Any]:
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise UsageError(
                f"{name}: line {number} is over the limit of {MAX_LINE:,} characters; break it up"
            )
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise UsageError(f"{name} nests lists or tables too deeply to be a deck; {_SAMPLE}") from None
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        number = int(found[1]) if found else len(text.rstrip().split("\n"))
        card = _card_at(lines, number)
        raise UsageError(
            f"{name}: {card}line {number}, {quoted(lines[number - 1].strip())}, is not valid TOML "
            f"({printable(str(error).split(' (at ')[0])[:80]}); write each field once, as key = value, "
            'with words in straight quotes and no full-width signs, such as icon = "?"'
        ) from None


def _card_at(lines: Sequence[str], line_number: int) -> str:
    """Which card a line belongs to, in a file that does not parse."""
    starts = [index for index, line in enumerate(lines) if re.match(r"(?i)\s*\[\[\s*card\s*]]", line)]
    number = sum(start < line_number for start in starts)
    if not number:
        return ""
    block = lines[starts[number - 1] : starts[number] if number < len(starts) else None]
    names = [found[1] for line in block if (found := re.match(r"""(?i)\s*name\s*=\s*["']([^"']+)""", line))]
    return f"card {number}{f' ({printable(names[0])[:MAX_NAME]})' if names else ''}, "
