import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest


def export(*times):
    return "alert_id,opened_at\n" + "".join(f'a{n:04},"{time}"\n' for n, time in enumerate(times))


def random_times(count=200):
    draw = random.Random(0)
    start = datetime(2019, 1, 1)
    return [start + timedelta(minutes=draw.randrange(5 * 525_600)) for _ in range(count)]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%dT%H:%M",
        "%Y-%m-%d %H:%M:%S.000",
        "%Y/%m/%d %H:%M",
        "%Y%m%d %H:%M",
        "%d/%m/%Y %H:%M",
        "%d.%m.%y %H.%M",
        "%m/%d/%Y %I:%M:%S %p",
        "%m/%d/%y %I:%M%p",
        "%d-%b-%y %H:%M",
        "%Y %b %d %I:%M:%S %p",
        "%A, %B %d, %Y at %I:%M %p",
        "%a, %d %b %Y %H:%M:%S GMT",
    ],
)
def test_written_forms(loader, form):
    times = random_times()
    loader.load("alerts", export(*(time.strftime(form) for time in times)))
    assert loader.alerts("opened_at") == times


def test_excel_and_unix_numbers(loader):
    loader.load("alerts", export("45365.75", "45365,75", 1710439200, 1710439200000))
    assert loader.alerts("opened_at") == [datetime(2024, 3, 14, 18)] * 4


@pytest.mark.parametrize("zone", ["Europe/London", "America/St_Johns", "Australia/Lord_Howe"])
def test_offsets_agree_with_zoneinfo(loader, zone):
    loader.timezone = zone
    times = [
        time.replace(tzinfo=UTC).astimezone(ZoneInfo(written_in))
        for time in random_times()
        for written_in in ("America/New_York", "Asia/Kathmandu")
    ]
    loader.load("alerts", export(*(time.isoformat() for time in times)))
    expected = [time.astimezone(ZoneInfo(zone)).replace(tzinfo=None) for time in times]
    assert loader.alerts("opened_at") == expected


def test_a_layouts_zone_moves_times_but_not_dates(loader):
    loader.timezone = "America/New_York"
    loader.load("alerts", export("2024-07-01 02:00", "2024-07-01"), layout="timezone: UTC")
    assert loader.alerts("opened_at") == [datetime(2024, 6, 30, 22), datetime(2024, 7, 1)]


@pytest.mark.parametrize(
    ("dates", "problem"),
    [
        (["01/01/2024", "01/02/2024"], "could be in the order dmy or mdy"),
        (["2024-01-01", "24-01-15"], "could be in the order dmy or ymd"),
        (["13/01/2024", "01/14/2024", "15/01/2024"], "mixes day-first and month-first"),
    ],
)
def test_doubtful_dates_name_the_setting(loader, dates, problem):
    message = loader.refusal("alerts", export(*dates))
    assert "row 3, column 'opened_at'" in message and problem in message
    assert "`date_order`" in message


def test_the_order_can_be_given(loader):
    loader.load("alerts", export("01/02/2024"), layout="date_order: dmy")
    assert loader.alerts("opened_at") == [datetime(2024, 2, 1)]
    loader.load("alerts", export("01/02/2024"), date_order="mdy")
    assert loader.alerts("opened_at") == [datetime(2024, 1, 2)]


def test_one_column_settles_the_order_of_another(loader):
    loader.load("alerts", "opened_at,closed_at\n01/02/2024,13/02/2024\n")
    assert loader.alerts("opened_at") == [datetime(2024, 2, 1)]


def test_the_usual_order_yields_to_the_dates(loader):
    loader.load("alerts", export("01/02/2024", "01/13/2024"), layout="usual_date_order: dmy")
    assert loader.alerts("opened_at") == [datetime(2024, 1, 2), datetime(2024, 1, 13)]


def test_a_time_that_the_clocks_skipped_is_moved_and_reported(loader):
    loader.timezone = "Europe/London"
    summary = loader.load("alerts", export("2024-03-31 01:30", "2024-10-27 01:30"))
    assert loader.alerts("opened_at") == [
        datetime(2024, 3, 31, 2, 30),
        datetime(2024, 10, 27, 1, 30),
    ]
    assert "the clocks skipped that time" in str(summary)


@pytest.mark.parametrize(
    "bad",
    [
        "2024-02-30",
        "2024-01-05 25:00",
        "2024-01-05 \u0663:00",
        "2024-01-05 13:00 PM",
        "2024",
        "2999-01-01",
        "1900-01-01",
    ],
)
def test_impossible_times_are_set_aside_and_do_not_stretch_the_span(loader, bad):
    summary = loader.load("alerts", export("2024-01-01", bad, "2024-01-02"))
    assert loader.rows("select row_number from raw.set_aside") == [(3,)]
    assert "2024-01-01 through 2024-01-02" in str(summary)
