"""`--live`: a league's members as the field of a final."""

from pathlib import Path

from arena.core.errors import UsageError
from arena.core.settings import Say, Settings
from arena.core.tournament import UPLOADED, Tournament
from arena.entrants.finder import Submission
from arena.store.bots import load_bot
from arena.store.database import Store, open_store
from arena.store.handins import handins_of, handins_with
from arena.store.league import latest_league
from arena.store.members import member_names
from arena.submissions.discovery import Source


def live_field(final: Tournament, settings: Settings) -> list[Submission]:
    """A member with no live version is entered as a failure, and so has a row in the marks."""
    with open_store(settings.db) as store, store.atomic():
        if waiting := sorted({each.bot for each in handins_with(store, "checking") if each.is_upload}):
            raise UsageError(
                f"an upload of {', '.join(waiting[:8])} is not checked yet; let `arena serve` run until "
                "`arena members list` shows none as checking"
            )
        field = [_entered(store, name) for name in member_names(store)]
        league = latest_league(store)
    if not any(submission.snapshot for submission in field):
        raise UsageError(
            f"no member of {store.path} has a live version; `arena members list` shows who has handed in"
        )
    if league:
        _warn_of_other_settings(final, league, settings.say)
    return field


def _warn_of_other_settings(final: Tournament, league: Tournament, say: Say) -> None:
    """Members wrote their bots for the league's."""
    differing = [f"the table {table.title}" for table in final.tables if table not in league.tables]
    differing += [
        f"--{name.replace('_', '-')}"
        for name in ("startup_time", "memory", "max_line", "cores")
        if getattr(final.limits, name) != getattr(league.limits, name)
    ]
    differing += ["--sandbox-allow"] * (final.access.allowed != league.access.allowed)
    if differing:
        say(f"Warning: the final differs from league {league.id} in {'; '.join(differing)}.")


def _entered(store: Store, name: str) -> Submission:
    uploads = [each for each in handins_of(store, name) if each.is_upload]
    if live := next((each for each in uploads if each.status == "live"), None):
        bot = load_bot(store, live.entrant)
        return Submission(Source(name, Path(live.origin)), bot.snapshot, stored=True)
    # If a version was ever live, its retirement is the cause, whatever has been rejected since.
    causes = [each.reason for each in uploads if each.status == "retired"] or [
        each.reason for each in uploads
    ]
    problem = f"has no live version: {causes[0]}" if causes else "has handed in nothing"
    return Submission(Source(name, Path(f"{UPLOADED}{name}/none")), None, problem, stored=True)
