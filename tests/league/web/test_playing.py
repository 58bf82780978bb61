"""Members against a league's bots."""

import json

import pytest
import trio
import trio.testing

from arena.games.registry import make_table
from arena.records.settings import make_settings
from arena.tools.play.web.process import Order
from arena.tools.play.web.sittings import Full, Sittings
from tests.league.serving import Server
from tests.league.web.people import OWN_LOG, SOURCE
from tests.support import bot_source, needs, wait_until
from tests.tools.play.tables import Player, wish
from tests.tools.shell_bots import shell_bot

pytestmark = needs("sandbox")


def test_a_member_plays_a_live_bot_on_a_deal_of_their_own_and_sees_none_of_its_secrets(server):
    ben = Player(server, "ben")
    rivals = {rival["label"]: rival["typed"] for rival in ben.offer()["rivals"]}
    assert {"ana", "open"} <= rivals.keys() and "secretive" not in json.dumps(rivals)
    [(version,)] = server.desk.query("SELECT version FROM bots WHERE name = 'secretive'")
    for typed in ("secretive", f"secretive@{version}", "hidden-1", "expert", "bots/open.py"):
        assert ben.post("start", wish("quick", "standard", typed)).status == 400
    assert Player(server).post("start", wish("quick", "standard", rivals["ana"])).status == 401
    assert server.ask("/api/play").status == server.ask("/api/play/offer").status == 401

    ben.start(wish("quick", "standard", rivals["ana"]))
    other = Player(server, "eager")
    assert server.ask("/api/play", member="eager").json == {"sitting": None}
    other.state = ben.state
    assert other.command("move", move=0).status == 409
    played = ben.finish()["id"]
    [(seed, rated, run)] = server.desk.query(
        f"SELECT seed, rated, tournament FROM matches WHERE id = '{played}'"
    )
    assert (rated, run) == (0, None) and server.desk.query(
        f"SELECT id FROM matches WHERE seed = '{seed}'"
    ) == [(played,)]
    shown = json.dumps(ben.heard) + server.ask(f"/match?id={played}").text
    assert "Play on from here" in shown and not any(secret in shown for secret in (OWN_LOG, SOURCE, seed))
    assert server.ask(f"/match?id={played[:10]}").status == 404 and "Human" not in server.versions()


def test_a_member_plays_on_only_from_a_replay_that_they_may_see(server):
    def match_of(bot, other_than=""):
        where = f"rated AND bots LIKE '%\"{bot}\"%' AND bots NOT LIKE '%\"{other_than}\"%'"
        return {
            "match": server.desk.query(f"SELECT id FROM matches WHERE {where}")[0][0],
            "seat": 0,
            "request": 2,
        }

    ben, wanted = Player(server, "ben"), match_of("ana", other_than="secretive")
    assert ben.post("start", match_of("secretive")).status == 403
    assert ben.post("start", wanted | {"request": 99}).status == 400
    state = ben.start(wanted)
    assert state["story"] and state["question"]["canUndo"] and ben.finish()["id"] != wanted["match"]
    assert ben.post("start", {"again": "swap"}).status == 400


def test_only_live_versions_are_seated_again_and_a_removed_members_bot_never(desk):
    shell_bot(desk, "open")
    name = "Doe, J@school.test"
    server = Server(desk, members=[name, "ben"])
    server.upload(name, bot_source())
    wait_until(lambda: name in server.versions())
    ben = Player(server, "ben")

    def offered():
        return {rival["label"]: rival["typed"] for rival in ben.offer()["rivals"]}

    def rival_in(result):
        return next(str(each.entrants[1]) for each in desk.matches() if each.id == result["id"])

    old = offered()[name]
    ben.start(wish("quick", "standard", old))
    result = ben.finish()
    assert rival_in(result) == old
    again = [{"match": result["id"], "seat": 0, "request": 2}, {"again": "rematch"}, {"again": "swap"}]
    server.upload(name, bot_source(salt=1))
    wait_until(lambda: offered().get(name, old) != old and len(ben.offer()["rivals"]) == 2)
    for each in again[:2]:
        ben.start(each)
        assert rival_in(ben.finish()) == offered()[name]
    desk.run("members", "remove", name)
    wait_until(lambda: name not in offered())
    for each in again:
        assert "no longer plays in this league" in ben.post("start", each).json["error"]
    server.stop()


def test_a_bot_with_values_keeps_them_in_the_league_and_against_a_member(desk):
    ready = {"type": "ready", "params": {"level": {"default": 2, "min": 1, "max": 3, "integer": True}}}
    declares = f"ready='{json.dumps(ready)}'"
    shell_bot(desk, "graded", hello=declares)
    shell_bot(desk, "shy", hello=declares, act="choice=0")
    named = ("--with", "graded:level=1", "--with", "graded:level=3", "--with", "shy:level=1")
    server = Server(desk, *named, "--hide", "shy", members=["ben"])
    shown = {"graded", "graded:level=1", "graded:level=3"}
    wait_until(lambda: server.versions().keys() == {*shown, "hidden-1", "hidden-2"})
    ben = Player(server, "ben")
    rivals = {rival["label"]: rival["typed"] for rival in ben.offer()["rivals"]}
    assert rivals.keys() == shown
    assert ben.start(wish("quick", "standard", rivals["graded:level=3"]))["names"] == [
        "You",
        "graded:level=3",
    ]
    server.stop()


def test_a_member_starts_only_so_many_matches_in_an_hour(tmp_path):
    order = Order(["random"], make_table("fika"), 0, make_settings(tmp_path / "db", None))
    clock = trio.testing.MockClock()

    async def main():
        async with trio.open_nursery() as nursery:
            sittings = Sittings(nursery, most=2, an_hour=2)
            sittings.start("ana", order)
            clock.jump(600)
            kept = sittings.start("ana", order)
            with pytest.raises(Full, match="try again in 50 minutes"):
                sittings.start("ana", order)
            assert not kept.is_over
            clock.jump(3000)
            for player in ("ana", "ben"):
                sittings.start(player, order).end("")  # Before it has a process.

    trio.run(main, clock=clock)


def test_tables_are_few_an_idle_one_is_freed_and_a_failure_is_only_the_organisers_to_read(tmp_path):
    said = []
    order = Order(
        ["random"], make_table("fika", move_time=60), 0, make_settings(tmp_path / "db", said.append)
    )

    async def end_of(sitting):
        while not sitting.is_over:
            await sitting.changed()
        return sitting.state("", 0)

    async def main():
        async with trio.open_nursery() as nursery:
            sittings = Sittings(nursery, most=1, idle_seconds=0.01)
            replaced, idle = sittings.start("ana", order), sittings.start("ana", order)
            with pytest.raises(Full):
                sittings.start("ben", order)
            state = await end_of(idle)
            assert replaced.is_over and state["turn"] == 1 and "without a move" in state["failure"]
            state = await end_of(sittings.start("ben", order._replace(rivals=["nobody"], shows_logs=False)))
            assert "nobody" in said[0] and "nobody" not in json.dumps(state)

    trio.run(main)
