"""A class's league, from uploads through a kill to the marks."""

from contextlib import suppress

import arena
from arena.league.members import retire_members
from arena.tools.tournament.live import league_settings
from tests.league.serving import Server, form
from tests.support import bot_source, wait_until


def test_from_uploads_through_a_kill_to_the_marks(desk):
    desk.bot("staff/sage.py", act="choice = 0")
    server = Server(
        desk, "--against", "staff/sage.py", "--trust", "/", members=["ana", "ben", "cy", "dee", "eve"]
    )
    secret = desk.write("secret", "")
    confined = bot_source(top=f"try: open({str(secret)!r}); sys.exit(1)\nexcept OSError: pass")
    desk.write("ana.py", confined)
    desk.write("broken.py", "def (")
    to = ("--to", server.address)
    assert "is live" in desk.run("submit", "ana.py", *to, "--token", server.tokens["ana"]).stdout
    refused = desk.run("submit", "broken.py", *to, env={"ARENA_TOKEN": server.tokens["ana"]}, code=1)
    assert "SyntaxError" in refused.stdout
    retired = server.upload("cy", bot_source(salt=3))
    wait_until(lambda: "cy" in server.versions())
    server.upload("cy", "def (")
    server.upload("eve", bot_source(salt=4))
    retire_members(["cy", "eve"], desk.db)
    assert server.submission("cy", retired["id"])["status"] == "replaced"
    ana = wait_until(lambda: (now := server.versions()).keys() == {"ana", "sage"} and now["ana"])

    accepted = server.post(form(bot_source(top="time.sleep(0.5)", salt=2)), "ben").json["id"]
    server.process.kill()
    with suppress(AssertionError):
        wait_until(lambda: not desk.survivors())
    assert [(each.status(), each.cmdline()) for each in desk.survivors()] == []
    before = {match_id for (match_id,) in desk.query("SELECT id FROM matches")}
    server.restart("--close-at", "2020-01-01 12:00")
    assert server.checked("ben", accepted)["status"] == "live"
    late = server.post(form(confined), "dee")
    assert (late.status, "closed at 2020-01-01" in late.json["error"]) == (403, True)
    wait_until(lambda: "ben" in server.versions())
    assert server.versions()["ana"] == ana
    assert [name for name, _ in league_settings(desk.db).access.trusted] == ["sage"]
    desk.run("verify")
    server.stop()
    assert desk.query("SELECT bot, matches FROM leaderboard") == [
        (row.bot, row.matches) for row in arena.read_ratings(db=desk.db)[0].ratings
    ]

    assert before < {match_id for (match_id,) in desk.query("SELECT id FROM matches")}
    assert desk.query("SELECT DISTINCT count(*), count(DISTINCT lineup) FROM matches GROUP BY round") == [
        (2, 1)
    ]
    assert desk.query("SELECT count(*) FROM matches WHERE bots NOT LIKE '%sage%'") == [(0,)]
    assert [
        (each.name, each.status, each.uploads, bool(each.version)) for each in arena.read_members(db=desk.db)
    ] == [
        ("ana", "rejected", 2, True),
        ("ben", "live", 1, True),
        ("cy", "rejected", 2, False),
        ("dee", "none", 0, False),
        ("eve", "retired", 1, False),
    ]

    final = desk.run("tournament", "--live", "--against", "none", "--rounds", 2, "--jobs", 1)
    assert desk.query("SELECT count(DISTINCT limits), count(*) FROM tournaments") == [(1, 2)]
    assert desk.query("SELECT count(DISTINCT table_id) FROM matches") == [(1,)]
    assert "a move): 4 matches" in final.stdout
    assert {row.bot for row in arena.read_ratings(db=desk.db)[0].ratings} == {"ana", "ben", "sage"}
    marks = {mark.bot: mark for mark in arena.read_marks(db=desk.db)}
    assert (marks["ana"].version, marks["ana"].matches, marks["ben"].matches) == (ana, 4, 4)
    assert "retired it" in marks["cy"].reason and marks["dee"].reason == "has handed in nothing"
    assert desk.query(
        "SELECT count(DISTINCT tournament) FROM matches GROUP BY seed ORDER BY 1 DESC LIMIT 1"
    ) == [(1,)]

    server.restart("--close-at", "never")
    late = server.upload("dee", bot_source(salt=5))["version"]
    server.stop()
    desk.run("tournament", "--extend", "last", "--jobs", 1)
    assert [(mark.version, mark.matches) for mark in arena.read_marks(db=desk.db) if mark.bot == "dee"] == [
        (late, 8)
    ]


def test_a_live_bot_that_a_new_limit_stops_says_so_until_it_plays_again(desk):
    server = Server(desk, members=["ben"])
    number = server.upload("ben", bot_source(top="big = bytearray(b'x') * (150 << 20)"))["id"]
    server.stop()
    server.restart("--memory", "100M")
    assert "100 MiB" in wait_until(lambda: arena.read_members(db=desk.db)[0].sits_out)
    assert "sits out quick" in server.submission("ben", number)["reason"]
    assert "Your live version sits out quick" in server.ask("/me/uploads", member="ben").text
    server.stop()
    assert "a new league starts" in server.said()
    server.restart("--memory", "1G")
    wait_until(lambda: not arena.read_members(db=desk.db)[0].sits_out)
    server.stop()
