"""A league's matches for the viewer, and their reviews, which wait in a short queue."""

from collections import OrderedDict

import trio
from starlette.exceptions import HTTPException

from arena.core.errors import ArenaError, UsageError
from arena.games.registry import open_game
from arena.league.state import League
from arena.records.limits import Limits
from arena.records.matches import Match
from arena.store.matches import find_match
from arena.tools.report.disguise import Disguise
from arena.tools.report.reviews import Reviews
from arena.tools.review import review
from arena.views.web.captions import ShortNames
from arena.views.web.frames import Drawn, Replay, draw_replay

MOST_WAITING = 8

_MOST_KEPT = 64
_SHORTEST_ID = 6
_MOST_SECONDS = 600
_JUDGES_SECONDS = 1.0  # For a decision, however long the bots may take.


class Replays:
    def __init__(self, league: League) -> None:
        self._league = league
        self._reviews: OrderedDict[str, dict[str, str]] = OrderedDict()
        self._waiting: dict[str, Match] = {}  # The first is being reviewed.
        self._wake = trio.Event()

    async def find(self, typed: str) -> Match:
        """Only one of this league's, which stores a deal when all its seatings are over."""
        try:
            match = (
                await self._league.reader.run(find_match, typed[:16]) if len(typed) >= _SHORTEST_ID else None
            )
        except UsageError:  # Its message names other matches.
            match = None
        if not match or match.tournament != self._league.run.id:
            raise HTTPException(404, "this league has no such match")
        if self._league.hiding.hides(*match.bots):
            raise HTTPException(403, "a hidden bot played in this match, so it has no replay")
        return match

    async def draw(self, match: Match) -> Replay:
        try:
            return (await trio.to_thread.run_sync(_draw, match)).replay
        except Exception as error:  # A game's own code, or a damaged record.
            self._league.settings.say(f"Warning: match {match.id} cannot be drawn: {error}")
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
                    self._league.settings.say(f"Warning: match {match.id} could not be reviewed: {cause}")
                self._reviews[match.id] = state
                del self._waiting[match.id]
                if len(self._reviews) > _MOST_KEPT:
                    self._reviews.popitem(last=False)

    async def _review(self, match: Match) -> str:
        db, say, is_given_up = self._league.settings.db, self._league.settings.say, False
        seconds = _JUDGES_SECONDS if match.table.move_time > _JUDGES_SECONDS else None

        def heartbeat(*_: object) -> None:
            if is_given_up:
                raise ArenaError("the review was stopped")

        def work() -> str:
            found = review(
                match, move_time=seconds, limits=Limits(cores=1), jobs=1, db=db, on_progress=heartbeat
            )
            drawn = _draw(match)
            return Reviews([drawn], lambda _: found.matches, Disguise(), say).replay(drawn)["review"]

        try:
            return await trio.to_thread.run_sync(work, abandon_on_cancel=True)
        finally:
            is_given_up = True


def _draw(match: Match) -> Drawn:
    return draw_replay(open_game(match.table), match, ShortNames(match.entrants))
