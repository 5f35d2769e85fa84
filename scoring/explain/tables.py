"""Every explanation of a list, as the rows of the scored tables."""

from collections.abc import Sequence

import polars as pl

from scoring.arrays import Booleans
from scoring.explain.anchors import Anchor, find_anchors
from scoring.explain.decision import Cutoff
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
    task: Task, model: Model, rows: pl.DataFrame, *, flagged: Booleans, cutoff: Cutoff
) -> dict[str, pl.DataFrame]:
    """SHAP and LIME for all the prepared rows, and an anchor for each flagged one, by table."""
    if rows.is_empty():
        return {}
    settings, output = task.explain, model.output(rows)
    methods = [explain_with_shap(model, rows, output, most=task.reasons)]
    if settings.lime != "none":
        methods.append(explain_with_lime(model, rows, output, settings, most=task.reasons))
    chosen = flagged & (settings.anchors != "none")
    anchors = find_anchors(model, rows.filter(chosen), cutoff, settings=settings)
    return {
        "scored.explanations": _stack([each.reasons for each in methods]),
        "scored.explanation_fits": _stack([each.fits for each in methods]),
        "scored.global_explanations": _stack([each.overall for each in methods]),
        "scored.anchors": _anchor_rows(rows[ENTITY].filter(chosen), anchors, settings.anchors),
    }


def _stack(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames, how="diagonal_relaxed")


def _anchor_rows(entities: pl.Series, anchors: Sequence[Anchor], variant: str) -> pl.DataFrame:
    rows = [
        {"entity_id": entity, **anchor.as_row(), "variant": variant}
        for entity, anchor in zip(entities, anchors, strict=True)
    ]
    return pl.DataFrame(rows, _ANCHOR_COLUMNS)
