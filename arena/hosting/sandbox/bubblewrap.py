"""The policy as bubblewrap's command line. Namespaces hide the user's processes and network."""

import os
import re
import resource
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.hosting.sandbox.caps import Caps
from arena.hosting.sandbox.policy import CODE_FOLDER, Policy

_COUNTS_BY_NAMESPACE = (5, 14)  # Before this kernel, RLIMIT_NPROC also counts the user's other programs.


def wrap(
    command: Sequence[str],
    policy: Policy,
    original: Path,
    own: Mapping[str, Path],
    seccomp: int,
    caps: Caps | None,
) -> list[str]:
    """`own` holds the folders that it may write in, by where it sees them. `seccomp` is a descriptor."""
    words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user", "--die-with-parent"]
    words += ["--cap-drop", "ALL", "--seccomp", str(seccomp), "--hostname", "arena"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for place, folder in own.items():
        words += ["--bind", str(folder), place]
    # The way to a readable folder under /tmp is not part of the bot's own /tmp.
    shows = (*policy.readable, *policy.links, str(original))
    ways = sorted({top[0] for path in shows if (top := re.match("/tmp/[^/]+(?=/)", path))} - set(shows))
    for way in ways:
        words += ["--tmpfs", way]
    for link, target in policy.links.items():
        words += ["--symlink", target, link]
    shown: list[str] = []
    for path in sorted({*policy.readable, *policy.hidden, str(original)}):  # Parents first.
        parent = next((each for each in reversed(shown) if path.startswith(f"{each}/")), None)
        if path in policy.hidden:
            words += ["--tmpfs", path] if Path(path).is_dir() else ["--ro-bind", "/dev/null", path]
        elif parent and parent not in policy.hidden:
            continue
        elif path.count("/") == 1 and Path(path).is_symlink():
            words += ["--symlink", str(Path(path).readlink()), path]
        else:
            words += ["--ro-bind", path, path]
        shown.append(path)
    for place in (*policy.hidden, *ways, "/dev", "/"):
        words += ["--remount-ro", place]
    return [*words, "--chdir", CODE_FOLDER, "--", *(_limiting_tasks(caps) if caps else ()), *command]


def _limiting_tasks(caps: Caps) -> list[str]:
    """The limit is set inside the namespace, where it counts only this bot. It does not bind root."""
    prlimit = shutil.which("prlimit", path="/usr/bin:/bin")
    kernel = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
    if not prlimit or os.getuid() == 0 or kernel < _COUNTS_BY_NAMESPACE:
        return []
    ours = resource.getrlimit(resource.RLIMIT_NPROC)[1]
    most = caps.hard_tasks if ours == resource.RLIM_INFINITY else min(caps.hard_tasks, ours)
    return [prlimit, f"--nproc={most}", "--"]
