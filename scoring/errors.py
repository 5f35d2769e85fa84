"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches

DISK_FULL = (
    "The disk is full, or a limit on file size was reached. What was stored and published before "
    "is whole. Free some space, and run the command again."
)


class PorchlightError(Exception):
    """A problem that the user can fix. Its message names the cause and the cure."""


class NotReadyError(PorchlightError):
    """A task lacks the data to run yet. It is skipped, and the others go on."""


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence that points from a mistyped name to the nearest valid one."""
    choices = sorted(choices)
    if nearest := get_close_matches(name, choices, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(choices[:20])}." if choices else "There are none."
