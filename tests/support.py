"""Running the real command in a scratch folder, with real bots."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
import time
import weakref
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import psutil
import pytest

import arena
from arena.core.identity import Deal
from arena.engine.workers import local, worker
from arena.hosting.sandbox import choice
from arena.hosting.scratch import remove_tree
from arena.records.seeds import match_seed, run_seed
from tests import fork_server, forked_workers

ROOT = Path(__file__).resolve().parents[1]
ARENA = [sys.executable, "-m", "arena"]
MARKER = "ARENA_TEST_FOLDER"
_STRANGERS = frozenset(psutil.process_iter())  # They were there before any desk.

_BOT = """\
import os, sys, time
{plumbing}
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

# They give the same results. Importing the real ones would add half to the time that a bot takes to start.
_STAND_INS = """\
import _json, _random
class json:
    strict, parse_float, parse_int = True, float, int
    object_hook = object_pairs_hook = parse_constant = None
    def loads(line): return _json.make_scanner(json)(line, 0)[0]
    def dumps(reply): return repr(reply).replace("'", '"')
class random(_random.Random):
    def randrange(self, stop):
        while (drawn := self.getrandbits(stop.bit_length())) >= stop: pass
        return drawn
random = random()"""

_WAIT = """
try:
    with open({seeds!r}) as gate:
        seeds = gate.read().split()
    if not seeds or str(message["seed"]) in seeds:
        with open({file!r}) as gate:
            while os.path.exists(gate.name):
                time.sleep(0.02)
except FileNotFoundError:
    pass
"""

_GAME = """

import os, pathlib, signal, sys
{top}

class Quick(Outbid):
    info = GameInfo("quick", "Quick", 1, Outbid.info.variants)

    def start(self, chance, log):
        luck = chance.below(1000, "luck")  # The same in every match of a round.
{code}
        return super().start(chance, log)
"""


def bot_source(*, top="", hello="", start="", act="", end="", salt=0):
    """A bot that plays at random and repeats. Each piece of code runs at that message, before any reply."""
    pieces = {"hello": hello, "start": start, "act": act, "end": end}
    indented = {name: textwrap.indent(textwrap.dedent(code), " " * 8) for name, code in pieces.items()}
    is_plain = not re.search(r"\b(json|random|ready|choice)\b", top + hello + start + act + end)
    plumbing = _STAND_INS if is_plain else "import json, random"
    return _BOT.format(plumbing=plumbing, top=textwrap.dedent(top), salt=salt, **indented)


def noting(note):
    """Code for a bot's `top`, which adds a note to each of its replies."""
    return f"json.dumps = lambda reply, dumps=json.dumps: dumps(reply | {{'note': {note!r}}})"


@cache
def works(mechanism):
    is_there = mechanism == "landlock" or shutil.which("bwrap", path=fork_server.USUAL_PATH)
    return sys.platform == "linux" and is_there and choice.works(mechanism)


def needs(program):
    """A program, or a means to confine: `sandbox` is either of `bubblewrap` and `landlock`."""
    if program == "sandbox":
        return pytest.mark.skipif(not choice.can_confine(), reason="needs a means to confine")
    if program in ("bubblewrap", "landlock"):
        return pytest.mark.skipif(not works(program), reason=f"needs {program}")
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def _start_up_of(environment):
    return {name: value for name, value in environment.items() if name.startswith(fork_server.READ_AT_START)}


os.environ.pop("ARENA_TRUST", None)
os.environ.pop("PYTHONUNBUFFERED", None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Compiling arena anew adds to every process.
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # sqlite-utils imports numpy, whose idle threads spin.
_USUAL_START_UP = _start_up_of(os.environ)


def fork_own_workers():
    """Those of runs in this process, where the environment allows it."""
    start_afresh = local._start_worker

    def fork(pipes):
        request = None, Path.cwd(), dict(os.environ), ""
        return fork_server.server_for(os.environ).ask(request, [*pipes, os.dup(2)])

    async def start():
        is_usual = _start_up_of(os.environ) == _USUAL_START_UP and sys.platform == "linux"
        return await (forked_workers.start(fork) if is_usual else start_afresh())

    local._start_worker = start


def limit(name, amount):
    """For `Desk.start`'s `before`."""
    return f"resource.setrlimit(resource.RLIMIT_{name}, ({amount}, {amount}))"


def flat(text):
    """Without the line breaks that wrapping put in."""
    return " ".join(text.split())


def wait_until(condition, seconds=60):
    deadline, asked = time.monotonic() + seconds, time.thread_time()
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05 + min(10 * (time.thread_time() - asked), 0.25))  # Looking for processes is costly.
        asked = time.thread_time()
    return result


def deal_of(round_, *names):
    """What `Desk.play` deals to these bots."""
    return Deal(match_seed(run_seed(1, None), names), "quick", round_)


class Gate:
    """Holds a confined bot at a known moment, on any machine. It waits with the gate's file open."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self._file, self._seeds = folder / "shut", folder / "seeds"
        self.flags = ("--sandbox-allow", folder)
        self.code = _WAIT.format(file=str(self._file), seeds=str(self._seeds))

    def shut(self, *seeds):
        """To those who run `code` at the `start` of a match with one of `seeds`, or else to all."""
        self._seeds.write_text(" ".join(map(str, seeds)))
        self._file.touch()

    def open(self):
        self._file.unlink(missing_ok=True)

    def waiting(self, desk):
        """The ids of the desk's processes that it holds."""
        found = set()
        for process in desk.survivors():
            with suppress(psutil.Error):
                found |= {process.pid for each in process.open_files() if each.path == str(self._file)}
        return found


class Desk:
    """A user's folder."""

    def __init__(self, path):
        self.path = path
        self.db = path / "results" / "arena.db"
        self._temporary = Path(tempfile.mkdtemp(prefix="desk-"))
        weakref.finalize(self, remove_tree, self._temporary)
        self.env = {**os.environ, MARKER: str(path), "TMPDIR": str(self._temporary)}
        self.started = []

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def bot(self, name, **code):
        """Write bots/NAME.py, or `name` itself if it ends in .py."""
        return self.write(name if name.endswith(".py") else f"bots/{name}.py", bot_source(**code))

    def start(self, *arguments, env=None, fresh=False, before="", **popen):
        """In a fork, unless `fresh`, `popen` or the environment calls for a new interpreter.

        The code `before` first sets the fork's session or limits.
        """
        words, environment = list(map(str, arguments)), {**self.env, **(env or {})}
        usual = (_USUAL_START_UP, _USUAL_START_UP | {"PYTHONPATH": str(self.path / "plugin")})
        is_plain = all(name == "stderr" and hasattr(value, "name") for name, value in popen.items())
        if is_plain and not fresh and _start_up_of(environment) in usual:
            process = fork_server.Fork(words, self.path, environment, before=before, **popen)
        else:
            assert not before
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = subprocess.Popen(
                [*ARENA, *words], cwd=self.path, env=environment, text=True, **{**pipes, **popen}
            )
        self.started.append(process)
        return process

    def run(self, *arguments, code=0, typed="", **how):
        process = self.start(*arguments, **how)
        stdout, stderr = process.communicate(typed, timeout=300)
        assert process.returncode == code, f"exit {process.returncode}\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess([*ARENA, *map(str, arguments)], code, stdout, stderr)

    def write_game(self, code="", top=""):
        """Install `quick`: the example game of four simultaneous bids. `code` runs before each deal."""
        body = textwrap.indent(textwrap.dedent(code), " " * 8)
        example = (ROOT / "examples/outbid/outbid.py").read_text()
        self.write("plugin/quick_game.py", example + _GAME.format(top=textwrap.dedent(top), code=body))
        self.write("plugin/quick-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: quick\nVersion: 1\n")
        self.write("plugin/quick-1.dist-info/entry_points.txt", "[arena.games]\nquick = quick_game:Quick\n")
        self.env["PYTHONPATH"] = str(self.path / "plugin")

    def tournament(self, *arguments, rounds=1):
        """The arguments of a seeded run of ./bots at `quick`, with limits that no busy machine reaches."""
        if not (self.path / "plugin").exists():
            self.write_game()
        usual = {"--game": "quick", "--seed": 1, "--jobs": 1, "--move-time": 60, "--startup-time": 60}
        usual |= {"--rounds": rounds} if rounds else {}
        usual |= {} if "--bot" in arguments else {"--bots": "bots"}
        defaults = [word for flag, value in usual.items() if flag not in arguments for word in (flag, value)]
        return ["tournament", *defaults, *arguments]

    def play(self, *arguments, rounds=1, **run):
        return self.run(*self.tournament(*arguments, rounds=rounds), **run)

    def matches(self, db=None, **which):
        """Read in this process, which is quicker than `export` and has the faults' whole records."""
        return list(arena.read_matches(db=self.path / (db or self.db), **which))

    def faults(self, bot):
        matches = self.matches()
        return [fault for match in matches for fault in match.faults if match.bots[fault.seat] == bot]

    def standings(self, db=None, tournament="last"):
        """The rows of a run's first table, by name."""
        board = arena.read_ratings(tournament=tournament, db=self.path / (db or self.db))[0]
        return {row.bot: row for row in board.ratings}

    def outcome(self, db=None):
        """All that two equal runs must agree on."""
        matches = [
            (match.id, match.choices, match.ranks, [(fault.seat, fault.kind) for fault in match.faults])
            for match in self.matches(db)
        ]
        return matches, list(self.standings(db).values())

    def query(self, sql):
        with closing(sqlite3.connect(f"{self.db.as_uri()}?mode=rw", uri=True, timeout=60)) as connection:
            return connection.execute(sql).fetchall()

    def stored(self):
        """How many matches there are so far."""
        try:
            return self.query("SELECT count(*) FROM matches")[0][0]
        except sqlite3.OperationalError:
            return 0

    def export(self, *arguments):
        return [json.loads(line) for line in self.run("export", *arguments).stdout.splitlines()]

    def ratings(self, *arguments):
        return json.loads(self.run("ratings", "--format", "json", *arguments).stdout)

    def survivors(self):
        """Live processes that descend from this desk's commands."""
        return [each for each in psutil.process_iter() if each not in _STRANGERS and self._owns(each)]

    def python_bots(self):
        """Those of the survivors. One may end as it is looked at."""
        found = []
        for process in self.survivors():
            with suppress(psutil.Error):
                found += [process] if "launcher.py" in " ".join(process.cmdline()) else []
        return found

    def _owns(self, process):
        """A confined one has no marker, but its private folder is its cwd or one of its mounts."""
        mounts = Path(f"/proc/{process.pid}/mountinfo")
        try:
            environment = process.environ()
            signs = [*process.cmdline(), environment.get("TMPDIR", ""), f"{process.cwd()}/"]
            signs += [mounts.read_text(errors="replace")] if sys.platform == "linux" else []
        except (psutil.Error, OSError):
            return False
        places = (f"{self.path}/", f"/{self._temporary.name}/")
        return environment.get(MARKER) == str(self.path) or any(at in sign for at in places for sign in signs)

    def workers(self):
        """There must be one, or a test that kills them would pass by killing nothing."""
        found = []
        for process in self.survivors():
            with suppress(psutil.Error):
                is_fresh = process.cmdline()[1:] == list(worker.COMMAND[1:])
                found += [process] if is_fresh or process.name() == forked_workers.NAME else []
        assert found, "no worker is running"
        return found

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for process in self.started:
            with process:
                process.kill()
