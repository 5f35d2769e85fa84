"""The command that explains one score."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def explain(
    task: Annotated[str, typer.Argument(metavar="TASK")],
    entity_id: Annotated[str, typer.Argument(metavar="ID")],
    reference: Annotated[
        bool,
        typer.Option("--reference", help="Also run lime and anchor-exp, which can take minutes."),
    ] = False,
) -> None:
    """Show a person's or alert's score, its history, the reasons for it and its rule."""
    from scoring.cli import explanation_text as text
    from scoring.console import say
    from scoring.errors import PorchlightError
    from scoring.explain.stored import Stored
    from scoring.settings.workspace import Workspace
    from scoring.store.warehouse import open_warehouse

    workspace = Workspace.find()
    settings = workspace.task(task)
    with open_warehouse(workspace.warehouse_path) as warehouse:
        stored = Stored.read(workspace, warehouse, task, entity_id)
    text.show_score(
        stored, "\n".join(filter(None, [settings.description, settings.notice.strip()]))
    )
    if text.is_incomplete(stored.history[0]):
        return
    if fit := stored.fits.get("shap"):
        text.show_reasons([row for row in stored.reasons if row["method"] == "shap"], fit["units"])
    elif not stored.is_on_current_list:
        say("\nIts reasons are older than retain_explanation_days, or were never worked out.")
    # Where the flag did not come from the score, a rule for a low score would falsely reassure.
    if stored.history[0]["row_status"] == "always_flagged" and not reference:
        return
    if stored.anchor:
        text.show_rule(stored.anchor)
        if not reference:
            return

    from scoring.explain.on_request import Request
    from scoring.run.tasks import open_built

    try:
        # The warehouse is closed again before the slow part, which would hold up a nightly run.
        with open_built(workspace) as built:
            request = Request.open(built.task(task), stored)
    except PorchlightError as error:
        message = f"It cannot be explained further: {str(error).removesuffix('.')}."
        if reference:
            raise PorchlightError(message) from None
        say(f"\nNo rule is stored. {message}")
        return
    if not fit:
        shap = request.shap()
        text.show_reasons(shap.reasons.to_dicts(), shap.fits["units"].item())
    if not stored.anchor:
        explainer = settings.explain.anchors
        anchor = request.anchor("batch" if explainer == "none" else explainer)
        text.show_rule(anchor.as_row())
    if reference:
        text.show_reference(request)
