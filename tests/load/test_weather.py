from datetime import date, datetime

import pytest

from tests.helpers import real_data

LOCATION = "latitude,longitude,utc_offset_seconds,timezone\n40.7,-74,-14400,America/New_York\n\n"
HOURLY = (
    "time,temperature_2m (°F),snowfall (cm),windspeed_10m (km/h),precipitation_probability (%)\n"
    "2024-01-02T00:00,32,1.5,36,1\n2024-01-02T01:00,41,0,18,0\n"
)
DAILY = "time,temperature_2m_max (°F)\n2024-01-02,50\n"
NOAA = "STATION,DATE,TMAX,TMIN,PRCP,SNOW,AWND\n"
HOURS = "select observed_on, observed_at_utc from raw.weather"


def test_units_in_headers(loader):
    loader.load("weather", HOURLY)
    readings = "temperature_c, snow_mm, wind_speed_ms, precipitation_probability"
    assert loader.rows(f"select {readings} from raw.weather") == [(0, 15, 10, 0.01), (5, 0, 5, 0)]


def test_open_meteo_is_utc_unless_its_location_block_says_otherwise(loader):
    loader.timezone = "America/New_York"
    loader.load("weather", HOURLY)
    assert loader.rows(HOURS)[0] == (date(2024, 1, 1), datetime(2024, 1, 2, 0))
    loader.clear()
    loader.load("weather", LOCATION + HOURLY)
    assert loader.rows(HOURS) == [
        (date(2024, 1, 1), datetime(2024, 1, 2, 4)),
        (date(2024, 1, 2), datetime(2024, 1, 2, 5)),
    ]


def test_a_day_and_its_hours_are_both_stored_once(loader):
    for _ in range(2):
        loader.load("weather", f"{LOCATION}{HOURLY}\n{DAILY}")
    assert loader.rows("select hour(observed_at_utc), temperature_max_c from raw.weather") == [
        (4, None),
        (5, None),
        (None, 10),
    ]


def test_a_reading_that_a_later_file_lacks_is_kept(loader):
    loader.load("weather", "observed_on,temperature_c,snow_mm\n2024-01-02,1,5\n")
    loader.load("weather", "observed_on,temperature_c\n2024-01-02,2\n")
    assert loader.rows("select temperature_c, snow_mm from raw.weather") == [(2, 5)]


def test_the_hour_that_the_clocks_repeat_is_two_hours(loader):
    loader.timezone = "Europe/London"
    loader.load("weather", "observed_at,temperature_c\n2024-10-27 01:00,1\n2024-10-27 01:00,2\n")
    assert [time.hour for _, time in loader.rows(HOURS)] == [0, 1]


@pytest.mark.parametrize(
    ("units", "expected"),
    [("us", (10, 25.4, 4.4704)), ("metric", (50, 1, 10)), ("tenths", (5, 0.1, 1))],
)
def test_noaa_needs_its_units(loader, units, expected):
    content = NOAA + "A,2024-01-02,   50,32,1,T,10\n"
    message = loader.refusal("weather", content)
    assert "--units" in message and "metric or us or tenths" in message
    loader.load("weather", content, units=units)
    readings = "temperature_max_c, precipitation_mm, wind_speed_ms"
    assert loader.rows(f"select {readings} from raw.weather") == [expected]


def test_values_settle_the_units_where_only_one_reading_is_possible(loader):
    summer = NOAA + "A,2024-07-02,95,77,0.5,0,10\n"
    assert "Read in us units" in str(loader.load("weather", summer))
    assert loader.rows("select temperature_max_c from raw.weather") == [(35,)]
    assert "'TMAX': these readings are impossible in metric units" in loader.refusal(
        "weather", summer, layout="units: metric"
    )


def test_snow_on_a_hot_day_shows_up_the_wrong_units(loader):
    winter = NOAA + "A,2024-01-02,34,28,0.5,4,10\n"
    assert "impossible in metric" in loader.refusal("weather", winter, units="metric")


def test_dark_sky(loader):
    content = (
        "time,temperature,precipProbability,precipAccumulation,windSpeed,windGust\n"
        "1704153600,-2,0.4,1.2,10,NA\n1704157200,-3,0,NA,5,-9999\n"
    )
    assert "--units" in loader.refusal("weather", content)
    assert loader.load("weather", content, units="uk").layout == "dark_sky"
    assert loader.rows("from raw.weather")[0] == (
        *(date(2024, 1, 2), datetime(2024, 1, 2), -2),
        *(None, None, None, 0.4, 12, 4.4704, None),
    )


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (NOAA + "A,2024-01-02,5,1,0,0,1\nB,2024-01-03,5,1,0,0,1\n", "row 3, column 'STATION'"),
        (
            "time,temperature_2m (°C)\n2024-07-02T12:00,95\n",
            "impossible in the units of the header",
        ),
        ("time,wind_speed_10m (Bft)\n2024-07-02T12:00,5\n", "not a known unit"),
        ("time,cloud_cover (%)\n2024-07-02T12:00,5\n", "no known column of readings"),
        (
            "time,rain (mm)\n" + "".join(f"2024-07-02T12:{m}0,1\n" for m in range(6)),
            "a second reading for the same hour",
        ),
    ],
)
def test_refusals(loader, content, problem):
    assert problem in loader.refusal("weather", content)


def test_real_files_of_one_city_agree(loader):
    loader.timezone = "America/New_York"
    for name in ("nyc_open_meteo_hourly.csv", "nyc_noaa_daily.csv"):
        assert loader.load("weather", real_data(f"weather/{name}").read_bytes()).rows_set_aside == 0
    difference = loader.warehouse.value(
        "select avg(abs(gap)) from (select max(temperature_c) - max(temperature_max_c) as gap "
        "from raw.weather group by observed_on)"
    )
    assert difference < 2
