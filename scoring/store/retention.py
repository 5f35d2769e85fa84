"""Delete old explanations, and old scores where a setting asks for that."""

from datetime import date

from scoring.settings.workspace import Settings
from scoring.store.results import EXPLANATIONS
from scoring.store.warehouse import Warehouse

_IS_OLD = "task = $task and $last_day - as_of >= $days"


def apply_retention(warehouse: Warehouse, settings: Settings, task: str, last_day: date) -> None:
    """Ages count back from the data's last day, so a feed that stops costs no history."""

    def delete(rows: str, days: int | None) -> None:
        if days is not None:
            warehouse.execute(f"delete from {rows}", task=task, last_day=last_day, days=days)

    of_old_runs = f"run_id in (select run_id from scored.runs where {_IS_OLD})"
    was_flagged = """exists (
        from scored.scores
        where scores.run_id = kept.run_id and scores.entity_id = kept.entity_id and scores.flagged
    )"""
    longest = max(settings.retain_explanation_days, settings.retain_flagged_explanation_days)
    with warehouse.transaction():
        for table in EXPLANATIONS:
            old = f"{table} as kept where {of_old_runs}"
            delete(old, min(longest, settings.retain_days or longest))
            delete(f"{old} and not {was_flagged}", settings.retain_explanation_days)
        for table in ("scored.scores", "scored.forecasts"):
            delete(f"{table} where {_IS_OLD}", settings.retain_days)
