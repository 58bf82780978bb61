"""Text from users and their bots: reading it as typed, and showing it harmlessly."""

import unicodedata

_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def printable(text: str, keep: str = "") -> str:
    """`text` with control and direction characters spelt out, except those in `keep`."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if char not in keep and unicodedata.category(char) in _UNSAFE_CATEGORIES else char
        for char in text
    )


def loose_name(typed: str) -> str:
    """A name with case, character width, spaces and `_` for `-` forgiven."""
    return "-".join(unicodedata.normalize("NFKC", typed).casefold().replace("_", " ").split())


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
