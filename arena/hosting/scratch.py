"""Temporary folders that do not outlast a kill for long: the next one to be made clears them away."""

import fcntl
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

IN_USE = ".in-use"
_PREFIX = "arena-scratch-"
_UNMARKED_SECONDS = 3600


@contextmanager
def scratch_folder(parent: Path | None = None, prefix: str = _PREFIX) -> Iterator[Path]:
    for dead in abandoned(parent, prefix):
        remove_tree(dead)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    try:
        with (folder / ".new").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            (folder / ".new").rename(folder / IN_USE)  # So that nobody sees it before it is locked.
            yield folder
    finally:
        remove_tree(folder)


def abandoned(parent: Path | None = None, prefix: str = _PREFIX) -> list[Path]:
    """This user's scratch folders whose owner has died."""
    found = []
    for folder in (parent or Path(tempfile.gettempdir())).glob(f"{prefix}*"):
        with suppress(OSError):
            status = folder.lstat()
            if status.st_uid != os.getuid() or folder.is_symlink() or not folder.is_dir():
                continue
            marked = (folder / IN_USE).exists()
            if not is_locked(folder / IN_USE) and (
                marked or time.time() > status.st_mtime + _UNMARKED_SECONDS
            ):
                found.append(folder)
    return found


def is_locked(path: Path) -> bool:
    try:
        with path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


@contextmanager
def try_lock(path: Path) -> Iterator[bool]:
    """Whether this process now holds the lock. It ends with the process, and its file with the block."""
    with path.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held = os.path.samestat(os.fstat(lock.fileno()), path.stat())  # Or its last holder removed it.
        except (BlockingIOError, FileNotFoundError):
            held = False
        try:
            yield held
        finally:
            if held:
                path.unlink(missing_ok=True)


def remove_tree(folder: Path) -> None:
    """Even if a program made parts of it read-only, or nested it deeper than Python can follow."""
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if folder.is_dir() and not folder.is_symlink():
        script = 'chmod -R u+rwx "$0"; rm -rf "$0"'
        with suppress(OSError):
            subprocess.run(
                ["/bin/sh", "-c", script, folder.absolute()],
                env={"PATH": os.defpath},
                capture_output=True,
                check=False,
            )
