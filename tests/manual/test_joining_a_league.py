"""docs/joining-a-league.md, from an empty folder, against an organiser's real server."""

import arena
from tests.league.serving import Server
from tests.manual.guide import Guide
from tests.support import Desk, needs


@needs("sandbox")
def test_a_member_writes_a_bot_and_it_goes_live(desk, tmp_path_factory):
    guide = Guide(desk, "docs/joining-a-league.md", {"--rounds 50": "--rounds 1"})
    guide.follow("arena tournament")
    assert desk.standings().keys() == {"greedy", "mine", "random"}
    with Desk(tmp_path_factory.mktemp("organiser")) as organiser:
        server = Server(organiser, members=["ana"], game="fika")
        guide.values |= {"YOUR_TOKEN": server.tokens["ana"], "https://league.example.org": server.address}
        assert "is live" in guide.follow("arena submit").stdout
        server.stop()
        [member] = arena.read_members(db=organiser.db)
    assert (member.status, member.version) == ("live", desk.standings()["mine"].version)
    desk.bot("mine", act="sys.exit()")  # So that the verdict is quick and sure.
    assert guide.follow().stdout.startswith("worse: mine is worse than mine@previous")
