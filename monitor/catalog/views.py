"""Which tables a view selects from."""

import base64
import re
from contextlib import suppress
from itertools import pairwise

from monitor.model.records import TableRecord

# Trino and Presto keep a view's definition as encoded JSON in a comment.
_ENCODED = re.compile(r"/\* Presto (?:Materialized )?View: ([A-Za-z0-9+/=]+) \*/")
_QUOTES = re.compile(r'[`"\\]')
_DOTTED_NAME = re.compile(r"\w+(?:\s*\.\s*\w+)*")


def tables_read_by(record: TableRecord) -> set[str]:
    """Every `db.table` that its text may mean. Nothing parses the SQL, so a column's name may be among them."""
    text = record.view_text
    if encoded := _ENCODED.search(text):
        with suppress(ValueError):
            text = base64.b64decode(encoded[1]).decode().replace("\\n", " ")
    # Spark leaves names unqualified, and notes the database that was current.
    databases = {record.database, record.parameter("view.catalogandnamespace.part.1", record.database).lower()}
    names = set()
    for dotted in _DOTTED_NAME.findall(_QUOTES.sub("", text).lower()):
        parts = [part.strip() for part in dotted.split(".")]
        names |= {f"{database}.{table}" for database, table in pairwise(parts)}
        names |= {f"{database}.{parts[0]}" for database in databases}
    return names - {f"{record.database}.{record.name}"}
