import json

import polars as pl
import pytest

from scoring.load.privacy import blank_private_details


def blanked(text):
    return pl.select(blank_private_details(pl.lit(text))).item()


@pytest.mark.parametrize(
    "detail",
    [
        *("07700 900123", "+44 (0)20 7946 0958", "(212) 555-0142", "555-0142", "212.555.0142"),
        *("01.99.00.12.34", "sam.o'neil+x@mail.example.org", "QQ 12 34 56 C", "qq123456c"),
        *("000-12-3456", "046 454 286", "943 476 5919", "X1234567"),
    ],
)
def test_details_are_blanked(detail):
    assert blanked(f"ask for {detail} today") == "ask for today"


@pytest.mark.parametrize(
    "text",
    ["120-130 King St, SW1A 1AA", "seen 2024-03-12 22:00 and 13/03/2024", "2200-0600, aged 40-50"],
)
def test_addresses_dates_and_hours_are_kept(text):
    assert blanked(text) == text


def test_nothing_private_reaches_the_warehouse_or_the_summary(loader):
    request = {
        "service_request_id": "1",
        "requested_datetime": "2024-01-01T10:00:00Z",
        "updated_datetime": "2024-01-02T10:00:00Z",
        "status": "closed",
        "status_notes": "Spoke to Plantedname",
        "first_name": "Plantedname",
        "description": "In a tent. Ring 07700 900123",
    }
    requests = [request, request | {"service_request_id": "2"}]
    requests.append(request | {"service_request_id": "3", "requested_datetime": "Plantedname"})
    summary = loader.load("alerts", json.dumps(requests))
    tables = [loader.rows(f"from raw.{table}") for table in ("alerts", "loads", "set_aside")]
    everything = f"{summary} {tables}"
    assert "In a tent" in everything and "2  with rarer texts" in everything
    assert "Plantedname" not in everything and "900123" not in everything
