"""The lines that open a process and a match."""

from arena.core import Seat
from arena.core.identity import Deal
from arena.core.records import Table
from arena.wire.codec import encode
from arena.wire.messages import Hello, Start


def hello_line(table: Table) -> bytes:
    options = dict(table.options)
    return encode(Hello(table.game, table.variant, options, table.players, table.move_time, table.setup))


def start_line(table: Table, deal: Deal, seat: Seat) -> bytes:
    return encode(Start(table.game, table.variant, table.players, seat, deal.bot_seed(seat)))
