"""Running the real command in a scratch folder, with real bots."""

import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
ARENA = [sys.executable, "-m", "arena"]
MARKER = "ARENA_TEST_FOLDER"

_BOT = """\
import json, os, random, sys, time
{top}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        ready = {{"type": "ready"}}
{hello}
        print(json.dumps(ready))
    elif message["type"] == "start":
        random.seed(message["seed"] + {salt})
{start}
    elif message["type"] == "act":
        choice = random.randrange(len(message["legal"]))
{act}
        print(json.dumps({{"id": message["id"], "choice": choice}}))
    elif message["type"] == "end":
        pass
{end}
"""


def bot_source(*, top="", hello="", start="", act="", end="", salt=0):
    """A bot that plays at random and repeats. Each piece of code runs at that message, before any reply."""
    pieces = {"hello": hello, "start": start, "act": act, "end": end}
    indented = {name: textwrap.indent(textwrap.dedent(code), " " * 8) for name, code in pieces.items()}
    return _BOT.format(top=textwrap.dedent(top), salt=salt, **indented)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class Desk:
    """A user's folder."""

    def __init__(self, path):
        self.path = path
        self.db = path / "results" / "arena.db"
        self.env = {**os.environ, MARKER: str(path)}
        self.env.pop("PYTHONUNBUFFERED", None)
        self.started = []

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def bot(self, name, **code):
        """Write bots/NAME.py, or `name` itself if it ends in .py."""
        return self.write(name if name.endswith(".py") else f"bots/{name}.py", bot_source(**code))

    def start(self, *arguments, env=None, **popen):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [*ARENA, *map(str, arguments)],
            cwd=self.path,
            env={**self.env, **(env or {})},
            text=True,
            **{**pipes, **popen},
        )
        self.started.append(process)
        return process

    def run(self, *arguments, code=0, typed="", **popen):
        process = self.start(*arguments, **popen)
        stdout, stderr = process.communicate(typed, timeout=300)
        assert process.returncode == code, f"exit {process.returncode}\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess(process.args, code, stdout, stderr)

    def export(self, *arguments):
        return [json.loads(line) for line in self.run("export", *arguments).stdout.splitlines()]

    def ratings(self, *arguments):
        return json.loads(self.run("ratings", "--format", "json", *arguments).stdout)

    def survivors(self):
        """Live processes that descend from this desk's commands."""
        found = []
        for process in psutil.process_iter():
            try:
                ours = process.environ().get(MARKER) == str(self.path)
                if ours or any(str(self.path) + "/" in word for word in process.cmdline()):
                    found.append(process)
            except psutil.Error:
                continue
        return found

    def close(self):
        for process in self.started:
            with process:
                process.kill()
