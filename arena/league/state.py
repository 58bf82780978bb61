"""A running league, as its pages and routes see it."""

from dataclasses import dataclass
from datetime import UTC, datetime

from arena.league.admissions import Admissions
from arena.league.async_store import AsyncStore
from arena.league.hiding import Hiding
from arena.league.opening import moment_text
from arena.league.standings import Standings
from arena.records.settings import Settings
from arena.records.tournament import Tournament


@dataclass(frozen=True)
class League:
    run: Tournament
    settings: Settings
    uploads_an_hour: int
    close_at: datetime | None
    can_confine: bool
    standings: Standings
    admissions: Admissions
    hiding: Hiding
    reader: AsyncStore
    writer: AsyncStore

    def why_closed(self) -> str | None:
        """Why no upload is taken just now."""
        if not self.can_confine:
            return "this league takes no uploads, since its server's system cannot confine a bot; Linux can"
        if self.close_at and datetime.now(UTC) >= self.close_at:
            return f"uploads closed at {moment_text(self.close_at)}"
        return None
