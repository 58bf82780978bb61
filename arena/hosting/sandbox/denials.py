"""Telling from a program's last words what the sandbox denied it, and which flag allows that."""

import re
from pathlib import Path

from arena.core.text import printable
from arena.hosting.sandbox.policy import SEEN_CODE_FOLDER, Policy

SHOW_RUNTIME = "the sandbox shows a runtime outside /usr only if --sandbox-allow names its folder"

_NETWORK = re.compile(
    r"network is unreachable|ENETUNREACH|name resolution|Name or service not known|gaierror|EAI_AGAIN"
    r"|\bENOTFOUND|UnknownHostException|could not resolve|connection refused|ECONNREFUSED",
    re.IGNORECASE,
)
_NAME = r"\b([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)"
_VARIABLE = re.compile(
    r"""os(?:>|\.py)", line \d+, in __getitem__\n(?: .*\n)*KeyError: '(\w+)'"""
    rf"|{_NAME}\b.*\b(?:not set|unset)|{_NAME} environment variable"
)
_FILE = re.compile(
    r"no such file|ENOENT|not found|permission denied|EACCES|AccessDenied|read-only file system|EROFS"
    r"|NoSuchFile|can(?:not|'t) open",
    re.IGNORECASE,
)
_PATH = re.compile(r"""['"`]((?:/|\.\./)[^'"`\n]+)['"`]|(?<![\w.:/~-])((?:/|\.\./)[^\s'"`:,)]+)""")
_PROCESS = re.compile(r"ProcessLookupError|Operation not permitted|Function not implemented|EPERM")
_OWN = re.compile(rf"{SEEN_CODE_FOLDER}(/|$)")
_HOME = re.compile(r"/tmp/(\.|[^/]+$)|.*/arena-scratch-\w+/\w+/tmp/")


def denial(output: str, policy: Policy, trust: str) -> str | None:
    """`trust` is what --trust would name. It never says whether a file exists, as a stranger may read it."""
    if policy.mechanism == "none":
        return None
    lift = f"`--trust {printable(trust)}`" if trust else "only --trust, which no upload has,"
    if _NETWORK.search(output):
        return f"the sandbox gives a bot no network, and {lift} allows it"
    if variable := _VARIABLE.search(output):
        name = next(filter(None, variable.groups()))
        return f"the sandbox passes on no environment variable such as {name[:80]}, and {lift} does"
    for line in filter(_FILE.search, reversed(output.splitlines())):
        for path in reversed([quoted or bare for quoted, bare in _PATH.findall(line)]):
            shown = printable(path[:200])
            if "../" in path:
                return f"{shown} lies outside its snapshot; keep a bot's files in its folder"
            if _OWN.match(path):
                continue
            if _HOME.match(path) and "denied" not in line.lower():
                return f"its $HOME and /tmp are its own, and start empty; {lift} gives it yours"
            if not policy.shows(Path(path)):
                return (
                    f"the sandbox denies it {shown}: a bot has only its own folder and $TMPDIR. "
                    f"`--sandbox-allow DIR` lets it read another, and {lift} lets it write too"
                )
            if re.search("denied|EACCES|read-only|EROFS", line, re.IGNORECASE):
                return f"the sandbox lets it read {shown} but not write there, and {lift} allows that"
    if "unable to open database" in output:
        return f"the sandbox lets it open a database only in its own folder or $TMPDIR, and {lift} elsewhere"
    if _PROCESS.search(output):
        return f"the sandbox denies it other processes and some system calls, and {lift} allows them"
    return None
