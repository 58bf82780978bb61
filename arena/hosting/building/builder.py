"""Running a build step, and telling why it failed."""

import os
import re
import select
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.core.text import counted, printable
from arena.hosting.finding.archives import HOSTS_ERRORS
from arena.hosting.finding.layout import OUTPUT
from arena.hosting.finding.listing import files_below
from arena.hosting.finding.main_file import by_main_name, is_test
from arena.hosting.finding.scripts import is_program
from arena.hosting.process.containment.cores import some_cores
from arena.hosting.process.containment.outage import check_disks
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.containment.usage import held_by
from arena.hosting.process.launch import JAVA_NOTICE
from arena.hosting.sandbox.caps import BUILD_CORES, Caps
from arena.hosting.sandbox.denials import denial
from arena.hosting.sandbox.policy import Policy
from arena.records.limits import MIB

BUILD_SECONDS = 300

_OUTPUT_BYTES = 1 << 20
_SHOWN_LINES = 11
_ERROR = re.compile(r"(?<![\w-])(\w*Error|error|ERROR)[:\[ ]|\.go:\d+:|undefined reference")
_NEEDS_NETWORK = re.compile(r"--offline|offline mode|GOPROXY=off")


class InstallError(Exception):
    """The bot cannot be made ready to run. The message follows its name."""


def run_build(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    policy: Policy | None,
    caps: Caps | None,
    name: str,
    supervisor: Supervisor,
    heartbeat: Heartbeat,
) -> None:
    """Raises InstallError. A confined build has a `policy` and `caps`. `name` is the bot's, for --trust."""
    cores = some_cores(BUILD_CORES) if caps else frozenset()
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb", buffering=0) as pipe, os.fdopen(writing, "wb"):
        try:
            process = supervisor.spawn(
                command,
                str(folder),
                environment,
                (subprocess.DEVNULL, writing, writing),
                policy=policy,
                caps=caps,
                in_place=True,
                cores=cores,
            )
        except OSError as error:
            if error.errno in HOSTS_ERRORS:
                raise
            raise InstallError(f"cannot run its build step {command[0]!r}: {error.strerror}") from None
        poller = select.poll()  # select() fails on a descriptor past 1023.
        poller.register(pipe, select.POLLIN)
        output, deadline = b"", time.monotonic() + BUILD_SECONDS
        try:
            while time.monotonic() < deadline:
                heartbeat()
                ended = process.poll() is not None
                if caps and (excess := build_excess(supervisor, process.pid, caps, ended=ended)):
                    raise InstallError(f"its build step {excess}")
                if poller.poll(0 if ended else 20):
                    output = (output + pipe.read(65536))[-_OUTPUT_BYTES:]
                elif ended:
                    break
            code = process.returncode
        finally:
            supervisor.kill(process)
    if code is None:
        raise InstallError(f"its build step took more than {BUILD_SECONDS} s:\n{_telling_part(output)}")
    if code:
        check_disks(folder, output.decode(errors="replace"))
        denied = policy and denial(output[-4000:].decode(errors="replace"), policy, name)
        raise InstallError(
            f"its build step failed with exit code {code}{_first_error(output)}:\n{_telling_part(output)}"
            + (f"\nIf that is the cause, {denied}." if denied else "")
        )


def build_excess(supervisor: Supervisor, pid: int, caps: Caps, *, ended: bool) -> str | None:
    """What a build has too much of, in words that follow "its build step"."""
    members = [] if ended else supervisor.members(pid)
    held, cgroup = held_by(members, caps.memory), supervisor.cgroups.get(pid)
    if held.memory > caps.memory or (cgroup and cgroup.ran_out_of_memory()):
        return f"used more than {caps.memory // MIB:,} MiB of memory; use less, or raise --memory"
    return caps.excess(held.tasks, *supervisor.confined[pid].disk.added(members, afresh=ended))


def _first_error(output: bytes) -> str:
    """For tables that show only a reason's first line."""
    line = next(filter(_ERROR.search, output.decode(errors="replace").splitlines()), "")
    return f" ({printable(line.strip()[:160])})" if line else ""


def _telling_part(output: bytes) -> str:
    """From its first error, which usually causes the rest, or else its end."""
    text = JAVA_NOTICE.sub("", output.decode(errors="replace")).strip()
    lines = text.splitlines()
    first_error = next((number for number, line in enumerate(lines) if _ERROR.search(line)), len(lines))
    start = max(min(first_error - 1, len(lines) - _SHOWN_LINES), 0)
    shown = [printable(line[:300], keep="\t") for line in lines[start : start + _SHOWN_LINES]]
    if more := len(lines) - start - len(shown):
        shown.append(f"... and {counted(more, 'more line')}")
    if _NEEDS_NETWORK.search(text):
        shown.append(
            "It has no network here; keep its dependencies in its folder (`cargo vendor`, `go mod vendor`), "
            "or give it --trust."
        )
    return "\n".join(shown)


def executables_in(folder: Path) -> dict[str, int]:
    """With the time at which each was written."""
    outputs = (
        f"{OUTPUT}/target/release/*",
        "target/release/*",
        "target/debug/*",
    )  # Cargo marks these as caches.
    files = (*files_below(folder), *(path for pattern in outputs for path in folder.glob(pattern)))
    return {
        str(path.relative_to(folder)): path.stat().st_mtime_ns
        for path in files
        if is_program(path) and os.access(path, os.X_OK) and "CMakeFiles" not in path.parts
    }


def program_made(folder: Path, before: Mapping[str, int]) -> str:
    """The one that a build has just made. Of several, the one with a main name."""
    made = [Path(name) for name, changed in executables_in(folder).items() if before.get(name) != changed]
    made = by_main_name([path for path in made if not is_test(path)] or made)
    if len(made) != 1:
        what = f"several programs ({', '.join(sorted(map(str, made))[:5])})" if made else "no program"
        raise InstallError(
            f'its build step made {what}; say what to run in bot.toml, as in command = "./bot"'
        )
    return str(made[0])
