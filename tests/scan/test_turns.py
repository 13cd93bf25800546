"""Small work does not wait behind big work."""

import threading

from tests.lab import wait_for
from tests.support.warehouse import DAY, MIB, NOON, day, nightly_table


def test_a_known_table_is_scanned_however_many_new_ones_hold_their_threads(warehouse):
    small, release = nightly_table(warehouse, name="zz.small"), threading.Event()
    small.audit()
    for number in range(80):
        warehouse.storage.before_listing[warehouse.table(f"big.t{number}").root] = lambda: release.wait(60)
    small.write(f"{day(1)}/part-empty.parquet", 0, NOON - DAY / 4)
    scan = threading.Thread(target=warehouse.auditor.scan)
    scan.start()
    try:
        wait_for(lambda: warehouse.auditor.snapshot().tables[-1].findings, 30)
    finally:
        release.set()
        scan.join()


def test_an_unchanged_table_keeps_its_calendar_and_totals_and_a_changed_one_its_other_partitions(warehouse):
    table = nightly_table(warehouse)
    first = table.audit()
    totals = first.totals
    second = table.audit(NOON + 300)
    assert (second.partitions is first.partitions, second.totals is totals) == (True, True)
    table.write(f"{day(1)}/part-late", MIB, NOON)
    third = table.audit()
    assert [new is old for new, old in zip(third.partitions, first.partitions, strict=True)] == [True] * 13 + [False]
    assert third.totals.files == totals.files + 1
