"""`arena dice-girls deck` and `arena dice-girls check-deck`. They import the reader only when run."""

from arena.core import GameCommand
from arena.core.text import printable
from arena.games.dice_girls.cards import ATTRIBUTES, HAND_SIZE, TEAMS


def deck() -> str:
    """Print the built-in deck, as a starting point for your own.

    Example: arena dice-girls deck > my-deck.toml
    """
    from arena.games.dice_girls.deck_file import BUILT_IN

    return BUILT_IN.read_text(encoding="utf-8").rstrip("\n")


def check_deck(file: str) -> str:
    """Check a deck file and list its cards, with the text that their abilities give.

    Example: arena dice-girls check-deck my-deck.toml
    """
    from textwrap import fill

    from arena.games.dice_girls.deck_file import deck_hash, load_deck
    from arena.games.dice_girls.presentation import card_line

    cards = load_deck(file)
    lines = [fill(f"{card['id']:>3}  {card_line(card)}", 80, subsequent_indent=" " * 7) for card in cards]
    counts = ", ".join(f"{sum(card['attribute'] == name for card in cards)} {name}" for name in ATTRIBUTES)
    most = len(cards) // HAND_SIZE
    three_set = "three-set" if most >= TEAMS else f"not three-set, which needs {TEAMS * HAND_SIZE} cards"
    return "\n".join(
        [
            *lines,
            "",
            f"{printable(file)} is a valid deck of {len(cards)} cards: {counts}.",
            f"It serves up to {min(most, 6)} players in basic, {min(most, 3)} in draft, and {three_set}.",
            f"Results name it deck={deck_hash(cards)}.",
        ]
    )


COMMANDS = (GameCommand("deck", deck), GameCommand("check-deck", check_deck))
