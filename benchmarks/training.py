"""Time training and backtests beside bare library fits of the same estimators and matrices.

    python benchmarks/training.py [WORKSPACE]

Ours is the whole job: reading rows, topics, encoding, fits, calibration, metrics and storing.
Each model is fitted twice, first without the later rows that calibrate it. So one ratio is to
all the fits that we make, and the other to the final fits alone, which counts that first fit as
our overhead. The network is fitted once. Imports count for neither side, and topics count
as our overhead.
"""

import argparse
import shutil
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import polars as pl
import synthetic
from measuring import measure, record
from sklearn.base import clone
from xgboost import XGBClassifier

from scoring.evaluate.folds import Period
from scoring.evaluate.selection import Choice
from scoring.run.comparing import compare
from scoring.run.tasks import open_built
from scoring.run.training import train
from scoring.settings.workspace import Workspace
from scoring.train import fitting
from scoring.train.algorithms import Network, network_training
from scoring.train.algorithms.boosting import XGBoost
from scoring.train.algorithms.scikit import Linear, RandomForest
from scoring.train.candidates import task_candidates
from scoring.train.inputs import needed_columns
from scoring.train.learning import learn
from scoring.train.topics import Topics

CLIENTS, ALERTS, FOLDS, EPOCHS = 2000, 20_000, 2, 10
TASKS = ("chronic", "alert_found")


def timed(function, *arguments):
    """Elapsed and CPU seconds."""
    start = np.array([time.perf_counter(), time.process_time()])
    function(*arguments)
    return np.array([time.perf_counter(), time.process_time()]) - start


def bare_fit(estimator, matrix, labels, held_out):
    """The seconds that the library alone takes, on rows that are ready for it."""
    rows, own = matrix[~held_out], labels[~held_out]
    if isinstance(estimator, Network):
        later = estimator.inputs(matrix[held_out]), labels[held_out]
        return timed(keras_fit, estimator, estimator.inputs(rows), own, later)
    if isinstance(estimator, XGBoost):
        model = XGBClassifier(**estimator.settings, random_state=estimator.seed)
    else:
        model = clone(estimator.pipeline)
    if isinstance(estimator, Linear):
        rows = rows.astype(float)
    if isinstance(estimator, RandomForest):
        model[-1].set_params(n_jobs=-1)
    return timed(model.fit, rows, own)


def keras_fit(network, inputs, labels, later):
    settings, rate = network.settings, labels.mean()
    model = network_training.build_network(inputs, settings, base_rate=rate)
    model.compile(
        network_training.keras.optimizers.Adam(settings["learning_rate"]),
        network_training.loss_function(settings, base_rate=rate),
    )
    size, epochs = settings["batch_size"], len(network.losses)
    later = later[0], later[1][:, None]
    model.fit(inputs, labels[:, None], size, epochs, verbose=0, validation_data=later)


def figures(job, *arguments):
    """Run one of our jobs, and then each fit that it made again with the library alone."""
    fits = []

    def noting(candidate, slots, matrix, labels, *, held_out, seed):
        learned = learn(candidate, slots, matrix, labels, held_out=held_out, seed=seed)
        fits.append((learned.estimator, matrix, labels, held_out))
        return learned

    with patch.object(fitting, "learn", noting):
        ours = timed(job, *arguments)
    seconds = np.array([bare_fit(*each) for each in fits])
    is_final = [isinstance(each, Network) or not held_out.any() for each, *_, held_out in fits]
    bare, final = seconds.sum(axis=0), seconds[is_final].sum(axis=0)
    rows, columns = max(matrix.shape for _, matrix, *_ in fits)
    return f"{rows:,} by {columns}", ours[0], bare[0], *(ours / bare), ours[0] / final[0]


def backtest(data, candidates):
    compare(data, data.history(needed_columns(data, candidates)), candidates, Period())


def shortened(candidate):
    """Keras's own loop would take minutes over all the epochs."""
    if candidate.algorithm != "rnn_mlp":
        return candidate
    return candidate.model_copy(update={"settings": candidate.settings | {"max_epochs": EPOCHS}})


def make_workspace(folder):
    folder.mkdir()
    measure("score init .", folder)
    synthetic.write_shelter(folder, CLIENTS)
    synthetic.write_alerts(folder, ALERTS, hours=0, hourly=1)
    loads = (f"score load {each} {each}.csv" for each in ("hifis", "alerts", "weather"))
    measure(" && ".join([*loads, "dbt build"]), folder)


def time_task(data):
    folds = data.task.backtest.model_copy(update={"folds": FOLDS})
    data = replace(data, task=data.task.model_copy(update={"backtest": folds}))
    candidates = list(map(shortened, task_candidates(data)))
    for each in candidates[1:]:
        choice = Choice(each, "it is being timed")
        yield f"Train {data.name}, {each.name}", *figures(train, data, choice)
    yield f"Backtest {data.name}, all of those", *figures(backtest, data, candidates)


def warm_up():
    """Imports and compiling, which a process pays for once whatever it trains."""
    import skops.io  # noqa: F401

    Topics.fit(pl.Series([["a"], ["b"]] * 50), count=2, seed=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workspace", nargs="?", type=Path, help="built, with alerts and shelters")
    options = parser.parse_args()
    warm_up()

    with TemporaryDirectory() as temporary:
        folder = Path(temporary, "workspace")
        if options.workspace:
            shutil.copytree(options.workspace, folder)
        else:
            make_workspace(folder)
        with open_built(Workspace.at(folder)) as built:
            rows = [row for name in TASKS for row in time_task(built.task(name))]
    record(
        f"Training, and backtests of {FOLDS} folds. The target is 1.3 times the bare fits.",
        ["Job", "Matrix", "Ours, s", "Bare, s", "Over all fits", "In CPU", "Over final fits"],
        rows,
    )


if __name__ == "__main__":
    main()
