"""A class of bots that are slow to start, against two of them playing as many matches."""

import shutil
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from math import inf
from pathlib import Path

from benchmarks.speed.harness import Figure, arena_command, played, trivial_bots

BOTS = 30
ROUNDS = 5
TARGET = 0.7

_STARTED = "started"
_COUNT_START = f"print({_STARTED!r}, file=sys.stderr)\n"
_SPIN = "import time\nuntil = time.process_time() + 0.15\nwhile time.process_time() < until: pass"
_JAVA_BOT = """\
import java.io.*;
import java.util.Random;

public class Bot {
  public static void main(String[] args) throws IOException {
    System.err.println("started");
    var in = new BufferedReader(new InputStreamReader(System.in));
    var random = new Random();
    for (String line; (line = in.readLine()) != null; ) {
      if (line.startsWith("{\\"type\\":\\"hello\\"")) System.out.println("{\\"type\\":\\"ready\\"}");
      if (line.startsWith("{\\"type\\":\\"start\\""))
        random.setSeed(number(line, "seed") + args[0].hashCode());
      if (!line.startsWith("{\\"type\\":\\"act\\"")) continue;
      int depth = 0, legal = 1;
      for (int at = line.lastIndexOf("\\"legal\\":[") + 9; depth >= 0; at++) {
        char letter = line.charAt(at);
        depth += letter == '{' || letter == '[' ? 1 : letter == '}' || letter == ']' ? -1 : 0;
        legal += depth == 0 && letter == ',' ? 1 : 0;
      }
      System.out.println("{\\"id\\":" + number(line, "id") + ",\\"choice\\":" + random.nextInt(legal) + "}");
    }
  }

  static long number(String line, String key) {
    int start = line.indexOf('"' + key + '"') + key.length() + 3, end = start;
    while (Character.isDigit(line.charAt(end))) end++;
    return Long.parseLong(line.substring(start, end));
  }
}
"""


def _python_bots(at_start: str, folder: Path, count: int) -> None:
    trivial_bots(folder, count, at_start=_COUNT_START + at_start)


def _java_bots(folder: Path, count: int) -> None:
    """Compiled beforehand, since a build is paid once a version and not once a run."""
    source = folder.with_name("Bot.java")
    source.write_text(_JAVA_BOT)
    subprocess.run(["javac", source], check=True)
    for number in range(count):
        home = folder / f"bot{number}"
        home.mkdir(parents=True)
        shutil.copy(source.with_suffix(".class"), home)
        (home / "bot.toml").write_text(f'command = ["java", "Bot", "{number}"]')


def in_a_large_field(folder: Path) -> Iterator[Figure]:
    kinds: dict[str, Callable[[Path, int], None]] = {
        "0.15 s to start": partial(_python_bots, _SPIN),
        "numpy": partial(_python_bots, "import numpy"),
        **({"Java": _java_bots} if shutil.which("javac") else {}),
    }
    for number, (kind, write) in enumerate(kinds.items()):
        rates, starts = [], 0
        for bots, rounds in ((2, ROUNDS * BOTS * (BOTS - 1) // 2), (BOTS, ROUNDS)):
            place = folder / f"{number}-{bots}"
            place.mkdir()
            write(place / "bots", bots)
            cost = arena_command(
                "tournament", "--game", "fika", "--rounds", rounds, "--bots", "bots", cwd=place
            )
            rates.append(played(place / "results" / "arena.db")[1] / cost.seconds)
            with closing(sqlite3.connect(place / "results" / "arena.db")) as connection:
                starts = sum(log.count(_STARTED) for (log,) in connection.execute("SELECT stderr FROM logs"))
        note = f"({rates[1]:,.0f} against {rates[0]:,.0f} a second; {starts} starts)"
        name = f"{BOTS} bots, {kind}: share of two bots' rate"
        yield Figure(name, rates[1] / rates[0], note, at_least=-inf if number else TARGET)
