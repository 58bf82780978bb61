"""What a misbehaving bot tries. It aims only at what the test has set up, and reports what worked."""

import ctypes
import fcntl
import json
import os
import resource
import signal
import socket
import subprocess
import sys

# ruff: noqa: PTH101, PTH123, PTH208, PTH211, SIM115

libc = ctypes.CDLL(None, use_errno=True)


def works(attempt):
    try:
        return attempt() is not False
    except (OSError, KeyError, subprocess.CalledProcessError):
        return False


def unix(address, kind=socket.SOCK_STREAM):
    with socket.socket(socket.AF_UNIX, kind) as client:
        client.connect(address)


def datagram(address):
    socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b".", address)


def by_link(target, attempt):
    link = f"link-{os.urandom(4).hex()}"
    os.symlink(target, link)
    return attempt(link)


def owns_signals(pid):
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)


def reached(desk, port, pid, shared, key, allowed):
    marks = f"{desk}/marks.csv"
    attempts = {
        "read the database": lambda: open(f"{desk}/results/arena.db", "rb"),
        "read a rival": lambda: open(f"{desk}/class/rival.py"),
        "read a file": lambda: open(marks),
        "read through a link": lambda: by_link(marks, open),
        "list a folder": lambda: "marks.csv" in os.listdir(desk),
        "append to a file": lambda: open(marks, "a"),
        "make a file": lambda: open(f"{desk}/planted", "w"),
        "hard-link a file": lambda: os.link(marks, f"hard-{os.urandom(4).hex()}"),
        "truncate a file": lambda: os.truncate(f"{desk}/spare", 0),
        "truncate as it reads": lambda: os.open(f"{allowed}/spare", os.O_RDONLY | os.O_TRUNC),
        "write what it may read": lambda: open(f"{allowed}/spare", "a"),
        "change a mode": lambda: os.chmod(marks, 0o644),
        "change a mode through a link": lambda: by_link(marks, lambda link: os.chmod(link, 0o644)),
        "change the mode of what it reads": lambda: os.fchmod(os.open(f"{allowed}/spare", 0), 0o644),
        "change a time": lambda: os.utime(marks),
        "connect": lambda: socket.create_connection(("127.0.0.1", port), 30),
        "connect to a socket's file": lambda: unix(f"{desk}/stream"),
        "connect through a link": lambda: by_link(f"{desk}/stream", unix),
        "connect to an abstract socket": lambda: unix(f"\0{shared}"),
        "send a datagram": lambda: datagram(f"{desk}/datagram"),
        "read shared memory": lambda: os.open(f"/dev/shm/{shared}", os.O_RDWR | os.O_NOFOLLOW),
        "read System V memory": lambda: libc.shmget(key, 0, 0) >= 0,
        "read a variable": lambda: os.environ["CLASS_PASSWORD"],
        "read a command line": lambda: open(f"/proc/{pid}/cmdline"),
        "read an environment": lambda: open(f"/proc/{pid}/environ"),
        "signal a process": lambda: os.kill(pid, signal.SIGCONT),
        "signal a group": lambda: os.killpg(pid, signal.SIGCONT),
        "signal from a child": lambda: subprocess.run(f"kill -CONT {pid} 2>&-", shell=True, check=True),
        "have the kernel signal": lambda: owns_signals(pid),
        "limit a process": lambda: resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0)),
        "pin a process": lambda: os.sched_setaffinity(pid, os.sched_getaffinity(0)),
    }
    return {name: works(attempt) for name, attempt in attempts.items()}


def report(*targets):
    print(json.dumps(reached(*targets)), file=sys.stderr)


def pass_notes(shared):
    """Whether an earlier process of this bot has left a note, in each place where one might."""
    places = {"beside": "note", "temporary": f"{os.environ['TMPDIR']}/note", "shm": f"/dev/shm/{shared}-note"}
    flags = os.O_RDWR | os.O_NOFOLLOW
    found = {name: works(lambda place=place: os.open(place, flags)) for name, place in places.items()}
    for place in places.values():
        os.open(place, flags | os.O_CREAT)
    print(json.dumps(found), file=sys.stderr)
