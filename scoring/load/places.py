"""Parse coordinates, and catch those that are missing, impossible or swapped."""

import re
from importlib.resources import files

import polars as pl

from scoring.load.fields import parse_decimal
from scoring.load.records import Records

Point = tuple[float, float]

_NUMBER = r"([+-]?\d+(?:\.\d+)?)"
_PAIR = rf"{_NUMBER}[\s,;]+{_NUMBER}\s*\)?$"
_LATITUDE, _LONGITUDE = pl.col("latitude"), pl.col("longitude")
_SWAP = "Swap `latitude` and `longitude` in the layout, or the two headers in the file."


def parse_places(records: Records, home: Point | None) -> None:
    """Fill latitude and longitude, from `place` where need be. A bad place costs no row.

    `home` is a point in the area that the rows should lie in, where one is known.
    """
    place = pl.col("place")
    first, second = (parse_decimal(place.str.extract(_PAIR, group)) for group in (1, 2))
    is_wkt = place.str.contains("(?i)point")
    records.update(
        is_placed=pl.coalesce(_LATITUDE, _LONGITUDE, first.cast(pl.String)).is_not_null(),
        latitude=pl.coalesce(_degrees(_LATITUDE), pl.when(is_wkt).then(second).otherwise(first)),
        longitude=pl.coalesce(_degrees(_LONGITUDE), pl.when(is_wkt).then(first).otherwise(second)),
    )
    is_zero = ((_LATITUDE == 0) & (_LONGITUDE == 0)).fill_null(False)
    records.update(is_placed=pl.col("is_placed") & ~is_zero)
    placed = records.rows.filter("is_placed")
    if placed.height:
        _check_whole_file(records, placed, home)
        centre = placed.select(_LATITUDE.median(), _LONGITUDE.median()).row(0)
        is_swapped = pl.col("is_placed") & _looks_swapped(centre, within_km=500)
        records.note(is_swapped, "had latitude and longitude swapped, and were put right")
        records.update(
            latitude=pl.when(is_swapped).then(_LONGITUDE).otherwise(_LATITUDE),
            longitude=pl.when(is_swapped).then(_LATITUDE).otherwise(_LONGITUDE),
        )
    is_usable = _is_inhabited(_LATITUDE, _LONGITUDE) & ~is_zero
    records.note(~is_usable, "taken without a place: coordinates are missing, zero or impossible")
    records.update(
        latitude=pl.when(is_usable).then(_LATITUDE), longitude=pl.when(is_usable).then(_LONGITUDE)
    )


def main_city(timezone: str) -> Point | None:
    """Where the time zone database puts a zone."""
    zones = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text(encoding="utf-8")
    found = re.search(rf"\t([+-]\d\d)\d+([+-]\d\d\d)\d+\t{re.escape(timezone)}\s", zones)
    return (float(found[1]), float(found[2])) if found else None


def _check_whole_file(records: Records, placed: pl.DataFrame, home: Point | None) -> None:
    def is_usual(test: pl.Expr) -> bool:
        return bool(placed.select(test.sum() > pl.len() / 2).item())

    field = next(name for name in ("latitude", "place", "longitude") if name in records.headers)
    is_bad = ~_is_inhabited(_LATITUDE, _LONGITUDE)
    is_swapped = is_bad & _is_inhabited(_LONGITUDE, _LATITUDE)
    if home:
        is_swapped |= _looks_swapped(home, within_km=1500)
    if is_usual(is_swapped):
        raise records.error(field, is_swapped, f"the coordinates look swapped. {_SWAP}")
    if is_usual(is_bad) and placed.height > 3:
        is_longitude = "longitude" in records.headers and is_usual(_LATITUDE.is_between(-60, 84))
        raise records.error(
            "longitude" if is_longitude else field,
            is_bad & pl.col("is_placed"),
            "most places are not a latitude and a longitude in decimal degrees. "
            "Map both to such columns, or leave both out of the layout.",
        )


def _degrees(text: pl.Expr) -> pl.Expr:
    number = parse_decimal(text.str.strip_chars_end("°NSEW "))
    return pl.when(text.str.contains("[SW]$")).then(-number.abs()).otherwise(number)


def _is_inhabited(latitude: pl.Expr, longitude: pl.Expr) -> pl.Expr:
    return (latitude.is_between(-60, 84) & longitude.is_between(-180, 180)).fill_null(False)


def _looks_swapped(centre: Point, *, within_km: float) -> pl.Expr:
    is_far = _km_from(centre, _LATITUDE, _LONGITUDE) > 2 * within_km
    return (is_far & (_km_from(centre, _LONGITUDE, _LATITUDE) < within_km)).fill_null(False)


def _km_from(centre: Point, latitude: pl.Expr, longitude: pl.Expr) -> pl.Expr:
    north, centre_north = latitude.radians(), pl.lit(centre[0], pl.Float64).radians()
    east = (longitude - pl.lit(centre[1], pl.Float64)).radians()
    cosine = north.sin() * centre_north.sin() + north.cos() * centre_north.cos() * east.cos()
    return 6371 * cosine.clip(-1, 1).arccos()
