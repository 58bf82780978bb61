"""A run's seed, which also says whether each line-up has deals of its own."""

import re
import secrets
from collections.abc import Iterable
from typing import Literal

from arena.core.errors import UsageError
from arena.core.identity import digest

Deals = Literal["fresh", "shared"]

_LONGEST_WORD = 64
# Longer than any word of a user's own, so that none of those can change its meaning.
_FRESH = re.compile("fresh-[0-9a-f]{64}")


def is_fresh(seed: str) -> bool:
    return _FRESH.fullmatch(seed) is not None


def checked_seed(seed: str | int | None) -> str:
    if seed is None:
        return secrets.token_hex(16)
    text = str(seed).strip()
    if not (is_fresh(text) or (0 < len(text) <= _LONGEST_WORD and text.isprintable())):
        raise UsageError(
            f"--seed must be a number or a word of at most {_LONGEST_WORD} characters, such as 42, "
            "or the whole of a seed that a run has reported"
        )
    return text


def run_seed(seed: str | int | None, deals: str | None) -> str:
    """The seed to store, which also says how the run deals."""
    if deals not in (None, "fresh", "shared"):
        raise UsageError(f"--deals must be fresh or shared, not {deals!r}")
    text = checked_seed(seed)
    if is_fresh(text) and deals == "shared":
        raise UsageError("that seed is one of fresh deals; leave out --deals shared, or give another seed")
    return text if deals == "shared" or is_fresh(text) else f"fresh-{digest('fresh', text)}"


def match_seed(seed: str, names: Iterable[str]) -> str:
    """The seed of a line-up's matches. A fresh one leads neither to the run's seed nor to another's."""
    return digest("line-up seed", seed, sorted(names))[:32] if is_fresh(seed) else seed
