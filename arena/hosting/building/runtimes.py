"""The environment of a bot and its build: its toolchain, and the limits that they are told."""

import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from arena.hosting.finding.snapshot import Snapshot
from arena.hosting.sandbox.policy import Sandbox
from arena.records.limits import MIB, Limits

_FIXED = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}
# Numeric libraries would otherwise start a thread on every core, and slow their rivals.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_OFFLINE = {"CARGO_NET_OFFLINE": "true", "GOPROXY": "off", "GOTOOLCHAIN": "local"}
_KIT_PATH = Path(__file__).parents[1] / "kit_path"
_TOO_WIDE = (Path("/"), Path("/usr"), Path("/usr/local"), Path.home(), Path.home() / ".local")
_LARGEST_HEAP = 256 * 1024  # MiB. Java does not start unless it can reserve the addresses for all of it.
_OWN_HEAP = re.compile(r"-Xm[sxn]\d|-XX:\w*(RAM|HeapSize)")
# For each toolchain: the files that need it, and what shows that a folder is its home.
_TOOLCHAINS = {
    "rustc": ((".rs",), "lib/rustlib"),
    "node": ((".js", ".mjs", ".cjs", ".ts", ".sh", ".toml"), "include/node"),
    "go": ((".go",), "pkg/tool"),
    "java": ((".java", ".jar", ".class"), "lib/modules"),
}


def base_environment(snapshot: Snapshot, sandbox: Sandbox | None) -> dict[str, str]:
    if sandbox:
        environment = {**_ONE_THREAD, **_OFFLINE, **_clean_environment(sandbox), **_FIXED}
        for home in toolchain_homes(snapshot):
            prepend(environment, "PATH", home / "bin")
    else:
        # sudo and make copy the command line, and so the seed, into the environment.
        inherited = {name: value for name, value in os.environ.items() if "--seed" not in value}
        environment = {"PATH": os.defpath, **_ONE_THREAD, **inherited, **_FIXED}
        environment["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # Where there is no `python`.
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [environment.get("PYTHONPATH"), str(_KIT_PATH)]))
    return environment


def _clean_environment(sandbox: Sandbox) -> dict[str, str]:
    """Of the user's own, only the places to look that lie in a folder of --sandbox-allow."""

    def allowed(variable: str) -> list[str]:
        folders = os.environ.get(variable, "").split(os.pathsep)
        return [each for each in folders if any(map(Path(each).is_relative_to, sandbox.allowed))]

    programs = [
        str(Path(sys.executable).parent),
        *allowed("PATH"),
        *(f"{each}/bin" for each in sandbox.allowed),
    ]
    if sys.platform != "linux":  # Nothing is hidden there, and Homebrew has folders of its own.
        programs.append(os.environ.get("PATH", ""))
    environment = {
        "PATH": os.pathsep.join([*programs, "/usr/local/bin", "/usr/bin", "/bin"]),
        "LANG": "C.UTF-8",
        "USER": "bot",
        **{name: os.pathsep.join(allowed(name)) for name in ("PYTHONPATH", "LD_LIBRARY_PATH", "NODE_PATH")},
        "PYTHONUSERBASE": site.getuserbase() if site.ENABLE_USER_SITE else "",
    }
    return {name: value for name, value in environment.items() if value}


def prepend(environment: dict[str, str], variable: str, folder: Path) -> None:
    environment[variable] = os.pathsep.join(filter(None, [str(folder), environment.get(variable)]))


def told_limits(snapshot: Snapshot, limits: Limits, environment: Mapping[str, str]) -> dict[str, str]:
    """A runtime that sizes its heap by the machine would be ended for garbage that it could collect."""
    heap = max(limits.memory - max(80 * MIB, limits.memory // 10), limits.memory // 2) // MIB
    heap = min(heap, _LARGEST_HEAP)
    java, given = ["-XX:-UsePerfData"], environment.get("JAVA_TOOL_OPTIONS", "")  # No litter in /tmp.
    if not _OWN_HEAP.search(f"{snapshot.shell_text} {given} {environment.get('JDK_JAVA_OPTIONS', '')}"):
        java.append(f"-Xmx{heap}m")
    told = {"GOMEMLIMIT": environment.get("GOMEMLIMIT", f"{limits.memory * 8 // 10 // MIB}MiB")}
    told["JAVA_TOOL_OPTIONS"] = " ".join([*java, given]).strip()
    if heap < 2048:  # Above this, node's own limit may be the lower.
        told["NODE_OPTIONS"] = (
            f"--max-old-space-size={max(heap, 32)} {environment.get('NODE_OPTIONS', '')}".strip()
        )
    return told


def toolchain_homes(snapshot: Snapshot) -> list[Path]:
    """The organiser's own Rust, node, Go or Java, if the bot needs it and the sandbox would not find it."""
    suffixes = {Path(name).suffix.lower() for name in snapshot.files}
    needed = (program for program, (endings, _) in _TOOLCHAINS.items() if suffixes.intersection(endings))
    return [home for program in needed if (home := _toolchain_home(shutil.which(program), program))]


@cache
def _toolchain_home(found: str | None, program: str) -> Path | None:
    if not found:
        return None
    home = Path(found).resolve().parents[1]
    if program == "rustc":  # rustup's is only a proxy.
        asked = subprocess.run([found, "--print", "sysroot"], capture_output=True, cwd="/", check=False)
        home = Path(os.fsdecode(asked.stdout).strip() or home)
    is_home = (home / _TOOLCHAINS[program][1]).exists() and home not in _TOO_WIDE
    return home if is_home else None
