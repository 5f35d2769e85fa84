"""Every explanation of a list, as the rows of the scored tables."""

from collections.abc import Sequence

import polars as pl

from scoring.arrays import Booleans
from scoring.explain.anchors import find_anchors
from scoring.explain.decision import Cutoff
from scoring.explain.memory import Memory, Record
from scoring.explain.reasons import explain_with_lime, explain_with_shap
from scoring.settings.tasks import Task
from scoring.store.task_data import ENTITY
from scoring.train.model import Model

_ANCHOR_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("entity_id", "rule", "rule_sql", "status", "variant"), pl.String),
        **dict.fromkeys(("precision", "coverage"), pl.Float64),
        "flagged": pl.Boolean,
        "conditions": pl.Int32,
    }
)


def explanation_tables(
    task: Task,
    model: Model,
    rows: pl.DataFrame,
    *,
    flagged: Booleans,
    cutoff: Cutoff,
    memory: Memory | None = None,
) -> dict[str, pl.DataFrame]:
    """SHAP and LIME for all the prepared rows, and an anchor for each flagged one, by table."""
    if rows.is_empty():
        return {}
    settings, output, memory = task.explain, model.output(rows), memory or Memory()
    methods = [explain_with_shap(model, rows, output, most=task.reasons, memory=memory)]
    if settings.lime != "none":
        methods.append(
            explain_with_lime(model, rows, output, settings, most=task.reasons, memory=memory)
        )
    chosen = flagged & (settings.anchors != "none")

    def anchor_rows(new: pl.DataFrame) -> list[Record]:
        anchors = find_anchors(model, new, cutoff, settings=settings)
        return [
            {"entity_id": entity, **anchor.as_row(), "variant": settings.anchors}
            for entity, anchor in zip(new[ENTITY], anchors, strict=True)
        ]

    anchors = memory.records(f"anchors at {cutoff}", rows.filter(chosen), anchor_rows)
    return {
        "scored.explanations": _stack([each.reasons for each in methods]),
        "scored.explanation_fits": _stack([each.fits for each in methods]),
        "scored.global_explanations": _stack([each.overall for each in methods]),
        "scored.anchors": pl.DataFrame(anchors, _ANCHOR_COLUMNS),
    }


def _stack(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames, how="diagonal_relaxed")
