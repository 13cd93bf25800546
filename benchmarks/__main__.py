import os
import platform
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks.suites import SUITES
from tests.lab import BenchWarehouse, server


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(list(SUITES)))
@click.option("--tables", default=200, type=click.IntRange(min=10), help="Of 100 partitions and 5,000 files each.")
def main(suites, tables):
    """Measure the monitor on the lab, beside Hadoop's own tools. Exits 1 if a target is missed."""
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, Python {platform.python_version()}")
    server.START_TIMEOUT = 900  # Loading ten million files counts as starting.
    targets = []
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
        # An installed program runs from compiled bytecode.
        os.environ |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode"}
        for name in suites or SUITES:
            started = time.monotonic()
            targets += SUITES[name](BenchWarehouse(tables=tables), Path(scratch))
            print(f"{name} took {time.monotonic() - started:.0f} s, and left a load of {os.getloadavg()[0]:.1f}")
    print("\n| Measure | Target | Measured | |\n|---|---|---|---|")
    for target in targets:
        goal = f"at least {target.at_least}" if target.at_least else f"at most {target.at_most}"
        print(f"| {target.measure} | {goal} | {target.value:.1f} | {'holds' if target.holds else 'MISSED'} |")
    sys.exit(not all(target.holds for target in targets))


if __name__ == "__main__":
    main()
