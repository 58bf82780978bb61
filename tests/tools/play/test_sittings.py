from unittest.mock import Mock

import trio
from trio.testing import MockClock, wait_all_tasks_blocked

from arena.games.registry import make_table
from arena.tools.play.web.process import Order
from arena.tools.play.web.sittings import Sittings


def test_a_page_that_waits_at_a_finished_match_hears_of_the_rematch_at_once():
    order = Order(["greedy"], make_table("fika"), 0, settings=None)

    async def seconds_waited():
        sittings = Sittings(Mock())  # Its nursery starts no process.
        first = sittings.start("ana", order)
        first.end("It is over.")
        with trio.move_on_after(20):
            async with trio.open_nursery() as pages:
                pages.start_soon(first.changed)
                await wait_all_tasks_blocked()
                sittings.start("ana", order)
        return trio.current_time()

    assert trio.run(seconds_waited, clock=MockClock(autojump_threshold=0.01)) == 0
