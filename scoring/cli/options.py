"""Options and exit codes that several commands share."""

from datetime import date, datetime
from typing import Annotated, Any

import typer

# 1 is an error that stopped the whole command, and 2 a mistake in its arguments.
TASK_FAILED = 3
STALE = 4

Tasks = Annotated[
    list[str] | None,
    typer.Option("--task", "-t", metavar="TASK", help="Only this task. May be repeated."),
]


def day_option(name: str, help_text: str) -> Any:
    return typer.Option(name, parser=_parse_day, metavar="DAY", help=help_text)


def _parse_day(text: str) -> date:
    try:
        return datetime.strptime(text, "%Y-%m-%d").date()
    except ValueError:
        raise typer.BadParameter(f"'{text}' is not a day such as 2024-03-31.") from None
