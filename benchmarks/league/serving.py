"""A real `arena serve` on loopback, and clients that behave as its page does."""

import gzip
import http.client
import json
import random
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

# A quick bot, whose strength depends on how often it takes the first move.
BOT = """\
import json, random, sys
# Version {version}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{{"type": "ready"}}')
    elif message["type"] == "start":
        random.seed(message["seed"] + {number})
    elif message["type"] == "act":
        choice = 0 if random.random() < {number} / 50 else random.randrange(len(message["legal"]))
        print(json.dumps({{"id": message["id"], "choice": choice}}))
"""


@dataclass
class Served:
    db: Path
    port: int
    process: psutil.Process

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=10)

    def json(self, path: str, body: bytes | None = None, headers: Mapping[str, str] | None = None) -> Any:
        with closing(self.connect()) as connection:
            connection.request("POST" if body else "GET", path, body, dict(headers or {}))
            response = connection.getresponse()
            if response.status not in (200, 202):
                raise OSError(f"{path}: HTTP {response.status}")
            return json.loads(response.read())

    def upload(self, token: str, source: str) -> None:
        body = (
            f'--e\r\nContent-Disposition: form-data; name="file"; filename="bot.py"\r\n\r\n{source}\r\n--e--'
        )
        headers = {"authorization": f"Bearer {token}", "content-type": "multipart/form-data; boundary=e"}
        self.json("/api/submissions", body.encode(), headers)

    def count(self, query: str) -> int:
        with closing(sqlite3.connect(self.db, timeout=60)) as connection:
            return int(connection.execute(query).fetchone()[0] or 0)

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6


@contextmanager
def serving(folder: Path) -> Iterator[Served]:
    """On FIKA, with the database `arena.db` in the folder."""
    (folder / "bots").mkdir(exist_ok=True)
    flags = ["--game", "fika", "--bots", "bots", "--port", "0", "--db", "arena.db"]
    flags += ["--allow-host", "league.test"]  # Its many clients share one address, as behind a proxy.
    command = [sys.executable, "-m", "arena", "serve", *flags]
    with (
        (folder / "serve.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            assert process.stdout
            if not (line := process.stdout.readline()):
                raise SystemExit((folder / "serve.log").read_text())
            yield Served(folder / "arena.db", int(line.rpartition(":")[2]), psutil.Process(process.pid))
        finally:
            process.terminate()


def keep_page_open(server: Served, path: str, closed: threading.Event, outcomes: list[str]) -> None:
    """As scripts/live.js does. Each request adds to `outcomes` an empty text, or what went wrong."""
    waiting, tag, pause = ["/assets/league.js", "/assets/league.css", path], "", 1.0
    with closing(server.connect()) as connection:
        while not closed.wait(0 if waiting else pause * random.uniform(0.8, 1.2)):
            polling = {} if waiting else {"arena-poll": "1", "if-none-match": tag}
            try:
                connection.request(
                    "GET", waiting.pop() if waiting else path, None, {"accept-encoding": "gzip", **polling}
                )
                response = connection.getresponse()
                body = response.read()
            except (OSError, http.client.HTTPException) as error:
                outcomes.append(repr(error))
                connection.close()
                continue
            is_good = response.status == 304 or (response.status == 200 and gzip.decompress(body))
            outcomes.append("" if is_good else f"{path}: HTTP {response.status}")
            if is_good:
                tag, pause = (
                    response.headers["etag"] if polling else "",
                    float(response.headers["arena-pause"]),
                )
            # The server would close it first, which a browser notices and this client does not.
            if pause > 10:
                connection.close()
