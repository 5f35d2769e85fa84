import pytest

LONDON = ["51.5,-0.1", "51.6,0", "51.4,0.1", "51.5,-0.2"]


def export(places, header="latitude,longitude"):
    rows = (f"a{n},2024-01-01,{place}\n" for n, place in enumerate(places))
    return f"alert_id,opened_at,{header}\n" + "".join(rows)


@pytest.mark.parametrize("place", ['"(40.7, -73.9)"', "POINT (-73.9 40.7)", "40.7 -73.9"])
def test_a_place_in_one_cell(loader, place):
    loader.load("alerts", export([place], header="place"))
    assert loader.rows("select latitude, longitude from raw.alerts") == [(40.7, -73.9)]


@pytest.mark.parametrize("place", ["0,0", ",", "51.5,", "510,-0.1", "unknown,unknown"])
def test_an_alert_without_a_usable_place_is_kept(loader, place):
    summary = loader.load("alerts", export([*LONDON, place]))
    assert loader.alerts("longitude") == [-0.1, 0, 0.1, -0.2, None]
    assert loader.alerts("latitude")[-1] is None
    assert "1  taken without a place" in str(summary)


def test_a_swapped_row_is_put_right(loader):
    summary = loader.load("alerts", export([*LONDON, "-0.15,51.55"]))
    assert loader.alerts("latitude")[-1] == 51.55
    assert "swapped" in str(summary)


@pytest.mark.parametrize(
    ("timezone", "place"),
    [("UTC", "-73.9,40.7"), ("UTC", "151.2,-33.9"), ("Europe/London", "-0.1,51.5")],
)
def test_a_swapped_file_is_refused(loader, timezone, place):
    loader.timezone = timezone
    assert "look swapped" in loader.refusal("alerts", export([place] * 4))


def test_stored_alerts_show_up_a_swapped_file_but_can_be_corrected(loader):
    swapped = export(["-0.1,51.5"] * 4)
    loader.load("alerts", swapped)
    loader.load("alerts", export(LONDON))
    assert "look swapped" in loader.refusal("alerts", swapped.replace("2024", "2023"))


def test_grid_references_are_refused(loader):
    assert "decimal degrees" in loader.refusal("alerts", export(["180000,530000"] * 4))
