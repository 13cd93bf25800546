"""Whether a dump in text lacks its end. An fsimage ends in a summary that shows it whole, but text has no such mark."""

from collections.abc import Sequence

from monitor.audit.snapshot import TableResult
from monitor.storage.listings import OpenListing
from monitor.usage.locations import Locations
from monitor.usage.namespace import Namespace

# Some tables lack their directory in any warehouse.
USUAL_SHARE_MISSING = 0.1
WHAT_TO_DO = "so the listing may be cut short; take it again, or use an fsimage"


def why_cut_short(listing: OpenListing, namespace: Namespace, locations: Locations | None) -> str | None:
    if listing.may_be_cut:
        return f"the last line has no line break, {WHAT_TO_DO}"
    roots = {name: places[0] for name, places in locations.holdings.items() if places} if locations else {}
    covered = {name: root for name, root in roots.items() if namespace.covers(root)}
    absent = [name for name, root in covered.items() if not namespace.find(root)]
    if not absent:
        return None
    # `ls -R` lists in the order of the names, so a cut takes the tables that come last.
    last = max(covered, key=lambda name: covered[name].path.split("/"))
    if last in absent or len(absent) > max(USUAL_SHARE_MISSING * len(covered), 1):
        return f"the Metastore's table {last if last in absent else absent[0]} is not listed, {WHAT_TO_DO}"
    return None


def mark_incomplete_tables(namespace: Namespace, results: Sequence[TableResult]) -> None:
    """A registered partition that the dump lacks may lie beyond a cut, and may be the one that is being written."""
    for result in results:
        root = result.table.resolved or result.table.location
        if root and result.view and result.view.facts.missing and (directory := namespace.find(root)):
            directory.partial = True
