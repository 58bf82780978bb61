"""The folder in which a bot runs, and the note beside it of what it held when it was made."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.hosting.scratch import remove_tree


class WorkingCopy:
    """Between runs it is thinned to what the bot wrote, so that ten runs do not keep ten copies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.note = folder.with_name(f".{folder.name}.json")

    @staticmethod
    def all_in(copies: Path) -> list["WorkingCopy"]:
        return [WorkingCopy(copies / note.name[1 : -len(".json")]) for note in sorted(copies.glob(".*.json"))]

    def read(self) -> dict[str, Any]:
        """Empty if there is none."""
        try:
            return dict(json.loads(self.note.read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}

    def is_whole(self) -> bool:
        return self.folder.is_dir() and "deleted" not in self.read()

    def fill(self, fresh: Path, subject: str, command: Sequence[str]) -> None:
        """Take over a new folder, with whatever the bot changed in the copy that was thinned."""
        earlier = self.read()
        note = {"subject": subject, "command": command, "stamps": dict(_stamps(fresh))}
        if "deleted" in earlier:
            # The thinned copy is completed in place, so that a kill at any moment loses nothing.
            _complete(self.folder, fresh, set(earlier["deleted"]))
            remove_tree(fresh)
            self._write(note)
        else:
            self._write(note)
            fresh.rename(self.folder)

    def thin(self) -> bool:
        """Remove all that the bot has not changed. True if anything is left."""
        note = self.read()
        if not note:
            return self.folder.is_dir()
        if "deleted" not in note and not self.folder.is_dir():
            self.note.unlink()
            return False
        found = dict(_stamps(self.folder))
        if "deleted" not in note:
            note["deleted"] = sorted(note["stamps"].keys() - found.keys())
            self._write(note)
        for name, stamp in reversed(found.items()):
            if stamp == note["stamps"].get(name) or "__pycache__" in name:
                with suppress(OSError):  # Such as a folder that the bot has written in.
                    (self.folder / name).unlink() if stamp else (self.folder / name).rmdir()
        with suppress(OSError):
            self.folder.rmdir()
        if not (self.folder.exists() or note["deleted"]):
            self.note.unlink()
        return self.folder.exists()

    def _write(self, note: dict[str, Any]) -> None:
        unfinished = self.note.with_suffix(".part")
        unfinished.write_text(json.dumps(note))
        unfinished.replace(self.note)


def _stamps(folder: Path) -> Iterator[tuple[str, list[int]]]:
    """What changes when a file is written. A folder has an empty stamp, and comes before what it holds."""
    unread = [""]
    while unread:
        parent = unread.pop()
        with suppress(OSError), os.scandir(folder / parent) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    unread.append(f"{parent}{entry.name}/")
                    yield parent + entry.name, []
                else:
                    status = entry.stat(follow_symlinks=False)
                    yield parent + entry.name, [status.st_size, status.st_mtime_ns, status.st_mode]


def _complete(folder: Path, fresh: Path, deleted: set[str]) -> None:
    folder.mkdir(exist_ok=True)
    for name, stamp in list(_stamps(fresh)):
        path = folder / name
        if name not in deleted and path.parent.is_dir() and not os.path.lexists(path):
            (fresh / name).rename(path) if stamp else path.mkdir()
