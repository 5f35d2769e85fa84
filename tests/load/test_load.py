from dataclasses import replace
from datetime import date

import pytest

from scoring.load import load

JANUARY = "alert_id,opened_at,closed_at\n1,2024-01-05,2024-06-01\n2,2024-01-20,\n"
MARCH = "alert_id,opened_at,closed_at\n3,2024-03-01,\n"


def test_each_load_records_the_whole_span(loader):
    loader.load("alerts", MARCH)
    loader.load("alerts", JANUARY)
    loader.load("alerts", MARCH, from_on=date(2024, 1, 10), through_on=date(2024, 3, 4))
    loader.load("alerts", MARCH)
    assert loader.rows("select load_id, from_on::text, through_on::text from raw.loads") == [
        (1, "2024-03-01", "2024-03-01"),
        (2, "2024-01-05", "2024-03-01"),
        (3, "2024-01-10", "2024-03-04"),
        (4, "2024-01-10", "2024-03-04"),
    ]


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"from_on": date(2024, 5, 1)}, "Check --from"),
        ({"through_on": date(2999, 1, 1)}, "in the future"),
        ({"units": "us"}, "--units does not apply"),
    ],
)
def test_bad_options(loader, options, problem):
    assert problem in loader.refusal("alerts", MARCH, **options)


def test_a_changed_timezone_is_refused(loader):
    loader.load("alerts", MARCH)
    loader.timezone = "Europe/London"
    assert "stored times are in UTC" in loader.refusal("alerts", JANUARY)


@pytest.mark.parametrize("is_demo", [True, False])
def test_demo_and_real_data_never_mix(loader, is_demo):
    loader.load("alerts", MARCH, is_demo=is_demo)
    assert "score demo --clear" in loader.refusal("alerts", JANUARY, is_demo=not is_demo)


def test_a_failure_at_the_last_write_undoes_the_load(loader):
    loader.load("alerts", MARCH)
    loader.warehouse.execute("alter table raw.set_aside drop column reason")
    assert "reason" in loader.refusal("alerts", JANUARY + "4,soon,\n")


def test_a_source_without_a_key_replaces_its_rows_and_span(loader, monkeypatch):
    monkeypatch.setitem(load.SOURCES, "alerts", replace(load.SOURCES["alerts"], key=()))
    loader.load("alerts", JANUARY)
    assert loader.load("alerts", MARCH).from_on == date(2024, 3, 1)
    assert loader.alerts("alert_id") == ["3"]


def test_the_command(space):
    space.write("alerts.csv", "alert_id,opened_at\n1,01/02/2024\n2,03/02/2024\n3,soon\n")
    assert "date_order" in space.score("load", "alerts", "alerts.csv", code=1)
    options = ("--date-order", "dmy", "--through", "2024-02-02")
    printed = space.score("load", "alerts", "alerts.csv", *options)
    assert "Rows taken: 2 (2 new). Set aside: 1." in printed
    assert "2024-02-01 through 2024-02-02" in printed and "outside the span" in printed
    assert "unreadable date or time in 'opened_at' (row 4)" in printed
    assert space.value("select count(*) from raw.alerts") == 2
