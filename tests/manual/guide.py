"""Follows a guide as its reader would, from an empty folder.

Each line of an `sh` block is run, and so is each line after `$ ` in a `console` block. A block whose first
line is a comment with a file's name is saved as that file. A `text` block only shows output. Nothing else
may stand in a guide.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from typer.main import get_command

from arena.cli import app
from tests.support import ROOT

_SIZE = re.compile(r" ?--(rounds|max-rounds|last|matches) \d+|(?<=rounds=)\d+")
_HAS_JOBS = {
    name
    for name, each in get_command(app).commands.items()
    if any(flag.name == "jobs" for flag in each.params)
}


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M)


def steps(page):
    """Pairs of a command and None, or of a file's name and its text."""
    for language, code in blocks(page):
        if language == "sh":
            yield from ((re.sub(r"\s+# .*", "", line), None) for line in code.splitlines() if line.strip())
        elif language == "console":
            yield from ((line, None) for line in re.findall(r"^\$ (.*)", code, re.M))
        elif language != "text":
            named = re.match(r"(?:#|//) (\S+\.\w+)\n", code)
            assert named, f"{page} has a {language} block that does not name its file"
            yield named[1], code


class Guide:
    """`sizes` replaces text, but only a run's size. `values` is what the reader fills in, such as ID."""

    def __init__(self, desk, page, sizes=(), values=()):
        self.desk, self.sizes, self.values = desk, dict(sizes), dict(values)
        self.left = list(steps(page))
        self.shown = {}  # The last result of each command, by its text on the page.
        self.codes = {}  # The exit code of the commands that start so, where it is not 0.
        self.typed = ""
        assert all(_SIZE.sub("", old) == _SIZE.sub("", new) for old, new in self.sizes.items())
        prose = re.sub(r"```.*?```", "", (ROOT / page).read_text(encoding="utf-8"), flags=re.S)
        for mention in re.findall(r"`(arena [^`]*)`", prose):
            is_run = any(step.startswith(" ".join(mention.split())) for step, _ in self.left)
            assert is_run, f"{page} mentions `{mention}`, which no block of it runs"
        desk.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{desk.env['PATH']}"

    def follow(self, through=None):
        """To the end, or through the next step that starts so. Returns the last command's result."""
        result = None
        while self.left:
            step, content = self.left.pop(0)
            if content is None:
                self.shown[step] = result = self._run(step)
            else:
                self.desk.write(step, self._filled(content))
            if through and step.startswith(through):
                return result
        assert through is None, f"no further step starts with {through}"
        return result

    def skip_to(self, start):
        while not self.left[0][0].startswith(start):
            del self.left[0]

    def _filled(self, text):
        for old, new in (self.sizes | self.values).items():
            text = re.sub(rf"(?<![\w:]){re.escape(old)}(?![\w:])", lambda _, new=new: new, text)
        return text

    def _shell(self, line):
        run = subprocess.run(
            ["sh", "-ec", line], cwd=self.desk.path, env=self.desk.env, capture_output=True, text=True
        )
        assert run.returncode == 0, f"{line}\n{run.stdout}\n{run.stderr}"
        return run

    def _words(self, text):
        return self._shell(f"printf '%s\\0' {text}").stdout.split("\0")[:-1]

    def _run(self, step):
        line = self._filled(step)
        if line.startswith("export "):
            return self.desk.env.update(word.split("=", 1) for word in self._words(line)[1:])
        if not line.startswith("arena "):
            return self._shell(line)
        command, redirect, target = re.fullmatch(r"arena (.*?)(?: (>>?) (\S+))?", line).groups()
        words = self._words(command)
        words += ["--jobs", "1"] * (words[0] in _HAS_JOBS and "--jobs" not in words)
        if words[0] == "serve" or "--web" in words:
            return self._serve(words)
        code = next((code for start, code in self.codes.items() if step.startswith(start)), 0)
        run = self.desk.run(*words, code=code, typed=self.typed)
        if redirect:
            with (self.desk.path / target).open("a" if redirect == ">>" else "w") as file:
                file.write(run.stdout)
        return run

    def _serve(self, words):
        """It goes on, on a free port. Returns the process, with its `address`."""
        with (self.desk.path / "server.log").open("a") as log:
            server = self.desk.start(*words, "--port", 0, *["--no-open"] * ("--web" in words), stderr=log)
        first = server.stdout.readline()
        assert "http://" in first, (self.desk.path / "server.log").read_text()
        server.address = self.values["http://127.0.0.1:8000"] = first.split()[-1]
        return server
