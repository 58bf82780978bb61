"""`serve --hide`: which bots it means, also among those that come later, and the labels they stand under."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.core.errors import UsageError, suggest
from arena.records.matches import Entrant
from arena.store.league.hidden import means
from arena.store.league.leagues import HideRule, LeagueSettings
from arena.store.league.submissions import SubmissionRecord

HIDDEN_VERSION = "hidden"
LABEL = re.compile(r"hidden-\d+")


def rules_for(typed: Iterable[str], *, hidden: bool) -> list[HideRule]:
    return [HideRule(word, str(Path(word).absolute()), hidden) for word in typed]


def refuse_unknown(
    rules: Iterable[HideRule], bots: Sequence[tuple[str, str]], folders: Sequence[Path]
) -> None:
    """A typing mistake must not leave a bot in plain view. `bots` are names, each with its origin."""
    for rule in rules:
        is_watched = any(_real(rule.word) == _real(str(folder)) for folder in folders)
        if not (rule.word.strip() and (is_watched or any(means(rule, *bot) for bot in bots))):
            raise UsageError(
                f"{'--hide' if rule.hidden else '--unhide'} {rule.word!r} is none of the league's bots, "
                f"and no folder of them; {suggest(rule.word, sorted({name for name, _ in bots}))}"
            )


def refuse_unsettled_move(old: LeagueSettings, new: LeagueSettings) -> None:
    """What takes the place of hidden bots may be the same folder, moved."""
    before, after = _paths(old), _paths(new)
    hidden = [path for path in before if path not in after and _verdicts(old.hiding, path)[-1:] == [True]]
    unsettled = [path for path in after if path not in before and not _verdicts(new.hiding, path)]
    if hidden and unsettled:
        raise UsageError(
            f"{hidden[0]} was hidden, and {unsettled[0]} takes its place; "
            f"add --hide {unsettled[0]}, or --unhide {unsettled[0]}"
        )


def _paths(league: LeagueSettings) -> list[str]:
    bots = (typed.partition(":")[0] for typed in (*league.with_bots, *league.against))
    return [path for path in (*league.folders, *bots) if Path(path).is_absolute()]


def _verdicts(rules: Iterable[HideRule], path: str) -> list[bool]:
    name = path if Path(path).is_dir() else Path(path).stem  # A folder's name is none of its bots'.
    return [rule.hidden for rule in rules if means(rule, name, path)]


class Hiding:
    """Of the rules that mean a bot, the last holds."""

    def __init__(self, rules: Sequence[HideRule]) -> None:
        self.labels: dict[str, str] = {}  # By real name.
        self._rules = rules
        self._told = 0
        self._numbers: dict[str, int] = {}  # One that is shown again keeps its number, so no label moves.

    def learn(self, record: SubmissionRecord) -> None:
        """Call it before showing anything of that name."""
        verdicts = [rule.hidden for rule in self._rules if means(rule, record.bot, record.origin)]
        if any(verdicts):
            number = self._numbers.setdefault(record.bot, len(self._numbers) + 1)
            if verdicts[-1]:
                self.labels[record.bot] = f"hidden-{number}"

    def news(self) -> str | None:
        """For the organiser: the labels that have been given since the last call."""
        labels = [f"{name} as {label}" for name, label in self.labels.items()][self._told :]
        self._told = len(self.labels)
        return f"The page shows {', '.join(labels)}. --unhide BOT shows one by its name." if labels else None

    def hides(self, *names: str) -> bool:
        """Any of them."""
        return any(name in self.labels for name in names)

    def __call__(self, entrant: Entrant) -> Entrant:
        return Entrant(self.labels[entrant.name], HIDDEN_VERSION) if self.hides(entrant.name) else entrant


def _real(path: str) -> Path:
    return Path(os.path.realpath(path))
