"""The folder beside the database that holds builds, the bots' working copies and the runs' locks."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.core import UsageError
from arena.hosting.building.working_copy import WorkingCopy
from arena.hosting.scratch import IN_USE, is_locked, remove_tree, scratch_folder, try_lock

TRIAL = "run-"


class Workspace:
    def __init__(self, db: Path) -> None:
        self.root = db.absolute().with_name(db.name + "-work")
        self.builds = self.root / "builds"

    def copies_of(self, tournament: int) -> Path:
        return self.root / f"tournament-{tournament}"

    @contextmanager
    def trial(self) -> Iterator[Path]:
        """A folder of working copies, removed afterwards. A run that is refused leaves nothing at all."""
        missing = [folder for folder in (self.root, *self.root.parents) if not folder.exists()]
        self._create()
        try:
            with scratch_folder(self.root, TRIAL) as copies:
                yield copies
        except UsageError:
            if missing and not any(self.root.glob(f"{TRIAL}*")) and not any(self.root.glob("tournament-*")):
                remove_tree(self.root)
                with suppress(OSError):
                    for folder in missing[1:]:
                        folder.rmdir()
            raise

    @contextmanager
    def keeping_output(self, trial: Path, say: Callable[[str], None]) -> Iterator[None]:
        """If bots write files during the block, keep those and say where."""
        yield
        if _thin(trial):
            kept = trial.rename(trial.with_name(trial.name.replace(TRIAL, "output-")))
            for ours in (kept / IN_USE, *(copy.note for copy in WorkingCopy.all_in(kept))):
                ours.unlink(missing_ok=True)
            say(f"The files that the bots wrote are in {kept}")

    @contextmanager
    def holding(self, tournament: int) -> Iterator[None]:
        """Be the only one that plays a tournament. After its end or Ctrl-C, only what bots wrote stays."""
        self._create()
        for _ in range(20):  # Whoever asks `is_running` has the lock for a moment.
            with try_lock(self.lock_of(tournament)) as held:
                if held:
                    try:
                        yield
                    except KeyboardInterrupt:  # Many a run is stopped and never resumed.
                        self._tidy(tournament)
                        raise
                    self._tidy(tournament)
                    return
            time.sleep(0.025)
        raise UsageError(f"tournament {tournament} is running now; wait for it, or stop it")

    def is_running(self, tournament: int) -> bool:
        return is_locked(self.lock_of(tournament))

    def lock_of(self, tournament: int) -> Path:
        return self.root / f"tournament-{tournament}.lock"

    def experiment_lock(self, experiment: int) -> Path:
        return self.root / f"experiment-{experiment}.lock"

    def _tidy(self, tournament: int) -> None:
        _thin(self.copies_of(tournament))
        with suppress(OSError):
            self.copies_of(tournament).rmdir()

    def _create(self) -> None:
        self.root.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(PermissionError):
            self.root.chmod(0o700)
        # Backup tools pass over a folder with this tag, and so do snapshots.
        (self.root / "CACHEDIR.TAG").write_text("Signature: 8a477f597d28d172789f06886806bc55\n")


def _thin(copies: Path) -> bool:
    """True if any bot has written something."""
    written = False
    for copy in WorkingCopy.all_in(copies):
        with suppress(OSError):  # The results are stored, and a full disk must not hide them.
            written |= copy.thin()
    return written
