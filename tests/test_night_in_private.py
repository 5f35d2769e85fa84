"""One whole night, on files full of personal details and awkward text, with the network watched."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass

import polars as pl
import pytest
import yaml

from scoring.demo import city, questionnaire, shelter
from scoring.store.warehouse import literal, quote
from tests.helpers import BIN, Space
from tests.hmis_export import FILES, write_hmis
from tests.traces import cells_holding, files_holding

NAME, IDENTITY_NUMBER, PHONE = "Quillfeather", "078-05-1120", "07700 900123"
NUMBERS = f"{IDENTITY_NUMBER}, tel {PHONE}"
DETAILS = f"Ask for {NAME}, {NUMBERS}"
AWKWARD_VALUES = ["'; drop table raw.alerts; --", '{{ 1 / 0 }} {% if %} "$x" \\', "<b>é名</b> %s"]
AWKWARD_COLUMNS = {
    '"; drop table raw.loads; --': "provider",
    "{{ 1 / 0 }} {0} $as_of it's": "[provider]",
    "^.*$": "latitude",
    "*": "longitude",
    "名 É.x [1]": "channel = 'web'",
}
# Python runs this as it starts, in dbt's process too.
WATCHER = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo"):
        with open(os.environ["NETWORK_LOG"], "a") as log:
            print(event, "AF_INET", file=log)

sys.addaudithook(watch)
"""


@dataclass
class Night:
    space: Space
    printed: str
    network_calls: list[str]


def watched(command, cwd, folder):
    """What it printed, and its uses of the network. strace, where installed, sees C code's too."""
    (folder / "sitecustomize.py").write_text(WATCHER)
    logs = [folder / "python.log", folder / "system.log"]
    if strace := shutil.which("strace"):
        calls = "trace=connect,sendto,sendmsg,sendmmsg,listen"
        command = [strace, "-f", "--seccomp-bpf", "-e", calls, "-o", logs[1], *command]
    settings = {"PYTHONPATH": str(folder), "NETWORK_LOG": str(logs[0])}
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | settings, capture_output=True, text=True, umask=0o022
    )
    assert done.returncode == 0, done.stdout + done.stderr
    lines = [line for log in logs if log.exists() for line in log.read_text().splitlines()]
    return done.stdout + done.stderr, [line for line in lines if "AF_INET" in line]


def plant(path, *, faulty_rows=1, **cells):
    """In a title, a column that no layout maps, a faulty row, and the given columns."""
    rows = pl.read_csv(path, infer_schema=False).with_columns(contact=pl.lit(DETAILS), **cells)
    faulty = rows.select(pl.lit(DETAILS).alias(name) for name in rows.columns).head(faulty_rows)
    path.write_text(f'"{DETAILS}"\n\n{pl.concat([rows, faulty]).write_csv()}', encoding="utf-8")
    return path


def add_awkward_task(space):
    columns = ", ".join(f"{sql} as {quote(name)}" for name, sql in AWKWARD_COLUMNS.items())
    space.write(
        "models_sql/features/awkward.sql",
        f"select alert_id, opened_at::date as opened_on, {{% raw %}}{columns}{{% endraw %}} "
        "from {{ source('raw', 'alerts') }}",
    )
    families = [
        {"pattern": "alert_id|opened_on", "role": "key", "description": "A key"},
        {"pattern": "(.*)", "role": "input", "description": r"It's \1"},
    ]
    model = {"name": "awkward", "config": {"meta": {"families": families}}}
    space.write("models_sql/features/awkward.yml", yaml.safe_dump({"models": [model]}))
    space.set_task(
        "awkward",
        features="awkward",
        labels="alert_found",
        keys={"entity": "alert_id", "time": "opened_on"},
        cohort="opened_on > date '2025-01-31'",
        baseline=quote("^.*$"),
        explain={"lime_samples": 1000},
        audience="awkward",
    )


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("night")
    space = Space.new(folder / "it's a [city] $x", timezone="Europe/London")
    space.use_plain_models()
    add_awkward_task(space)

    exports = city.write_exports(folder, seed=1, alerts=600)
    is_found = pl.col("outcome_internal").str.starts_with("Person found")
    # The value gives the outcome away, so that the reasons and rules must quote it.
    which = is_found.fill_null(False) * (1 + pl.int_range(pl.len()) % 2)
    plant(
        exports["alerts"],
        local_authority_name=pl.lit(pl.Series(AWKWARD_VALUES)).gather(which),
        **{
            name: pl.lit(DETAILS)
            for name in ("location_details", "appearance", "immediate_concerns_about_client")
        },
        **{name: pl.lit(f"Other, {NUMBERS}") for name in ("gender", "referrer_type", "time_seen")},
    )
    readings = "observed_at,temperature (C)\n2025-01-01,1\n2025-01-02,2\n"
    exports["weather"].write_text(readings)
    plant(exports["weather"])
    exports["hifis"] = plant(
        shelter.write_export(folder, seed=1, clients=60, years=3),
        CityOfBirth=pl.lit(DETAILS),
        HealthIssue=pl.col("HealthIssue") + f" {NUMBERS}",
        ReasonForService=pl.col("ReasonForService") + f" {NUMBERS}",
    )
    space.set_task("chronic", until_trained="baseline")
    printed = "".join(space.score("load", *each) for each in exports.items())
    intake, layout = questionnaire.write_questionnaire(folder, questionnaire.answers(300, seed=1))
    # The same text in five rows would be a category, so here only a few rows have it.
    typed_in = pl.when(pl.int_range(pl.len()) < 3).then(pl.lit(DETAILS)).otherwise("slept_at")
    plant(intake, faulty_rows=0, full_name=pl.lit(NAME), slept_at=typed_in)
    printed += space.score("load", "survey", intake, "--layout", layout)
    tasks = [f"--task={name}" for name in ("chronic", "alert_found", "screening")]
    command = [BIN / "score", "run", "--build", *tasks]
    night, calls = watched(command, space.root, folder)
    printed += night + space.score("train", "--task=awkward", "--algorithm=decision_tree")
    printed += space.score("run", "--task=awkward")
    return Night(space, printed, calls)


def test_numbers_are_nowhere_and_a_name_only_in_private_free_text(night):
    assert not any(each in night.printed for each in (NAME, IDENTITY_NUMBER, PHONE))
    assert cells_holding(night.space, IDENTITY_NUMBER, PHONE) == set()
    assert files_holding(night.space, IDENTITY_NUMBER) | files_holding(night.space, PHONE) == set()
    assert files_holding(night.space, NAME) == {"warehouse/porchlight.duckdb"}
    holders = cells_holding(night.space, NAME)
    assert "warehouse raw.alerts location_text" in holders
    assert all(each.startswith("warehouse ") and "alert" in each for each in holders)


def test_an_hmis_export_leaves_no_personal_detail(space, tmp_path):
    export = write_hmis(tmp_path / "hmis")
    for name in FILES.keys() - {"Assessment", "Exit"}:
        plant(export / f"{name}.csv")
    printed = space.score("load", "hmis", export)
    assert space.value("select count(*) from raw.hmis_enrollments") > 0
    assert cells_holding(space, NAME, IDENTITY_NUMBER, PHONE) == set()
    for detail in (NAME, IDENTITY_NUMBER, PHONE):
        assert detail not in printed and files_holding(space, detail) == set()


def test_the_night_uses_no_network(night):
    assert "Published" in night.printed and night.network_calls == []


def test_the_watch_would_see_a_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as own:
        connect = f"import socket; socket.socket().connect({own.getsockname()})"
        _, calls = watched([sys.executable, "-c", connect], tmp_path, tmp_path)
    assert len(calls) == 1 + bool(shutil.which("strace"))


def test_only_the_owner_can_reach_what_the_night_wrote(night):
    for name in ("warehouse", "published", "logs", "target"):
        folder = night.space.root / name
        assert not [each for each in (folder, *folder.rglob("*")) if each.stat().st_mode & 0o077]


def test_awkward_names_and_values_stay_text(night):
    def published(sql):
        return night.space.published(sql, "awkward")

    rows = published("from features.awkward")
    assert rows.columns[2:] == list(AWKWARD_COLUMNS)
    assert set(rows.to_series(2)) == set(AWKWARD_VALUES)
    reasons = published("from scored.explanations")
    assert set(reasons["method"]) == {"shap", "lime"}
    assert set(reasons["feature"]) <= set(AWKWARD_COLUMNS)
    assert set(reasons["value"]) & set(AWKWARD_VALUES)

    rules = published("select entity_id, rule_sql from scored.anchors where conditions > 0")
    assert len(rules)
    for entity, rule in rules.rows():
        matched = published(f"select alert_id from features.awkward where {rule}")["alert_id"]
        assert entity in matched and len(matched) < len(rows), rule
    assert any(literal(value) in rule for value in AWKWARD_VALUES for rule in rules["rule_sql"])
