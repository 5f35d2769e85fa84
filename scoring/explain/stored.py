"""What the scored tables hold about one person or alert."""

from dataclasses import dataclass
from typing import Any, Self

from scoring.errors import PorchlightError
from scoring.settings.workspace import Workspace
from scoring.store.audiences import Audience
from scoring.store.catalog import read_catalog
from scoring.store.warehouse import Warehouse

Row = dict[str, Any]


@dataclass(frozen=True)
class Stored:
    # Its scores with their runs, newest first. The other fields are of the newest.
    history: list[Row]
    is_on_current_list: bool
    reasons: list[Row]
    fits: dict[str, Row]
    anchor: Row | None

    @classmethod
    def read(cls, workspace: Workspace, warehouse: Warehouse, task: str, entity_id: str) -> Self:
        history = warehouse.rows(
            """
            select
                -- A score may stand for many nights while the list around it changes.
                scores.* exclude (status) replace (coalesce(latest.rank, scores.rank) as rank),
                scores.status as row_status,
                runs.cutoff, runs.status, runs.is_demo, runs.is_stale,
                latest.task is not null as is_current,
                if(
                    is_current,
                    (select count(rank) from scored.latest as peers where peers.task = $task),
                    (select count(rank) from scored.scores as own where own.run_id = runs.run_id)
                ) as ranked
            from scored.scores inner join scored.runs using (run_id)
            left join scored.latest using (run_id, entity_id)
            where scores.task = $task and entity_id = $entity_id
            order by is_current desc, scores.as_of desc
            """,
            task=task,
            entity_id=entity_id,
        )
        if not history:
            if not warehouse.rows("from scored.scores where task = $task limit 1", task=task):
                raise PorchlightError(f"{task} has no scores yet. `score run` makes them.")
            raise PorchlightError(
                f"{task} has never scored '{entity_id}'. Give the id as scored.latest has it."
            )
        settings, catalog = workspace.settings, read_catalog(warehouse)
        audience = Audience(settings.tasks[task].audience, settings, catalog, sees_all_answers=True)

        def as_published(name: str) -> list[Row]:
            """So that a column which has been made private since the run is not quoted."""
            if name not in catalog:
                return []
            return warehouse.rows(
                f"from ({audience.query(catalog[name], source=name)}) "
                "where run_id = $run_id and entity_id = $entity_id",
                run_id=history[0]["run_id"],
                entity_id=entity_id,
            )

        return cls(
            history,
            is_on_current_list=history[0]["is_current"],
            reasons=sorted(as_published("scored.explanations"), key=lambda row: row["position"]),
            fits={row["method"]: row for row in as_published("scored.explanation_fits")},
            anchor=next(iter(as_published("scored.anchors")), None),
        )
