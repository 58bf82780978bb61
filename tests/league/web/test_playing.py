"""Members against a league's bots."""

import json

import pytest
import trio

from arena.games.registry import make_table
from arena.records.settings import make_settings
from arena.tools.play.web.process import Order
from arena.tools.play.web.sittings import Full, Sittings
from tests.league.web.people import OWN_LOG, SOURCE
from tests.support import needs
from tests.tools.play.tables import Player, wish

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
