"""Time a command, and record a table of figures. Unix only."""

import json
import os
import shlex
import subprocess
import sys
import time
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from scoring.console import say, show_table

BIN = Path(sys.executable).parent
# run.py names a file here, to which every table is added as a line of JSON.
RESULTS = "PORCHLIGHT_BENCHMARK_RESULTS"


class Cost(NamedTuple):
    cpu_s: float
    elapsed_s: float
    peak_mb: float


def measure(command: str, folder: Path) -> Cost:
    """Commands joined by && are added up."""
    costs = [_measure_one(each, folder) for each in command.split(" && ")]
    cpu, elapsed, peak = zip(*costs, strict=True)
    return Cost(sum(cpu), sum(elapsed), max(peak))


def _measure_one(command: str, folder: Path) -> Cost:
    program, *arguments = shlex.split(command)
    with TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen([BIN / program, *arguments], cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - started
        if status:
            log.seek(0)
            sys.exit(f"`{command}` failed with {status}:\n{log.read()[-2000:].decode()}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, elapsed, peak_bytes / 1e6)


def apart(function, *arguments):
    """Call in a process of its own, because a child's peak memory starts from its parent's."""
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def record(title: str, headings: list[str], rows: list) -> None:
    say(f"\n{title}")
    show_table(headings, [[_rounded(cell) for cell in row] for row in rows])
    if path := os.environ.get(RESULTS):
        table = {"title": title, "rows": [dict(zip(headings, row, strict=True)) for row in rows]}
        with Path(path).open("a", encoding="utf-8") as results:
            print(json.dumps(table, default=float), file=results)


def _rounded(cell):
    if not isinstance(cell, float):
        return cell
    return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"
