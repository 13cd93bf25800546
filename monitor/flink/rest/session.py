"""Runs the client's calls in a thread of their own, where a deadline can end any of them."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from monitor.config.flink import FlinkSettings
from monitor.flink.rest.client import Client, Negotiate, open_connections
from monitor.model.meter import Meter

Answer = TypeVar("Answer")


class Session:
    def __init__(self, settings: FlinkSettings, negotiate: Negotiate, meter: Meter) -> None:
        self.settings, self._negotiate, self._meter = settings, negotiate, meter
        self._connections = open_connections(settings)
        self._loop = asyncio.new_event_loop()
        self._lock = threading.Lock()
        self._is_closed = False
        threading.Thread(target=self._run, name="flink", daemon=True).start()

    def new_client(self) -> Client:
        """With a full allowance of calls."""
        return Client(self._connections, self.settings, self._negotiate, self._meter)

    def submit(self, work: Coroutine[Any, Any, Answer]) -> Future[Answer]:
        """After `close`, the result is cancelled."""
        with self._lock:
            if not self._is_closed:
                return asyncio.run_coroutine_threadsafe(work, self._loop)
        work.close()
        cancelled: Future[Answer] = Future()
        cancelled.cancel()
        return cancelled

    def close(self) -> None:
        with self._lock:
            if not self._is_closed:
                self._is_closed = True
                self._loop.call_soon_threadsafe(self._loop.call_soon, self._loop.stop)

    def _run(self) -> None:
        self._loop.run_forever()
        self._loop.run_until_complete(self._end_every_call())
        self._loop.close()

    async def _end_every_call(self) -> None:
        calls = asyncio.all_tasks() - {asyncio.current_task()}
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        await self._connections.aclose()
