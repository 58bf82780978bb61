"""Text from users and their bots: reading it as typed, and showing it harmlessly."""

import codecs
import unicodedata

from arena.core.errors import UsageError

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


def decode_file(content: bytes, name: str) -> str:
    """The text of a file saved as UTF-8 or UTF-16, with any byte-order mark and line endings."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{name} is not UTF-8 text (line {line}); save it again as UTF-8") from None
    if "\0" in text:
        raise UsageError(f"{name} is not UTF-8 text (it holds zero bytes); save it again as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
