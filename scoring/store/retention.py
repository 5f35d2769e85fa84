"""Delete old explanations, and old scores where a setting asks for that."""

from datetime import date

from scoring.settings.workspace import Settings
from scoring.store.results import EXPLANATIONS, IS_ON_THE_LIST
from scoring.store.warehouse import Warehouse

_IS_OLD = "task = $task and $last_day - as_of >= $days"
_WAS_FLAGGED = """exists (
    from scored.scores
    where scores.run_id = own.run_id and scores.entity_id = own.entity_id and scores.flagged
)"""


def apply_retention(warehouse: Warehouse, settings: Settings, task: str, last_day: date) -> None:
    """Ages count back from the data's last day. Whatever is on the current list stays."""

    def delete(table: str, where: str, days: int | None) -> None:
        if days is not None:
            sql = f"delete from {table} as own where {where} and not {IS_ON_THE_LIST}"
            warehouse.execute(sql, task=task, last_day=last_day, days=days)

    of_old_run = f"run_id in (select run_id from scored.runs where {_IS_OLD})"
    unflagged = f"{of_old_run} and not {_WAS_FLAGGED}"
    longest = max(settings.retain_explanation_days, settings.retain_flagged_explanation_days)
    with warehouse.transaction():
        for table in EXPLANATIONS:
            delete(table, of_old_run, min(longest, settings.retain_days or longest))
            delete(table, unflagged, settings.retain_explanation_days)
        for table in ("scored.scores", "scored.forecasts"):
            delete(table, _IS_OLD, settings.retain_days)
