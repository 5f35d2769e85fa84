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
    say("Next, in that folder: `score demo`, or `score load SOURCE FILE` (see its --help).")


@app.command()
def demo(
    clear: Annotated[bool, typer.Option("--clear", help="Remove the demo's data instead.")] = False,
) -> None:
    """Fill an empty workspace with synthetic data, then build, train, score and publish."""
    from scoring.demo.demo import clear_demo, run_demo
    from scoring.settings.workspace import Workspace

    (clear_demo if clear else run_demo)(Workspace.find())


@app.command()
def status(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for schedulers.")] = False,
) -> None:
    """Show what is loaded, how fresh it is, and what to run next."""
    import json
    from dataclasses import asdict

    from scoring.console import say, show_table
    from scoring.settings.workspace import Workspace
    from scoring.store.status import read_status
    from scoring.store.warehouse import open_warehouse

    workspace = Workspace.find()
    with open_warehouse(workspace.warehouse_path) as warehouse:
        found = read_status(workspace, warehouse)
    if as_json:
        say(json.dumps(asdict(found), default=str, indent=2))
        return

    say(f"Workspace {workspace.root}, with days in {workspace.settings.timezone}.")
    if any(span.is_demo for span in found.sources):
        say("It holds demo data, which is synthetic. `score demo --clear` removes it.")
    if found.sources:
        show_table(
            ["Source", "From", "Through", "Days since it moved"],
            [
                (each.source, each.from_on, each.through_on, each.idle_days)
                for each in found.sources
            ],
        )
        say(found.build_problem or "The last `dbt build` is current.")
    else:
        say("Nothing is loaded.")
    if found.runs:
        cells = ("task", "status", "as_of", "algorithm", "rows_scored", "rows_flagged", "reason")
        show_table(
            ["Task", "Last run", "Day", "Model", "Scored", "Flagged", "Note"],
            [[run[cell] for cell in cells] for run in found.runs],
        )
    say(f"Published: {', '.join(found.published) or 'nothing yet'}.")
    say(f"Next: {found.next_step}.")
