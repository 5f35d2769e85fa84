"""The model registry: trained models, and which of them each task uses."""

import hashlib
import json
from dataclasses import dataclass
from datetime import date
from importlib.metadata import distributions, version
from itertools import islice
from typing import Any

import polars as pl

from scoring.errors import PorchlightError, suggest
from scoring.store.model_records import MODEL_RECORDS, record_columns, record_results
from scoring.store.project import dbt_variables
from scoring.store.task_data import LABEL, TaskData
from scoring.store.warehouse import Warehouse, utc_now
from scoring.train.candidates import Candidate
from scoring.train.inputs import may_read
from scoring.train.model import Learned, Model

# The settings that shape what is learned. Changing any other needs no new model.
_LEARNING_SETTINGS = {"features", "labels", "keys", "eligible", "baseline", "select_by"}
_LEARNING_SETTINGS |= {"candidates", "topics", "seed", "history", "max_history_rows", "not_leaks"}

_RECORDED_LIBRARIES = (
    *("porchlight", "numpy", "polars", "scikit-learn", "skops"),
    *("xgboost", "catboost", "tensorflow", "keras"),
)


@dataclass(frozen=True)
class Promotion:
    model_id: str
    promoted_on: date
    history_from: date
    task_fingerprint: str


@dataclass(frozen=True)
class CrossFit:
    """What comes with the model of a task whose training rows are also scored."""

    models: dict[str, Model]  # by fold
    members: pl.DataFrame  # entity_id, fold
    performance: pl.DataFrame  # rows of scored.short_form_performance


def register(
    data: TaskData, model: Model, rows: pl.DataFrame, *, reason: str, folds: CrossFit | None = None
) -> str:
    """Store a model and return its id. The same model on the same rows is stored once."""
    settings = model.candidate.model_dump_json(exclude_defaults=True)
    data_fingerprint = _digest(rows.hash_rows().to_numpy().tobytes())
    versions = json.dumps(_library_versions(), sort_keys=True)
    identity = _digest(
        json.dumps([settings, data_fingerprint, versions, task_fingerprint(data)]).encode()
    )
    model_id = f"{data.name}-{data.as_of:%Y%m%d}-{identity[:8]}"
    if describe(data.warehouse, model_id) is None:
        data.warehouse.insert_row(
            "scored.models",
            model_id=model_id,
            task=data.name,
            algorithm=model.candidate.name,
            settings=settings,
            seed=model.seed,
            trained_for=data.as_of,
            trained_at=utc_now(),
            training_rows=rows[LABEL].count(),
            training_positives=int(rows[LABEL].sum()),
            sample_share=data.sample.share,
            data_fingerprint=data_fingerprint,
            versions=versions,
            reason=reason,
            is_current=False,
        )
        _store_files(data.warehouse, model_id, model.to_files())
        if folds:
            performance = json.dumps(folds.performance.to_dicts()).encode()
            _store_files(data.warehouse, model_id, {"performance": performance})
            for fold, each in folds.models.items():
                _store_files(data.warehouse, model_id, each.to_files(), fold)
            data.warehouse.insert(
                "meta.fold_members", folds.members, task=data.name, model_id=model_id
            )
        _record_for_card(data, model_id, model)
    return model_id


def _record_for_card(data: TaskData, model_id: str, model: Model) -> None:
    columns = list(data.features.columns.values())
    record_columns(data.warehouse, data.name, model_id, columns=columns, used=model.columns)
    record_results(data.warehouse, model_id)
    if isinstance(model.predictor, Learned):
        losses = pl.DataFrame(
            model.predictor.estimator.losses, ["training_loss", "validation_loss"], orient="row"
        )
        curves = losses.with_row_index("epoch", offset=1)
        data.warehouse.insert("scored.training_curves", curves, task=data.name, model_id=model_id)


def _store_files(
    warehouse: Warehouse, model_id: str, files: dict[str, bytes], fold: str | None = None
) -> None:
    for name, content in files.items():
        warehouse.insert_row(
            "meta.model_files", model_id=model_id, fold=fold, name=name, content=content
        )


def copy_model(model_id: str, *, source: Warehouse, target: Warehouse) -> None:
    """Register another warehouse's model, without promoting it."""
    if describe(target, model_id) is None:
        with target.transaction():
            target.insert_row("scored.models", **find(source, model_id) | {"is_current": False})
            for table in ("meta.model_files", *MODEL_RECORDS):
                target.insert(
                    table, source.frame(f"from {table} where model_id = $id", id=model_id)
                )


def describe(warehouse: Warehouse, model_id: str) -> dict[str, Any] | None:
    """The model's row of scored.models."""
    rows = warehouse.rows("from scored.models where model_id = $model_id", model_id=model_id)
    return rows[0] if rows else None


def find(warehouse: Warehouse, model_id: str) -> dict[str, Any]:
    if found := describe(warehouse, model_id):
        return found
    hint = suggest(model_id, warehouse.frame("select model_id from scored.models").to_series())
    raise PorchlightError(f"There is no model '{model_id}'. {hint}")


def recorded_candidate(warehouse: Warehouse, model_id: str) -> Candidate:
    return Candidate.model_validate_json(find(warehouse, model_id)["settings"])


def upgraded_library(warehouse: Warehouse, model_id: str) -> str | None:
    """A library that has changed since training and cannot read its older models, if any."""
    trained_with = json.loads(find(warehouse, model_id)["versions"])
    libraries = sorted(recorded_candidate(warehouse, model_id).libraries)
    return next((name for name in libraries if trained_with.get(name) != version(name)), None)


def load(warehouse: Warehouse, model_id: str, fold: str | None = None) -> Model:
    """The model or, given a row's fold in scored.scores, its twin that never saw that row."""
    files = warehouse.rows(
        "from meta.model_files where model_id = $id and fold is not distinct from $fold::varchar",
        id=model_id,
        fold=fold,
    )
    return Model.from_files({file["name"]: file["content"] for file in files})


def performance(warehouse: Warehouse, model_id: str) -> pl.DataFrame:
    """The model's rows of scored.short_form_performance."""
    stored = warehouse.value(
        "select content from meta.model_files where model_id = $id and name = 'performance'",
        id=model_id,
    )
    return pl.DataFrame(json.loads(stored or "[]"), infer_schema_length=None)


def unfit_reason(data: TaskData, model_id: str, model: Model) -> str | None:
    """Why a stored model may not score the task as it now stands, or None if it may."""
    if find(data.warehouse, model_id)["trained_for"] > data.as_of:
        return "it has seen labels from after the data's last day"
    for name in model.columns:
        column = data.features.columns.get(name)
        by_rule = model.candidate.rule is not None
        if not column or not (name in data.task.topics or may_read(data, column, by_rule=by_rule)):
            return f"it reads {name}, which is no longer an input"
    return None


def promotions(warehouse: Warehouse, task: str) -> list[Promotion]:
    """The models that the task has used, newest first."""
    rows = warehouse.rows(
        "select * exclude (task, position) from meta.promotions "
        "where task = $task order by position desc",
        task=task,
    )
    return [Promotion(**row) for row in rows]


def promote(data: TaskData, model_id: str, *, replacing: int = 0) -> None:
    """Make a model the task's current one, in place of its latest `replacing` promotions."""
    kept = promotions(data.warehouse, data.name)[replacing:]
    if kept and kept[0].model_id == model_id:
        kept = kept[1:]
    data.warehouse.execute(
        "delete from meta.promotions where task = $task and position > $kept",
        task=data.name,
        kept=len(kept),
    )
    data.warehouse.insert_row(
        "meta.promotions",
        task=data.name,
        position=len(kept) + 1,
        model_id=model_id,
        promoted_on=data.as_of,
        history_from=data.from_on,
        task_fingerprint=task_fingerprint(data),
    )
    data.warehouse.execute(
        "update scored.models set is_current = (model_id = $model_id) where task = $task",
        model_id=model_id,
        task=data.name,
    )


def task_fingerprint(data: TaskData) -> str:
    """Changes with the task's settings, its inputs, or the SQL behind its features and labels."""
    definition = [
        data.task.model_dump(include=_LEARNING_SETTINGS),
        {name: preset.model_dump() for name, preset in data.workspace.settings.presets.items()},
        [(column.name, column.data_type, column.group) for column in data.inputs],
        [data.features.sql_fingerprint, data.labels.sql_fingerprint],
        dbt_variables(data.workspace.root),
        # Without a time, days say nothing of whether there is more to learn.
        None if data.task.keys.time else data.labelled_fingerprint,
    ]
    return _digest(json.dumps(definition, sort_keys=True, default=str).encode())


def _library_versions() -> dict[str, str]:
    """XGBoost and TensorFlow may be installed as their builds for CPUs."""
    return {
        name: each.version
        for name in _RECORDED_LIBRARIES
        for package in (name, f"{name}-cpu")
        for each in islice(distributions(name=package), 1)
    }


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
