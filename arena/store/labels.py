"""The names that authors give to versions, as in `mine@tuned`."""

from arena.core.text import loose_name
from arena.records.matches import Entrant
from arena.store.connection import Store


def labels_of_bot(store: Store, name: str) -> dict[str, str]:
    """By label, the version."""
    return dict(
        store.execute("SELECT label, version FROM labels WHERE bot = ? ORDER BY rowid", [name]).fetchall()
    )


def version_labels(store: Store) -> dict[Entrant, str]:
    """The latest label of each version that has one."""
    rows = store.execute("SELECT bot, version, label FROM labels ORDER BY rowid")
    return {Entrant(bot, version): label for bot, version, label in rows}


def labelled(store: Store, name: str, label: str) -> tuple[str, str] | None:
    """The label as it is stored, and its version."""
    found = (pair for pair in labels_of_bot(store, name).items() if loose_name(pair[0]) == loose_name(label))
    return next(found, None)


def save_label(store: Store, entrant: Entrant, label: str) -> None:
    store.execute("INSERT INTO labels VALUES (?, ?, ?)", [entrant.name, label, entrant.version])


def delete_label(store: Store, name: str, label: str) -> None:
    store.execute("DELETE FROM labels WHERE bot = ? AND label = ?", [name, label])
