"""`arena play --web`, through the routes that its page uses."""

import json
import re
from itertools import takewhile

import pytest

from arena.games.registry import open_game
from arena.records.replay import replay
from tests.support import wait_until
from tests.tools.play.conftest import SECRET
from tests.tools.play.tables import LocalServer, Player, wish


@pytest.fixture
def player(server):
    return Player(server)


def stored(server, result):
    [match] = [each for each in server.desk.matches() if each.id == result["id"]]
    return match


def hidden_cards(match, seat):
    """For each of the seat's questions: the cards that others hold, and that no bot in it has heard of."""
    game, states, found, heard = open_game(match.table), [], [], []
    names = [card["name"] for card in match.table.setup.get("deck", ())]

    def cards_in(value, field=""):
        if isinstance(value, dict):
            return {card for key, item in value.items() for card in cards_in(item, key)}
        if isinstance(value, list | tuple):
            return {card for item in value for card in cards_in(item, field)}
        if names:
            return (
                {names[value]}
                if value is not None and field in ("card", "cards", "hands", "teams")
                else set()
            )
        return {value} if re.fullmatch(r"[a-z]+\d", str(value)) else set()

    def note(asked, question, _):
        if asked == seat:
            heard.append([question.view, question.events])
            found.append(cards_in(states[-1]) - cards_in(heard))

    replay(game, match, lambda state, *_: states.append(state.view(None)), note)
    return found


@pytest.mark.parametrize(
    "table", [("fika", "standard", "talker"), ("dice-girls", "basic", "talker", "talker")]
)
def test_the_page_is_never_sent_what_its_seat_may_not_know(server, table):
    player = Player(seeded := LocalServer(server.desk, "--seed", "a-fixed-deal"))
    player.start(wish(*table, seat=1))
    result = player.finish(lambda moves: len(moves) - 1)
    seeded.stop()
    secrets = hidden_cards(stored(server, result), 1)
    assert len(secrets[0]) >= 6
    for state in takewhile(lambda state: "result" not in state, player.heard):
        if not state.get("question"):  # It comes between two questions, and may show what the next one does.
            state = {**state, "turn": state["turn"] + 1}
        text = json.dumps(state)
        for card in secrets[state["turn"] - 1] if state["turn"] <= len(secrets) else ():
            suit, number = card[:-1], card[-1]
            spellings = (
                [card, f"{suit} {number}", f'"title": "{number}", "subtitle": "{suit}']
                if number.isdigit()
                else [card]
            )
            assert not any(re.search(rf"(?<!\w){each}(?!\w)", text) for each in spellings), card
    assert SECRET not in json.dumps(player.heard) and stored(server, result).seed not in json.dumps(
        player.heard
    )


def test_a_finished_match_is_stored_unrated_and_can_be_played_again_in_three_ways(server, player):
    player.start(wish("quick", "standard", "graded", levels=[3]))
    first = stored(server, player.finish())
    assert first.bots == ["Human", "graded:level=3"] and not first.rated

    player.start({"match": first.id, "seat": 0, "request": 2})
    second = stored(server, player.finish(lambda moves: len(moves) - 1))
    assert (second.deal, second.choices[:2]) == (
        first.deal,
        first.choices[:2],
    ) and second.choices != first.choices
    assert stored(server, {"id": first.id}) == first

    player.start({"again": "rematch"})
    third = stored(server, player.finish())
    player.start({"again": "swap"})
    swapped = stored(server, player.finish())
    assert swapped.deal == third.deal != first.deal and swapped.bots == third.bots[::-1]
    for command in (
        ["verify"],
        ["matches"],
        ["replay", first.id],
        ["export", "--decisions"],
        ["versions", "graded"],
    ):
        assert server.desk.run(*command).stdout
    assert "a person played seat 0" in server.desk.run("debug", f"{first.id}:0:1", code=2).stderr


def test_an_answer_counts_once_and_only_for_its_own_question(player):
    first = player.start(wish("quick", "standard", "plain"))
    for nonsense in (
        {"do": "move", "move": 99},
        {"do": "move", "move": -1},
        {"do": "undo"},
        {"do": "return", "key": []},
    ):
        assert player.command(**nonsense).status == 400
    assert [player.command("move", move=0).status for _ in range(2)] == [200, 409]
    assert player.wait(lambda state: state["turn"] == 2)["story"]
    assert (
        player.command("move", move=0, turn=1).status
        == player.command("move", move=0, sitting="old").status
        == 409
    )
    again = player.act("undo")
    assert (again["question"], again["story"]) == (first["question"], first["story"])


def test_a_crash_is_told_at_once_and_explained_at_the_end(player):
    player.start(wish("dice-girls", "basic", "crasher", "plain"))
    [fault] = player.finish()["faults"]
    assert SECRET in fault["stderr"] and fault["words"].startswith("crasher: ")
    during = json.dumps([state for state in player.heard if "result" not in state])
    assert "crasher crashed at its decision 2" in during and SECRET not in during


def test_a_killed_server_leaves_no_process_though_a_bot_hangs(desk):
    desk.write_game()
    desk.bot("hung", act=f"open({str(desk.path / 'hanging')!r}, 'w').close(); time.sleep(3600)")
    server = LocalServer(desk, "hung", "--game", "quick", "--seat", 1, "--move-time", 3600, "--trust", "hung")
    wait_until((desk.path / "hanging").exists)
    server.process.kill()
    wait_until(lambda: not desk.survivors())


def test_only_what_is_offered_can_be_asked_for(server, player):
    offer = player.offer()
    assert {"fika", "quick"} <= {game["name"] for game in offer["games"]}
    assert {"expert", "plain"} <= {rival["typed"] for rival in offer["rivals"]}
    usual = wish("dice-girls", "three-set", "plain")
    for change in (
        {"rivals": [str(server.desk.path / "bots/plain.py")]},
        {"options": {"deck": "bots/plain.py"}},
        *({"seat": 2}, {"players": 3}, {"variant": []}, {"levels": [1]}, {"rivals": None}),
        {"match": "0123456789", "seat": 0, "request": 1},
    ):
        answer = player.post("start", usual | change)
        assert answer.status in (400, 404) and answer.json["error"], change
    for body in ("[]", "{", "x" * 20_000):
        assert server.ask("/api/play/start", "POST", body).status == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://elsewhere.test"},
        {"origin": "null"},
        {"sec_fetch_site": "same-site"},
        {"host": "elsewhere.test"},
    ],
)
def test_another_website_cannot_reach_the_server(server, player, headers):
    assert player.post("start", wish("quick", "standard", "plain"), **headers).status == 403
    answer = server.ask("/api/play", **headers)
    assert (answer.status == 403) == (
        "host" in headers
    ) and "access-control-allow-origin" not in answer.headers
    assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", 1], "add --web"),
        (["--web", "nobody"], "unknown bot 'nobody'"),
        (["--web", "--variant", "A"], "name it with --game"),
        (["--web", "--game", "fika", "--seat", 2], "--seat must be from 0 to 1"),
    ],
)
def test_a_mistake_on_the_command_line_starts_no_server(desk, flags, cause):
    done = desk.run("play", *flags, code=2)
    assert cause in done.stderr and not done.stdout and not desk.db.exists()
