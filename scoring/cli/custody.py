"""Commands that look after stored data: forget, back up and restore."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def forget(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="alerts, hifis, hmis or survey.")],
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="As the export has them.")],
    force: Annotated[
        bool, typer.Option("--force", help="Keep out an id that is not stored now.")
    ] = False,
) -> None:
    """Erase people from the warehouse and every published file. This cannot be undone."""
    from scoring.console import say
    from scoring.load.forgetting import forget_on_request
    from scoring.settings.workspace import Workspace
    from scoring.store.warehouse import open_warehouse

    workspace = Workspace.find()
    with open_warehouse(workspace.warehouse_path) as warehouse:
        remarks = forget_on_request(workspace, warehouse, source, ids, force=force)
    say("\n".join([*remarks, "Next: `score run --build`, to work out every figure without them."]))


@app.command()
def backup(
    path: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="By default, a new zip in backups/.")
    ] = None,
) -> None:
    """Save what cannot be rebuilt: the loads, the score history and the models."""
    from scoring.console import say
    from scoring.settings.workspace import Workspace
    from scoring.store.backup import back_up
    from scoring.store.warehouse import utc_now

    workspace = Workspace.find()
    path = path or workspace.backups_path / f"porchlight-{utc_now():%Y%m%d-%H%M%S}.zip"
    back_up(workspace, path)
    say(f"Wrote {path}. It holds private data and is not encrypted: keep it on another safe disk.")


@app.command()
def restore(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="Made by `score backup`.")],
    force: Annotated[
        bool, typer.Option("--force", help="Replace a warehouse that has data, or is damaged.")
    ] = False,
) -> None:
    """Make the warehouse anew from a backup. People who were forgotten stay forgotten."""
    from scoring.console import say
    from scoring.settings.workspace import Workspace
    from scoring.store.backup import restore as restore_backup

    spans = restore_backup(Workspace.find(), path, force=force)
    say(f"Restored {', '.join(f'{each.source} through {each.through_on}' for each in spans)}.")
    say("Next: load the latest exports, which say who has withdrawn, then `score run --build`.")
