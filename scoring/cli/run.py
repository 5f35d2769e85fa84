"""The nightly commands."""

from datetime import date
from typing import Annotated

import typer

from scoring.cli.options import STALE, TASK_FAILED, Tasks, day_option

app = typer.Typer()


@app.command()
def run(
    tasks: Tasks = None,
    as_of: Annotated[date | None, day_option("--as-of", "Replay this past night instead.")] = None,
    build: Annotated[bool, typer.Option("--build", help="Run `dbt build` first.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Go on though a feed looks broken.")
    ] = False,
) -> None:
    """Train where due, then score, explain, check drift, write back and publish."""
    from scoring.run.tasks import open_built
    from scoring.settings.workspace import Workspace
    from scoring.store.builds import run_dbt

    workspace = Workspace.find()
    names = workspace.task_names(tasks)
    if build:
        run_dbt(workspace.root, "build")
    with open_built(workspace) as built:
        if as_of:
            from scoring.run.replay import replay

            raise typer.Exit(TASK_FAILED if replay(built, names, as_of) else 0)
        from scoring.run.nightly import run_nightly

        outcome = run_nightly(built, names, force=force)
    raise typer.Exit(TASK_FAILED if outcome.has_failures else STALE if outcome.is_stale else 0)


@app.command()
def publish() -> None:
    """Refresh the copies and pages in published/ without scoring."""
    from scoring.errors import PorchlightError
    from scoring.run.publishing import publish_with_report
    from scoring.run.tasks import open_built
    from scoring.settings.workspace import Workspace

    workspace = Workspace.find()
    with open_built(workspace) as built:
        if not publish_with_report(built, workspace.audiences):
            raise PorchlightError("Nothing is loaded, so there is nothing to publish.")
