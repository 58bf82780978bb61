import subprocess
import sys

import pytest

from benchmarks.soak import match_misses
from benchmarks.soak_field import Played
from tests.support import ROOT, needs

CLEAN = Played(0, ("a", "b"), (1, 0), (0, 1), (5, 3), ())
FORFEIT = Played(0, ("b", "a"), (None, 0), (1, 0), (0, 0), ((0, "crash"),))


@needs("cc")
def test_a_small_soak(desk):
    size = ["--bots", "10", "--unruly", "10", "--matches", "72", "--faults", "3", "--kills", "2"]
    command = [sys.executable, "-m", "benchmarks.soak", *size, "--seed", "1"]
    soak = subprocess.run(command, cwd=ROOT, env=desk.env, capture_output=True, text=True, check=False)
    assert soak.returncode == 0, soak.stdout + soak.stderr


@pytest.mark.parametrize(
    ("stored", "miss"),
    [
        ([CLEAN], "lost"),
        ([CLEAN, FORFEIT, FORFEIT], "doubled"),
        ([CLEAN, FORFEIT, CLEAN._replace(round=1)], "not due"),
        ([CLEAN, FORFEIT._replace(faults=((1, "crash"),))], "wrongly charged"),
        ([CLEAN._replace(ranks=(1, 0)), FORFEIT], "played otherwise"),
        ([FORFEIT, CLEAN], "out of schedule order"),
    ],
)
def test_the_soak_sees_each_kind_of_miss(stored, miss):
    (found,) = match_misses(stored, [CLEAN, FORFEIT])
    assert miss in found
