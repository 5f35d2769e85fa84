"""Read written dates. A file has few distinct ones, so this works one date at a time."""

import re
from datetime import date
from functools import lru_cache

from scoring.load.layout import DateOrder

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NOISE = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")


@lru_cache(maxsize=2**17)
def read_day(text: str, order: DateOrder) -> date | None:
    """The order matters only where the text does not settle it."""
    if re.fullmatch(r"\d{8}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    parts = re.findall(r"\d+|[^\W\d_]+", _NOISE.sub("", text.lower()))
    if len(parts) != 3:
        return None
    if parts[0].isalpha():
        order = "mdy"
    elif len(parts[0]) == 4:
        order = "ymd"
    elif parts[1].isalpha():
        order = "dmy"
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    if len(year) not in (2, 4):
        return None
    try:
        month_number = _MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month)
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        return date(century + int(year), month_number, int(day))
    except (ValueError, OverflowError):
        return None


def possible_orders(texts: list[str]) -> list[DateOrder]:
    """The orders that read every date that any order reads. None does in a mixed file."""
    orders: list[DateOrder] = ["dmy", "mdy"]
    if any(re.fullmatch(r"\d\d-\d\d-\d\d", text) for text in texts):
        orders.append("ymd")
    readable = {order: {text for text in texts if read_day(text, order)} for order in orders}
    return [order for order in orders if readable[order] == set().union(*readable.values())]
