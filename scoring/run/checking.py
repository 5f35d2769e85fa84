"""The leak check over several tasks."""

from collections import defaultdict
from collections.abc import Sequence

from scoring.console import say, show_table
from scoring.errors import NotReadyError, PorchlightError
from scoring.evaluate.leaks import find_leaks
from scoring.run.tasks import Built, has_failures
from scoring.store.task_data import TaskData


def check_tasks(built: Built, names: Sequence[str], *, day_count: int) -> None:
    """Raises unless rows were compared for every loaded task, and none differed."""
    by_table: dict[str, list[TaskData]] = defaultdict(list)

    def gather(data: TaskData) -> None:
        if data.task.keys.time is None:
            raise NotReadyError("it has no time key, so it has no past to replay")
        by_table[f"{data.features} {data.task.keys}"].append(data)

    problems = (
        ["A task could not be checked."] if has_failures(built.for_each_task(names, gather)) else []
    )
    for tasks in by_table.values():
        table = tasks[0].features
        findings = find_leaks(tasks, day_count=day_count)
        if not findings.rows_compared:
            problems.append(
                f"Nothing was compared for {table}: it has no rows before its last day."
            )
            continue
        days = ", ".join(map(str, findings.days))
        verdict = "these differ" if findings.differences else "none differs"
        say(f"{table}: rebuilt {findings.rows_compared:,} rows as known on {days}, and {verdict}.")
        if findings.differences:
            differences = [(*where, rows) for where, rows in findings.differences.items()]
            show_table(["Table", "Column", "Rows"], differences)
            problems.append(
                f"The columns above use what was not yet known at the time of {table}'s rows."
            )
    if not by_table:
        problems.append("Nothing was compared: no task with a time key has data.")
    if problems:
        raise PorchlightError(" ".join(problems))
