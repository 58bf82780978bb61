"""What every request passes before any route: whose host it names, and which site sent it."""

import ipaddress
import socket
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

import trio
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.core.errors import UsageError
from arena.views.web.connections import Connection

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_LINGER_SECONDS = 5


def trusted_hosts(listener: socket.socket, typed: str, allowed: Sequence[str]) -> list[str] | None:
    """The names that a request may give as its host. None: any, as the server is public anyway."""
    address = listener.getsockname()[0]
    names = [_host_in(word if "//" in word else f"//{word}") for word in allowed]
    for word, name in zip(allowed, names, strict=True):
        if not name or "*" in name or " " in name:
            raise UsageError(f"--allow-host takes one name, such as league.example.org, and not {word!r}")
    if not (allowed or ipaddress.ip_address(address).is_loopback):
        return None
    return ["localhost", "127.0.0.1", "::1", address, typed.lower(), *names]


class Guard:
    def __init__(self, app: ASGIApp, hosts: Sequence[str] | None, connection: Connection) -> None:
        self._connection = connection
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = self._connection
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if scope["type"] != "http":
            connection.hang_up()
            return
        headers = Headers(scope=scope)
        unread = headers.get("content-length", "0") != "0" or "transfer-encoding" in headers

        async def read() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            connection.touch()
            return message

        async def write(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS, *[(b"connection", b"close")] * unread]
            elif unread and not message.get("more_body"):
                # A client that is still sending would see a reset in place of its refusal.
                await send({**message, "more_body": True})
                with trio.move_on_after(_LINGER_SECONDS):
                    while unread:
                        await read()
                if unread:
                    connection.hang_up()
                message = {"type": "http.response.body"}
            await send(message)

        connection.requests += 1
        connection.touch()
        try:
            refusal = self._refusal(scope["method"], headers)
            await (JSONResponse({"error": refusal}, 403) if refusal else self._app)(scope, read, write)
        finally:
            connection.requests -= 1
            connection.touch()

    def _refusal(self, method: str, headers: Headers) -> str | None:
        host = headers.get("host", "")
        # A page of another site can reach loopback under a name of its own, if that name resolves here.
        if self._hosts is not None and _host_in(f"//{host}") not in self._hosts:
            return "this server does not answer to that host name; its organiser can add it with --allow-host"
        if method in ("GET", "HEAD"):
            return None
        if "sec-fetch-site" in headers:  # No page can forge it, and no proxy upsets it.
            is_ours = headers["sec-fetch-site"] in ("same-origin", "none")
        else:
            is_ours = headers.get("origin", f"//{host}").partition("//")[2].lower() == host.lower()
        return None if is_ours else "a page of another site sent this request; use this server's own page"


def _host_in(address: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.username is None:
            return parts.hostname or ""
    return ""
