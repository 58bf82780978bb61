"""Which bots a league's --hide and --unhide mean."""

import os
from pathlib import Path

from arena.core.text import loose_name
from arena.records.params import split_name
from arena.records.tournament import UPLOADED
from arena.store.database import Store
from arena.store.league.leagues import HideRule, latest_league


def hidden_in_league(store: Store) -> list[str]:
    """Their real names, in the order in which they came. Of the rules that mean a bot, the last holds."""
    league = latest_league(store)
    rules = league.settings.hiding if league else ()
    names = (
        name
        for name, origin in store.execute("SELECT bot, origin FROM submissions ORDER BY id")
        if next((rule.hidden for rule in reversed(rules) if means(rule, name, origin)), False)
    )
    return list(dict.fromkeys(names))


def means(rule: HideRule, name: str, origin: str) -> bool:
    words = {loose_name(rule.word), loose_name(rule.word.rpartition("@")[0])}
    if words & {loose_name(name), loose_name(split_name(name)[0])}:
        return True
    if not (rule.path and origin) or origin.startswith(UPLOADED):
        return False
    return any(Path(place(origin)).is_relative_to(place(rule.path)) for place in (os.path.realpath, str))
