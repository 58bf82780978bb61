"""Who may upload to a league. See `arena members`."""

import secrets
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arena.core.errors import UsageError, suggest
from arena.core.text import counted, loose_name
from arena.hosting.finding.folders import built_in
from arena.league.class_list import read_class_list
from arena.league.hiding import LABEL
from arena.records.defaults import DB
from arena.records.params import split_name
from arena.records.settings import AnyPath, Say
from arena.records.tournament import now
from arena.store.database import Store, open_store
from arena.store.league.members import (
    Account,
    accounts,
    add_member,
    drop_member,
    member_names,
    removed_names,
    replace_token,
)
from arena.store.league.submissions import retire_submissions, submissions_with, uploads_of

LONGEST_NAME = 80
MOST_MEMBERS = 5_000

_JOINERS = dict.fromkeys((0x200C, 0x200D))  # Invisible, but Persian and Sinhala names are spelt with them.


@dataclass(frozen=True)
class Member:
    name: str
    status: Literal["none", "checking", "live", "rejected", "retired"]  # Of the latest upload.
    version: str | None  # The live one, which may be an earlier upload.
    uploads: int
    last_upload: str | None
    reason: str | None
    sits_out: str | None = None  # Where and why the live version does not play.


def add_members(
    names: str | Sequence[str] = (),
    *,
    csv: AnyPath | None = None,
    column: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
) -> dict[str, str]:
    """The token of each new member, by name. Those who are members already keep theirs."""
    if column is not None and csv is None:
        raise UsageError("--column picks a column of a roster; add --csv FILE")
    say = on_message or (lambda _: None)
    typed = [names] if isinstance(names, str) else list(names)
    wanted = _checked_names(typed + ([] if csv is None else read_class_list(Path(csv), column, say)))
    with open_store(Path(db), create=True) as store, store.writing():
        known = set(map(loose_name, member_names(store)))
        # A roster goes on listing those whom the organiser has removed.
        barred = set(map(loose_name, removed_names(store))) - known - set(map(loose_name, typed))
        tokens = {name: _new_token() for name in wanted if loose_name(name) not in known | barred}
        _refuse_names_of_bots(store, tokens)
        for name, token in tokens.items():
            add_member(store, name, token)
    if kept := [name for name in wanted if loose_name(name) in known]:
        say(f"Left as they were, with their tokens: {counted(len(kept), 'member')} ({_listed(kept)}).")
    if removed := [name for name in wanted if loose_name(name) in barred]:
        say(
            f"Not added, since they were removed: {_listed(removed)}. `arena members add NAME` adds one anew."
        )
    return tokens


def read_members(*, db: AnyPath = DB) -> list[Member]:
    """Who has handed in, and what failed."""
    with open_store(Path(db)) as store, store.atomic():
        return [_member(store, account) for account in accounts(store)]


def reset_members(names: Sequence[str], db: Path) -> dict[str, str]:
    with open_store(db) as store, store.writing():
        tokens = {member: _new_token() for member in _found(store, names)}
        for member, token in tokens.items():
            replace_token(store, member, token)
    return {member.name: token for member, token in tokens.items()}


def remove_members(names: Sequence[str], db: Path) -> list[str]:
    """Their tokens stop working and their bots retire. Their history stays."""
    with open_store(db) as store, store.writing():
        found = _found(store, names)
        for member in found:
            drop_member(store, member)
            retire_submissions(
                store, member.name, member.id, f"the organiser removed this member on {now()[:10]}"
            )
    return [member.name for member in found]


def retire_members(names: Sequence[str], db: Path) -> list[str]:
    """Their bots play no more, until they upload another."""
    with open_store(db) as store, store.writing():
        found = _found(store, names)
        for number, name in found:
            if not retire_submissions(store, name, number, f"the organiser retired it on {now()[:10]}"):
                raise UsageError(f"{name} has no live bot to retire; `arena members list` shows who has")
    return [member.name for member in found]


def _new_token() -> str:
    return f"arena_{secrets.token_hex(16)}"  # No spreadsheet takes it for a number, and no shell for a flag.


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:8]) + ", ..." * (len(names) > 8)


def _refuse_names_of_bots(store: Store, names: Iterable[str]) -> None:
    built = built_in()
    own = {loose_name(each.bot) for each in submissions_with(store, "live") if not each.is_upload}
    for name in names:
        if loose_name(name) in built:
            clash = "a built-in bot"
        elif loose_name(name) in own:
            clash = "one of the league's own bots"
        elif LABEL.fullmatch(loose_name(name)):
            clash = "how the page shows a hidden bot"
        elif split_name(name)[1]:
            clash = "how a bot with parameters is named"
        else:
            continue
        raise UsageError(f"{name} is {clash}, and nobody was added; give that member another name")


def _checked_names(typed: Sequence[str]) -> list[str]:
    if not typed:
        raise UsageError("say whom to add: some names, or --csv FILE")
    if len(typed) > MOST_MEMBERS:
        raise UsageError(
            f"that is {len(typed):,} names, and a league takes {MOST_MEMBERS:,}; split the class"
        )
    names: dict[str, str] = {}
    for text in typed:
        name = " ".join(unicodedata.normalize("NFC", text).split())
        if not (0 < len(name) <= LONGEST_NAME and name.translate(_JOINERS).isprintable()):
            raise UsageError(
                f"{text[:100]!r} is no good as a name; use 1 to {LONGEST_NAME} visible characters"
            )
        if loose_name(name) in names:
            raise UsageError(
                f"{name} is there twice, and nobody was added; tell the two apart, or with a roster, give "
                "--column another column, such as the usernames"
            )
        names[loose_name(name)] = name
    return list(names.values())


def _found(store: Store, typed: Sequence[str]) -> list[Account]:
    if not typed:
        raise UsageError("say which member; `arena members list` shows them")
    known = {loose_name(account.name): account for account in accounts(store)}
    for name in typed:
        if loose_name(name) not in known:
            raise UsageError(f"no member is called {name!r}; {suggest(name, member_names(store))}")
    return list(dict.fromkeys(known[loose_name(name)] for name in typed))


def _member(store: Store, account: Account) -> Member:
    if not (uploads := uploads_of(store, account.id)):
        return Member(account.name, "none", None, 0, None, None)
    live, last = next((each for each in uploads if each.status == "live"), None), uploads[0]
    status = "retired" if last.status == "replaced" else last.status
    version, sits_out = (live.version, live.reason) if live else (None, None)
    return Member(account.name, status, version, len(uploads), last.received, last.reason, sits_out)
