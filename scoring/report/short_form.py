"""What goes on the printable page of a task's selected questions."""

from typing import Any

from scoring.report.charts import Plot, Points, line_chart
from scoring.report.published_task import PublishedTask


def short_form(published: PublishedTask) -> dict[str, Any] | None:
    """None for a task that selects no questions."""
    questions = published.rows("from scored.short_form where task = $task order by position")
    if not questions:
        return None
    options = published.rows("from scored.short_form_options where task = $task order by position")
    pairs = published.rows("from scored.short_form_correlations where task = $task")
    stages = published.rows(
        "from scored.short_form_performance where task = $task and metric = 'auc' "
        "order by questions"
    )
    for question in questions:
        question["options"] = [each for each in options if each["feature"] == question["feature"]]
    return {
        "questions": questions,
        "correlations": {
            (row["feature"], row["other_feature"]): row["correlation"] for row in pairs
        },
        "stages": [each for each in stages if each["stage"] != "first_questions"],
        "performance": _performance(stages),
    }


def _performance(stages: list[dict[str, Any]]) -> Plot | None:
    first = [
        (each["questions"], each["value"]) for each in stages if each["stage"] == "first_questions"
    ]
    if not first:
        return None
    counts, values = zip(*first, strict=True)
    lines: dict[str, Points] = {"The first questions": (counts, values)}
    for each in stages:
        if each["stage"] == "all_questions":
            lines["All questions"] = ((counts[0], counts[-1]), (each["value"],) * 2)
    return Plot(line_chart(lines, x="Questions asked", y="AUC"), ["Questions", "AUC"], list(first))
