"""The commands: wiring only. Each imports its machinery when it runs, so that `--help` is quick."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from monitor.cli import bundle, changes, demo, doctor, explain, host, once, plan, run, usage
from monitor.cli.exits import Exit, complain
from monitor.model.errors import ReadError, UsageError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def main(self, *arguments: Any, **options: Any) -> Any:
        host.prepare_streams()
        # Otherwise the interpreter examines and frees every record of the scan, just before the process ends.
        atexit.register(gc.freeze)
        try:
            with host.stopping_by_exception():
                return super().main(*arguments, **options)
        except host.Stopped as stopped:
            signal.raise_signal(stopped.number)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_codes():  # --help and --version print from here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_codes():
            return super().invoke(ctx)


@contextmanager
def _exit_codes() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (UsageError, ReadError) as error:
        for line in str(error).split("\n"):
            complain(line)
        sys.exit(Exit.BAD_USAGE if isinstance(error, UsageError) else Exit.INCOMPLETE)
    except BrokenPipeError:
        os._exit(141)  # As a shell reports it. Exit code 1 would mean findings.
    except OSError as error:  # Servers' errors are ReadErrors, so this is the host's: most often a full disk.
        complain(f"{error.filename or 'the output'}: {error.strerror}")
        os._exit(Exit.INCOMPLETE)
    except KeyboardInterrupt:
        os._exit(130)  # An orderly exit would wait for threads that are blocked on a server.


@click.group(
    cls=_Commands,
    commands=[
        once.once,
        run.run,
        changes.changes,
        changes.accept,
        explain.explain,
        plan.plan,
        usage.usage,
        doctor.doctor,
        bundle.bundle,
        demo.demo,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="warehouse-monitor")
def main() -> None:
    """Find small files, stuck writers and lost partitions in Hive, Hudi, Iceberg, Delta and Paimon tables.

    It only reads. Try `monitor demo`, then `monitor once PATH`.
    """
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
