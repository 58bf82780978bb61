"""The league's sink. It stores a pairing once it is over, so nobody sees a deal that is still in play."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import trio

from arena.engine.scheduling.writer import Changes
from arena.league.async_store import AsyncStore
from arena.league.pairings import Pairing, Pairings
from arena.records.matches import Entrant, Match, MatchSummary
from arena.records.seating import Seating
from arena.records.tournament import Tournament
from arena.store.database import Store
from arena.store.league.leagues import save_pairing
from arena.store.tournaments import append_logs

MOST_NOTES = 4_000_000  # Characters for one version, or its thousands of matches could fill the disk.

_WRITE_INTERVAL = 0.25


class Recorder:
    def __init__(
        self, db: AsyncStore, run: Tournament, pairings: Pairings, on_stored: Callable[[Pairing, range], None]
    ) -> None:
        self.pending = Changes()  # Only its logs are read: the matches come with their pairings.
        self._db = db
        self._run = run
        self._pairings = pairings
        self._on_stored = on_stored
        self._logs: list[tuple[Entrant, str, int]] = []  # With the first round that it cannot tell of.
        self._noted: Counter[Entrant] = Counter()

    async def claim(self, rounds: range, seatings: Sequence[tuple[Seating, range]]) -> list[MatchSummary]:
        return []

    async def keep_writing(self) -> None:
        while True:
            await trio.sleep(_WRITE_INTERVAL)
            await self.flush()

    async def flush(self) -> Changes:
        changes, self.pending = self.pending, replace(self.pending, matches=[], dropped=[], logs=[])
        self._logs += [(entrant, text, self._pairings.next_round) for entrant, text in changes.logs]
        finished = [pairing for pairing in self._pairings.finished if pairing.whole_deals()]
        logs, self._pairings.finished = self._release_logs(), []
        if finished or logs:
            with trio.CancelScope(shield=True):
                stored = await self._db.run(self._write, finished, logs)
            for pairing, rounds in zip(finished, stored, strict=True):
                self._on_stored(pairing, rounds)
        return changes

    def _release_logs(self) -> list[tuple[Entrant, str]]:
        """A bot may print its cards, so its log waits for the deals that it was playing."""
        waiting, self._logs, released = self._logs, [], []
        for entrant, text, before in waiting:
            since = self._pairings.playing_since(entrant)
            if since is not None and since < before:
                self._logs.append((entrant, text, before))
            else:
                released.append((entrant, text))
        return released

    def _within_its_notes(self, match: Match) -> Match:
        for (seat, _), note in match.notes.items():
            self._noted[match.entrants[seat]] += len(note)
        seats = {seat for seat, each in enumerate(match.entrants) if self._noted[each] <= MOST_NOTES}
        kept = {move: note for move, note in match.notes.items() if move[0] in seats}
        return match if len(kept) == len(match.notes) else replace(match, notes=kept)

    def _write(
        self, store: Store, pairings: Sequence[Pairing], logs: Sequence[tuple[Entrant, str]]
    ) -> list[range]:
        with store.writing():
            matches = (list(map(self._within_its_notes, pairing.whole_deals())) for pairing in pairings)
            stored = [save_pairing(store, self._run.id, each) for each in matches]
            append_logs(store, self._run, logs)
        store.checkpoint()
        return stored
