"""From an upload or a saved file to a live version. The database holds every step, so a kill loses none."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

import trio

from arena.core.errors import ArenaError, describe_failure
from arena.core.text import loose_name
from arena.engine.entrants.finder import Submission
from arena.hosting.finding.archives import HOSTS_ERRORS
from arena.hosting.process.containment.outage import HostFailure
from arena.hosting.scratch import scratch_folder
from arena.league.async_store import AsyncStore
from arena.league.checks import CheckResult, check, unpacked, why_rejected
from arena.league.field import Field, tables_played
from arena.league.hiding import Hiding
from arena.store.bots import save_bot
from arena.store.database import Store
from arena.store.league import submissions
from arena.store.league.leagues import save_entries
from arena.store.league.members import member_names
from arena.store.league.submissions import SubmissionRecord

_CHECKED_AT_ONCE = 2
_LOOK_INTERVAL = 1.0
_RETRY_SECONDS = 30


class Admissions:
    """Each name has one job at a time, so its versions go live in order and its builds hold up nobody."""

    def __init__(self, field: Field, db: AsyncStore, hiding: Hiding) -> None:
        self.revision = 0
        self.busy: set[str] = set()
        self.has_looked = False
        self._field = field
        self._db = db
        self._hiding = hiding
        self._say = field.settings.say
        self._on_disk: dict[str, Submission] = {}
        self._tried: dict[str, tuple[str, str]] = {}  # The version on disk, or its problem.
        self._checking = trio.CapacityLimiter(_CHECKED_AT_ONCE)
        self._wake = trio.Event()

    def offer(self, on_disk: Sequence[Submission]) -> None:
        """All the bots that the organiser's folders hold now."""
        self._on_disk = {submission.entrant.name: submission for submission in on_disk}
        self._tried = {name: tried for name, tried in self._tried.items() if name in self._on_disk}
        self.wake()

    def is_on_disk(self, name: str) -> bool:
        return name in self._on_disk

    def wake(self) -> None:
        self.revision += 1
        self._wake.set()

    async def keep_admitting(self) -> None:
        await self._db.run(submissions.forget_unfinished_folder_bots, None)
        async with trio.open_nursery() as nursery:
            while True:
                self._wake = trio.Event()
                for name, job in (await self._jobs()).items():
                    self.busy.add(name)
                    nursery.start_soon(self._do, name, job)
                self.has_looked = True
                with trio.move_on_after(_LOOK_INTERVAL):
                    await self._wake.wait()

    async def _jobs(self) -> dict[str, Callable[[], Awaitable[None]]]:
        busy = set(self.busy)  # Before reading, since a job that ends meanwhile outdates what is read.
        live, waiting = await self._db.run(_live_and_waiting)
        await self._field.keep_only({each.entrant for each in live}, busy)
        versions = {each.bot: each.version for each in live if not each.is_upload}
        jobs: dict[str, Callable[[], Awaitable[None]]] = {}
        for record in live:
            self._hiding.learn(record)
            if not record.is_upload and record.bot not in self._on_disk:
                jobs[record.bot] = partial(self._retire, record)
            elif record.entrant not in self._field.seated:
                jobs[record.bot] = partial(self._field.seat, record)
        if news := self._hiding.news():
            self._say(news)
        for name, submission in self._on_disk.items():
            if self._tried.get(name) != _state_of(submission):
                jobs.setdefault(name, partial(self._check_file, submission, versions.get(name)))
        for record in waiting:
            if record.is_upload:
                jobs.setdefault(record.bot, partial(self._check, record, None))
        return {name: job for name, job in jobs.items() if name not in busy}

    async def _do(self, name: str, job: Callable[[], Awaitable[None]]) -> None:
        try:
            await job()
        except (OSError, HostFailure) as trouble:
            self._say(f"Warning: {name} must wait, through no fault of its own: {trouble}")
            self._tried.pop(name, None)
            await trio.sleep(_RETRY_SECONDS)
        self.busy.remove(name)
        self.wake()

    async def _retire(self, record: SubmissionRecord) -> None:
        await self._db.run(
            submissions.retire_submissions, record.bot, None, "it was taken out of the league's folders"
        )
        self._say(f"{record.bot} is no longer among the league's bots, so it retires.")

    async def _check_file(self, submission: Submission, live_version: str | None) -> None:
        name = submission.entrant.name
        self._tried[name] = _state_of(submission)
        await self._db.run(submissions.forget_unfinished_folder_bots, name)
        if submission.entrant.version != live_version:
            if loose_name(name) in map(loose_name, await self._db.run(member_names)):
                self._say(f"Warning: {submission.location.path} is passed over, since a member has its name.")
                return
            record = await self._db.run(submissions.add_submission, name, str(submission.location.path))
            self.revision += 1
            await self._check(record, submission)

    async def _check(self, record: SubmissionRecord, submission: Submission | None) -> None:
        field = self._field
        try:
            async with self._checking:
                submission = submission or await self._unpack(record)
                arguments = (field.run.tables, field.supervisor, trio.from_thread.check_cancelled)
                outcome = await trio.to_thread.run_sync(check, field.roster, submission, *arguments)
        except Exception as error:  # Whatever an upload sets off must not stop the league, at every start.
            if isinstance(error, HostFailure) or getattr(error, "errno", None) in HOSTS_ERRORS:
                raise
            cause = str(error) if isinstance(error, ArenaError) else describe_failure(error)
            self._say(f"Warning: the check of {record.bot} broke down: {cause}")
            failed = replace(record, status="rejected", reason="its check broke down; tell the organiser")
            await self._db.run(_reject, failed)
            return
        if settled := await self._db.run(self._settle, record, submission, outcome):
            self._announce(settled)

    async def _unpack(self, record: SubmissionRecord) -> Submission:
        with scratch_folder() as scratch:
            file = scratch / "upload" / record.file_name
            file.parent.mkdir()
            with file.open("wb") as target:
                await self._db.run(submissions.copy_upload, record.id, target)
            submission = await trio.to_thread.run_sync(
                unpacked, record.bot, record.origin, file, self._field.settings
            )
        if any(staff.name == record.bot for staff in self._field.run.against):
            return replace(submission, problem="a fixed opponent has your name; tell the organiser")
        return submission

    def _settle(
        self, store: Store, record: SubmissionRecord, submission: Submission, outcome: CheckResult
    ) -> SubmissionRecord | None:
        run = self._field.run
        with store.writing():
            if (
                submissions.find_submission(store, record.id) != record
            ):  # The organiser has retired it meanwhile.
                return None
            if not outcome.entries:
                submissions.forget_submission(store, record.id)
                return None
            live = [each for each in submissions.submissions_with(store, "live") if each.bot == record.bot]
            reason = why_rejected(outcome, run.tables, tables_played(store, run.id, live))
            version = submission.entrant.version or None
            status: submissions.SubmissionStatus = "rejected" if reason else "live"
            record = replace(record, status=status, version=version, reason=reason, pace=outcome.pace)
            if not reason:
                save_bot(store, submission.bot)
                save_entries(store, run, outcome.entries)
            submissions.settle_submission(store, record, outcome.log)
        return record

    def _announce(self, record: SubmissionRecord) -> None:
        if record.reason:
            reason = record.reason.split("\n")[0] if record.is_upload else record.reason
            self._say(f"{record.bot} is rejected: {reason}")
        else:
            self._say(f"{record.entrant} is live.")


def _live_and_waiting(store: Store) -> tuple[list[SubmissionRecord], list[SubmissionRecord]]:
    with store.atomic():
        return submissions.submissions_with(store, "live"), submissions.submissions_with(store, "checking")


def _reject(store: Store, record: SubmissionRecord) -> None:
    with store.writing():
        if (stored := submissions.find_submission(store, record.id)) and stored.status == "checking":
            submissions.settle_submission(store, record, "")


def _state_of(submission: Submission) -> tuple[str, str]:
    return submission.entrant.version, submission.problem
