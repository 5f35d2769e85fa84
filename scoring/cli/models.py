"""Commands that train models and choose among them."""

from typing import Annotated

import typer

from scoring.cli.options import TASK_FAILED, Tasks

app = typer.Typer()
models = typer.Typer()
app.add_typer(models, name="models")


@app.command()
def train(
    tasks: Tasks = None,
    algorithm: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Train this candidate, preset or algorithm, without comparing."
        ),
    ] = None,
    promote: Annotated[bool, typer.Option(help="Use the new model from the next run.")] = True,
) -> None:
    """Backtest each task's candidates, and train the best. The rule stays unless it is beaten."""
    from scoring.cli.backtest_table import show_backtest
    from scoring.run import training
    from scoring.run.tasks import has_failures, open_built
    from scoring.settings.workspace import Workspace
    from scoring.store.task_data import TaskData

    def train_task(data: TaskData) -> None:
        choice = training.choose_by_name(data, algorithm, "it was asked for") if algorithm else None
        training.train(data, choice, promote=promote)
        if choice is None:
            show_backtest(data)

    workspace = Workspace.find()
    with open_built(workspace) as built:
        stopped = built.for_each_task(workspace.task_names(tasks), train_task)
    raise typer.Exit(TASK_FAILED if has_failures(stopped) else 0)


@models.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, tasks: Tasks = None) -> None:
    """List, promote and roll back models."""
    if context.invoked_subcommand is None:
        list_models(tasks)


@models.command("list")
def list_models(tasks: Tasks = None) -> None:
    """List the trained models, newest first."""
    from scoring.console import say, show_table
    from scoring.settings.workspace import Workspace
    from scoring.store.warehouse import open_warehouse

    workspace = Workspace.find()
    with open_warehouse(workspace.warehouse_path) as warehouse:
        rows = warehouse.rows(
            """
            select
                model_id as "Model",
                case when is_current then 'current' end as "Use",
                algorithm as "Algorithm",
                training_rows as "Rows",
                reason as "Why"
            from scored.models
            where list_contains($tasks::varchar[], task)
            order by task, trained_at desc
            """,
            tasks=workspace.task_names(tasks),
        )
    if rows:
        show_table(list(rows[0]), [list(row.values()) for row in rows])
    else:
        say("There are no models yet. `score train` makes them.")


@models.command()
def promote(model_id: Annotated[str, typer.Argument(metavar="MODEL")]) -> None:
    """Make a model its task's current one."""
    from scoring.run.tasks import open_built
    from scoring.run.training import switch_model
    from scoring.settings.workspace import Workspace
    from scoring.train.registry import find

    workspace = Workspace.find()
    with open_built(workspace) as built:
        [task] = workspace.task_names([find(built.warehouse, model_id)["task"]])
        switch_model(built.task(task), model_id)


@models.command()
def rollback(task: Annotated[str, typer.Argument(metavar="TASK")]) -> None:
    """Go back to the model that a task used before its current one."""
    from scoring.run.tasks import open_task
    from scoring.run.training import roll_back
    from scoring.settings.workspace import Workspace

    with open_task(Workspace.find(), task) as data:
        roll_back(data)
