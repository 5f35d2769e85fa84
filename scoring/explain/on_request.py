"""Explain one row of the current list again, with the model and cut-off of its run."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from scoring.errors import NotReadyError
from scoring.explain.anchors import Anchor, find_anchors
from scoring.explain.decision import Cutoff
from scoring.explain.reasons import Explanations, explain_with_lime, explain_with_shap
from scoring.explain.stored import Stored
from scoring.settings.tasks import Explainer, Task
from scoring.store.task_data import TaskData
from scoring.train import registry
from scoring.train.model import Model


@dataclass(frozen=True)
class Request:
    task: Task
    model: Model
    row: pl.DataFrame
    cutoff: Cutoff
    flagged: bool

    @classmethod
    def open(cls, data: TaskData, stored: Stored) -> Self:
        """Raises NotReadyError unless the stored score can be worked out again."""
        score, warehouse = stored.history[0], data.warehouse
        model_id = score["model_id"]
        if not stored.is_on_current_list:
            raise NotReadyError("it is no longer on the list")
        if not registry.describe(warehouse, model_id) or registry.upgraded_library(
            warehouse, model_id
        ):
            raise NotReadyError("its model can no longer be read; `score run` trains another")
        model = registry.load(warehouse, model_id, score["fold"])
        if problem := registry.unfit_reason(data, model_id, model):
            raise NotReadyError(f"its model is out of date: {problem}")
        row = model.prepare(data.cohort(model.columns, among=pl.Series([score["entity_id"]])))
        if row.is_empty() or not _is_unchanged(model, output := model.output(row)[0], stored):
            raise NotReadyError("its data has changed since the last `score run`")
        cutoff = _cutoff(data, model)
        output = stored.fits.get("shap", {}).get("output", output)
        is_tied = output == cutoff.output and score["rank"] is not None
        flagged = score["flagged"] if is_tied else output >= cutoff.output
        return cls(data.task, model, row, cutoff, flagged)

    def anchor(self, explainer: Explainer) -> Anchor:
        settings = self.task.explain.model_copy(update={"anchors": explainer})
        [anchor] = find_anchors(
            self.model, self.row, self.cutoff, flagged=[self.flagged], settings=settings
        )
        return anchor

    def shap(self) -> Explanations:
        output = self.model.output(self.row)
        return explain_with_shap(self.model, self.row, output, most=self.task.reasons)

    def lime(self, explainer: Explainer) -> Explanations:
        settings = self.task.explain.model_copy(update={"lime": explainer})
        output = self.model.output(self.row)
        return explain_with_lime(self.model, self.row, output, settings, most=self.task.reasons)


def _is_unchanged(model: Model, output: float, stored: Stored) -> bool:
    if fit := stored.fits.get("shap"):
        return bool(np.isclose(output, fit["output"], rtol=1e-9, atol=0))
    # A row that was left unexplained has only its score, and under a bare rule not even that.
    score = stored.history[0]["score"]
    return score is None or bool(np.isclose(model.scores(np.array([output]))[0], score, atol=0))


def _cutoff(data: TaskData, model: Model) -> Cutoff:
    """Where the current list is cut."""
    contest = data.warehouse.frame(
        """
        select output, flagged, score
        from scored.latest inner join scored.explanation_fits using (run_id, entity_id)
        where latest.task = $task and method = 'shap'
            and rank is not null and status in ('flagged', 'not_flagged')
        """,
        task=data.name,
    )
    score = data.warehouse.value(
        "select cutoff from scored.runs where task = $task and status = 'succeeded' "
        "order by started_at desc limit 1",
        task=data.name,
    )
    # A recall target's cut-off comes from held-out rows, and a capacity's from the list itself.
    if data.task.flag.recall or (score is not None and score not in contest["score"]):
        return Cutoff.at_score(model, score or 0)
    return Cutoff.of_list(contest["output"].to_numpy(), contest["flagged"].to_numpy())
