"""A real `arena play --web`, a client that asks as its page does, and a hand for the page itself."""

import json
from urllib.parse import urlencode

from tests.league.serving import Server


class LocalServer:
    ask = Server.ask

    def __init__(self, desk, *arguments):
        self.desk = desk
        self.process = desk.start("play", "--web", "--no-open", "--move-time", 60, *arguments)
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        self.address = line.split()[-1]
        self.port = int(self.address.rpartition(":")[2])

    def stop(self):
        self.process.terminate()
        said = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0 and "Traceback" not in said, said


class Player:
    def __init__(self, server, member=None):
        self.server, self.member = server, member
        self.state = {}
        self.heard = []  # Every state that it was sent.

    def post(self, route, body, **headers):
        return self.server.ask(f"/api/play/{route}", "POST", json.dumps(body), self.member, **headers)

    def offer(self):
        return self.server.ask("/api/play/offer", member=self.member).json

    def start(self, wish):
        answer = self.post("start", wish)
        assert answer.status == 200, answer.text
        self.state = answer.json
        return self.wait()

    def wait(self, until=lambda state: state.get("question")):
        """Or until the match is over."""
        while not (until(self.state) or "result" in self.state or "failure" in self.state):
            known = {name: self.state.get(name, "") for name in ("sitting", "revision")}
            self.state = self.server.ask(f"/api/play?{urlencode(known)}", member=self.member).json
            self.heard.append(self.state)
        return self.state

    def command(self, do, **fields):
        return self.post(
            "command", {"do": do, "sitting": self.state["sitting"], "turn": self.state["turn"], **fields}
        )

    def act(self, do, **fields):
        turn = self.state["turn"]
        assert self.command(do, **fields).status == 200
        return self.wait(lambda state: state["turn"] > turn)

    def finish(self, move=lambda moves: 0):
        while question := self.state.get("question"):
            self.act("move", move=move(question["moves"]))
        assert "failure" not in self.state, self.state["failure"]
        return self.state["result"]


def wish(game, variant, *rivals, seat=0, levels=None):
    table = {"game": game, "variant": variant, "players": len(rivals) + 1, "options": {}}
    return {**table, "rivals": rivals, "levels": levels or [None] * len(rivals), "seat": seat}


# Clicks `button[data-move]`s, by a seeded choice, until the result shows. Gives how many were pieces.
PLAY_OUT = """async () => {
  let [luck, pieces] = [1, 0];
  let changed = () => {};
  new MutationObserver(() => changed()).observe(document.body, { subtree: true, childList: true });
  while (!document.querySelector("[data-result]")) {
    const buttons = document.querySelectorAll("button[data-move]");
    const failure = document.querySelector("#ending p");
    if (failure) throw new Error(failure.textContent);
    if (!buttons.length) { await new Promise((done) => (changed = done)); continue; }
    const button = buttons[(luck = (luck * 48271) % 2147483647) % buttons.length];
    pieces += button.matches(".piece");
    button.click();
  }
  return pieces;
}"""
