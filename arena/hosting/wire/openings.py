"""The lines that open a process and a match."""

import orjson

from arena.core import Seat
from arena.core.identity import Deal
from arena.hosting.wire.codec import encode
from arena.hosting.wire.messages import Start
from arena.records.matches import Table
from arena.records.params import Values


def hello_line(table: Table, *, params: Values | None = None, judge: bool = False) -> bytes:
    hello = {**table.hello(params), "judge": True} if judge else table.hello(params)
    return orjson.dumps(hello, option=orjson.OPT_APPEND_NEWLINE)


def start_line(table: Table, deal: Deal, seat: Seat) -> bytes:
    return encode(Start(table.game, table.variant, table.players, seat, deal.bot_seed(seat)))
