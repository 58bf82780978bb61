"""The organiser's own bots: those named at the start, and whatever the watched folders hold."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from time import thread_time

import trio

from arena.core.errors import UsageError
from arena.engine.entrants.finder import Submission
from arena.engine.entrants.fixed_opponents import fixed_opponents
from arena.engine.entrants.naming import as_field
from arena.engine.entrants.preparation import open_finder
from arena.hosting.finding.folders import DEFAULT_OPPONENTS, built_in
from arena.hosting.finding.listing import files_below
from arena.records.settings import Settings
from arena.store.league.leagues import LeagueSettings

_LOOK_INTERVAL = 0.4
_PAUSE_IN_COSTS = 100
_MOST_FILES = 50_000


class Watcher:
    def __init__(self, settings: Settings, league: LeagueSettings, just_named: bool) -> None:
        """A missing bot of --with is an error if it was `just_named`, and otherwise retires."""
        self.folders = list(map(Path, league.folders))
        self._said: set[str] = set()
        self._say = settings.say
        self._settings = replace(settings, say=self._say_once)
        self._is_default = league.default_field
        self._seen = self._look()
        self._named: list[Submission] = []
        with open_finder(self._settings) as finder:
            self.opponents = fixed_opponents(finder, league.against)
            for bot in league.with_bots:
                try:
                    self._named.append(finder.find(bot, broken_too=not just_named))
                except UsageError as error:
                    if just_named:
                        raise
                    self._say(f"Warning: --with {bot} is left out: {error}")
        self.found = self._gather()

    async def keep_watching(self, offer: Callable[[Sequence[Submission]], None]) -> None:
        """A change counts once the files have stood still from one look to the next."""
        last, pause = self._seen, _LOOK_INTERVAL
        while True:
            await trio.sleep(pause)
            state, seconds = await trio.to_thread.run_sync(self._timed_look)
            pause = max(_LOOK_INTERVAL, _PAUSE_IN_COSTS * seconds)
            if state == last != self._seen:
                self._seen = state
                try:
                    self.found = await trio.to_thread.run_sync(self._gather)
                except (UsageError, OSError) as error:
                    self._say(f"Warning: the bots stay as they were, since {error}")
                else:
                    offer(self.found)
            last = state

    def _gather(self) -> list[Submission]:
        with open_finder(self._settings) as finder:
            found = [
                finder.find(str(built_in()[name].path)) for name in DEFAULT_OPPONENTS if self._is_default
            ]
            for folder in self.folders:
                if folder.is_dir() or not self._is_default:
                    found += finder.in_folder(folder)
        taken = {each.location.path for each in self.opponents}
        # One version a name is live, so a named bot that lies in a watched folder follows its edits.
        others = {
            (each.location.path, *each.params.items()): each
            for each in (*self._named, *found)
            if each.location.path not in taken
        }
        return as_field(others.values(), {each.location.name for each in self.opponents}) + self.opponents

    def _timed_look(self) -> tuple[int, float]:
        began = thread_time()
        return self._look(), thread_time() - began

    def _look(self) -> int:
        """A number that changes when any file does."""
        marks = []
        ours = str(self._settings.db.absolute())
        for folder in self.folders:
            for path in islice(files_below(folder) if folder.is_dir() else [folder], _MOST_FILES):
                with suppress(OSError):
                    if not str(path.absolute()).startswith(ours):
                        status = path.stat()
                        marks.append((str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        return hash(tuple(marks))

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._say(text)
