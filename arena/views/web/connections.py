"""Accepting connections, and relaying each to Hypercorn.

Hypercorn takes any number of connections, cannot hang up on one that will not read, and ends them all when
one makes it fail. So they are accepted and counted here, and each gets a Hypercorn of its own, behind a
private socket. They can then neither starve each other nor use up the descriptors that bots need.
"""

import errno
import logging
import os
import resource
import socket
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any, cast

import hypercorn.trio
import trio
from hypercorn.config import Config
from starlette.types import ASGIApp

from arena.core.errors import UsageError, describe_failure
from arena.hosting.scratch import scratch_folder
from arena.records.settings import Say

STALLED_SECONDS = 30
MOST_FROM_ONE_ADDRESS = 64

_MOST_CONNECTIONS = 700
_DESCRIPTORS_EACH = 4
_SPARE_DESCRIPTORS = 128
_LONGEST_PARENT = 50  # A socket's whole path has room for about 100 bytes.
_IDLE_SECONDS = 15  # For a request's whole head, too.


class Connection:
    """The app says when it gets anywhere."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.requests = 0  # Under way.
        self.last_active = trio.current_time()
        self.scope = trio.CancelScope()

    def touch(self) -> None:
        self.last_active = trio.current_time()

    def hang_up(self) -> None:
        self.scope.cancel()


AppFor = Callable[[Connection], ASGIApp]


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {port}; 0 takes a free one")
    if not host.strip():
        raise UsageError("--host is empty; give 127.0.0.1 for this machine alone, or 0.0.0.0 for everyone")
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        return socket.create_server(address[:2], family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            raise UsageError(
                f"port {port} is in use, or not yours to use; give --port another, or 0 for a free one"
            ) from None
        raise UsageError(
            f"cannot listen on {host!r} ({error}); give --host an address of this machine"
        ) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def most_connections() -> int:
    descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if descriptors == resource.RLIM_INFINITY:
        return _MOST_CONNECTIONS
    return max(min((descriptors - _SPARE_DESCRIPTORS) // _DESCRIPTORS_EACH, _MOST_CONNECTIONS), 16)


async def serve_connections(listener: socket.socket, app_for: AppFor, has_proxy: bool, say: Say) -> None:
    """A proxy on this machine speaks for many clients, and limits each of them itself."""
    parent = None if len(tempfile.gettempdirb()) <= _LONGEST_PARENT else Path("/tmp")
    connections: set[Connection] = set()
    most = most_connections()

    async def handle(client: trio.socket.SocketType, connection: Connection) -> None:
        path = folder / f"{id(connection):x}"
        try:
            with client, connection.scope:
                await _serve_one(trio.SocketStream(client), app_for(connection), connection, path)
        except Exception as error:  # One client's nonsense must not stop the server.
            if not connection.scope.cancel_called:
                say(f"Warning: a connection failed: {describe_failure(_first(error))}")
        finally:
            connections.discard(connection)
            path.unlink(missing_ok=True)

    async def hang_up_on_the_stalled() -> None:
        while True:
            await trio.sleep(1)
            with suppress(OSError):
                os.utime(folder)  # Or the system clears it away, after some quiet days.
            for connection in connections:
                if trio.current_time() > connection.last_active + STALLED_SECONDS:
                    connection.hang_up()

    with trio.socket.from_stdlib_socket(listener) as accepting, scratch_folder(parent) as folder:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(hang_up_on_the_stalled)
            while True:
                try:
                    client, (address, *_) = await accepting.accept()
                except OSError:  # Out of descriptors or memory, for the moment.
                    await trio.sleep(0.1)
                    continue
                own = {each for each in connections if each.address == address}
                is_proxy = has_proxy and ip_address(address).is_loopback
                has_its_share = len(own) >= MOST_FROM_ONE_ADDRESS and not is_proxy
                if has_its_share or len(connections) >= most:
                    connections.remove(displaced := first_to_go(own if has_its_share else connections))
                    displaced.hang_up()
                connections.add(connection := Connection(address))
                nursery.start_soon(handle, client, connection)


def first_to_go(connections: set[Connection]) -> Connection:
    """Of the address that holds most, the one that has been idle longest."""
    held = Counter(each.address for each in connections)
    return min(connections, key=lambda each: (-held[each.address], each.requests > 0, each.last_active))


async def _serve_one(client: trio.SocketStream, app: ASGIApp, connection: Connection, path: Path) -> None:
    async def pass_requests(server: trio.SocketStream) -> None:
        await _copy(client, server)
        while not connection.scope.cancel_called:  # A client that has no more to say may still be listening.
            await trio.sleep(1)
            if not connection.requests and trio.current_time() > connection.last_active + 1:
                connection.hang_up()

    config = Config()
    config.bind = [f"unix:{path}"]
    config.keep_alive_timeout, config.include_server_header = _IDLE_SECONDS, False
    config.h11_max_incomplete_size, config.h2_max_concurrent_streams = 16 * 1024, 8
    config.errorlog = logging.getLogger(__name__)  # Its own would announce each start.
    async with trio.open_nursery() as nursery:
        # It closes first, since Hypercorn shields its writes from cancellation.
        with trio.socket.socket(socket.AF_UNIX) as ours:
            with trio.CancelScope(shield=True):
                await nursery.start(hypercorn.trio.serve, cast(Any, app), config)
                await ours.connect(str(path))
            server = trio.SocketStream(ours)
            nursery.start_soon(pass_requests, server)
            await _copy(server, client)
        nursery.cancel_scope.cancel()


async def _copy(source: trio.SocketStream, target: trio.SocketStream) -> None:
    with suppress(trio.BrokenResourceError, trio.ClosedResourceError):
        try:
            async for data in source:
                await target.send_all(data)
        finally:
            await target.send_eof()


def _first(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
