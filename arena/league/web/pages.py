"""What each page tells. Everything public passes through `hiding` here, and no seed, log or path does."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from starlette.exceptions import HTTPException

from arena import __version__
from arena.games.registry import open_game
from arena.league.client import MAX_UPLOAD
from arena.league.hiding import HIDDEN_VERSION
from arena.league.matchmaker import PROVISIONAL_MATCHES
from arena.league.state import League
from arena.league.web.advice import for_member
from arena.league.web.assets import STARTERS
from arena.league.web.rules import messages_of, rules_of
from arena.ratings.summary import HeadToHead
from arena.records.matches import Entrant, Table
from arena.store.database import Store
from arena.store.leaderboard import Leaderboard, Rating
from arena.store.league.leagues import Place, log_of, places_of
from arena.store.league.listings import ListedMatch, latest_matches, losses_to
from arena.store.league.members import Account
from arena.store.league.submissions import (
    SubmissionRecord,
    check_log,
    latest_submissions,
    submissions_of,
    uploads_of,
)
from arena.tools.play import web as play
from arena.tools.site.assets import templates
from arena.views.web.captions import Caption, caption_of

_TABS = [
    ("home", "./", "Leaderboard"),
    ("rules", "rules", "Rules"),
    ("play", "play", "Play"),
    ("me", "me", "Your bot"),
]
_MOST_VERSIONS = 100
_MOST_UPLOADS = 20
_LISTED_RIVALS = 8
_LISTED_A_RIVAL = 4
_LISTED_LOSSES = 32


class BotAtTable(NamedTuple):
    caption: Caption
    row: Rating | None  # Of its live version, as is `place`.
    place: int | None
    field: int
    versions: Sequence[tuple[SubmissionRecord, Place | None]]
    pairs: Sequence[HeadToHead]
    matches: Sequence[ListedMatch]


class Pages:
    def __init__(self, league: League) -> None:
        self._league = league
        self._templates = templates(__package__, play.__name__)
        self._templates.filters = {**self._templates.filters, "when": _when, "for_member": for_member}
        self._captions = {table.id: caption_of(table) for table in league.run.tables}

    def revision(self) -> object:
        league = self._league
        return (
            league.standings.revision,
            league.admissions.revision,
            league.standings.resting,
            league.why_closed(),
        )

    def render(self, template: str, tab: str, **values: Any) -> str:
        league = self._league
        common = {
            "tab": tab,
            "tabs": _TABS,
            "replays": [],
            "version": __version__,
            "resting": league.standings.resting,
            "closed": league.why_closed(),
            "close_at": league.close_at,
            "provisional_below": PROVISIONAL_MATCHES,
            "hidden_version": HIDDEN_VERSION,
        }
        return self._templates.get_template(template).render(common | values)

    async def home(self) -> str:
        league = self._league
        latest = await league.reader.run(latest_submissions)
        for record in latest:
            league.hiding.learn(record)
        shown = [each for each in latest if not league.hiding.hides(each.bot)]
        failed = [each.bot for each in shown if each.status == "rejected" and not each.is_upload]
        return self.render(
            "home.html",
            "home",
            boards=[(self._captions[board.table.id], board) for board in self._boards()],
            checking=[each.bot for each in shown if each.status == "checking"],
            rejected=list(filter(league.admissions.is_on_disk, failed)),
        )

    async def ratings(self) -> str:
        rows = [row for board in self._boards() for row in board.rows(with_status=False) if row["matches"]]
        return json.dumps([{**row, "provisional": row["matches"] < PROVISIONAL_MATCHES} for row in rows])

    async def bot(self, name: str, version: str, rival: str) -> str:
        """It lists the matches of `version`, or of the latest; with a `rival`, only the losses to it."""
        league = self._league
        submissions = await league.reader.run(submissions_of, name)
        went_live = [each for each in submissions if each.status in ("live", "replaced", "retired")]
        versions = [each for each in went_live if each.member == went_live[0].member][:_MOST_VERSIONS]
        for record in versions:
            league.hiding.learn(record)
        if not versions or league.hiding.hides(name):
            raise HTTPException(404, "no bot of that name has a page in this league")
        listed = next((each for each in versions if each.entrant.version.startswith(version)), None)
        if not listed:
            raise HTTPException(404, "that bot has had no such version")
        tables = [
            await league.reader.run(self._at_table, board, versions, listed.entrant, rival)
            for board in self._boards()
        ]
        played = [each for each in tables if each.row or any(place for _, place in each.versions)]
        return self.render(
            "bot.html", "bots", name=name, latest=versions[0], listed=listed, rival=rival, tables=played
        )

    async def rules(self, game: str) -> str:
        tables = self._league.run.tables
        if not (table := next((table for table in tables if table.game == game), None)):
            raise HTTPException(404, "this league does not play that game")
        return self.render(
            "rules.html",
            "rules",
            games=[(each.game, self._captions[each.id].game) for each in tables],
            table=table,
            caption=self._captions[table.id],
            rules=rules_of(open_game(table)),
            messages=messages_of(game),
            limits=self._league.run.limits,
            starters=STARTERS,
        )

    async def sign_in(self) -> str:
        return self.render("me.html", "me", most_bytes=MAX_UPLOAD, rate=self._league.uploads_an_hour)

    async def own_uploads(self, member: Account) -> str:
        league = self._league
        uploads = await league.reader.run(uploads_of, member.id)
        live = next((each for each in uploads if each.status == "live"), None)
        if uploads:
            league.hiding.learn(uploads[0])
        return self.render(
            "uploads.html",
            "me",
            member=member.name,
            label=league.hiding.labels.get(member.name),
            live=live,
            uploads=await league.reader.run(
                lambda store: [(each, check_log(store, each.id)) for each in uploads[:_MOST_UPLOADS]]
            ),
            stderr=await league.reader.run(log_of, league.run.id, live) if live else "",
        )

    def _boards(self) -> list[Leaderboard]:
        hiding = self._league.hiding
        return [
            replace(board, ratings=[_renamed(row, *hiding(row.entrant)) for row in board.ratings])
            for board in self._league.standings.boards.values()
        ]

    def _at_table(
        self,
        store: Store,
        board: Leaderboard,
        versions: Sequence[SubmissionRecord],
        listed: Entrant,
        rival: str,
    ) -> BotAtTable:
        run, hiding, table, latest = self._league.run, self._league.hiding, board.table, versions[0]
        rated = [row for row in board.ratings if row.matches]
        row = next((row for row in board.ratings if row.entrant == latest.entrant), None)
        places = places_of(store, run.id, table, latest.bot)
        return BotAtTable(
            self._captions[table.id],
            row,
            rated.index(row) + 1 if row and row.matches else None,
            len(rated),
            [(each, places.get(each.version or "")) for each in versions],
            [
                replace(pair, opponent=hiding(pair.opponent))
                for pair in board.head_to_head
                if pair.bot == latest.entrant
            ],
            self._matches(store, table, listed, rival),
        )

    def _matches(self, store: Store, table: Table, entrant: Entrant, rival: str) -> list[ListedMatch]:
        run, hiding = self._league.run, self._league.hiding
        if hiding.hides(rival):  # As for a name that no bot has, or a guess would unmask it.
            return []
        listed = (
            losses_to(store, run.id, table, entrant, rival, _LISTED_LOSSES)
            if rival
            else latest_matches(store, run.id, table, entrant, _LISTED_RIVALS, _LISTED_A_RIVAL)
        )
        return [
            each._replace(id="", entrants=list(map(hiding, each.entrants)))
            if hiding.hides(*(entrant.name for entrant in each.entrants))
            else each
            for each in listed
        ]


def _renamed(row: Rating, name: str, version: str) -> Rating:
    return row if row.entrant == (name, version) else replace(row, bot=name, version=version)


def _when(moment: str | datetime) -> str:
    """In the server's time zone."""
    parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return f"{parsed.astimezone():%Y-%m-%d %H:%M %Z}"
