"""A game's own failure, as an error that names the game."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.core.errors import ArenaError, describe_failure
from arena.records.matches import Table


@contextmanager
def blaming_game(table: Table) -> Iterator[None]:
    """For a block that runs a game's code in this process."""
    try:
        yield
    except (ArenaError, OSError):
        raise
    except (Exception, SystemExit) as failure:
        if type(failure).__module__ == "sqlite3":  # The store explains these.
            raise
        raise ArenaError(
            f"the code of the game {table.game} failed, through no bot's fault: {describe_failure(failure)}; "
            f"`arena check-game {table.game}` may tell its author more"
        ) from failure
