"""Each file in decks/ holds the cards that are added to the built-in deck."""

from pathlib import Path

from arena.games.dice_girls.deck_file import BUILT_IN

DECKS = {path.stem: path for path in sorted(Path(__file__).with_name("decks").glob("*.toml"))}


def deck_text(name: str) -> str:
    added = "" if name == "built-in" else DECKS[name].read_text(encoding="utf-8")
    return f"{BUILT_IN.read_text(encoding='utf-8')}\n{added}"
