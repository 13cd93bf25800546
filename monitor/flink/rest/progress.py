"""Reads a running job's metrics, for how far behind its sources are and which subtask holds its watermark back."""

import asyncio
import re
from collections.abc import Sequence
from math import inf, isfinite
from typing import NamedTuple

from monitor.flink.redaction import first_line
from monitor.flink.rest.client import Client, Server
from monitor.flink.rest.discovery import Listed
from monitor.flink.rest.replies import Metric, Outline, Vertex
from monitor.model.batches import batches
from monitor.model.errors import NotFoundError
from monitor.model.job import RUNNING, Lag, Straggler

FETCH_LAG, EMIT_LAG, WATERMARK = ".currentFetchEventTimeLag", ".currentEmitEventTimeLag", ".currentOutputWatermark"
MAX_SOURCES = 16
# Flink refuses a request line of over 4,096 bytes.
METRICS_PER_CALL = 16
# The first request for metrics only makes the JobManager fetch them.
FETCH_SECONDS, FETCH_TRIES = 0.3, 3
# Subtasks that are no further apart than this many seconds are in step.
IN_STEP = 5
# Watermarks and lags beyond this are Flink's ways of saying "none" and "the end".
_LARGEST_MILLIS = 1e13
_COMMITTER = re.compile("PartitionCommitter")


class _Source(NamedTuple):
    vertex: Vertex
    lag: Lag | None
    # The metric of the operator that makes its watermarks, and that of its leading subtask.
    watermark_metric: str | None
    leading: float


async def progress_of(client: Client, listed: Listed, outline: Outline) -> tuple[Straggler | None, Lag | None]:
    if outline.state != RUNNING:
        return None, None
    metrics = _Metrics(client, listed)
    sources = await asyncio.gather(*map(metrics.source, outline.sources[:MAX_SOURCES]))
    lag = max((source.lag for source in sources if source.lag), key=lambda each: each.seconds, default=None)
    return await _straggler(metrics, outline, [source for source in sources if source.watermark_metric]), lag


async def _straggler(metrics: "_Metrics", outline: Outline, sources: Sequence[_Source]) -> Straggler | None:
    """A subtask that is marked idle keeps its old watermark and holds nothing back, so the sink's own must agree."""
    committers = [vertex for vertex in outline.vertices if _COMMITTER.search(vertex.name)] or outline.vertices[-1:]
    if not sources or not committers:
        return None
    leading = max(source.leading for source in sources)
    at_sinks = await asyncio.gather(*map(metrics.input_watermarks, committers))
    held = min((watermark for watermarks in at_sinks for watermark in watermarks), default=inf)
    if leading - held <= IN_STEP:
        return None
    stragglers = [
        (watermark, source.vertex.name, subtask)
        for source, watermarks in zip(sources, await asyncio.gather(*map(metrics.of_subtasks, sources)), strict=True)
        for subtask, watermark in watermarks.items()
        if held - IN_STEP <= watermark <= held + IN_STEP
    ]
    if not stragglers:
        return None
    watermark, name, subtask = min(stragglers)
    return Straggler(_first_operator(name), subtask, watermark if isfinite(watermark) else None, leading)


class _Metrics:
    def __init__(self, client: Client, listed: Listed) -> None:
        self._client, self._listed = client, listed

    async def source(self, vertex: Vertex) -> _Source:
        names = [name for name in await self._names(vertex) if name.endswith((FETCH_LAG, EMIT_LAG, WATERMARK))]
        found = await self._values(vertex, "subtasks/metrics", names, agg="max")
        largest = {each.id: seconds for each in found if isfinite(seconds := _seconds(each.max))}
        watermarks = {name: value for name, value in largest.items() if name.endswith(WATERMARK)}
        metric = max(watermarks, key=watermarks.__getitem__, default=None)
        return _Source(vertex, _lag(vertex, largest), metric, watermarks[metric] if metric else -inf)

    async def input_watermarks(self, vertex: Vertex) -> list[float]:
        return [_seconds(each.value) for each in await self._get(vertex, "watermarks") if each.value is not None]

    async def of_subtasks(self, source: _Source) -> dict[int, float]:
        subtasks = {f"{number}.{source.watermark_metric}": number for number in range(source.vertex.parallelism)}
        found = await self._values(source.vertex, "metrics", list(subtasks))
        return {subtasks[each.id]: _seconds(each.value) for each in found if each.id in subtasks}

    async def _names(self, vertex: Vertex) -> list[str]:
        for attempt in range(FETCH_TRIES):
            await asyncio.sleep(attempt * FETCH_SECONDS)
            try:
                if found := await self._client.get(*self._place(vertex, "subtasks/metrics"), list[Metric]):
                    return [each.id for each in found]
            except NotFoundError:
                break
        return []

    async def _values(self, vertex: Vertex, path: str, names: Sequence[str], **query: str) -> list[Metric]:
        # Flink has no way to quote a comma in a name.
        calls = (
            self._get(vertex, path, get=",".join(batch), **query)
            for batch in batches([name for name in names if "," not in name], METRICS_PER_CALL)
        )
        return [metric for found in await asyncio.gather(*calls) for metric in found]

    async def _get(self, vertex: Vertex, path: str, **query: str) -> list[Metric]:
        try:
            return await self._client.get(*self._place(vertex, path), list[Metric], query)
        except NotFoundError:
            return []

    def _place(self, vertex: Vertex, path: str) -> tuple[Server, str]:
        return self._listed.server, f"/jobs/{self._listed.summary.jid}/vertices/{vertex.id}/{path}"


def _lag(vertex: Vertex, largest: dict[str, float]) -> Lag | None:
    for ending in (FETCH_LAG, EMIT_LAG):
        if lags := [seconds for name, seconds in largest.items() if name.endswith(ending) and seconds > 0]:
            return Lag(_first_operator(vertex.name), max(lags), is_from_event_time=ending == EMIT_LAG)
    return None


def _seconds(millis: float | None) -> float:
    if millis is None or millis <= 0:
        return -inf
    return millis / 1000 if millis < _LARGEST_MILLIS else inf


def _first_operator(chain: str) -> str:
    return first_line(chain.partition(" -> ")[0])
