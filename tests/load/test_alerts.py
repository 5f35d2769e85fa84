import json
from datetime import datetime

import pytest

from tests.helpers import real_data

HEADER = "alert_id,opened_at,closed_at,outcome\n"
STREETLINK_OUTCOMES = {
    "Person found - duplicate": "duplicate",
    "No alert made": "not_referred",
    "Details sent to LA": "not_referred",
    "Person Found \u2013 Engaging": "found",
    "Person already known": "found",
    "Person not found - LA did not respond": "referred",
    "Person not found": "not_found",
    "Person not looked for - street activity/begging location": "not_found",
    "Person not looked for - identified hotspot": "hotspot",
    "No person found": None,
}


def open311(**changes):
    return {
        "service_request_id": 1,
        "service_name": "Encampments",
        "requested_datetime": "2024-01-01T10:00:00-08:00",
        "updated_datetime": "2024-01-02T10:00:00-08:00",
        "status": "closed",
        "status_notes": "Unable to locate",
    } | changes


def test_streetlink(loader):
    rows = [
        f"{n},01/02/2024 22:00,01/02/2024,Mobile App,{text}\n"
        for n, text in enumerate(STREETLINK_OUTCOMES)
    ]
    header = "alert_id,datetime_opened,closed_date,alert_origin,outcome_internal\n"
    summary = loader.load("alerts", header + "".join(rows))
    assert loader.alerts("outcome") == list(STREETLINK_OUTCOMES.values())
    evening = datetime(2024, 2, 1, 22)
    assert loader.rows("select distinct opened_at, closed_at, channel from raw.alerts") == [
        (evening, evening, "app")
    ]
    assert "1  with rarer texts (row 11)" in str(summary)


def test_an_unmapped_outcome_is_quoted_only_if_five_rows_share_it(loader):
    texts = ["Moved on"] * 5 + ["Spoke to Quill"] * 4
    rows = "".join(f"{n},2024-03-14,2024-03-15,{text}\n" for n, text in enumerate(texts))
    printed = str(loader.load("alerts", HEADER + rows))
    assert "5  'Moved on'" in printed and "Quill" not in printed


@pytest.mark.parametrize("kind", ["Complaint Type", "Problem (formerly Complaint Type)"])
def test_nyc_keeps_only_homelessness_requests(loader, kind):
    loader.load(
        "alerts",
        f"Unique Key,Created Date,Closed Date,{kind},Status,Resolution Description\n"
        "1,01/02/2024 12:05:00 AM,01/02/2024 01:00:00 PM,Encampment,Closed,It is a duplicate.\n"
        "2,01/02/2024 12:05:00 AM,,Noise,Open,\n",
    )
    assert loader.rows("select alert_id, opened_at, outcome from raw.alerts") == [
        ("1", datetime(2024, 1, 2, 0, 5), "duplicate")
    ]


def test_open311_is_closed_only_when_its_status_says_so(loader):
    loader.load("alerts", json.dumps([open311(), open311(service_request_id=2, status="open")]))
    assert loader.rows("select alert_id, closed_at, outcome from raw.alerts") == [
        ("1", datetime(2024, 1, 2, 18), "not_found"),
        ("2", None, None),
    ]


def test_a_mixed_open311_feed_gives_only_alerts(loader):
    pothole = open311(service_request_id=2, service_name="Pothole")
    loader.load("alerts", json.dumps([open311(), pothole]))
    assert loader.alerts("alert_id") == ["1"]
    unknown = json.dumps([open311(service_request_id=3, service_name="Welfare check"), pothole])
    assert "`keep`" in loader.refusal("alerts", unknown)
    loader.load("alerts", unknown, layout="keep: {service_name: welfare check}")
    assert loader.alerts("alert_id") == ["1", "3"]


def test_a_newer_export_updates_and_an_older_one_undoes_nothing(loader):
    older = HEADER + "1,2024-01-01,,\n2,2024-01-01,2024-01-02,\n3,2024-01-01,2024-01-02,referred\n"
    newer = HEADER + "".join(
        f"{n},2024-01-01,2024-01-0{day},found\n" for n, day in [(1, 1), (2, 2), (3, 5)]
    )
    loader.load("alerts", older)
    loader.load("alerts", newer)
    stored = loader.rows("from raw.alerts")
    summary = loader.load("alerts", older)
    assert loader.rows("from raw.alerts") == stored
    assert loader.alerts("outcome") == ["found"] * 3
    assert "2  left closed as stored" in str(summary)


def test_a_newer_export_reopens_and_says_so(loader):
    loader.load("alerts", HEADER + "1,2024-01-01,2024-01-02,found\n")
    summary = loader.load("alerts", HEADER + "1,2024-01-01,,\n2,2024-01-09,,\n")
    assert loader.rows("select distinct closed_at, outcome from raw.alerts") == [(None, None)]
    assert "1  reopened" in str(summary)


def test_a_file_without_a_column_leaves_it_as_stored(loader):
    loader.load("alerts", HEADER + "1,2024-01-01,2024-01-02,found\n")
    loader.load("alerts", "alert_id,opened_at,provider\n1,2024-01-01,North\n2,2024-01-09,South\n")
    assert loader.rows("select provider, closed_at, outcome from raw.alerts") == [
        ("North", datetime(2024, 1, 2), "found"),
        ("South", None, None),
    ]


def test_alerts_without_ids_merge_and_twins_stay_apart(loader):
    header = "opened_at,latitude,longitude,location_text,closed_at,outcome\n"
    park, shop = "2024-01-01 10:00,51.5,0.1,Park", "2024-01-01 10:00,51.5,0.1,Shop"
    loader.load("alerts", f"{header}{park},,\n{shop},,\n")
    ids = loader.alerts("location_text"), loader.alerts("alert_id")
    summary = loader.load("alerts", f"{header}{shop},2024-01-02,found\n{park},,\n")
    assert (loader.alerts("location_text"), loader.alerts("alert_id")) == ids
    assert loader.rows("select location_text, outcome from raw.alerts") == [
        ("Park", None),
        ("Shop", "found"),
    ]
    assert summary.rows_new == 0


def test_ids_that_lost_their_zeros_merge(loader):
    loader.load("alerts", HEADER + "007,2024-01-01,,\n008,2024-01-01,,\n")
    loader.load("alerts", HEADER + "7,2024-01-01,2024-01-02,found\n8,2024-01-05,,\n")
    assert loader.rows("select alert_id, outcome from raw.alerts") == [
        ("007", "found"),
        ("008", None),
        ("8", None),
    ]


def test_of_two_rows_for_one_alert_the_closed_one_is_taken(loader):
    loader.load("alerts", HEADER + "1,2024-01-01,2024-01-02,found\n1,2024-01-01,,\n")
    assert loader.alerts("outcome") == ["found"]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("1.23E+15,2024-01-0{n},,", "'alert_id': an id that a spreadsheet has rounded"),
        ("1,2024-01-0{n},,", "'alert_id': the id of an alert that was opened at another time"),
        ("{n},2024-01-02,2023-01-02,", "'closed_at': closed before it was opened"),
        ("{n},2024-01-02,2999-01-02,", "'closed_at': a date in the future"),
        ("{n},,,", "'opened_at': no opening time"),
    ],
)
def test_too_many_faulty_rows_fail_the_load(loader, row, problem):
    content = HEADER + "1,2024-01-01,,\n" + "".join(row.format(n=n) + "\n" for n in range(2, 7))
    assert f"export.csv, row 3, column {problem}" in loader.refusal("alerts", content)
    assert loader.load("alerts", content, layout="max_set_aside: 0.9").rows_set_aside == 5


def test_real_nyc_exports(loader):
    loader.timezone = "America/New_York"
    layout = real_data("alerts/nyc_2016.yml").read_text()
    summary = loader.load("alerts", real_data("alerts/nyc_2016.csv").read_bytes(), layout=layout)
    assert (summary.rows_taken, summary.unmapped) == (5174, [])
    assert loader.alerts("latitude").count(None) == 63
    summary = loader.load("alerts", real_data("alerts/nyc_2023.csv").read_bytes())
    assert (summary.layout, summary.rows_new, summary.unmapped) == ("nyc_311", 45, [])
    assert loader.alerts("outcome").count(None) == 2
