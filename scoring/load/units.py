"""Find the units of weather readings, and convert them to metric."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from scoring.errors import PorchlightError, suggest
from scoring.load.records import Records
from scoring.load.table import split_unit


@dataclass(frozen=True)
class Quantity:
    scales: dict[str, float]  # metric units in one of each unit
    lowest: float  # the limits lie just beyond the world records
    highest: float


_SPELLINGS = {
    **{"celsius": "c", "degc": "c", "fahrenheit": "f", "degf": "f"},
    **{"in": "inch", "inches": "inch", "kph": "kmh", "kt": "kn", "knots": "kn"},
}
_DEPTHS = {"mm": 1, "cm": 10, "inch": 25.4, "0.1mm": 0.1}
_SPEEDS = {"ms": 1, "0.1ms": 0.1, "kmh": 1 / 3.6, "mph": 0.44704, "kn": 0.514444}
QUANTITIES = {
    "temperature": Quantity({"c": 1, "f": 5 / 9, "0.1c": 0.1}, -90, 57),
    "precipitation": Quantity(_DEPTHS, 0, 1900),
    "snow": Quantity(_DEPTHS, 0, 2600),
    "wind": Quantity(_SPEEDS, 0, 115),
}
QUANTITY_OF = {
    "temperature": "temperature",
    "temperature_max": "temperature",
    "temperature_min": "temperature",
    "precipitation": "precipitation",
    "snow": "snow",
    "wind_speed": "wind",
    "wind_gust": "wind",
}
# A faulty sensor gives a few impossible readings. The wrong units give more.
_GLITCH_SHARE = 0.01

UnitSystems = Mapping[str, Mapping[str, str]]


def unit_key(unit: str) -> str:
    """'°C' gives 'c', and 'km/h' gives 'kmh'."""
    key = re.sub(r"[^a-z0-9.]", "", unit.lower())
    return _SPELLINGS.get(key, key)


def convert_to_metric(records: Records, systems: UnitSystems, chosen: str | None) -> str | None:
    """Convert the readings, and return the system that was needed for those without a unit."""
    if chosen is not None and chosen not in systems:
        raise PorchlightError(f"'{chosen}' is not a system of units. {suggest(chosen, systems)}")
    fields = [name for name in QUANTITY_OF if records.rows[name].is_not_null().any()]
    stated = {name: unit for name in fields if (unit := _header_unit(records, name))}
    units_by_system = {
        system: {name: stated.get(name) or unit_key(units[QUANTITY_OF[name]]) for name in fields}
        for system, units in systems.items()
    }
    system = chosen or next(iter(systems))
    if len(stated) < len(fields) and chosen is None:
        unstated = next(name for name in fields if name not in stated)
        system = _only_possible(records, units_by_system, unstated)

    units = units_by_system[system]
    cure = "Check the units: in the header, `units` in a layout, or --units."
    if field := _refuted_by(records.rows, units):
        raise records.error(
            field,
            _is_impossible(field, units),
            f"these readings are impossible in {'the' if field in stated else system} units"
            f"{' of the header' if field in stated else ''}. {cure}",
        )
    for name in fields:
        is_impossible = _is_impossible(name, units)
        records.set_aside(is_impossible, "an impossible reading", field=name, cure=cure)
    records.update(**{name: _metric(name, units).round(4) for name in fields})
    return system if len(stated) < len(fields) else None


def _header_unit(records: Records, field: str) -> str | None:
    """The unit in a header such as 'wind (km/h)' or 'wind_kmh'."""
    header, scales = records.headers[field], QUANTITIES[QUANTITY_OF[field]].scales
    bracketed = split_unit(header)[1]
    unit = unit_key(bracketed or re.split(r"[\s_-]", header)[-1])
    if bracketed and unit not in scales:
        raise PorchlightError(
            f"{records.file_name}, column '{header}': this is not a known unit of "
            f"{QUANTITY_OF[field]}. Convert it to one of these: {', '.join(scales)}."
        )
    return unit if unit in scales else None


def _only_possible(records: Records, systems: UnitSystems, field: str) -> str:
    def has_fractions_of_tenths(units: Mapping[str, str]) -> bool:
        tenths = [name for name, unit in units.items() if unit.startswith("0.1")]
        return any((records.rows[name] % 1 != 0).any() for name in tenths)

    possible = [
        system
        for system, units in systems.items()
        if not _refuted_by(records.rows, units) and not has_fractions_of_tenths(units)
    ]
    if len({tuple(systems[system].values()) for system in possible}) != 1:
        raise records.error(
            field,
            pl.col(field).is_not_null(),
            "the file does not state its units, and the values do not settle them. "
            f"Give --units, or `units` in a layout: {' or '.join(possible or systems)}.",
        )
    return possible[0]


def _refuted_by(rows: pl.DataFrame, units: Mapping[str, str]) -> str | None:
    """A field with too many readings that are impossible in these units."""
    for field in units:
        impossible, total = rows.select(
            impossible=_is_impossible(field, units).sum(), total=pl.col(field).count()
        ).row(0)
        if impossible > max(_GLITCH_SHARE * total, 1 if total > 2 else 0):
            return field
    return None


def _is_impossible(field: str, units: Mapping[str, str]) -> pl.Expr:
    quantity = QUANTITIES[QUANTITY_OF[field]]
    is_impossible = ~_metric(field, units).is_between(quantity.lowest, quantity.highest)
    if field in ("temperature", "temperature_min") and "snow" in units:
        # This catches a Fahrenheit winter, whose numbers could otherwise be Celsius.
        is_impossible |= (_metric(field, units) > 20) & (pl.col("snow") > 0)
    return is_impossible.fill_null(False)


def _metric(field: str, units: Mapping[str, str]) -> pl.Expr:
    zero = 32 if units[field] == "f" else 0
    return (pl.col(field) - zero) * QUANTITIES[QUANTITY_OF[field]].scales[units[field]]
