"""Run one command in a child process, with a fault. Only that child is ever signalled."""

import multiprocessing
import os
import resource
import signal
import sys
from dataclasses import dataclass

from scoring.cli import main
from scoring.store import swap
from scoring.store.warehouse import Warehouse

# Children are forked from a server that has imported the libraries, but has never used them.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        *("scoring.load.forgetting", "scoring.run.nightly", "scoring.run.comparing"),
        *("scoring.store.backup", "skops.io", "shap", "pandas", __name__),
    ]
)


@dataclass(frozen=True)
class Fault:
    # A signal that nothing handles ends the process at once, even in the middle of DuckDB's code.
    after_cpu_seconds: float = 0
    # Or SIGKILL, just before or after a commit, checkpoint or rename.
    at_step: int = 0
    largest_file: int = 0


@dataclass(frozen=True)
class Ending:
    code: int
    printed: str
    steps: int
    cpu_seconds: float

    @property
    def was_killed(self):
        return self.code in (-signal.SIGKILL, -signal.SIGPROF)


def run(root, command, fault=None):
    progress = _PROCESSES.RawArray("d", 2)
    reader, writer = _PROCESSES.Pipe(duplex=False)
    child = _PROCESSES.Process(
        target=_run, args=(root, command, fault or Fault(), progress, writer)
    )
    child.start()
    writer.close()
    with reader, os.fdopen(reader.fileno(), errors="replace", closefd=False) as output:
        printed = output.read()
    child.join()
    return Ending(child.exitcode, printed, int(progress[0]), progress[1])


def _run(root, command, fault, progress, output):
    os.chdir(root)
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    sys.stdout = sys.stderr = os.fdopen(1, "w", buffering=1, closefd=False)
    if fault.largest_file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (fault.largest_file, fault.largest_file))
    signal.setitimer(signal.ITIMER_PROF, fault.after_cpu_seconds)

    def step():
        progress[0] += 1
        if progress[0] == fault.at_step:
            os.kill(os.getpid(), signal.SIGKILL)

    def between_steps(call, is_step=lambda *arguments: True):
        def wrapped(*arguments, **options):
            if not is_step(*arguments):
                return call(*arguments, **options)
            step()
            result = call(*arguments, **options)
            step()
            return result

        return wrapped

    Warehouse.execute = between_steps(
        Warehouse.execute, lambda _, sql: sql.startswith(("commit", "rollback", "checkpoint"))
    )
    os.replace, swap._exchange = between_steps(os.replace), between_steps(swap._exchange)
    sys.argv = list(command)
    try:
        if command[0] == "dbt":
            from dbt.cli.main import cli

            cli()
        main()
    finally:
        progress[1] = sum(os.times()[:2])
