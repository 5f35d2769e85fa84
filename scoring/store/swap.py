"""Put finished files in place, so that a reader sees the old ones or the new, never a part."""

import ctypes
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scoring.errors import PorchlightError
from scoring.store.sharing import copy_access

_ATTEMPTS = 5
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@contextmanager
def staging_folder(published: Path) -> Iterator[Path]:
    """An empty folder on the same disk. Only the holder of the warehouse's lock uses it."""
    folder = published / ".staging"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def swap_file(new: Path, target: Path) -> None:
    _flush(new)
    # Windows refuses to rename over a file that a reader holds open.
    for attempt in range(_ATTEMPTS):
        try:
            new.replace(target)
        except PermissionError:
            time.sleep(attempt / 2)
        else:
            _waiting_path(target).unlink(missing_ok=True)
            _flush_folder(target.parent)
            return
    new.replace(_waiting_path(target))
    raise PorchlightError(
        f"{target} is held open and could not be replaced. The new copy is beside it as "
        f"{_waiting_path(target).name}. Close the reader, then run `score publish`."
    )


def swap_folder(new: Path, target: Path) -> None:
    """Linux exchanges the folders in one step. Elsewhere each file is swapped on its own."""
    target.mkdir(parents=True, exist_ok=True)
    files = sorted(new.iterdir())
    for path in files:
        _flush(path)
    _flush_folder(new)
    if _exchange(new, target):
        _flush_folder(target.parent)
    else:
        copy_access(new, target)
        for path in files:
            swap_file(path, target / path.name)
        for name in {each.name for each in target.iterdir()} - {each.name for each in files}:
            (target / name).unlink()


def _exchange(first: Path, second: Path) -> bool:
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    return rename is not None and not rename(
        _AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE
    )


def _waiting_path(target: Path) -> Path:
    return target.with_name(f"{target.name}.new")


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _flush_folder(folder: Path) -> None:
    """So that a rename outlasts a power cut. Windows and some network disks cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
