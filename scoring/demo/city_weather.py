"""The synthetic city's weather: seasons, wet spells and cold snaps."""

from datetime import date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

FIRST_DAY, LAST_DAY = date(2023, 12, 1), date(2025, 2, 28)
DAYS = (LAST_DAY - FIRST_DAY).days + 1
START = datetime.combine(FIRST_DAY, time())
# Days from the start on which a cold snap is at its worst.
_COLD_SNAPS = (18, 47, 362, 404, 449)


def hourly_weather(random: np.random.Generator) -> pl.DataFrame:
    hours = np.arange(24 * DAYS)
    days = hours / 24
    season = -6.5 * np.cos(2 * np.pi * (days - 52) / 365.25)
    daylight = -3 * np.cos(2 * np.pi * (hours % 24 - 4) / 24)
    snaps = sum(7 * np.exp(-(((days - worst) / 3) ** 2)) for worst in _COLD_SNAPS)
    temperature = 11 + season + daylight - snaps + 2.2 * _drift(random, hours=72)
    wetness = _drift(random, hours=12)
    precipitation = np.maximum(wetness - 0.9, 0) * random.gamma(2, 0.5, len(hours))
    wind = np.maximum(15 + 5 * _drift(random, hours=24) + 2 * wetness, 0)
    return pl.DataFrame(
        {
            "time": pl.datetime_range(
                START, START + timedelta(hours=len(hours) - 1), "1h", eager=True
            ),
            "temperature_2m (°C)": temperature,
            "precipitation (mm)": precipitation,
            "precipitation_probability (%)": np.round(100 / (1 + np.exp(2.7 - 3 * wetness))),
            "snowfall (cm)": 0.7 * precipitation * (temperature < 0.5),
            "wind_speed_10m (km/h)": wind,
            "wind_gusts_10m (km/h)": wind * random.uniform(1.4, 2, len(hours)),
        }
    )


def daily_temperatures(weather: pl.DataFrame) -> NDArray[np.float64]:
    return np.asarray(weather["temperature_2m (°C)"].to_numpy().reshape(DAYS, 24).mean(axis=1))


def write_open_meteo(weather: pl.DataFrame, path: Path, *, place: tuple[float, float]) -> None:
    location = (
        "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n"
        f"{place[0]},{place[1]},40.0,0,GMT,GMT\n\n"
    )
    readings = weather.write_csv(datetime_format="%Y-%m-%dT%H:%M", float_precision=1)
    path.write_text(location + readings, encoding="utf-8")


def _drift(random: np.random.Generator, *, hours: int) -> NDArray[np.float64]:
    """Noise of unit spread that changes over about this many hours."""
    window = np.hanning(2 * hours)
    noise = random.normal(size=24 * DAYS + len(window) - 1)
    return np.asarray(np.convolve(noise, window / np.linalg.norm(window), "valid"))
