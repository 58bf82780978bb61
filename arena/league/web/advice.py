"""A fault's advice, for a member, who cannot give the organiser's flags."""

import re

_CLAUSE_START = r"(?:[;.]|, (?:or|and|which)) "
_FLAG = r"--(?:memory|move-time|startup-time|cores|trust|sandbox-allow)\b"
_CLAUSE_WITH_A_FLAG = re.compile(rf"{_CLAUSE_START}(?:(?!{_CLAUSE_START}).)*?{_FLAG}[^;\n]*")


def for_member(text: str) -> str:
    return _CLAUSE_WITH_A_FLAG.sub("", text)
