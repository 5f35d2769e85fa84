"""Time every command that users call, on synthetic exports of every source.

    python benchmarks/commands.py [--size small|papers|tenfold] [--keep DIR]

A lime row is one explanation by the `lime` package, timed here: it lets machines be compared.
Each task trains its first candidate, and is backtested on two folds.
"""

import argparse
import json
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import synthetic
import yaml
from measuring import apart, measure, record

# Clients, alerts and respondents.
SIZES = {
    "small": (650, 5000, 350),
    "papers": (6500, 281_000, 350),
    "tenfold": (65_000, 2_810_000, 3500),
}
QUESTIONS, HOURS, HOURLY_ALERTS, SLOWEST_MODELS = 900, 3, 50, 8
HOURLY = "score load alerts hour_{}.csv && score run --build -t alert_found -t alert_referral"
STEPS = {
    "Load HIFIS": "score load hifis hifis.csv --through 2024-12-30",
    "Load alerts": "score load alerts alerts.csv",
    "Load weather": "score load weather weather.csv",
    "Load a survey": "score load survey intake.csv --layout intake.yml",
    "First build": "dbt build",
    "Backtest": "score backtest",
    "Train": None,
    "First run": "score run",
    "Load the next day": "score load hifis hifis.csv && score load alerts day.csv",
    "A night without training": "dbt build && score run",
    **{f"Hour {hour + 1}, with 50 more alerts": HOURLY.format(hour) for hour in range(HOURS)},
    "Explain": "score explain alert_found {last_alert}",
    "Publish": "score publish",
    "Report": "score report",
    "Export": "score export chronic",
    "Check one day": "score check --days 1",
    "Status": "score status",
    "Help": "score --help",
    "Import typer and duckdb": "python -c 'import typer, duckdb'",
}


def lime_row() -> float:
    """Seconds for a 100-tree XGBoost model with 200 features, and 40,000 samples."""
    import numpy as np
    from lime.lime_tabular import LimeTabularExplainer
    from xgboost import XGBClassifier

    rows = np.random.default_rng(0).normal(size=(5000, 200))
    model = XGBClassifier(n_estimators=100).fit(
        rows, rows[:, :20].sum(axis=1) + rows[:, 20] ** 2 > 1
    )
    explainer = LimeTabularExplainer(rows, random_state=0)
    seconds = []
    for row in rows[:3]:
        started = time.perf_counter()
        explainer.explain_instance(row, model.predict_proba, num_samples=40_000)
        seconds.append(time.perf_counter() - started)
    return float(np.median(seconds))


def keep_first_candidates(folder: Path) -> str:
    """Returns the commands that train them."""
    settings = yaml.safe_load((folder / "scoring.yml").read_text())
    for task in settings["tasks"].values():
        task["candidates"] = task["candidates"][:1]
        task["backtest"] = task.get("backtest", {}) | {"folds": 2}
    (folder / "scoring.yml").write_text(yaml.safe_dump(settings, sort_keys=False))
    return " && ".join(
        f"score train -t {name} --algorithm {task['candidates'][0]}"
        for name, task in settings["tasks"].items()
    )


def slowest_models(folder: Path) -> list[tuple[str, float]]:
    nodes = json.loads((folder / "target/run_results.json").read_bytes())["results"]
    seconds = [(node["unique_id"].split(".")[2], node["execution_time"]) for node in nodes]
    return sorted(seconds, key=lambda each: -each[1])[:SLOWEST_MODELS]


def time_commands(folder: Path, size: str, skipped: list[str]) -> None:
    clients, alerts, respondents = SIZES[size]
    unit = apart(lime_row)
    measure("score init .", folder)
    apart(synthetic.write_shelter, folder, clients)
    apart(partial(synthetic.write_alerts, hours=HOURS, hourly=HOURLY_ALERTS), folder, alerts)
    apart(synthetic.write_survey, folder, respondents, QUESTIONS)
    steps = STEPS | {"Train": keep_first_candidates(folder)}
    if size == "small":
        steps["The demo"] = "score demo"
        measure("score init demo", folder)

    rows = []
    for step, command in steps.items():
        if step not in skipped:
            place = folder / "demo" if step == "The demo" else folder
            cost = measure(command.format(last_alert=alerts - 1), place)
            rows.append((step, *cost, cost.elapsed_s / unit))
            print(f"{step}: {cost.elapsed_s:.1f} s, {cost.cpu_s:.1f} of CPU", file=sys.stderr)
    record(
        f"{clients:,} clients, {alerts:,} alerts and a survey of {respondents:,} by {QUESTIONS}. "
        f"A lime row took {unit:.2f} s.",
        ["Step", "CPU s", "Elapsed s", "Peak MB", "Lime rows"],
        rows,
    )
    record("The last build's slowest nodes", ["Node", "Elapsed s"], slowest_models(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="small")
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is left behind")
    parser.add_argument("--skip", nargs="*", default=[], metavar="STEP")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        time_commands(folder, options.size, options.skip)


if __name__ == "__main__":
    main()
