"""The `score` command. Each command imports its step when called, so `--help` stays quick."""

import errno
import sys

import typer

from scoring.cli import custody, evaluate, explain, load, models, report, run, workspace
from scoring.errors import DISK_FULL, PorchlightError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

app = typer.Typer(
    help="Ranked lists with reasons, for homelessness and care services.",
    no_args_is_help=True,
    add_completion=False,
    # Rich tracebacks can print local variables, which hold people's rows.
    pretty_exceptions_enable=False,
)
app.add_typer(workspace.app)
app.add_typer(load.app)
app.add_typer(run.app)
app.add_typer(explain.app)
app.add_typer(report.app)
app.add_typer(models.app)
app.add_typer(evaluate.app)
app.add_typer(custody.app)


def main() -> None:
    try:
        app()
    except (PorchlightError, OSError, MemoryError) as error:
        message = str(error)
        if isinstance(error, MemoryError):
            message = "There is not enough memory. Close other programs, or use a smaller export."
        elif isinstance(error, OSError) and error.errno in _NO_ROOM:
            message = DISK_FULL
        elif isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}."
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(1)


@app.callback()
def _before_any_command() -> None:
    from scoring.store.warehouse import keep_files_private

    keep_files_private()
