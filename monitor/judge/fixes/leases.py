"""Closes a file that its writer left open, which gives it its real length."""

import re

from monitor.judge.fixes.quoting import UnspellableError, shell_word
from monitor.model.location import Location

_NOT_IN_A_URI = re.compile(r'[\s"#<>\[\]\\^`{|}]|%(?![0-9a-fA-F]{2})')


def lease_command(location: Location) -> str:
    """The command reads its argument both as a URI and as a plain path, so no escape can help."""
    if _NOT_IN_A_URI.search(location.path):
        raise UnspellableError(
            "hdfs debug recoverLease cannot spell this file's path. Do not delete the file: move it to a plain path, "
            "recover its lease there, and move it back under its finished name"
        )
    return f"hdfs debug recoverLease -path {shell_word(str(location))} -retries 5"
