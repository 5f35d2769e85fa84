"""Figures as a reader who is no data scientist would say them."""

import math
from datetime import date, datetime
from typing import Any

from scoring.evaluate.disclosure import MIN_PEOPLE

NOTHING = "\N{EN DASH}"

STATUSES = {
    "always_flagged": "Flagged whatever the score",
    "flagged": "Flagged",
    "incomplete": "Flagged: too few answers",
    "not_flagged": "Not flagged",
    "not_scored": "Not scored yet",
}
CAUTIONS = {
    "always_flagged": "Flagged whatever the score. A low score is no reason to wait.",
    "incomplete": "Too few questions were answered to give a score, so nothing is ruled out.",
}

_NAMES = {
    "baseline": "Simple rule",
    "manual_review": "Staff's own choice",
    "selected": "Whichever led at the time",
    "rnn_mlp": "Neural network",
    "xgboost": "XGBoost",
    "logistic": "Logistic regression",
    "lda_topics": "Topics of the text",
    "manual_topics": "Keywords",
    "auc": "AUC",
    "brier": "Brier score",
    "f1": "F1",
}


def label(name: str) -> str:
    """A column, metric or candidate name as a heading."""
    words = name.replace("_", " ")
    return _NAMES.get(name, words[:1].upper() + words[1:])


def percent(share: float | None) -> str:
    """Never 0% or 100% for what is only unlikely or likely."""
    if share is None or math.isnan(share):
        return NOTHING
    text = f"{share:.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(text, text) if 0 < share < 1 else text


def decimal(number: float | None) -> str:
    return NOTHING if number is None or math.isnan(number) else f"{number:z.2f}"


def count(number: float | None) -> str:
    """A number of people or their records. A small one could point to somebody."""
    if number is None:
        return NOTHING
    return f"fewer than {MIN_PEOPLE}" if 0 < number < MIN_PEOPLE else f"{number:,.0f}"


def day(value: date | None) -> str:
    return NOTHING if value is None else f"{value.day} {value:%B %Y}"


def cell(value: Any) -> str:
    """Any value of a mart."""
    match value:
        case None:
            return NOTHING
        case bool():
            return "Yes" if value else "No"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}"
        case float():
            return f"{round(value, 2):,.10g}"
        case list():
            return ", ".join(map(str, value))
    return str(value)
