"""Logs go to stderr, one line each, as text or JSON."""

import json
import logging
from datetime import UTC, datetime

from monitor.model.text import printable


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), printable(record.getMessage())
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            return json.dumps({"time": time, "level": level, "message": message} | ({"trace": trace} if trace else {}))
        return f"{time} {level:<7} {message}\n{trace}".rstrip("\n")


def configure(level: str, format_: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=format_ == "json"))
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    for chatty in ("apscheduler", "asyncio", "httpcore", "httpx", "tzlocal"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
