"""Where Flink can be asked about its jobs."""

import re
import ssl
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, FilePath, PositiveInt, model_validator

from monitor.config.section import Section
from monitor.config.values import Period

_URL = re.compile(
    r"(?:(https?)://)?((?:[\w.-]+|\[[\da-f:]+\])(?::(\d+))?)(/[\w./~%-]*)?(?:#.*)?", re.IGNORECASE | re.ASCII
)


def parse_url(value: str) -> str:
    """Takes an address as a browser shows it, with the page's own part after a #."""
    if "@" in value:
        raise ValueError("a URL here may not hold a user or a password, since reports link to it")
    match = _URL.fullmatch(value.strip())
    if not match or int(match[3] or 0) > 65535:
        raise ValueError(f"{value!r} is not an HTTP address; write it like http://host:8081")
    return f"{match[1] or 'http'}://{match[2]}".lower() + (match[4] or "").rstrip("/")


def _split(value: object) -> object:
    lines = [value] if isinstance(value, str) else value
    if not isinstance(lines, list | tuple) or not all(isinstance(line, str) for line in lines):
        return value
    return [url for line in lines for url in line.split(",") if url.strip()]


def _without_page(url: str) -> str:
    return re.sub(r"/(cluster(/apps.*)?|ui2|ws/v1/cluster.*)$", "", url)


Url = Annotated[str, AfterValidator(parse_url)]


class FlinkSettings(Section):
    # JobManagers.
    urls: Annotated[tuple[Url, ...], BeforeValidator(_split)] = ()
    # The ResourceManagers of one YARN cluster.
    yarn: Annotated[tuple[Annotated[Url, AfterValidator(_without_page)], ...], BeforeValidator(_split)] = ()
    timeout: Period = 10
    max_calls: PositiveInt = 20_000
    # PEM certificates to trust, in place of the host's.
    ca_file: FilePath | None = None
    # Our own certificate and key in PEM, for a server that demands them.
    cert_file: FilePath | None = None
    key_file: FilePath | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs cert_file")
        if self.ca_file or self.cert_file:
            try:
                self.tls()
            except OSError as error:
                raise ValueError(f"ca_file, cert_file and key_file must be unencrypted PEM: {error}") from None
        return self

    def tls(self) -> ssl.SSLContext:
        context = ssl.create_default_context(cafile=self.ca_file)
        if self.cert_file:
            # With no password given, OpenSSL would ask the terminal for that of an encrypted key.
            context.load_cert_chain(self.cert_file, self.key_file, password="")
        return context

    @property
    def is_configured(self) -> bool:
        return bool(self.urls or self.yarn)
