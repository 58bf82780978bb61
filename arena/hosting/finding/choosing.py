"""Which of a submission's candidates plays: the only one, or else the only one that answers `hello`."""

from collections.abc import Callable, Mapping, Sequence

from arena.core import UsageError
from arena.hosting.finding.main_file import several
from arena.hosting.finding.snapshot import Bot, Snapshot

MOST_TRIED = 12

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
        if failures:
            say(f"{bot.name} plays {name}, which answers `hello`, while {failures[0]}")
        return bot
    if len(candidates) == 1:
        return first  # Its row gives the cause.
    if failures and not answering:
        raise UsageError(f"none of its programs ({', '.join(names)}) starts: " + "; ".join(failures[:3]))
    raise UsageError(several(list(answering) or names))


def _holds(whole: Snapshot, part: Snapshot) -> bool:
    is_alike = (whole.script, whole.layout.sources) == (part.script, part.layout.sources)
    return is_alike and whole.files.items() >= part.files.items()
