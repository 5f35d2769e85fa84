"""Freeze a synthetic workspace in the current format: `python -m tests.frozen.make`.

Run it once for each new format. A released format's folder is never made again.
"""

import json
import lzma
import shutil
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from scoring.demo import city, questionnaire, shelter
from scoring.store.schema import FORMAT_VERSION
from scoring.train import registry
from scoring.train.algorithms import ALGORITHMS
from tests.helpers import Space

FORGOTTEN_CLIENT = "1002"
# Each is as small as it can be while it still learns something.
_SETTINGS = {
    "random_forest": {"n_estimators": 3, "max_depth": 3},
    "extra_trees": {"n_estimators": 3, "max_depth": 3},
    "adaboost": {"n_estimators": 3},
    "xgboost": {"n_estimators": 5},
    "catboost": {"iterations": 5, "depth": 2},
}
_FEW = ["stay_days_?", "stay_days_183d"]


def summary(space, columns):
    """Each table's rows in a fixed order, as a count and a hash that no library can change."""
    with space.warehouse() as warehouse:
        tables = {
            table: warehouse.rows(f"select {', '.join(map(json.dumps, names))} from {table}")
            for table, names in columns.items()
        }
    return {
        table: [len(rows), sha256("".join(sorted(map(repr, rows))).encode()).hexdigest()[:16]]
        for table, rows in tables.items()
    }


def outputs(warehouse, model_id):
    model = registry.load(warehouse, model_id)
    output = model.output(model.sample.gather_every(len(model.sample) // 10))
    return [*output.tolist(), *model.scores(output).tolist()]


def fill(space, folder):
    settings = yaml.safe_load((space.root / "scoring.yml").read_text())
    kinds = [name for name in ALGORITHMS if name != "dummy"]
    for name in kinds:
        own = {"members": ["xgboost", "logistic"]} if name == "vote" else {}
        own |= {"settings": _SETTINGS[name]} if name in _SETTINGS else {}
        settings["presets"][f"small_{name}"] = {"algorithm": name, "only": _FEW, **own}
    settings["presets"]["small_form"] = {
        "algorithm": "xgboost",
        "settings": _SETTINGS["xgboost"],
        "impute": "knn",
        "select": {"anchored_rows": 0, "at_most": 4},
    }
    space.write("scoring.yml", yaml.safe_dump(settings, sort_keys=False))
    quick = {"explain": {"lime_samples": 1000}, "reasons": 2, "backtest": {"folds": 2}}
    space.set_task("chronic", candidates=["small_logistic"], flag={"capacity": 3}, **quick)
    space.set_task("alert_found", candidates=["logistic"], topics={"location_words": 2}, **quick)
    space.set_task("screening", candidates=["small_form"], **quick)

    space.score("load", "alerts", city.write_exports(folder, seed=1, alerts=300)["alerts"])
    space.score("load", "hifis", shelter.write_export(folder, seed=1, clients=200, years=3))
    intake, layout = questionnaire.write_questionnaire(folder, questionnaire.answers(300, seed=1))
    space.score("load", "survey", intake, "--layout", layout)
    space.score("forget", "hifis", FORGOTTEN_CLIENT)
    space.build()
    space.score("train", "--task=chronic")
    for name in ("baseline", *(f"small_{kind}" for kind in kinds)):
        space.score("train", "--task=chronic", f"--algorithm={name}")
    inputs = space.frame("from features.catalog where table_name = 'alerts' and role = 'input'")
    space.set_task("alert_found", without=sorted({*inputs["feature_group"]} - {"smoothed_rates"}))
    space.score("train", "--task=alert_found", "--algorithm=logistic")
    space.score("train", "--task=screening", "--algorithm=small_form")
    space.score("run", "--task=chronic", "--task=alert_found", "--task=screening")


def freeze(space, target):
    # A restore leaves the built tables behind, which are most of the file.
    space.score("backup", "backup.zip")
    space.score("restore", "backup.zip", "--force")
    with space.warehouse() as warehouse:
        columns = warehouse.frame(
            "select schema_name || '.' || table_name, list(column_name order by column_index) "
            "from duckdb_columns() where not internal group by all order by all"
        )
        models = warehouse.frame("select model_id from scored.models order by all").to_series()
        expected = {"outputs": {each: outputs(warehouse, each) for each in models}}
    expected["columns"] = dict(columns.rows())
    expected["tables"] = summary(space, expected["columns"])

    target.mkdir()
    packed = lzma.compress((space.root / "warehouse" / "porchlight.duckdb").read_bytes())
    (target / "porchlight.duckdb.xz").write_bytes(packed)
    (target / "expected.json").write_text(json.dumps(expected) + "\n")
    for name in ("scoring.yml", "warehouse/forgotten.json"):
        shutil.copy(space.root / name, target)


if __name__ == "__main__":
    if (target := Path(__file__).with_name(f"format_{FORMAT_VERSION}")).exists():
        raise SystemExit(f"{target} is frozen already.")
    with TemporaryDirectory() as temporary:
        space = Space.new(Path(temporary) / "workspace", timezone="Europe/London")
        fill(space, Path(temporary))
        freeze(space, target)
