"""The workspaces, rows and models on which explanations.py measures."""

import os
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import measure

from scoring.run.tasks import open_built
from scoring.settings.workspace import Workspace
from scoring.store.task_data import ENTITY, LABEL
from scoring.train.candidates import task_candidates
from scoring.train.fitting import Fitter
from scoring.train.inputs import needed_columns

TASKS = {"chronic": "xgboost", "alert_found": "found_forest"}
TRAINING_ROWS = 20_000


class Case:
    """One task's rows, from a copy of its workspace."""

    def __init__(self, root, task, seed):
        with TemporaryDirectory() as folder:
            copy = shutil.copytree(root, Path(folder) / "copy")
            with open_built(Workspace.at(copy)) as built:
                data = built.task(task)
                data = replace(data, task=data.task.model_copy(update={"seed": seed}))
                names = [TASKS[task], "xgboost", "rnn_mlp"]
                self.candidates = {each.name: each for each in task_candidates(data, names)}
                columns = needed_columns(data, list(self.candidates.values()))
                self.history, self.cohort = data.history(columns), data.cohort(columns)
                self.name = f"{'demo' if data.is_demo else 'real'} {task}"
                self.fitter = Fitter(data, self.history.drop_nulls(LABEL).tail(TRAINING_ROWS))
        self.task = data.task

    def fit(self, name, **changes):
        return self.fitter.fit(self.candidates[name].model_copy(update=changes))

    def rows(self, model, count):
        """The newest rows, repeated where there are too few."""
        rows = model.prepare(self.history.tail(count))
        return rows[np.resize(np.arange(len(rows)), count)].with_columns(
            **{ENTITY: np.arange(count).astype(str)}
        )

    def label(self, model):
        return f"{self.name}, {model.candidate.name} on {len(model.features)}"


def make_workspace(root, *commands):
    measure(shlex.join(["score", "init", str(root)]), root.parent)
    for command in commands:
        measure(shlex.join(map(str, command)), root)
    return root


def make_workspaces(folder):
    plans = [(folder / "demo", ["score", "demo"])]
    if public := os.environ.get("PORCHLIGHT_TEST_DATA"):
        alerts, hmis = (
            Path(public, name).resolve() for name in ("alerts/nyc_2016", "hmis/sample_fy2026.zip")
        )
        load_alerts = ["score", "load", "alerts", f"{alerts}.csv", "--layout", f"{alerts}.yml"]
        load_hmis = ["score", "load", "hmis", hmis]
        plans.insert(0, (folder / "real", load_alerts, load_hmis, ["dbt", "build"]))
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda plan: make_workspace(*plan), plans))
