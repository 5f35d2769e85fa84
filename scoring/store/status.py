"""A workspace at a glance: what is loaded, how fresh it is, and what to run next."""

from dataclasses import dataclass
from typing import Any

from scoring.settings.workspace import Workspace
from scoring.store.builds import build_problem
from scoring.store.spans import Span, read_spans
from scoring.store.warehouse import Warehouse


@dataclass(frozen=True)
class Status:
    sources: list[Span]
    build_problem: str | None
    # Each task's last run, with the algorithm of its model.
    runs: list[dict[str, Any]]
    published: list[str]
    next_step: str


def read_status(workspace: Workspace, warehouse: Warehouse) -> Status:
    spans = list(read_spans(warehouse).values())
    problem = build_problem(workspace.root, warehouse)
    runs = warehouse.rows(
        """
        select
            runs.* exclude (run_id),
            models.algorithm,
            runs.started_at > (select max(loaded_at) from raw.loads) as is_after_last_load
        from scored.runs left join scored.models using (model_id)
        where status <> 'replayed' and list_contains($tasks::varchar[], runs.task)
        qualify row_number() over (partition by runs.task order by started_at desc) = 1
        order by runs.task
        """,
        tasks=workspace.task_names(),
    )
    if not spans:
        next_step = "`score load SOURCE FILE`, or `score demo`"
    elif problem:
        next_step = "`dbt build && score run`"
    elif len(runs) < len(workspace.task_names()) or not all(
        run["is_after_last_load"] for run in runs
    ):
        next_step = "`score run`"
    elif any(run["status"] == "failed" for run in runs):
        next_step = "fix the failure above, then `score run`"
    else:
        next_step = "load the next export, then `dbt build && score run`"
    published = [
        f"published/{path.name}" for path in sorted(workspace.published_path.glob("*.duckdb"))
    ]
    return Status(spans, problem, runs, published, next_step)
