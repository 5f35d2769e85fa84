"""Commands that set up and describe a workspace."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make it.")],
    timezone: Annotated[
        str, typer.Option(help="The zone whose days count, such as Europe/London.")
    ] = "UTC",
) -> None:
    """Make a new workspace."""
    from scoring.console import say
    from scoring.store.init import init_workspace

    init_workspace(folder, timezone=timezone)
    say(f"Made a workspace in {folder}, with days in {timezone}.")
    say("Next, in that folder: `score demo`, or `score load alerts FILE`.")
