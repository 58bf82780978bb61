"""Matches for the viewer, and their reviews, which wait in a short queue."""

from collections import OrderedDict
from typing import Any

import trio
from starlette.exceptions import HTTPException

from arena.core.errors import ArenaError
from arena.games.registry import open_game
from arena.records.limits import Limits
from arena.records.matches import Match
from arena.records.settings import Settings
from arena.tools.report.disguise import Disguise
from arena.tools.report.reviews import Reviews
from arena.tools.review import review
from arena.views.web.captions import ShortNames
from arena.views.web.frames import Drawn, draw_replay

MOST_WAITING = 8

_MOST_KEPT = 64
_MOST_SECONDS = 600
_JUDGES_SECONDS = 1.0  # For a decision, however long the bots may take.


class Replays:
    def __init__(self, settings: Settings, **judging: Any) -> None:
        """`judging` are arguments of `review`."""
        self._settings = settings
        self._judging = judging
        self._reviews: OrderedDict[str, dict[str, str]] = OrderedDict()
        self._waiting: dict[str, Match] = {}  # The first is being reviewed.
        self._wake = trio.Event()

    async def draw(self, match: Match) -> Drawn:
        try:
            return await trio.to_thread.run_sync(_draw, match)
        except Exception as error:  # A game's own code, or a damaged record.
            self._settings.say(f"Warning: match {match.id} cannot be drawn: {error}")
            raise HTTPException(500, "this match cannot be drawn; tell the organiser") from None

    def review_of(self, match: Match) -> dict[str, str]:
        if match.id in self._waiting:
            return {"status": "waiting", "ahead": str(list(self._waiting).index(match.id))}
        return self._reviews.get(match.id, {"status": "none"})

    def request_review(self, match: Match) -> dict[str, str]:
        if self.review_of(match)["status"] in ("none", "failed"):
            if len(self._waiting) >= MOST_WAITING:
                raise HTTPException(
                    429, "too many reviews are waiting; ask again soon", {"retry-after": "30"}
                )
            self._waiting[match.id] = match
            self._wake.set()
        return self.review_of(match)

    async def keep_reviewing(self) -> None:
        """One at a time, on one core."""
        while True:
            await self._wake.wait()
            self._wake = trio.Event()
            while match := next(iter(self._waiting.values()), None):
                state = {"status": "failed", "error": "the judge could not review this match"}
                try:
                    with trio.fail_after(_MOST_SECONDS):
                        state = {"status": "done", "review": await self._review(match)}
                except (
                    Exception
                ) as error:  # The cause may quote paths and logs, so only the organiser gets it.
                    cause = str(error) if isinstance(error, ArenaError) else repr(error)
                    self._settings.say(f"Warning: match {match.id} could not be reviewed: {cause}")
                self._reviews[match.id] = state
                del self._waiting[match.id]
                if len(self._reviews) > _MOST_KEPT:
                    self._reviews.popitem(last=False)

    async def _review(self, match: Match) -> str:
        db, say, is_given_up = self._settings.db, self._settings.say, False
        seconds = _JUDGES_SECONDS if match.table.move_time > _JUDGES_SECONDS else None

        def heartbeat(*_: object) -> None:
            if is_given_up:
                raise ArenaError("the review was stopped")

        def work() -> str:
            found = review(
                match,
                move_time=seconds,
                limits=Limits(cores=1),
                jobs=1,
                db=db,
                on_progress=heartbeat,
                **self._judging,
            )
            drawn = _draw(match)
            return Reviews([drawn], lambda _: found.matches, Disguise(), say).replay(drawn)["review"]

        try:
            return await trio.to_thread.run_sync(work, abandon_on_cancel=True)
        finally:
            is_given_up = True


def _draw(match: Match) -> Drawn:
    return draw_replay(open_game(match.table), match, ShortNames(match.entrants))
