"""A league's members. A token is stored only as its hash."""

from hashlib import sha256
from typing import NamedTuple

from arena.records.tournament import now
from arena.store.database import Store


class Account(NamedTuple):
    """Uploads belong to the id. A name can be given out again, once its member is removed."""

    id: int
    name: str


def _hashed(token: str) -> str:
    """Tokens are random and long, so a slow hash would add nothing."""
    return sha256(token.encode(errors="replace")).hexdigest()


def accounts(store: Store) -> list[Account]:
    rows = store.execute("SELECT id, name FROM members WHERE removed IS NULL ORDER BY name")
    return list(map(Account._make, rows))


def member_names(store: Store) -> list[str]:
    return [account.name for account in accounts(store)]


def removed_names(store: Store) -> list[str]:
    return [name for (name,) in store.execute("SELECT name FROM members WHERE removed IS NOT NULL")]


def add_member(store: Store, name: str, token: str) -> None:
    store.table("members").insert({"name": name, "token_hash": _hashed(token), "added": now()})


def replace_token(store: Store, member: Account, token: str) -> None:
    store.execute("UPDATE members SET token_hash = ? WHERE id = ?", [_hashed(token), member.id])


def drop_member(store: Store, member: Account) -> None:
    store.execute("UPDATE members SET token_hash = NULL, removed = ? WHERE id = ?", [now(), member.id])


def member_with(store: Store, token: str) -> Account | None:
    row = store.execute("SELECT id, name FROM members WHERE token_hash = ?", [_hashed(token)]).fetchone()
    return Account(*row) if row else None
