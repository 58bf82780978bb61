"""A line-up in one rotation.

A line-up's place in a round is a hash of its table and members. So the order owes nothing to who else
takes part, a late bot's matches slot in between the others, and no bot plays all its matches in a row.
"""

from typing import NamedTuple

from arena.core.identity import digest
from arena.records.matches import Entrant, Table

Lineup = tuple[Entrant, ...]


class Seating(NamedTuple):
    """One line-up in one rotation. Its bots see each deal once, so they can keep their processes."""

    lineup: str
    rotation: int
    table: Table
    members: Lineup

    def order(self, round_: int) -> list[int]:
        """Indexes into `members`, by seat. Successive rounds go through every order round the table."""
        circle, rest = [0], list(range(1, len(self.members)))
        while rest:
            round_, index = divmod(round_, len(rest))
            circle.append(rest.pop(index))
        return circle[self.rotation :] + circle[: self.rotation]


def seatings_of(table: Table, members: Lineup) -> list[Seating]:
    lineup = digest("lineup", table.id, members)[:12]
    return [Seating(lineup, rotation, table, members) for rotation in range(table.players)]
