"""What the jobs print: plain lines in a log, tables and progress bars on a terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress, TaskID
from rich.table import Table

Item = TypeVar("Item")


def _console(*, stderr: bool = False) -> Console:
    # Markup is off because messages quote users' text. A log has no width to wrap at.
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    width = None if is_terminal else 240
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def say(message: str) -> None:
    _console().print(message, soft_wrap=True)


def warn(message: str) -> None:
    _console(stderr=True).print(message, style="yellow", soft_wrap=True)


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headers, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*("" if cell is None else str(cell) for cell in row))
    _console().print(table)


_bars = Progress(console=_console(stderr=True), transient=True, disable=not sys.stderr.isatty())


@contextmanager
def working(description: str, *, total: int | None = None) -> Iterator[TaskID]:
    """Show a bar while the block runs. Bars nest."""
    if not _bars.tasks and not _bars.disable:
        _bars.start()
    bar = _bars.add_task(description, total=total)
    try:
        yield bar
    finally:
        _bars.remove_task(bar)
        if not _bars.tasks and not _bars.disable:
            _bars.stop()


def track(items: Iterable[Item], description: str, *, total: int) -> Iterator[Item]:
    """Yield the items, and advance a bar after each."""
    with working(description, total=total) as bar:
        for item in items:
            yield item
            _bars.advance(bar)
