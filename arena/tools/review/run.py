"""A review from start to finish: stored opinions are read, and the judge is asked for the rest."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from arena.core import Seat, UsageError
from arena.core.text import loose_name
from arena.games.registry import check_move_time, open_game
from arena.hosting.finding.snapshot import Bot
from arena.hosting.wire.messages import Opinion
from arena.records.defaults import DB
from arena.records.limits import Limits
from arena.records.matches import Entrant, Match, Table
from arena.records.settings import AnyPath, Say, Settings, make_settings
from arena.tools.blame import blaming_game
from arena.tools.review.cache import OpinionCache, open_cache
from arena.tools.review.costs import review_of
from arena.tools.review.judges import Judges
from arena.tools.review.judging import PlayedSeat, judge_all
from arena.tools.review.progress import DecisionCounter, OnProgress
from arena.tools.review.records import MatchReview, Review
from arena.tools.review.selection import every_seat, latest_cases, named_cases
from arena.tools.review.summary import summarise


def review(
    matches: str | Match | Sequence[str | Match] = (),
    *,
    bot: str | None = None,
    game: str = "all",
    last: int | None = None,
    tournament: int | str | None = None,
    opponent: str | None = None,
    judge: AnyPath | None = None,
    move_time: float | None = None,
    limits: Limits | None = None,
    trust: Sequence[AnyPath] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    jobs: int | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: OnProgress | None = None,
) -> Review:
    """What each decision cost, in the named matches or in a bot's latest. See `arena review`."""
    named = [matches] if isinstance(matches, str | Match) else matches
    ids = [match.id if isinstance(match, Match) else match for match in named]
    settings = make_settings(
        db, on_message, limits=limits, trust=trust, sandbox=sandbox, sandbox_allow=sandbox_allow, jobs=jobs
    )
    if move_time is not None:
        check_move_time(move_time)
    filters = {"--last": last, "--tournament": tournament, "--opponent": opponent}
    filters["--game"] = None if loose_name(game) == "all" else game
    if ids and (given := [flag for flag, value in filters.items() if value is not None]):
        raise UsageError(f"{given[0]} picks among a bot's matches; leave it out, or leave out the ids")
    if ids:
        cases = named_cases(ids, bot, settings)
    elif bot is not None:
        run = None if tournament is None else str(tournament)
        cases = latest_cases(bot, game, run, opponent, last, settings)
    else:
        raise UsageError("say what to review: a match's id, as `arena matches` lists them, or --bot NAME")
    return summarise(_review_cases(cases, settings, judge, move_time, on_progress, stored=True))


def review_matches(
    matches: Sequence[Match],
    settings: Settings,
    judge: AnyPath | None = None,
    on_progress: OnProgress | None = None,
    *,
    stored: bool = True,
) -> list[MatchReview]:
    """Every seat of each match. Without `stored`, the database and its folder are left alone."""
    distinct = list({match.id: match for match in matches}.values())
    reviews = _review_cases(every_seat(distinct), settings, judge, None, on_progress, stored=stored)
    by_id = {review.match.id: review for review in reviews}
    return [by_id[match.id] for match in matches]


def _review_cases(
    cases: Sequence[PlayedSeat],
    settings: Settings,
    judge: AnyPath | None,
    move_time: float | None,
    on_progress: OnProgress | None,
    *,
    stored: bool,
) -> list[MatchReview]:
    by_table: dict[str, list[PlayedSeat]] = defaultdict(list)
    for case in cases:
        by_table[case.match.table.id].append(case)
    counter = DecisionCounter(sum(case.requests for case in cases), on_progress)
    reviews: dict[str, MatchReview] = {}
    with (
        closing(Judges(judge, settings, "trial" if stored else "scratch")) as judges,
        open_cache(settings, stored) as cache,
    ):
        for alike in by_table.values():
            table = alike[0].match.table
            told = table if move_time is None else replace(table, move_time=float(move_time))
            with blaming_game(table):
                game = open_game(table)
            entrant = _fill_cache(alike, told, judges, cache, settings, counter)
            opinions: dict[str, dict[Seat, Sequence[Opinion]]] = defaultdict(dict)
            for case in alike:
                opinions[case.match.id][case.seat] = cache.get(case, entrant, told) or []
            with blaming_game(table):
                for match in {match.id: match for match, _ in alike}.values():
                    reviews[match.id] = review_of(game, match, entrant, opinions[match.id])
    return [reviews[match_id] for match_id in dict.fromkeys(match.id for match, _ in cases)]


def _fill_cache(
    cases: Sequence[PlayedSeat],
    table: Table,
    judges: Judges,
    cache: OpinionCache,
    settings: Settings,
    counter: DecisionCounter,
) -> Entrant:
    """See that one judge's opinions of all the cases are there, and say which judge."""

    def attempt(bot: Bot) -> Entrant:
        def keep(case: PlayedSeat, opinions: list[Opinion]) -> None:
            cache.put(case, bot.entrant, table, opinions)

        missing = [case for case in cases if case.requests and cache.get(case, bot.entrant, table) is None]
        counter.set_known(
            cases[0].match.table.id,
            sum(case.requests for case in cases) - sum(case.requests for case in missing),
        )
        if missing:
            judge_all(missing, table, judges.install(bot, table), settings, counter.step, keep)
        return bot.entrant

    return judges.first_willing(attempt)
