"""The one line of a crashed program's stderr that says why it crashed."""

import re

_TAIL_BYTES = 4000
_ERROR_LINE = re.compile(r"^[\w.]*(Error|Exception)\b.*", re.MULTILINE)
_TRAILER = re.compile(r"Node\.js v|\s+at |\s+\.\.\. \d+ more")
# Runtimes that give the cause first, and then a trace that may be very long.
_OPENINGS = (b"Exception in thread ", b"panic: ", b"fatal error: ")
_JAVA = re.compile(r'^(?:Exception in thread "[^"\n]*" |Caused by: )(.*)', re.MULTILINE)
_GO = re.compile(r"^(?:panic|fatal error): .*", re.MULTILINE)
_GO_TRACE = re.compile(r"\t.*\.(go|s):\d+|exit status \d+|\s+\S+\.go:\d+")
_RUST = re.compile(
    r"^thread '.*?' (?:\(\d+\) )?(panicked at .*:\n.*|panicked at .*|has overflowed its stack)", re.M
)
_RUST_TRACE = re.compile(r"note: .*(RUST_BACKTRACE)|\s+(at |\d+: )|fatal runtime error|stack backtrace")


def tail_of(stderr: bytes) -> bytes:
    """Its end, after the line that opens a trace too long to keep."""
    if len(stderr) <= _TAIL_BYTES:
        return stderr
    tail = stderr[-_TAIL_BYTES:]
    if b"\n\t" in tail or b"\ngoroutine " in tail:
        start = max(stderr.rfind(opening) for opening in _OPENINGS)
        if 0 <= start < len(stderr) - _TAIL_BYTES and stderr[start - 1 : start] in (b"", b"\n"):
            opening = stderr[start : start + 400].partition(b"\n")[0] + b"\n\t...\n"
            return opening + tail[len(opening) :].partition(b"\n")[2]
    return tail


def cause_in(stderr: str) -> str:
    """Most programs end with it. Others end with a trace, so it is further up."""
    lines = stderr.strip().splitlines()
    last = lines[-1]
    if (panics := _RUST.findall(stderr)) and _RUST_TRACE.match(last):
        return str(panics[-1]).replace("\n", " ")[:300]
    if (panics := _GO.findall(stderr)) and any(map(_GO_TRACE.match, lines[-3:])):
        return str(panics[-1])[:300]
    if _TRAILER.match(last):
        errors = _JAVA.findall(stderr) or [found[0] for found in _ERROR_LINE.finditer(stderr)]
        last = errors[-1] if errors else last
    elif launching := [line for line in lines[-6:] if line.startswith("Error: ")]:  # Java, before `main`.
        last = launching[-1] if re.search(r"main (class|method)|LinkageError", launching[-1], re.I) else last
        last += f" ({lines[-1].strip()})" if "LinkageError" in last else ""
    return last.strip()[-300:]
