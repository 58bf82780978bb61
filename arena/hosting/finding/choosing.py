"""Which of a submission's candidates plays: the only one, or else the only one that answers `hello`."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath

from arena.core import UsageError
from arena.hosting.finding.main_file import several
from arena.hosting.finding.snapshot import Bot, Snapshot

MOST_TRIED = 12
_SPEAKS = re.compile(rb"\bready\b|(?<![.\w])run\(|sdk\.run\(")

# None if the bot answers `hello`, and otherwise why not. That is empty if it cannot be tried.
Trial = Callable[[Bot], str | None]


def untried(_: Bot) -> str:
    return ""


def choose(candidates: Sequence[Mapping[str, Bot]], trial: Trial, say: Callable[[str], None]) -> Bot:
    """Each candidate has its programs by file name, the best first. Raises UsageError."""
    # A packed copy of what lies beside it is no second bot.
    heads = [next(iter(candidate.values())).snapshot for candidate in candidates]
    candidates = [
        candidate
        for index, candidate in enumerate(candidates)
        if not any(
            _holds(other, heads[index]) and (at < index or not _holds(heads[index], other))
            for at, other in enumerate(heads)
        )
    ]
    names = [name for candidate in candidates for name in candidate]
    first = candidates[0][names[0]]
    if len(names) == 1:
        return first
    answering: dict[str, Bot] = {}
    failures: list[str] = []
    for candidate in candidates:
        for name, bot in candidate.items():
            if (why_not := trial(bot)) is None:
                answering[name] = bot
                break
            if why_not:
                failures.append(f"{name} {why_not.splitlines()[0]}")
    if len(answering) == 1:
        [(name, bot)] = answering.items()
        for other, its in (pair for each in candidates if name not in each for pair in each.items()):
            if _may_be_a_bot(other, its.snapshot):
                cause = next((each for each in failures if each.startswith(f"{other} ")), "")
                raise UsageError(several([other, name]) + f". {cause}" * bool(cause))
        if failures:
            say(f"{bot.name} plays {name}, which answers `hello`, while {failures[0]}")
        return bot
    if len(candidates) == 1:
        return first  # Its row gives the cause.
    if failures and not answering:
        raise UsageError(f"none of its programs ({', '.join(names)}) starts: " + "; ".join(failures[:3]))
    raise UsageError(several(list(answering) or names))


def _may_be_a_bot(name: str, snapshot: Snapshot) -> bool:
    """One that did not answer may be broken, and a sample must not be marked in its place."""
    starts = [snapshot.script] if snapshot.script else snapshot.layout.sources
    texts = (snapshot.files.get(start, b"") for start in starts)
    return PurePath(name).stem.lower() == "bot" or any(map(_SPEAKS.search, texts))


def _holds(whole: Snapshot, part: Snapshot) -> bool:
    is_alike = (whole.script, whole.layout.sources) == (part.script, part.layout.sources)
    return is_alike and whole.files.items() >= part.files.items()
