"""Reads back a report that `--output json` wrote."""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, ValidationError, field_validator

from monitor.audit.snapshot import Status
from monitor.model.errors import UsageError
from monitor.model.findings import Finding, Severity

MAX_BYTES = 512 << 20

Saved = TypeVar("Saved", bound=BaseModel)
# A table that could not be read has null.
Total = Annotated[int, BeforeValidator(lambda total: total or 0), Field(ge=0, lt=1 << 63)]


class SavedFinding(BaseModel):
    # A later version may have saved a check that this one does not know.
    check: str
    reason: str
    severity: Severity
    partition: str | None
    message: str = ""
    advice: str = ""
    evidence: dict[str, Any] = {}
    silenced: str | None = None

    def restored(self) -> Finding:
        return Finding(**dict(self))


class SavedTable(BaseModel):
    name: str
    status: Status
    findings: list[SavedFinding]
    location: str | None = None
    stage: str | None = None
    counted: str | None = None
    partitions: Total = 0
    files: Total = 0
    bytes: Total = 0


class SavedReport(BaseModel):
    schema_version: Literal[1]
    as_of: AwareDatetime | None = None
    tables: list[SavedTable]

    @field_validator("as_of")
    @classmethod
    def _is_a_real_time(cls, as_of: datetime | None) -> datetime | None:
        """The calendar's two ends stand for "no time", and cannot be shown in every zone."""
        return as_of if as_of and datetime.min.year < as_of.year < datetime.max.year else None


def read_report(path: Path) -> SavedReport:
    return read_saved(path, SavedReport, "monitor once")


def read_saved(path: Path, model: type[Saved], command: str) -> Saved:
    def refusal(problem: str) -> UsageError:
        return UsageError(f"--baseline {path}: {problem}")

    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise refusal(str(error.strerror)) from None
    if len(content) > MAX_BYTES:
        raise refusal(f"over the limit of {MAX_BYTES >> 20} MiB")
    if not content.strip():
        raise refusal("the file is empty; a shell empties it if the output is redirected to the same file")
    try:
        # Given bytes, this takes a BOM, and the UTF-16 that PowerShell's `>` writes.
        return model.model_validate(json.loads(content))
    except json.JSONDecodeError as error:
        problem = f"not JSON at line {error.lineno}, column {error.colno}"
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}" if first["loc"] else "not a JSON object"
    except (ValueError, RecursionError):
        problem = "not readable as JSON in UTF-8 or UTF-16"
    raise refusal(f"not a report ({problem}); save one with `{command} --output json`")
