"""The starter of `arena new --llm`. It is only ever given the address of a mock on loopback, or none."""

import json
import runpy
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from arena.hosting.finding.starters import write_starter
from arena.sdk import play_match, sample_request
from tests.support import flat

KEY = "sk-test/0123456789abcdef"
TEAMS = "Answer: " + ", ".join(map(str, range(20, 2, -1)))


class Model(BaseHTTPRequestHandler):
    """Answers from its server's `script`: a text, a status, bytes for the body, or None for silence."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            self.send(404)
        elif self.headers["Authorization"] != f"Bearer {KEY}":
            self.send(401)
        elif "messages" not in body:
            self.send(400)
        else:
            self.answer(body)

    def answer(self, body):
        self.server.calls.append(body)
        usual = (
            TEAMS if "18 different cards" in body["messages"][-1]["content"] else f"{KEY} is it.\nAnswer: 1"
        )
        answer = self.server.script.pop(0) if self.server.script else usual
        if answer is None:
            self.server.over.wait()
        elif isinstance(answer, int):
            self.send(answer)
        else:
            reply = {"choices": [{"message": {"content": answer}}]}
            self.send(200, answer if isinstance(answer, bytes) else json.dumps(reply).encode())

    def send(self, status, body=None):
        self.send_response(status)
        self.send_header("Retry-After", "2")
        self.end_headers()
        self.wfile.write(body or f"no luck with {self.headers['Authorization']}".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch, desk):
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.calls, server.script, server.over = [], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}/v1"
        for name, value in {"OPENAI_BASE_URL": address, "OPENAI_API_KEY": KEY, "no_proxy": "*"}.items():
            monkeypatch.setenv(name, value)
            desk.env[name] = value
        monkeypatch.chdir(desk.path)
        write_starter("llm", "python", llm=True)
        yield server
        server.over.set()
        server.shutdown()


def load():
    """The starter in this process, where its pauses are noted and not taken."""
    bot, pauses = runpy.run_path("bots/llm.py")["choose"].__globals__, []
    bot["time"] = SimpleNamespace(monotonic=bot["time"].monotonic, sleep=pauses.append)
    return SimpleNamespace(**bot, pauses=pauses)


def ask(bot, move_time=600):
    request = sample_request("fika", "play", move_time=move_time)
    return request.index_of(bot.choose(request)), request.note


@pytest.mark.parametrize("first", [429, 503, "I like 2 and 3", "Answer: 6", "Answer: -1", b"<html>", b"[]"])
def test_it_tries_again(model, first):
    model.script[:] = first, "Of 6 cards, I take\n**Answer:** 4 (pink 3)"
    bot = load()
    assert ask(bot) == (4, "Of 6 cards, I take\n**Answer:** 4 (pink 3)")
    assert bot.pauses == [2 if first in (429, 503) else 0]
    assert "## Rules" in model.calls[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("script", "move_time", "cause"),
    [
        ([429] * 4, 600, "HTTP 429, no luck with Bearer [key]"),
        ([KEY] * 4, 600, "unreadable: [key]"),
        ([None], 0.2, "raise --move-time"),
    ],
)
def test_it_plays_a_legal_move_in_the_end_and_says_so(model, script, move_time, cause):
    model.script[:] = script
    _, note = ask(load(), move_time)
    assert note.startswith("A random legal move")
    assert cause in note


@pytest.mark.parametrize(("status", "remedy"), [(401, "OPENAI_API_KEY"), (404, "OPENAI_BASE_URL")])
def test_a_refusal_stops_it_at_once(model, status, remedy):
    model.script[:] = [status]
    with pytest.raises(SystemExit, match=rf"HTTP {status}, no luck with Bearer \[key\].*{remedy}"):
        ask(load())
    assert len(model.calls) == 1


def test_it_does_not_start_with_a_wrong_key_or_address(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong")
    with pytest.raises(SystemExit, match="the key was refused"):
        load().prepare({"move_time": 60})
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{model.server_port}")
    with pytest.raises(SystemExit, match=r"HTTP 404.*check OPENAI_BASE_URL"):
        load().prepare({"move_time": 60})
    with socket.socket() as deaf:  # Ours, and not listening.
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        with pytest.raises(SystemExit, match="cannot reach the server"):
            load().prepare({"move_time": 60})


@pytest.mark.parametrize(
    ("changed", "move_time", "said"),
    [
        ({"OPENAI_BASE_URL": ""}, 60, "OPENAI_BASE_URL is not set.*--trust and --move-time"),
        ({"OPENAI_API_KEY": "sk-a\nb"}, 60, "^OPENAI_API_KEY has a space"),
        ({}, 1, "give --move-time"),
    ],
)
def test_it_says_what_it_lacks_and_contacts_nothing(model, monkeypatch, changed, move_time, said):
    for name, value in changed.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(socket, "create_connection", lambda *_, **__: pytest.fail("it tried to connect"))
    with pytest.raises(SystemExit, match=said):
        load().prepare({"move_time": move_time})


def test_it_builds_its_teams_in_one_call(model):
    bot, picked = load(), []

    def choose(request):
        action = bot.choose(request)
        if request.decision == "pick":
            picked.append((action["card"], len(model.calls)))
        return action

    play_match("dice-girls", [choose, lambda _: 0], move_time=600)
    assert picked == [(card, 1) for card in range(20, 2, -1)]


def test_two_models_are_two_entrants_and_the_key_is_stored_nowhere(model, desk):
    model.script[:] = KEY, KEY, KEY, KEY, "Answer: 0", 401
    desk.play("--bot", "llm:model=org/small:3b", "--bot", "llm:model=large", "--trust", "llm")
    assert set(desk.standings()) == {"llm:model=org/small:3b", "llm:model=large"}
    assert {call["model"] for call in model.calls} == {"org/small:3b", "large"}
    stored = b"".join(path.read_bytes() for path in desk.path.rglob("*") if path.is_file())
    assert b"Bearer [key]" in stored
    assert b"[key] is it" in stored
    assert KEY.encode() not in stored


def test_its_check_makes_a_handful_of_calls(model, desk):
    shown = desk.run("check", "llm", "--game", "fika", "--trust", "llm", "--move-time", 60).stdout
    assert "model gpt-4o-mini any text" in flat(shown)
    assert "The last note of llm: > [key] is it." in flat(shown)
    assert len(model.calls) == 6
