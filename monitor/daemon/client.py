"""Asks a running daemon what has changed."""

from base64 import b64encode
from collections.abc import Sequence
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import unquote, urlencode, urlsplit
from urllib.request import Request, urlopen

from pydantic import ValidationError

from monitor.audit.changes import Changes
from monitor.model.errors import ReadError, UsageError

TIMEOUT = 60
MAX_BYTES = 256 << 20


def fetch_changes(url: str, since: str, targets: Sequence[str], labels: Sequence[str]) -> Changes:
    """A user and password in the URL are sent as basic auth, and appear in no message."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
    except ValueError:
        parts = None
    if not parts or parts.scheme not in ("http", "https") or not parts.hostname:
        raise UsageError("--daemon takes a URL such as http://monitor:10880")
    login, _, host = parts.netloc.rpartition("@")
    daemon = f"{parts.scheme}://{host}{parts.path.rstrip('/')}"
    query = urlencode({"since": since, "table": targets, "label": labels}, doseq=True, errors="surrogateescape")
    request = Request(f"{daemon}/api/v1/changes?{query}")
    if login:
        request.add_unredirected_header("Authorization", f"Basic {b64encode(unquote(login).encode()).decode()}")
    try:
        with urlopen(request, timeout=TIMEOUT) as response:
            return Changes.model_validate_json(response.read(MAX_BYTES))
    except HTTPError as error:
        raise ReadError(f"{daemon} answered {error.code}: {error.read(500).decode(errors='replace').strip()}") from None
    except ValidationError:
        raise ReadError(f"{daemon} did not answer with a list of changes of under {MAX_BYTES >> 20} MiB") from None
    except (OSError, HTTPException, ValueError) as error:
        raise ReadError(f"cannot reach {daemon}: {getattr(error, 'reason', error)}") from None
