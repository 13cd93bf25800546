"""The HTTP server. It runs on one event loop, so a client that stalls holds up nobody else.

h11 speaks HTTP, and connections are accepted here. Ready-made servers fix their TLS settings at the start, and let a
client that sends nothing keep its connection for ever.
"""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from email.utils import formatdate
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

import h11

from monitor.daemon.guard import Guard, LiveGuard
from monitor.daemon.pages import TEXT, Page, Pages
from monitor.model.errors import UsageError

# A connection carries one request. Past either limit the oldest is closed, so that scans keep their file descriptors.
MAX_CONNECTIONS = 256
CONNECTION_SECONDS = 60
MAX_REQUEST_BYTES = 64 << 10
# They say nothing about the warehouse, and an orchestrator's probe has no password.
PROBES = ("/-/healthy", "/-/ready")
_REFUSAL_HEADERS = {401: {"www-authenticate": 'Basic realm="monitor", charset="UTF-8"'}, 405: {"allow": "GET, HEAD"}}

log = logging.getLogger(__name__)


class WebServer:
    def __init__(self, address: tuple[str, int], guard: LiveGuard, pages: Callable[[], Pages]) -> None:
        self._guard, self._pages = guard, pages
        family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        try:
            self._socket = socket.create_server(address, family=family, backlog=MAX_CONNECTIONS)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]
            raise UsageError(f"cannot listen on {address[0]}:{address[1]}: {cause}") from None
        self._socket.setblocking(False)

    @property
    def url(self) -> str:
        host, port = self._socket.getsockname()[:2]
        return f"{'https' if self._guard.current().tls else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"

    def start(self) -> None:
        threading.Thread(target=asyncio.run, args=(self._accept(),), name="http", daemon=True).start()

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        clients: list[tuple[socket.socket, asyncio.Task[None]]] = []
        while True:
            try:
                client, _ = await loop.sock_accept(self._socket)
            except OSError:  # Out of file descriptors, or the client has already left.
                await asyncio.sleep(0.1)
                continue
            clients = [each for each in clients if each[0].fileno() != -1]
            if len(clients) >= MAX_CONNECTIONS:
                _hang_up(clients.pop(0)[0])
            clients.append((client, loop.create_task(self._serve(client))))
            loop.call_later(CONNECTION_SECONDS, _hang_up, client)
            await asyncio.sleep(0)  # A queue of new clients must not hold up those already here.

    async def _serve(self, client: socket.socket) -> None:
        guard, reader = self._guard.current(), asyncio.StreamReader()
        with suppress(OSError):  # A failed handshake, which closes the socket, or a client that has left.
            transport, _ = await asyncio.get_running_loop().connect_accepted_socket(
                lambda: asyncio.StreamReaderProtocol(reader), client, ssl=guard.tls
            )
            with closing(transport):  # Closing sends what is still buffered.
                http = h11.Connection(h11.SERVER, max_incomplete_event_size=MAX_REQUEST_BYTES)
                try:
                    request = await _request(http, reader)
                except h11.RemoteProtocolError as error:
                    transport.write(_response(http, None, _refusal(error.error_status_hint), guard))
                    return
                if request:
                    page = await self._page(request, transport.get_extra_info("peercert"), guard)
                    transport.write(_response(http, request, page, guard))

    async def _page(self, request: h11.Request, certificate: Any, guard: Guard) -> Page:
        quoted_path, _, query = request.target.decode().partition("?")
        path = unquote(quoted_path)
        if not guard.allows_peer(certificate):
            return _refusal(403)
        if path not in PROBES and (status := await guard.refusal(dict(request.headers).get(b"authorization", b""))):
            return _refusal(status)
        if request.method not in (b"GET", b"HEAD"):
            return _refusal(405)
        pages = self._pages()
        try:
            return pages.at_once(path) or await asyncio.to_thread(pages.render, path, query)
        except Exception:
            log.exception("cannot render %s", path)
            return _refusal(500)


async def _request(http: h11.Connection, reader: asyncio.StreamReader) -> h11.Request | None:
    """None if the client left without one. No route takes a body, so that is never waited for."""
    while (event := http.next_event()) is h11.NEED_DATA:
        http.receive_data(await reader.read(MAX_REQUEST_BYTES))
    return event if isinstance(event, h11.Request) else None


def _response(http: h11.Connection, request: h11.Request | None, page: Page, guard: Guard) -> bytes:
    headers = {
        "date": formatdate(usegmt=True),
        "content-type": page.content_type,
        "x-content-type-options": "nosniff",
        "vary": "accept-encoding",
        "connection": "close",
        **_REFUSAL_HEADERS.get(page.status, {}),
        **{name.lower(): value for name, value in guard.rules.http_server_config.headers.items() if value},
    }
    body = page.body
    if page.gzipped and request and b"gzip" in dict(request.headers).get(b"accept-encoding", b""):
        body, headers["content-encoding"] = page.gzipped, "gzip"
    headers["content-length"] = str(len(body))
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    head = http.send(h11.Response(status_code=page.status, reason=HTTPStatus(page.status).phrase, headers=encoded))
    return head if request and request.method == b"HEAD" else head + body


def _refusal(status: int) -> Page:
    return Page(status, TEXT, f"{HTTPStatus(status).phrase}.\n".encode())


def _hang_up(client: socket.socket) -> None:
    """The event loop then sees the end of the stream, at whatever stage it is, and closes the socket."""
    with suppress(OSError):
        client.shutdown(socket.SHUT_RDWR)
