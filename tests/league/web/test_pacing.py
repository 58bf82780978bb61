import socket
from types import SimpleNamespace

import pytest
import trio
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from trio.testing import MockClock

from arena.tools.site.cache import Cache
from arena.tools.site.replays import MOST_WAITING, Replays
from arena.views.web import connections
from arena.views.web.connections import Connection, first_to_go, serve_connections


@pytest.mark.parametrize(("pages", "pause"), [(1, 1), (40, 4), (200, 20)])
def test_the_more_pages_are_open_the_less_often_each_asks(pages, pause):
    pauses, made = [], []

    async def make():
        made.append(await trio.sleep(0.01))
        return "page"

    async def page(cache, number):
        await trio.sleep(number / pages)
        while True:
            answer = await cache.answer(SimpleNamespace(headers={"arena-poll": "1"}), "home", 1, make)
            pauses.append(float(answer.headers["arena-pause"]))
            await trio.sleep(pauses[-1] * (0.8 + 0.4 * (number * len(pauses) % 7) / 6))

    async def main():
        cache = Cache()
        with trio.move_on_after(90):
            async with trio.open_nursery() as nursery:
                for number in range(pages):
                    nursery.start_soon(page, cache, number)

    trio.run(main, clock=MockClock(autojump_threshold=0))
    assert (pauses[-1], len(made)) == (pytest.approx(pause, rel=0.25), 1)


def test_the_address_that_holds_most_connections_makes_room_even_with_requests_under_way():
    async def main():
        quiet, *greedy = (Connection(address) for address in "abbb")
        for number, each in enumerate(greedy):
            each.requests, each.last_active = 1, quiet.last_active + 1 + number
        assert first_to_go({quiet, *greedy}) is greedy[0]

    trio.run(main)


@pytest.mark.parametrize(("has_proxy", "kept"), [(False, [False, True, True]), (True, [True] * 3)])
def test_one_client_holds_only_its_share_and_a_bad_request_ends_no_other(monkeypatch, has_proxy, kept):
    monkeypatch.setattr(connections, "MOST_FROM_ONE_ADDRESS", 3)

    async def is_served(stream, headers=""):
        try:
            await stream.send_all(f"HEAD / HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode())
            return (await stream.receive_some()).startswith(b"HTTP/1.1 404")
        except trio.BrokenResourceError:
            return False

    async def main():
        listener = socket.create_server(("127.0.0.1", 0))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(serve_connections, listener, lambda _: Starlette(), has_proxy, print)
            *streams, last = [await trio.open_tcp_stream(*listener.getsockname()) for _ in range(4)]
            assert not await is_served(last, "Connection: Upgrade\r\nUpgrade: h2c\r\nHTTP2-Settings: x\r\n")
            assert [await is_served(each) for each in streams] == kept
            for each in (*streams, last):
                await each.aclose()
            nursery.cancel_scope.cancel()

    trio.run(main)


def test_the_queue_of_reviews_is_short_and_asking_twice_takes_one_place():
    replays, matches = Replays(None), [SimpleNamespace(id=str(number)) for number in range(MOST_WAITING + 1)]
    states = [replays.request_review(match) for match in (*matches[:-1], matches[0])]
    assert [int(state["ahead"]) for state in states] == [*range(MOST_WAITING), 0]
    with pytest.raises(HTTPException, match="429"):
        replays.request_review(matches[-1])


@pytest.mark.parametrize(("pages", "made"), [(1, 20), (200, 1)])
def test_a_crowd_of_open_pages_shares_an_answer_for_a_moment_but_a_new_page_is_current(pages, made):
    poll, load, revisions = SimpleNamespace(headers={"arena-poll": "1"}), SimpleNamespace(headers={}), []

    async def main():
        cache = Cache()

        async def ask(request, revision):
            async def make():
                revisions.append(revision)
                return "page"

            await cache.answer(request, "home", revision, make)

        for _ in range(pages):
            cache.pulse(poll)
        for revision in range(20):
            await trio.sleep(0.1)
            await ask(poll, revision)
        await ask(load, "newest")

    trio.run(main, clock=MockClock(autojump_threshold=0))
    assert revisions == [*range(made), "newest"]
