"""GET requests, with limits on their size and number, and with credentials only for servers that may have them."""

import asyncio
import ssl
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from monitor.config.flink import FlinkSettings
from monitor.flink.redaction import first_line
from monitor.model import text
from monitor.model.errors import NotFoundError, ReadError
from monitor.model.facts import MIB
from monitor.model.meter import Meter

MAX_REPLY_BYTES = 16 * MIB
MAX_REDIRECTS = 3
CALLS_IN_FLIGHT, CALLS_IN_FLIGHT_TO_ONE_SERVER = 128, 8
METER_LABEL = "flink"

Reply = TypeVar("Reply")
# Takes a host's name, and returns a SPNEGO token for its HTTP service.
Negotiate = Callable[[str], str]
Query = Mapping[str, str]


class Server(NamedTuple):
    """A JobManager or a ResourceManager."""

    url: str
    # The user named it, or it is their ResourceManager's proxy. Only then may it have credentials.
    is_trusted: bool = True
    # The YARN application that it belongs to.
    application: str | None = None


def open_connections(settings: FlinkSettings) -> httpx.AsyncClient:
    limits = httpx.Limits(max_connections=CALLS_IN_FLIGHT, max_keepalive_connections=CALLS_IN_FLIGHT_TO_ONE_SERVER)
    # The environment's proxies and .netrc are for other hosts. Callers set the deadlines.
    return httpx.AsyncClient(verify=settings.tls(), limits=limits, trust_env=False, timeout=None)


class Client:
    """For one scan, whose calls it counts."""

    def __init__(self, connections: httpx.AsyncClient, settings: FlinkSettings, negotiate: Negotiate, meter: Meter):
        self._connections, self._negotiate, self._meter = connections, negotiate, meter
        self.settings = settings
        self._calls = 0
        self._named = {_origin(httpx.URL(url)) for url in (*settings.urls, *settings.yarn)}
        self._wants_kerberos: set[str] = set()
        self._turns = asyncio.Semaphore(CALLS_IN_FLIGHT)
        self._turns_at: dict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(CALLS_IN_FLIGHT_TO_ONE_SERVER)
        )

    def lateness(self, server: Server) -> str:
        return f"{server.url}: no answer within {text.duration(self.settings.timeout)}"

    async def get(self, server: Server, path: str, shape: type[Reply], query: Query | None = None) -> Reply:
        """Raises NotFoundError for a 404, and ReadError for any other failure."""
        try:
            async with self._turns_at[server.url], self._turns:
                body = await self._follow(server, path, query or {})
            reply: Reply = _adapter(shape).validate_json(body)  # type: ignore[arg-type]
            return reply
        except ValidationError as error:
            detail = error.errors()[0]
            place = ".".join(map(str, detail["loc"]))
            cause = f"{place}: {detail['msg']}" if place else "it is not the JSON that was expected"
            raise ReadError(f"{server.url}: the answer to {path} makes no sense ({cause})") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            raise ReadError(f"{server.url}: {_describe(error)}") from None
        except ReadError as error:
            raise type(error)(f"{server.url}: {error}") from None

    async def _follow(self, server: Server, path: str, query: Query) -> bytes:
        headers = {"Accept": "application/json", "Accept-Encoding": "identity"}
        if server.application and server.is_trusted:
            # A secure cluster's proxy shows other users a warning page until they accept it.
            query = {**query, "proxyapproved": "true"}
            headers["Cookie"] = f"checked_{server.application}=true"
        url = httpx.URL(server.url + path, params=query)
        allowed = {_origin(url), *self._named} if server.is_trusted else {_origin(url)}
        for _ in range(MAX_REDIRECTS + 1):
            response, body = await self._authenticated(url, headers, server.is_trusted)
            if response.status_code == httpx.codes.OK:
                return body
            if not response.has_redirect_location:
                failure = NotFoundError if response.status_code == httpx.codes.NOT_FOUND else ReadError
                raise failure(f"HTTP {response.status_code} for {path}")
            url = url.join(response.headers["Location"])
            if _origin(url) not in allowed:
                raise ReadError(f"it redirects to {first_line(_origin(url))}, which the configuration does not name")
        raise ReadError("it redirects in a circle")

    async def _authenticated(self, url: httpx.URL, headers: Query, is_trusted: bool) -> tuple[httpx.Response, bytes]:
        if not (is_trusted and _origin(url) in self._wants_kerberos):
            response, body = await self._send(url, headers)
            challenge = response.headers.get("WWW-Authenticate", "").lower()
            if not (is_trusted and response.status_code == httpx.codes.UNAUTHORIZED and "negotiate" in challenge):
                return response, body
            self._wants_kerberos.add(_origin(url))
        token = await asyncio.to_thread(self._negotiate, url.host)
        return await self._send(url, {**headers, "Authorization": f"Negotiate {token}"})

    async def _send(self, url: httpx.URL, headers: Query) -> tuple[httpx.Response, bytes]:
        self._calls += 1
        if self._calls > self.settings.max_calls:
            raise ReadError(f"this scan has made its {self.settings.max_calls:,} calls (flink.max_calls)")
        started, has_failed, body = time.monotonic(), True, bytearray()
        try:
            # A request that is built by hand carries none of the cookies that other servers have set.
            response = await self._connections.send(httpx.Request("GET", url, headers=headers), stream=True)
            try:
                async for chunk in response.aiter_raw():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise ReadError(f"an answer is over the limit of {text.size(MAX_REPLY_BYTES)}")
            finally:
                await response.aclose()
            has_failed = response.is_server_error
            return response, bytes(body)
        finally:
            self._meter.record_calls(METER_LABEL, 1, time.monotonic() - started, has_failed)


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _describe(error: BaseException) -> str:
    """The innermost error is the one that names the cause."""
    while (inner := error.__cause__ or error.__context__) and not isinstance(error, ssl.SSLError):
        error = inner
    if isinstance(error, ConnectionRefusedError):
        return "connection refused"
    return first_line(str(error)) or type(error).__name__
