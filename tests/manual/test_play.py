"""docs/play.md, from an empty folder. tests/tools/play has the same page in a browser."""

from functools import partial

from tests.league.serving import Server
from tests.manual.guide import Guide, blocks
from tests.support import flat
from tests.tools.play.tables import Player, wish

PAGE = "docs/play.md"


def play_out(desk, server, wanted=None):
    """Returns the stored match."""
    server.port, server.ask = int(server.address.rpartition(":")[2]), partial(Server.ask, server)
    player = Player(server)
    player.start(wanted) if wanted else player.wait()
    result = player.finish()
    server.terminate()
    assert server.wait(60) == 0
    return next(match for match in desk.matches() if match.id == result["id"])


def test_a_person_plays_and_then_designs_a_card_and_plays_with_it(desk):
    guide = Guide(desk, PAGE, {"--matches 1000": "--matches 100", "--rounds 100": "--rounds 12"})
    first = play_out(desk, guide.follow("arena play"), wish("dice-girls", "basic", "random"))
    assert first.bots == ["Human", "random"]
    guide.typed = "?\nt\n1\nundo\nq\n"
    assert "You left the match." in guide.follow("arena play").stdout

    [card] = [text for language, text in blocks(PAGE) if language == "text" and "Steal" in text]
    assert flat(card) in flat(guide.follow("arena dice-girls check-deck").stdout)
    assert "Momo: strong." in guide.follow("arena dice-girls balance").stdout
    assert "Momo" in (desk.path / "balance.html").read_text()
    second = play_out(desk, guide.follow("arena play"))
    assert (second.bots, second.table.variant) == (["Human", "expert:level=2"], "basic")
    assert "Momo" in [each["name"] for each in second.table.setup["deck"]]
    fared = guide.follow().stdout
    assert "Momo" in fared
    assert "deck=my-deck.toml" in fared
