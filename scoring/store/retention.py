"""Delete old explanations, and old scores where a setting asks for that."""

from datetime import date

from scoring.settings.workspace import Settings
from scoring.store.results import EXPLANATIONS
from scoring.store.warehouse import Warehouse

_IS_OLD = "task = $task and $last_day - as_of >= $days"


def apply_retention(warehouse: Warehouse, settings: Settings, task: str, last_day: date) -> None:
    """Ages count back from the data's last day. Whatever is on the current list stays."""

    def delete(table: str, where: str, days: int | None) -> None:
        if days is not None:
            warehouse.execute(
                f"delete from {table} as old where {where} and not {_is_in('scored.latest')}",
                task=task,
                last_day=last_day,
                days=days,
            )

    of_old_run = f"run_id in (select run_id from scored.runs where {_IS_OLD})"
    unflagged = f"{of_old_run} and not {_is_in('(from scored.scores where flagged)')}"
    longest = max(settings.retain_explanation_days, settings.retain_flagged_explanation_days)
    with warehouse.transaction():
        for table in EXPLANATIONS:
            delete(table, of_old_run, min(longest, settings.retain_days or longest))
            delete(table, unflagged, settings.retain_explanation_days)
        for table in ("scored.scores", "scored.forecasts"):
            delete(table, _IS_OLD, settings.retain_days)


def _is_in(scores: str) -> str:
    is_same = "own.run_id = old.run_id and own.entity_id = old.entity_id"
    return f"exists (from {scores} as own where {is_same})"
