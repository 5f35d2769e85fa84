"""One job at a time in a warehouse's folder.

DuckDB's own lock goes with its file, so it cannot guard the moment when that file is replaced.
The system drops this one when its holder ends, however that happens.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from scoring.errors import PorchlightError

# Windows lets nobody read a locked byte, so it lies beyond the holder's name.
_LOCKED_BYTE = 4096


class InUseError(PorchlightError):
    def __init__(self, holder: str) -> None:
        super().__init__(
            f"The warehouse is in use by {holder}. Close it, or wait for it to finish. "
            "Readers should open the copy in published/."
        )


@contextmanager
def locked(warehouse_path: Path) -> Iterator[None]:
    warehouse_path.parent.mkdir(mode=0o700, exist_ok=True)
    path = warehouse_path.with_name("lock")
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0) as file:
        try:
            _lock(file.fileno())
        except (BlockingIOError, PermissionError):
            file.seek(0)
            raise InUseError(file.read(200).decode(errors="replace") or "another job") from None
        # On a full disk the name is lost, but the lock holds.
        with suppress(OSError):
            file.truncate(file.seek(0))
            file.write(_this_job().encode())
        # A job that was killed may have left a copy of people's rows.
        shutil.rmtree(scratch_path(warehouse_path).parent, ignore_errors=True)
        yield


def scratch_path(warehouse_path: Path) -> Path:
    """Where the lock's holder may make another warehouse. dbt's views need it to share the name."""
    return warehouse_path.with_name("scratch") / warehouse_path.name


@contextmanager
def scratch_warehouse(warehouse_path: Path) -> Iterator[Path]:
    path = scratch_path(warehouse_path)
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir(mode=0o700)
    try:
        yield path
    finally:
        shutil.rmtree(path.parent, ignore_errors=True)


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, _LOCKED_BYTE)


def _this_job() -> str:
    """Only the command's first word, since a later one may be a person's id."""
    program = "dbt" if sys.argv[0] == "-c" and "dbt" in sys.modules else Path(sys.argv[0]).stem
    command = " ".join([program, *filter(str.isalpha, sys.argv[1:2])])
    return f"`{command}` (PID {os.getpid()}), since {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
