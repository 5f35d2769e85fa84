"""Time LIME, Anchors and SHAP beside the libraries, on the same models and rows.

    python benchmarks/explanations.py [WORKSPACE ...]

Without built workspaces it makes the demo, and one of the public data in PORCHLIGHT_TEST_DATA.
Times are CPU seconds on one thread. Ours include set-up; imports and compiling count for neither.
"""

import argparse
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import shap
from anchor.anchor_base import AnchorBaseBeam
from anchor_check import independent_precision
from explanation_cases import TASKS, Case, make_workspaces
from measuring import record

from scoring.explain.anchors import find_anchors
from scoring.explain.decision import Cutoff
from scoring.explain.packages import PackageLime
from scoring.explain.reasons import explain_with_lime, explain_with_shap
from scoring.explain.shap_values import shap_explainer
from scoring.explain.tables import explanation_tables
from scoring.explain.variables import Bins, Mixer
from scoring.settings.tasks import Explain
from scoring.store.task_data import ELIGIBLE
from scoring.train import ranking
from scoring.train.algorithms import Network

# The screening paper gives Anchors an XGBoost model of the 27 features that SHAP ranks highest.
PAPER_FEATURES = 27
REASONS = 10
LIME_RUNS = 5


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


@contextmanager
def stopped_after(seconds):
    """`anchor-exp` can take minutes on one row, so it is stopped at a call of the model."""
    deadline, output = time.process_time() + seconds, Mixer.output

    def output_in_time(mixer, matrix):
        if time.process_time() > deadline:
            raise TimeoutError
        return output(mixer, matrix)

    with patch.object(Mixer, "output", output_in_time), suppress(TimeoutError):
        yield


def listed(weights):
    return weights * (np.abs(weights) >= np.sort(np.abs(weights))[-REASONS:][0])


def lime_errors(weights, average):
    """Of the whole list, where a swap at tenth place counts in full, and of its weights alone."""
    references = (listed(average), average * (weights != 0))
    return [np.linalg.norm(weights - each) / np.linalg.norm(each) for each in references]


def lime_figures(case, model, options):
    rows = case.rows(model, options.rows)
    output = model.output(rows)
    explain_with_lime(model, rows[:1], output[:1], Explain(lime_samples=1000), most=REASONS)
    ours, seconds = timed(explain_with_lime, model, rows, output, Explain(), most=REASONS)

    bins = Bins(Mixer(model))
    packages = [PackageLime(bins, samples=40_000, seed=seed + 1) for seed in range(LIME_RUNS)]
    times, errors = [], []
    for index in np.random.default_rng(options.seed).permutation(len(rows)).tolist():
        # A longer list costs lime little more, and gives a reference for whatever either one lists.
        runs, spent = zip(
            *(timed(each.explain, rows[index], most=5 * REASONS) for each in packages), strict=True
        )
        times += spent
        own = dict(ours.reasons.filter(entity_id=str(index))["feature", "weight"].rows())
        weights = np.array([own.get(name, 0) for name in model.feature_names])
        runs = np.concatenate([run.weights for run in runs])
        # Each run, and ours, against the average of the other runs.
        for left_out, run in enumerate(runs):
            average = np.delete(runs, left_out, axis=0).mean(axis=0)
            errors.append([lime_errors(each, average) for each in (weights, listed(run))])
        if sum(times) > options.lime_seconds:
            break
    of_list, of_weights = np.mean(errors, axis=0).T
    return {
        "LIME": case.label(model),
        f"Ours, {len(rows):,} rows": f"{seconds:.2f} s",
        "lime, a row": f"{np.mean(times):.2f} s",
        "Faster (500x)": f"{np.mean(times) * len(rows) / seconds:,.0f}x",
        "Rows compared": len(times) // LIME_RUNS,
        "List's error, ours / one run": " / ".join(f"{each:.1%}" for each in of_list),
        "Weights' error": " / ".join(f"{each:.1%}" for each in of_weights),
    }


def package_anchors(model, rows, cutoff, seconds):
    """Its rules, the seconds of its search alone, and its own estimates of their precision."""
    anchors, times, claims, search = [], [], [], AnchorBaseBeam.anchor_beam

    def noted_search(*arguments, **options):
        found, took = timed(search, *arguments, **options)
        times.append(took)
        claims.append([found["all_precision"], *found["precision"]][-1])
        return found

    with patch.object(AnchorBaseBeam, "anchor_beam", noted_search), stopped_after(seconds):
        for index in range(len(rows)):
            anchors += find_anchors(model, rows[index], cutoff, settings=Explain(anchors="package"))
    return anchors, times[: len(anchors)], claims[: len(anchors)]


def anchor_figures(case, model, options):
    rows = model.prepare(case.cohort)
    output, eligible = model.output(rows), rows[ELIGIBLE].to_numpy()
    flagged = ranking.flag(case.task.flag, ranking.rank(output, eligible), output, 0)
    cutoff = Cutoff.of_list(output[eligible], flagged[eligible])
    rows = rows.filter(flagged).sample(fraction=1, shuffle=True, seed=options.seed)
    find_anchors(model, rows[:10], cutoff)
    ours, seconds = timed(find_anchors, model, rows, cutoff)
    theirs, times, claims = package_anchors(model, rows, cutoff, options.seconds)
    each, over = (np.mean(times), "") if theirs else (options.seconds, "over ")

    measured = {anchor.rule_sql: anchor for anchor in (*ours[: len(theirs)], *theirs)} | {
        anchor.rule_sql: anchor for anchor in ours if anchor.is_met
    }
    precision = {sql: independent_precision(model, a, cutoff) for sql, a in measured.items()}
    met = [precision[anchor.rule_sql] for anchor in ours if anchor.is_met]

    def quality(anchors):
        precisions = np.array([precision[anchor.rule_sql] for anchor in anchors])
        coverage = np.mean([anchor.coverage for anchor in anchors])
        return f"{(precisions >= 0.95).sum()}", f"{precisions.mean():.2f}", f"{coverage:.3f}"

    pairs = zip(quality(ours[: len(theirs)]), quality(theirs), strict=True) if theirs else [()] * 3
    return {
        "Anchors (ours / theirs)": case.label(model),
        "Met": f"{len(met)} of {len(rows)}",
        "Worst met (0.93)": f"{min(met):.3f}" if met else "",
        "Seconds a row": f"{seconds / len(rows):.3f} / {over}{each:.1f}",
        "Faster (30x)": f"{over}{each * len(rows) / seconds:,.0f}x",
        "Rows compared": len(theirs),
        **dict(zip(["Reach 0.95", "Precision", "Coverage"], map(" / ".join, pairs), strict=True)),
        "Its own estimate": f"{np.mean(claims):.2f}" if theirs else "",
    }


def shap_directly(model, rows):
    encoder, estimator = model.predictor.encoder, model.predictor.estimator
    matrix = encoder.encode(rows)
    if not isinstance(estimator, Network):
        return shap.TreeExplainer(estimator.model).shap_values(matrix, check_additivity=False)
    explainer = shap.PermutationExplainer(estimator.output, encoder.encode(model.sample[:20]))
    return explainer(matrix, max_evals=2 * matrix.shape[1] + 1, silent=True)


def shap_figures(case, model, count):
    rows = case.rows(model, count)
    output = model.output(rows)
    shap_directly(model, rows[:2])
    shap_explainer(model).weights(rows[:2])
    direct = timed(shap_directly, model, rows)[1]
    ours = timed(lambda: shap_explainer(model).weights(rows))[1]
    whole = timed(explain_with_shap, model, rows, output, most=REASONS)[1]
    return {
        "SHAP": case.label(model),
        "Rows": f"{count:,}",
        "Ours": f"{ours:.2f} s",
        "shap": f"{direct:.2f} s",
        "Ratio (1.2x)": f"{ours / direct:.2f}x",
        "With the tables' wording": f"{whole / direct:.2f}x",
    }


def compare(root, task, options):
    case = Case(root, task, options.seed)
    model = case.fit(TASKS[task])
    sizes = np.abs(shap_explainer(model).weights(model.sample[:200])).mean(axis=0)
    strongest = [model.feature_names[at] for at in np.argsort(-sizes)[:PAPER_FEATURES]]
    return [
        lime_figures(case, model, options),
        anchor_figures(case, model, options),
        anchor_figures(case, case.fit("xgboost", only=strongest), options),
        shap_figures(case, model, options.rows // (1 if task == "chronic" else 5)),
    ]


def compare_network(root, options):
    case = Case(root, "chronic", options.seed)
    # The weights do not change the time, so training is cut short.
    model = case.fit("rnn_mlp", settings=Network.defaults | {"max_epochs": 3})
    return [shap_figures(case, model, options.rows // 10)]


def measure_memory(root, options):
    """Of a process that reads the widest feature table, trains and explains."""
    case = Case(root, "alert_found", options.seed)
    model = case.fit("xgboost")
    rows = case.rows(model, 20 * options.rows)
    output = model.output(rows)
    flagged = ranking.rank(output, np.ones(len(rows), dtype=bool)) <= 100
    cutoff = Cutoff.of_list(output, flagged)
    _, seconds = timed(explanation_tables, case.task, model, rows, flagged=flagged, cutoff=cutoff)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    figures = {"Rows": f"{len(rows):,}", "Anchors": 100, "Time": f"{seconds:.0f} s"}
    return [{"All three": case.label(model), **figures, "Peak (2 GB)": f"{peak / 1e9:.2f} GB"}]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workspaces", nargs="*", type=Path, help="built, with alerts and shelters")
    parser.add_argument("--rows", type=int, default=5000, help="for LIME; memory takes 20 times it")
    parser.add_argument("--seconds", type=float, default=25, help="for anchor-exp on each model")
    parser.add_argument("--lime-seconds", type=float, default=45, help="for lime on each model")
    parser.add_argument("--seed", type=int, default=9041, help="the search was tuned on seed 0")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", POLARS_MAX_THREADS="1")

    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(options.jobs, max_tasks_per_child=1) as pool,
    ):
        roots = options.workspaces or make_workspaces(Path(folder))
        jobs = [pool.submit(measure_memory, roots[-1], options)]
        jobs += [pool.submit(compare, root, task, options) for task in TASKS for root in roots]
        jobs += [pool.submit(compare_network, roots[0], options)]
        tables = {}
        for job in [*jobs[1:], jobs[0]]:
            for figures in job.result():
                tables.setdefault(tuple(figures), []).append(list(figures.values()))
    for headers, rows in tables.items():
        record(headers[0], ["Model and features", *headers[1:]], rows)


if __name__ == "__main__":
    main()
