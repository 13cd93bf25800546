"""Job names and exceptions can quote a connector's options, so they are shortened and masked before they are kept."""

import re

from monitor.model.text import printable

LONGEST_LINE = 300
MASK = "***"
# Far more than is shown, so that a secret is masked before the line is cut.
_SEARCHED = 4000
_SECRET_NAME = (
    r"(?:passw(?:or)?d|pwd|passphrase|\bpass\b|secret|token|credential|signature|sig\b|jaas|auth.user.info"
    r"|(?:api|access|account|private|encryption).?key)"
)
_SECRETS = (
    re.compile(r"(://[^/\s:@]{0,200}:)\S{1,500}(?=@)"),
    re.compile(r"(jdbc:oracle:\w+:[^/\s]{1,200}/)\S{1,500}(?=@)", re.IGNORECASE),
    re.compile(r"(\b(?:Bearer|Basic|Negotiate)\s+|\bbearer\s+)[\w.+/=~-]{8,}"),
    re.compile(rf"(\bvalue\s+').*(?='\s+for key\s+'[\w.-]{{0,200}}?{_SECRET_NAME})", re.IGNORECASE),
    re.compile(r"(identified by\s+|--password\s+)\S+", re.IGNORECASE),
    # A value can hold spaces and quotes, so nothing shows where it ends.
    re.compile(
        rf"({_SECRET_NAME}[\w.-]{{0,40}}[\\'\"`]{{0,2}}\s{{0,4}}(?:[=:>]|->|has value)\s{{0,4}})(?!YES\)|NO\)|\s).+",
        re.IGNORECASE,
    ),
)


def first_line(untrusted: str) -> str:
    line = untrusted[:_SEARCHED].strip().partition("\n")[0].strip()
    for secret in _SECRETS:
        line = secret.sub(rf"\g<1>{MASK}", line)
    return printable(line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}...")


def root_exception(trace: str) -> str:
    """Flink wraps most failures in words of its own, so the innermost cause is added."""
    _, is_wrapped, cause = trace.rpartition("\nCaused by: ")
    return first_line(trace) + (f"; caused by {first_line(cause)}" if is_wrapped else "")
