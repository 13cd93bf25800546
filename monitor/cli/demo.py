"""`monitor demo`."""

import tempfile
import time
from functools import partial
from pathlib import Path

import click

from monitor.cli import options
from monitor.model.errors import UsageError


@click.command(short_help="Build a sample warehouse and audit it.")
@options.report
@click.option("--serve", is_flag=True, help="Run the daemon on it.")
@options.listen
@click.option("--interval", metavar="DURATION", default="30s", help="With --serve. Default: 30s.")
@click.option("--keep", type=click.Path(path_type=Path), metavar="FOLDER", help="Build it in a new folder that stays.")
def demo(output: str, with_partitions: bool, serve: bool, listen: str | None, interval: str, keep: Path | None) -> None:
    """Build a sample warehouse of sparse files, with one example of each fault, and audit it."""
    from monitor.audit.auditor import Auditor
    from monitor.cli import audit, logs
    from monitor.config.loader import with_flags
    from monitor.demo import warehouse
    from monitor.demo.jobs import SampleJobs

    with tempfile.TemporaryDirectory(prefix="monitor-demo-") as scratch:
        folder, now = (keep or Path(scratch, "warehouse")).absolute(), time.time()
        settings = with_flags(warehouse.CONFIG, {"listen": listen, "interval": interval})
        try:
            if folder.exists() and any(folder.iterdir()):
                raise UsageError(f"--keep: {folder} is not empty")
            metastore = warehouse.build(folder, now, settings.zone)
        except OSError as error:
            raise UsageError(f"cannot build the sample in {folder}: {error.strerror}") from None
        # Nothing writes to the sample, so it is judged as of the moment that it was built.
        new_auditor = partial(Auditor, metastore=metastore, clock=lambda: now, jobs=SampleJobs(now))
        if serve:
            from monitor.daemon.service import Service
            from monitor.history.file import HistoryFile
            from monitor.usage.watch import Watch

            logs.configure("info", "text")
            settings = settings.model_copy(
                update={"usage": settings.usage.model_copy(update={"paths": (str(folder),)})}
            )
            remembering = partial(new_auditor, history=HistoryFile(Path(scratch, "history"), settings))
            Service(lambda: settings, remembering, new_watch=partial(Watch, metastore=metastore)).run()
        else:
            auditor = new_auditor(settings)
            audit.print_report(audit.scan(auditor), auditor, output, with_partitions)
