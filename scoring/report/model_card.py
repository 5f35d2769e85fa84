"""What goes on a model's card, from the registry."""

import json
from itertools import groupby
from typing import Any

from scoring.report.figures import by_attribute, by_metric, headline_percent, is_rule_chance
from scoring.report.published_task import PublishedTask, Row


def model_card(published: PublishedTask, model: Row) -> dict[str, Any]:
    own = "where task = $task and model_id = $model_id"
    columns = published.rows(
        f"from scored.model_columns {own} order by feature_group, feature",
        model_id=model["model_id"],
    )
    results = published.rows(f"from scored.model_results {own}", model_id=model["model_id"])
    [use] = published.rows(
        "select count(distinct as_of) as days, min(as_of) as first_on, max(as_of) as last_on "
        f"from scored.runs {own} and status = 'succeeded'",
        model_id=model["model_id"],
    )
    used = [each for each in columns if each["is_used"]]
    overall = by_metric((row for row in results if row["attribute"] is None), "algorithm")
    return {
        "model": model,
        "use": use,
        "versions": json.loads(model["versions"]),
        "label": published.descriptions("labels", published.task.labels).get("label"),
        "groups": {
            name: list(rows) for name, rows in groupby(used, lambda row: row["feature_group"])
        },
        "audit_used": [each for each in used if each["role"] == "audit"],
        "private_used": [each for each in used if each["role"] == "private"],
        "excluded": [each for each in columns if not each["is_used"]],
        "test": results[0] if results else None,
        "top": headline_percent(published),
        "results": overall,
        "is_rule_chance": is_rule_chance(overall),
        "fairness": by_attribute(
            [row for row in results if row["algorithm"] == model["algorithm"]]
        ),
    }
