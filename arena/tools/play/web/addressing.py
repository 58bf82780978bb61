"""Games tell of every seat in the third person. The page speaks to its own as "you"."""

import re

# The name that the game is given. Its invisible end tells it from a card or a bot that is called the same.
YOU = "You\N{ZERO WIDTH SPACE}"

_IRREGULAR = {"is": "are", "was": "were", "has": "have"}
# Further on in a sentence a word may be a card's name, so only these are taken for verbs.
_LATER_VERB = re.compile(r"(?<= and )(is|has|takes|thaws|draws|gets|keeps|pays|scores|wins|loses)\b")
_OWNED = re.compile(rf"\bthe (\w+) of {YOU}")
_CLAUSE = re.compile(rf"{YOU} ([a-z]+s)\b((?:(?!{YOU})[^.:;])*)")


def addressed(text: str) -> str:
    if YOU not in text:
        return text
    text = _OWNED.sub(r"your \1", text)
    text = text.replace(f"{YOU}'s", f"{YOU}r")
    text = _CLAUSE.sub(_clause, text)
    return re.sub(rf"(^\s*|[.!?] )?{YOU}", lambda at: "you" if at[1] is None else f"{at[1]}You", text)


def addressed_label(label: str) -> str:
    """Of a row, such as "ana: hand"."""
    return addressed(re.sub(f"^{YOU}: ", "Your ", label))


def _clause(found: re.Match[str]) -> str:
    rest = _LATER_VERB.sub(lambda verb: _plain(verb[0]), found[2])
    return f"{YOU} {_plain(found[1])}" + re.sub(r"\btheir (?=own|way)", "your ", rest)


def _plain(verb: str) -> str:
    stem = re.sub(r"(?<=ss|sh|ch)es$|(?<=[xo])es$|(?<!s)s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))
    return _IRREGULAR.get(verb, stem)
