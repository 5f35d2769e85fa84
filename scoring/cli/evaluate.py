"""Commands that show whether the lists can be trusted."""

from datetime import date
from typing import Annotated

import typer

from scoring.cli.options import TASK_FAILED, Tasks, day_option

app = typer.Typer()


@app.command()
def backtest(
    tasks: Tasks = None,
    algorithms: Annotated[
        list[str] | None,
        typer.Option(
            "--algorithm",
            metavar="NAME",
            help="Test only this candidate, preset or algorithm. May be repeated.",
        ),
    ] = None,
    from_on: Annotated[date | None, day_option("--from", "Test every fold from this day.")] = None,
    through_on: Annotated[
        date | None, day_option("--through", "Test no fold that starts later.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="NAME", help="Pair differences with this candidate.")
    ] = None,
) -> None:
    """Measure the candidates on past data, into scored.metrics and scored.fairness."""
    from scoring.cli.backtest_table import show_backtest
    from scoring.console import say
    from scoring.evaluate.folds import Period
    from scoring.run.comparing import backtest_task
    from scoring.run.tasks import has_failures, open_built
    from scoring.settings.workspace import Workspace
    from scoring.store.task_data import TaskData

    def test_task(data: TaskData) -> None:
        choice = backtest_task(data, algorithms or [], Period(from_on, through_on), against=against)
        show_backtest(data, against=against)
        say(
            f"{data.name}: on these folds {choice.candidate.name} is chosen, "
            f"because {choice.reason}."
        )

    workspace = Workspace.find()
    with open_built(workspace) as built:
        stopped = built.for_each_task(workspace.task_names(tasks), test_task)
    raise typer.Exit(TASK_FAILED if has_failures(stopped) else 0)


@app.command()
def study(
    task: Annotated[str, typer.Argument(metavar="TASK")],
    name: Annotated[
        str | None, typer.Argument(metavar="[STUDY]", help="One of its `studies`; else all.")
    ] = None,
) -> None:
    """Run a named comparison, such as a paper's tables, into scored.studies."""
    from scoring.cli.study_table import show_study
    from scoring.console import say
    from scoring.errors import NotReadyError, PorchlightError
    from scoring.run.studies import run_study
    from scoring.run.tasks import open_task
    from scoring.settings.workspace import Workspace

    with open_task(Workspace.find(), task) as data:
        if not name and not data.task.studies:
            raise PorchlightError(f"{task} has no `studies` in scoring.yml.")
        for each in [name] if name else data.task.studies:
            try:
                show_study(data, each, run_study(data, each))
            except NotReadyError as error:
                if name:
                    raise
                say(f"{task}, study {each}: skipped, because {error}.")


@app.command()
def validate(task: Annotated[str, typer.Argument(metavar="TASK")]) -> None:
    """Test a task's model on a second survey, into scored.studies."""
    from scoring.cli.study_table import show_validation
    from scoring.run import validation
    from scoring.run.tasks import open_task
    from scoring.settings.workspace import Workspace

    with open_task(Workspace.find(), task) as data:
        show_validation(data, validation.validate(data))


@app.command()
def check(
    tasks: Tasks = None,
    days: Annotated[int, typer.Option(min=1, help="How many past days to replay.")] = 3,
) -> None:
    """Replay past days, to catch features and labels that use the future."""
    from scoring.run.checking import check_tasks
    from scoring.run.tasks import open_built
    from scoring.settings.workspace import Workspace

    workspace = Workspace.find()
    with open_built(workspace) as built:
        check_tasks(built, workspace.task_names(tasks), day_count=days)
