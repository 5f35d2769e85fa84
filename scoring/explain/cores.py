"""Share work among the machine's cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond a few, threads mostly wait for Python's lock, and each process costs memory.
CORES = min(int(cpu_count()), 4)


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, for work that is mostly done in compiled code."""
    with ThreadPoolExecutor(CORES) as pool:
        yield from pool.map(function, items)
