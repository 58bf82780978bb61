import pytest

from tests.league.serving import Server
from tests.league.web.people import MARKUP, OWN_LOG, SOURCE
from tests.support import Desk, bot_source, noting, wait_until


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """Ana and a member whose name is markup are live, beside `open` and the hidden `secretive`."""
    with Desk(tmp_path_factory.mktemp("league")) as desk:
        desk.bot("open", act="choice = 0")
        desk.bot("secretive", act="choice = len(message['legal']) // 2")
        flags = (
            "--hide",
            "bots/secretive.py",
            "--hide",
            "shy",
            "--uploads-an-hour",
            4,
            "--allow-host",
            "league.test",
        )
        server = Server(
            desk, *flags, members=["ana", MARKUP, "ben", "eager", "clicker", "shy", "team", "twice", "older"]
        )
        talks = f"print({OWN_LOG!r}, file=sys.stderr)  # {SOURCE}"
        server.ana = server.upload(
            "ana", bot_source(top=noting(OWN_LOG), hello=talks, act="choice = len(message['legal']) - 1")
        )
        server.upload(MARKUP, bot_source(), "<i>.py")
        wait_until(lambda: len(server.versions()) == 4 and "match?id=" in server.ask("/bot?name=ana").text)
        assert "The page shows secretive as hidden-1" in server.said()
        yield server
        server.stop()
        assert "Warning: a connection" not in server.said() and "Traceback" not in server.said()
