"""Trino and Presto, which name each file after its query."""

from monitor.writers.base import TARGET, Advice, Writer

_QUERY = r"\d{8}_\d{6}_\d{5}_\w{5}"
_MOVED_ASIDE = "_temp_"


class TrinoAdvice(Advice):
    def staging_advice(self, name: str) -> str:
        if self.may_delete_staging(name):
            return self.staging
        return (
            "Trino moved this data aside to replace it, and the query did not finish. Do not delete it: it may be the "
            "only copy. If the directory that it is named after is missing or incomplete, move it back."
        )

    def may_delete_staging(self, name: str) -> bool:
        return _MOVED_ASIDE not in name


WRITER = Writer(
    "trino",
    "Trino",
    "batch",
    data=rf"(.*_)?{_QUERY}",
    staging_file=r"\.tmp-sort\.",
    staging_beside=f"{_MOVED_ASIDE}{TARGET}_{_QUERY}",
    advice=TrinoAdvice,
)
