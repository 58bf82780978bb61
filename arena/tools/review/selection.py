"""Which seats of which matches a review covers."""

from collections import defaultdict, deque
from collections.abc import Sequence

from arena.core import UsageError
from arena.records.defaults import REVIEWED_MATCHES
from arena.records.matches import Match
from arena.records.settings import Settings
from arena.store.database import open_store
from arena.store.matches import find_match
from arena.tools.results.reading import search_matches, stored_entrants
from arena.tools.review.judging import PlayedSeat
from arena.tools.review.storage import stored_at
from arena.tools.versions.listing import on_disk

_MOST = 10**9


def every_seat(matches: Sequence[Match]) -> list[PlayedSeat]:
    return [PlayedSeat(match, seat) for match in matches for seat in range(match.table.players)]


def named_cases(ids: Sequence[str], bot: str | None, settings: Settings) -> list[PlayedSeat]:
    if one := next((typed for typed in ids if ":" in typed), None):
        raise UsageError(
            f"a review takes whole matches, so give {one.partition(':')[0]!r}; "
            f"`arena replay {one}` then shows that decision with the judge's values"
        )
    with open_store(settings.db) as store:
        matches = list({match.id: match for match in (find_match(store, typed) for typed in ids)}.values())
        if bot is None:
            return every_seat(matches)
        entrants = stored_entrants(store, bot)
    for match in matches:
        if entrants.isdisjoint(match.entrants):
            raise UsageError(f"{bot} did not play in match {match.id}; it had {', '.join(match.bots)}")
    return [case for case in every_seat(matches) if case.match.entrants[case.seat] in entrants]


def latest_cases(
    bot: str, game: str, tournament: str | None, opponent: str | None, last: int | None, settings: Settings
) -> list[PlayedSeat]:
    """Runs count in the order in which they were played, and a run's matches in schedule order."""
    if last is not None and not 0 <= last <= _MOST:
        raise UsageError(f"--last must be from 1 to {_MOST:,}, or 0 for all, not {last}")
    most = REVIEWED_MATCHES if last is None else last or None
    runs: dict[object, deque[Match]] = defaultdict(lambda: deque(maxlen=most))
    total = 0
    for match in search_matches(settings.db, game, tournament, bot, opponent, None, None):
        runs[match.tournament or (match.kind, match.seed, match.lineup)].append(match)
        total += 1
    if not total:
        raise UsageError(f"no stored match of {bot} fits; `arena matches --bot {bot}` lists what it played")
    with open_store(settings.db) as store:
        entrants = stored_entrants(store, bot)
        in_order = sorted(runs.values(), key=lambda run: max(stored_at(store, match) for match in run))
        now = None if "@" in bot else on_disk(store, bot)
    matches = deque((match for run in in_order for match in run), most)
    cases = [case for case in every_seat([*matches]) if case.match.entrants[case.seat] in entrants]
    if now and now.entrant.version not in {match.versions[seat] for match, seat in cases}:
        latest = cases[-1].match.entrants[cases[-1].seat]
        settings.say(
            f"Warning: {bot} as it is now played none of these matches. The last was played by {latest}."
        )
    if last is None and total > len(matches):
        settings.say(f"Reviewing the last {len(matches)} of its {total:,} matches; --last 0 takes all.")
    return cases
