"""A real `arena serve` on loopback, and a plain client for it."""

import http.client
import json
import subprocess
from contextlib import closing
from typing import NamedTuple

import arena
from tests.support import wait_until

PATIENT = ("--move-time", 60, "--startup-time", 60, "--jobs", 1)

MOST_CONNECTIONS = 50

# The server loads the game, and with it these lines. Bots of one strength would play 6,000 matches each.
_SMALL_SCALE = f"""
if connections := sys.modules.get("arena.views.web.connections"):
    connections._MOST_CONNECTIONS = {MOST_CONNECTIONS}
if matchmaker := sys.modules.get("arena.league.matchmaker"):
    matchmaker.Rest.__new__.__defaults__ = tuple(matchmaker.Rest(fewest=60, most=60))
"""


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        return self.body.decode()


def form(content, name="bot.py", field="file"):
    head = f'--edge\r\nContent-Disposition: form-data; name="{field}"; filename="{name}"\r\n\r\n'
    return head.encode() + (content if isinstance(content, bytes) else content.encode()) + b"\r\n--edge--\r\n"


class Server:
    def __init__(self, desk, *arguments, members=(), game="quick", **popen):
        if game == "quick" and not (desk.path / "plugin").exists():
            desk.write_game(top=_SMALL_SCALE)
        (desk.path / "bots").mkdir(exist_ok=True)
        self.desk = desk
        self.tokens = arena.add_members(members, db=desk.db) if members else {}
        usual = ["--game", game, "--bots", "bots", *PATIENT] if game else ["--jobs", 1]
        self.arguments = ["serve", *usual, *arguments]
        self.port = 0
        self.start(**popen)

    def start(self, **popen):
        with (self.desk.path / "serve.log").open("a") as log:
            self.process = self.desk.start(*self.arguments, "--port", self.port, stderr=log, **popen)
        line = self.process.stdout.readline()
        assert line, self.said()
        self.address = line.split()[-1]
        assert self.address.startswith("http://127.0.0.1:")
        self.port = int(self.address.rpartition(":")[2])

    def restart(self, *flags):
        """With none of the flags that it had."""
        self.arguments = ["serve", "--jobs", 1, *flags]
        self.start()

    def stop(self):
        self.process.terminate()
        try:
            assert self.process.wait(60) == 0, self.said()
        except subprocess.TimeoutExpired:
            self.process.kill()
            raise

    def said(self):
        return (self.desk.path / "serve.log").read_text()

    def ask(self, path, method="GET", body=None, member=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if member:
            headers["authorization"] = f"Bearer {self.tokens[member]}"
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def post(self, body, member=None, **headers):
        kind = "multipart/form-data; boundary=edge"
        return self.ask("/api/submissions", "POST", body, member, **{"content_type": kind, **headers})

    def upload(self, member, content, name="bot.py"):
        """The submission, once its check is over."""
        answer = self.post(form(content, name), member)
        assert answer.status == 202, answer.text
        return self.checked(member, answer.json["id"])

    def submission(self, member, number):
        return self.ask(f"/api/submissions/{number}", member=member).json

    def checked(self, member, number):
        wait_until(lambda: self.submission(member, number)["status"] != "checking", 120)
        return self.submission(member, number)

    def versions(self):
        """Of the bots that have a rating."""
        return {row["bot"]: row["version"] for row in self.ask("/api/ratings").json}

    def wait_for_rest(self):
        wait_until(lambda: "Resting" in self.ask("/").text, 300)
