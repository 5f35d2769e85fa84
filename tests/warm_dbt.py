"""Real dbt, in a second process that lasts, since starting it costs more than most builds do.

It is not this process, so that the warehouse's locks apply as they do for users. Tests that need
a dbt of their own use `Space.command`.
"""

import gc
import io
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from subprocess import CompletedProcess
from threading import Thread
from unittest.mock import patch


def run(command, *, cwd, env=None, **_):
    """Stands in for `subprocess.run`. What stands before dbt's own arguments is ignored."""
    arguments = [str(each) for each in command[3 if command[1] == "-c" else 1 :]]
    code, printed = _process().submit(_invoke, arguments, cwd, dict(env or os.environ)).result()
    return CompletedProcess(command, code, printed)


@cache
def _process():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_warm_up)


def _warm_up():
    import dbt.cli.main  # noqa: F401
    from dbt_common.tests import enable_test_caching
    from jinja2 import Environment

    Thread(target=_end_with_the_tests, daemon=True).start()
    enable_test_caching()
    # dbt compiles each template anew for every command, though the code depends only on the text.
    compile_anew, compiled = Environment.compile, {}

    def compile_once(environment, source):
        if (key := (type(environment), source)) not in compiled:
            compiled[key] = compile_anew(environment, source)
        return compiled[key]

    Environment.compile = compile_once
    gc.freeze()
    gc.set_threshold(100_000)


def _end_with_the_tests():
    """A pool's worker would otherwise outlive a test run that was killed."""
    multiprocessing.parent_process().join()
    os._exit(1)


def _invoke(arguments, cwd, env):
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import cli

    from scoring.store import dbt_plugin

    printed = io.StringIO()
    with (
        chdir(cwd),
        patch.dict(os.environ, env, clear=True),
        patch("sys.argv", ["dbt", *arguments]),
        redirect_stdout(printed),
        redirect_stderr(printed),
    ):
        try:
            cli()
        except SystemExit as ended:
            return ended.code or 0, printed.getvalue()
        finally:
            # What the end of the process would do.
            DuckDBConnectionManager.close_all_connections()
            dbt_plugin._held.close()
