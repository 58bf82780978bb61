"""A running league, as its pages and routes see it."""

from dataclasses import dataclass
from datetime import UTC, datetime

from arena.core.settings import Settings
from arena.core.tournament import Tournament
from arena.league.admissions import Admissions
from arena.league.clerk import Clerk
from arena.league.hiding import Hiding
from arena.league.standings import Standings


@dataclass(frozen=True)
class Terms:
    """On which uploads are taken."""

    uploads_an_hour: int
    close_at: datetime | None


@dataclass(frozen=True)
class League:
    run: Tournament
    settings: Settings
    terms: Terms
    standings: Standings
    admissions: Admissions
    hiding: Hiding
    reader: Clerk
    writer: Clerk

    def why_closed(self) -> str | None:
        """Why no upload is taken just now."""
        if self.terms.close_at and datetime.now(UTC) >= self.terms.close_at:
            return f"uploads closed at {self.terms.close_at:%Y-%m-%d %H:%M %Z}"
        return None
