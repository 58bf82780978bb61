"""`serve --hide`: which bots it means, also among those that come later, and the labels they stand under."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.core.errors import UsageError, suggest
from arena.core.text import loose_name
from arena.records.matches import Entrant
from arena.records.tournament import UPLOADED
from arena.store.league.leagues import HideRule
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
        if not (rule.word.strip() and (is_watched or any(_means(rule, *bot) for bot in bots))):
            raise UsageError(
                f"{'--hide' if rule.hidden else '--unhide'} {rule.word!r} is none of the league's bots, "
                f"and no folder of them; {suggest(rule.word, sorted({name for name, _ in bots}))}"
            )


class Hiding:
    """Of the rules that mean a bot, the last holds."""

    def __init__(self, rules: Sequence[HideRule]) -> None:
        self.labels: dict[str, str] = {}  # By real name.
        self._rules = rules
        self._numbers: dict[str, int] = {}  # One that is shown again keeps its number, so no label moves.

    def learn(self, record: SubmissionRecord) -> None:
        """Call it before showing anything of that name."""
        verdicts = [rule.hidden for rule in self._rules if _means(rule, record.bot, record.origin)]
        if any(verdicts):
            number = self._numbers.setdefault(record.bot, len(self._numbers) + 1)
            if verdicts[-1]:
                self.labels[record.bot] = f"hidden-{number}"

    def hides(self, *names: str) -> bool:
        """Any of them."""
        return any(name in self.labels for name in names)

    def __call__(self, entrant: Entrant) -> Entrant:
        return Entrant(self.labels[entrant.name], HIDDEN_VERSION) if self.hides(entrant.name) else entrant


def _means(rule: HideRule, name: str, origin: str) -> bool:
    if loose_name(name) in (loose_name(rule.word), loose_name(rule.word.rpartition("@")[0])):
        return True
    if not (rule.path and origin) or origin.startswith(UPLOADED):
        return False
    return any(place(origin).is_relative_to(place(rule.path)) for place in (_real, Path))


def _real(path: str) -> Path:
    return Path(os.path.realpath(path))
