"""What can be reclaimed. Each module finds some kinds of claim, and the ledger keeps them from overlapping."""

from collections.abc import Sequence

from monitor.audit.snapshot import TableResult
from monitor.judge.fixes.targets import Withheld
from monitor.usage.reclaim import scratch, tables, unowned
from monitor.usage.reclaim.claim import Claim
from monitor.usage.reclaim.ledger import Ledger, Surroundings


def claims_of(results: Sequence[TableResult], around: Surroundings) -> tuple[list[Claim], list[Withheld]]:
    """Largest first, and what is withheld. Where two kinds could claim the same files, the first has them."""
    ledger = Ledger(around.namespace, around.evidence.uses, around.now)
    claims = [
        *scratch.trash(ledger, around),
        *tables.claims(ledger, results, around.locations, around.settings),
        *unowned.claims(ledger, around),
        *scratch.claims(ledger, around),
    ]
    return sorted(claims, key=lambda claim: (-claim.inodes, claim.location, claim.kind)), ledger.withheld
