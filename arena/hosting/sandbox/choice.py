"""Which mechanism this machine has. Each is tried, since being installed does not make it work."""

import shutil
import subprocess
import sys
import threading
from contextlib import closing
from functools import cache

from arena.core.errors import UsageError
from arena.hosting.sandbox import seccomp
from arena.hosting.sandbox.confinement import Confinement
from arena.hosting.sandbox.policy import Mechanism, Sandbox
from arena.hosting.scratch import scratch_folder

NO_MECHANISM = (
    "this system cannot confine bots, which takes Linux with bubblewrap or with Landlock (5.13 or later)"
)

_ONE_TRIAL_AT_A_TIME = threading.Lock()


def mechanism() -> Mechanism:
    with _ONE_TRIAL_AT_A_TIME:
        return _first_that_works(shutil.which("bwrap"))


def can_confine() -> bool:
    return mechanism() != "none"


def require_mechanism() -> None:
    if not can_confine():
        raise UsageError(f"--sandbox cannot be had: {NO_MECHANISM}")


@cache
def _first_that_works(bwrap: str | None) -> Mechanism:
    if sys.platform != "linux" or not seccomp.knows_this_machine():
        return "none"
    if bwrap and works("bubblewrap"):
        return "bubblewrap"
    return "landlock" if works("landlock") else "none"


def works(mechanism: Mechanism) -> bool:
    """A full disk or the like is raised, and never taken for the lack of a mechanism."""
    with (
        scratch_folder() as scratch,
        closing(Confinement(Sandbox().policy(mechanism), scratch / "own", scratch, in_place=True)) as trial,
    ):
        try:
            with trial.spawn(["/bin/sh", "-c", ""], {}, [subprocess.DEVNULL] * 3) as process:
                return process.wait() == 0
        except (NotImplementedError, subprocess.SubprocessError):
            return False
