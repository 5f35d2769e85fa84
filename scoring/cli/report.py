"""Commands that give the lists to people."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def report() -> None:
    """Write the pages in published/report/ again, as every `score run` does."""
    from scoring.console import say
    from scoring.errors import PorchlightError
    from scoring.report.pages import write_reports
    from scoring.settings.workspace import Workspace
    from scoring.store.warehouse import open_warehouse

    workspace = Workspace.find()
    with open_warehouse(workspace.warehouse_path) as warehouse:
        pages = write_reports(workspace, warehouse, workspace.audiences)
    if not pages:
        raise PorchlightError("Nothing is published yet. Run `dbt build && score run`.")
    for page in pages:
        say(f"Report: {page}")


@app.command()
def export(
    task: Annotated[str, typer.Argument(metavar="TASK")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .xlsx or .csv. By default, in exports/."
        ),
    ] = None,
    mart: Annotated[
        str | None, typer.Option("--list", metavar="MART", help="Another of the task's lists.")
    ] = None,
    private: Annotated[
        bool, typer.Option("--private", help="Add what staff need to act, such as the place.")
    ] = False,
) -> None:
    """Write a task's published working list as a spreadsheet."""
    from scoring.console import say
    from scoring.report.export import export_list
    from scoring.settings.workspace import Workspace

    say(export_list(Workspace.find(), task, mart=mart, path=output, private=private))
