"""`arena submit`. It runs on a member's own machine, which may have Windows, and so imports little."""

import http.client
import io
import json
import os
import secrets
import time
import urllib.error
import urllib.request
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from arena.core.errors import ArenaError, UsageError
from arena.hosting.finding.listing import Listing
from arena.hosting.finding.scripts import is_compiled, is_program
from arena.hosting.finding.snapshot import take_snapshot
from arena.records.limits import KIB, MIB
from arena.records.settings import Say

MAX_UPLOAD = 20 * MIB
TOO_LARGE = (
    f"an upload may have {MAX_UPLOAD // MIB} MiB at most; leave out what the bot does not need to play"
)

NAMED_SCRIPT = b"arena plays "  # Starts the comment of a zip that holds a script and its neighbours.

_SILENT_SECONDS = 60
_PIECE = 16 * KIB
_LONGEST_PAUSE = 3.0
_MOST_SECONDS_AWAY = 120
_LONGEST_ANSWER = 40 * MIB
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class _Unreachable(ArenaError):
    pass


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the token to wherever it leads."""

    def redirect_request(self, *_: Any) -> None:
        return None


def submit(path: Path, to: str, token: str, say: Say) -> dict[str, Any]:
    """Upload a bot, and return its submission once the check is over."""
    league, (name, content) = _League(to, token, say), packed(path)
    boundary = secrets.token_hex(16)
    quoted = "".join(char if char.isprintable() and char not in '"\\' else "_" for char in name)
    head = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{quoted}"\r\n\r\n'
    body = head.encode() + content + f"\r\n--{boundary}--\r\n".encode()
    submission = league.ask("api/submissions", body, f"multipart/form-data; boundary={boundary}")
    say(f"The league has {name} as submission {submission['id']}, and is checking it.")
    pause, last_heard = 0.2, time.monotonic()
    while submission["status"] == "checking":
        time.sleep(pause := min(1.3 * pause, _LONGEST_PAUSE))
        try:
            submission, last_heard = league.ask(f"api/submissions/{submission['id']}"), time.monotonic()
        except _Unreachable as error:
            if time.monotonic() > last_heard + _MOST_SECONDS_AWAY:
                raise ArenaError(
                    f"{error}. Your upload is safe: its result will be on the league's page"
                ) from None
    return submission


def packed(path: Path) -> tuple[str, bytes]:
    """A file as it is. A folder, or a script with the neighbours that it uses, as a zip."""
    if not path.exists():
        raise UsageError(f"there is nothing at {path}; give the path of your bot's script, folder or archive")
    path = path.resolve()
    is_script = path.is_file() and (is_program(path) or is_compiled(path))
    parts = [path.parent / name for name in take_snapshot(path).files] if is_script else [path]
    if path.is_file() and len(parts) == 1:
        if path.stat().st_size > MAX_UPLOAD:
            raise UsageError(f"{path.name} is too large: {TOO_LARGE}")
        return path.name, path.read_bytes()
    listing = Listing(path if path.is_dir() else path.parent)
    try:
        for part in parts:
            listing.add(part)
    except UsageError as error:
        raise UsageError(f"cannot send {path.name}: {error}") from None
    if not listing.files:
        raise UsageError(f"{path} holds no files; give the folder that has your bot")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        if path.is_file():
            archive.comment = NAMED_SCRIPT + os.fsencode(path.name)
        for name, file in listing.files.items():
            archive.write(file, name)
            if buffer.tell() > MAX_UPLOAD:
                raise UsageError(f"{path.name} is too large, even zipped: {TOO_LARGE}")
    return f"{path.stem or 'bot'}.zip", buffer.getvalue()


class _League:
    def __init__(self, to: str, token: str, say: Say) -> None:
        try:
            parts = urlsplit(to.strip())
            is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_usable = False
        if not is_usable or not to.strip().isascii() or " " in to.strip():
            raise UsageError(
                f"--to takes the league's address, such as https://league.example.org, not {to!r}"
            )
        self._token = token.strip()
        if not (self._token and self._token.isascii() and self._token.isprintable()):
            raise UsageError("give the token that you got from the organiser, with --token or in ARENA_TOKEN")
        self._address = f"{parts.scheme}://{parts.netloc}{parts.path.removesuffix('/me').rstrip('/')}"
        is_local = parts.hostname in _LOOPBACK
        if parts.scheme == "http" and not is_local:
            say("Warning: the address starts with http, so your token travels unencrypted.")
        proxies = urllib.request.ProxyHandler({} if is_local else None)
        self._opener = urllib.request.build_opener(proxies, _NoRedirects)

    def ask(self, route: str, body: bytes | None = None, kind: str = "") -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._token}"}
        pieces = None
        if body:  # The timeout is for each piece, so a slow line is not taken for a dead one.
            headers |= {"Content-Type": kind, "Content-Length": str(len(body))}
            pieces = (body[start : start + _PIECE] for start in range(0, len(body), _PIECE))
        request = urllib.request.Request(f"{self._address}/{route}", pieces, headers)
        try:
            try:
                response = self._opener.open(request, timeout=_SILENT_SECONDS)
            except urllib.error.HTTPError as refusal:
                response = refusal
            with response:
                code, moved, text = (
                    response.status,
                    response.headers["location"],
                    response.read(_LONGEST_ANSWER),
                )
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise _Unreachable(
                f"cannot reach {self._address} ({cause}); check --to and your network"
            ) from None
        try:
            answer = dict(json.loads(text))
        except (ValueError, TypeError):
            answer = {}
        if code in (200, 202) and {"id", "status"} <= answer.keys():
            return answer
        if moved:
            raise UsageError(f"{self._address} leads on to {moved}; give --to the league's own address")
        if "error" in answer and code not in (404, 405):
            raise ArenaError(f"the league refused: {answer['error']}")
        if code == 413:
            raise ArenaError(
                f"a proxy in front of the league refused the upload as too large, "
                f"at {len(body or b'') / MIB:.1f} MiB; "
                f"ask the organiser to let it pass the {MAX_UPLOAD // MIB} MiB that the league takes"
            )
        raise _Unreachable(
            f"no league answers at {self._address} (HTTP {code}); check --to, or try again later"
        )
