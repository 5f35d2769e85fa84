"""An incremental build gives the tables of a build from nothing, whatever happened to the rows."""

from datetime import timedelta

import duckdb
import numpy as np
import polars as pl
from polars.testing import assert_frame_equal

from scoring.store import neighbourhood, project

LAST_BUILD = "select arg_max(is_incremental, started_at) from meta.builds"
CHANGED = "select count_if(has_changed)::integer from intermediate.alert_changes"
PARTS = "details duplicates text hotspots providers aggregates smoothed_rates track_record"
IN_ORDER = [
    *(f"features.alert_{part}" for part in PARTS.split()),
    *("features.alerts", "intermediate.alert_changes"),
]
# What can befall a stored alert, each as SQL for a row.
CORRECTIONS = [
    "latitude = latitude + 0.0003",
    "latitude = null, longitude = null",
    "channel = if(channel = 'web', 'app', 'web')",
    "provider = 'another'",
    "opened_at = opened_at - interval 30 hour",
    "opened_at = opened_at + interval 1 minute",
    "outcome = 'hotspot', closed_at = opened_at + interval 1 hour",
    "outcome = 'found', closed_at = opened_at + interval 3 day",
    "outcome = null, closed_at = null",
    "closed_at = closed_at + interval 2 hour",
    "concerns_text = 'not breathing'",
    "gender = 'corrected'",
]


def features(space):
    return space.frame("from features.alerts order by alert_id")


def disturb(space, rng, *, days):
    """Correct, remove and add a few alerts of the last days, and move the data on by one."""
    alerts = space.frame("from raw.alerts order by opened_at, alert_id")
    recent = alerts.filter(pl.col("opened_at") > pl.col("opened_at").max() - timedelta(days))
    ids = iter(rng.permutation(recent["alert_id"]))
    with space.warehouse() as warehouse:
        for correction in rng.permutation(CORRECTIONS)[:4]:
            warehouse.execute(f"update raw.alerts set {correction} where alert_id = '{next(ids)}'")
        warehouse.execute(f"delete from raw.alerts where alert_id = '{next(ids)}'")
        late = recent.sample(5, seed=days).with_columns(
            pl.col("alert_id") + f" again {days}", pl.col("opened_at") + timedelta(hours=20)
        )
        warehouse.insert("raw.alerts", late)
        warehouse.execute("update raw.loads set through_on = through_on + 1")


def test_late_corrected_and_removed_records_give_the_tables_of_a_full_build(built):
    rng = np.random.default_rng(11)
    # Later rounds reach less far back, so that a mistake in an earlier one would survive them.
    for days in (100, 5):
        disturb(built, rng, days=days)
        built.build()
        assert built.value(LAST_BUILD)
    assert 0 < built.value(CHANGED) < len(features(built)) / 10
    incremental = features(built)
    built.build("--full-refresh")
    assert not built.value(LAST_BUILD)
    assert_frame_equal(incremental, features(built), check_exact=True)


def test_each_correction_alone_marks_every_alert_whose_features_it_changes(built):
    """The compiled SQL of the first build, which was a full one, is the judge."""
    compiled = {path.stem: path.read_text() for path in built.root.glob("target/compiled/**/*.sql")}
    with duckdb.connect(built.root / "warehouse/porchlight.duckdb") as connection:
        neighbourhood.register(connection)

        def rebuilt():
            for table in IN_ORDER:
                model = compiled[table.partition(".")[2]]
                connection.execute(f"create or replace table {table} as {model}").complete()
            return connection.sql(
                "select alert_id, hash(alerts) as features, digest from features.alerts "
                "inner join intermediate.alert_changes using (alert_id) order by alert_id"
            ).pl()

        before = rebuilt()
        ids = connection.sql(
            "select alert_id from raw.alerts where outcome = 'not_found' and latitude is not null "
            "and closed_at is not null order by hash(alert_id) limit 12"
        ).fetchall()
        for correction, (alert,) in zip(CORRECTIONS, ids, strict=True):
            connection.execute(f"update raw.alerts set {correction} where alert_id = '{alert}'")
            connection.complete()
            after = rebuilt()
            differs = after["features"] != before["features"]
            assert differs.any(), correction
            assert (after["digest"] != before["digest"]).filter(differs).all(), correction
            before = after


def test_a_partial_command_or_a_new_variable_means_a_full_build(built):
    built.dbt("run", "--select", "alert_changes")
    built.build()
    assert not built.value(LAST_BUILD)
    built.build("--vars", "{alert_radii_m: [80]}")
    assert "alerts_80m_28d" in features(built).columns


def test_an_edited_model_means_a_full_build(built):
    shipped = built.root / "dbt_packages/porchlight/models_sql/features/alerts/alert_text.sql"
    sql = shipped.read_text().replace("    alerts.alert_id,", "alerts.alert_id, alerts.age_days,")
    shipped.write_text(sql)
    built.build()
    built.execute("update raw.loads set through_on = through_on + 1")
    built.build()
    ages = "select sum(age_days) from {}"
    assert built.value(ages.format("features.alerts")) == built.value(
        ages.format("staging.stg_alerts")
    )


def test_a_copy_that_is_a_plain_table_keeps_every_alert(built):
    shipped = built.root / "dbt_packages/porchlight/models_sql/features/alerts/alert_hotspots.sql"
    sql = shipped.read_text().replace("materialized='changed_alerts'", "materialized='table'")
    built.write("models_sql/features/mine.sql", sql)
    built.build()
    built.build()
    assert built.value(LAST_BUILD)
    assert built.value("select count(*) from features.mine") == len(features(built))


def test_a_checkout_counts_as_edited_and_a_new_workspace_does_not(space):
    assert project.has_edited_alert_sql(project.SHIPPED)
    assert not project.has_edited_alert_sql(space.root)
