"""The command that loads exports."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import typer

from scoring.cli.options import day_option

app = typer.Typer()


@app.command()
def load(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="alerts, weather, hifis, hmis or survey.")
    ],
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="CSV, xlsx, Parquet or JSON, gzipped or not. For hmis, a zip or folder. "
            "For survey, also SPSS or Stata.",
        ),
    ],
    layout: Annotated[
        str | None,
        typer.Option(metavar="NAME_OR_FILE", help="Needed where no built-in layout fits."),
    ] = None,
    from_on: Annotated[date | None, day_option("--from", "The source's first day.")] = None,
    through_on: Annotated[date | None, day_option("--through", "Its last day.")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="For dates such as 01/02/24.")
    ] = None,
    units: Annotated[
        str | None, typer.Option(help="For weather that does not state them: metric or us.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Take a snapshot much smaller or older than the last.")
    ] = False,
    respondents: Annotated[
        bool, typer.Option("--respondents", help="For survey: add people to score, by id.")
    ] = False,
    validation: Annotated[
        bool, typer.Option("--validation", help="For survey: a second one, for `score validate`.")
    ] = False,
) -> None:
    """Load an export into the warehouse. It is safe to repeat, and a bad file changes nothing."""
    from scoring.console import say
    from scoring.load.load import load_source
    from scoring.settings.workspace import Workspace
    from scoring.store.package import refresh_package
    from scoring.store.warehouse import open_warehouse

    workspace = Workspace.find()
    with open_warehouse(workspace.warehouse_path) as warehouse:
        refresh_package(workspace.root)
        summary = load_source(
            workspace,
            warehouse,
            source,
            path,
            layout=layout,
            from_on=from_on,
            through_on=through_on,
            date_order=date_order,
            units=units,
            force=force,
            switches=["respondents"] * respondents + ["validation"] * validation,
        )
    say(str(summary))
