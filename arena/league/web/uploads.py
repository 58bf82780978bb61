"""The routes of a member: handing in a bot, and seeing what became of it."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import IO, Any

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Message

from arena.core.text import counted
from arena.league.checks import upload_origin
from arena.league.client import MAX_UPLOAD, TOO_LARGE
from arena.league.state import League
from arena.league.web.advice import for_member
from arena.records.limits import KIB
from arena.store.database import Store
from arena.store.league.leagues import log_of
from arena.store.league.members import Account, member_with
from arena.store.league.submissions import (
    SubmissionRecord,
    add_submission,
    check_log,
    find_submission,
    uploads_of,
)
from arena.tools.site.cache import PRIVATE

_ROOM_FOR_HEADERS = 16 * KIB
_MOST_AT_ONCE = 3  # Of one member's.
_HOUR = timedelta(hours=1)
_HOW = "send one script or archive, as the multipart field `file`"


class Uploads:
    def __init__(self, league: League) -> None:
        self._league = league
        self._arriving: Counter[Account] = Counter()

    async def member_of(self, request: Request) -> Account:
        """Only a header carries a token. No cookie does, so another site has nothing to borrow."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and (
            found := await self._league.reader.run(member_with, token.strip())
        ):
            return found
        problem = "that is no member's token" if token.strip() else "no token was sent"
        raise HTTPException(401, f"{problem}; ask the organiser for yours", {"www-authenticate": "Bearer"})

    async def receive(self, request: Request) -> Response:
        member = await self.member_of(request)
        self._refuse_if_closed()
        announced = request.headers.get("content-length", "")
        if announced.isdecimal() and (len(announced) > 12 or int(announced) > MAX_UPLOAD + _ROOM_FOR_HEADERS):
            raise HTTPException(413, TOO_LARGE)
        await self._league.reader.run(self._refuse_if_too_often, member)
        if self._arriving[member] >= _MOST_AT_ONCE:
            raise HTTPException(
                429, "your other uploads are still arriving; wait for them", {"retry-after": "10"}
            )
        self._arriving[member] += 1
        try:
            form = await _counted(request).form(max_files=1, max_fields=8, max_part_size=KIB)
            try:
                record = await self._accept(request, member, form.get("file"))
            finally:
                await form.close()
        except ClientDisconnect:
            raise HTTPException(408, "the upload did not arrive whole; send it again") from None
        except ValueError:  # The parser's.
            raise HTTPException(400, f"the form is damaged; {_HOW}") from None
        finally:
            self._arriving[member] -= 1
        self._league.admissions.wake()
        return JSONResponse(_told(record), 202, PRIVATE)

    async def status(self, request: Request) -> Response:
        member, number = await self.member_of(request), request.path_params["id"]
        known = number.isascii() and number.isdecimal() and len(number) < 18
        if not (found := known and await self._league.reader.run(self._read, member, int(number))):
            raise HTTPException(404, "you have no submission with that id")
        return JSONResponse(found, headers=PRIVATE)

    async def _accept(self, request: Request, member: Account, file: object) -> SubmissionRecord:
        if not isinstance(file, UploadFile):
            raise HTTPException(400, f"there is no file; {_HOW}")
        if (file.size or 0) > MAX_UPLOAD:
            raise HTTPException(413, TOO_LARGE)
        self._refuse_if_closed()
        await self.member_of(request)  # Its token may have been withdrawn meanwhile.
        return await self._league.writer.run(self._store, member, file.filename or "", file.file)

    def _store(self, store: Store, member: Account, file_name: str, content: IO[bytes]) -> SubmissionRecord:
        with store.writing():
            self._refuse_if_too_often(store, member)
            return add_submission(
                store, member.name, upload_origin(member.name, file_name), member.id, content
            )

    def _read(self, store: Store, member: Account, number: int) -> dict[str, Any] | None:
        record = find_submission(store, number)
        if not (record and record.member == member.id):
            return None
        played = "" if record.status == "rejected" else log_of(store, self._league.run.id, record)
        return {**_told(record), "log": for_member(check_log(store, number)), "stderr": played}

    def _refuse_if_closed(self) -> None:
        if closed := self._league.why_closed():
            raise HTTPException(403, closed)

    def _refuse_if_too_often(self, store: Store, member: Account) -> None:
        most, now = self._league.uploads_an_hour, datetime.now(UTC)
        received = (datetime.fromisoformat(each.received) for each in uploads_of(store, member.id))
        times = [each for each in received if each > now - _HOUR]
        if len(times) >= most:
            seconds = int((times[most - 1] + _HOUR - now).total_seconds()) + 1
            wait = counted(-(-seconds // 60), "minute")
            problem = (
                f"this league takes {counted(most, 'upload')} an hour from each member; try again in {wait}"
            )
            raise HTTPException(429, problem, {"retry-after": str(seconds)})


def _counted(request: Request) -> Request:
    """The parser does not limit a file's size, so the body is counted as it comes."""
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        size += len(message.get("body", b""))
        if size > MAX_UPLOAD + _ROOM_FOR_HEADERS:
            raise HTTPException(413, TOO_LARGE)
        return message

    return Request(request.scope, receive)


def _told(record: SubmissionRecord) -> dict[str, Any]:
    status = "replaced" if record.status == "retired" else record.status
    fields = {name: getattr(record, name) for name in ("id", "bot", "version", "received")}
    return {**fields, "status": status, "reason": record.reason and for_member(record.reason)}
