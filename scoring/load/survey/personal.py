"""Tell what a column is about from its wording and values. The word lists are model-labelled."""

import re

import numpy as np

from scoring.arrays import Floats
from scoring.load.survey.sheet import Cells

# Rarer text could be a name, and teaches a model nothing.
MIN_ANSWER_ROWS = 5
MOST_CODES = 12
# 1990 and 2050, as spreadsheets count days.
_FIRST_DAY, _LAST_DAY = 32_874, 54_789

_WORDS = {
    "names": r"\b(sur|fore|nick|first|last|full|user)?names?\b|\b[fl]name\b|\b(initials|alias)\b",
    "contact details": (
        r"\b(e ?mail|(tele)?phone|mobile|tel|address|post(al)? ?code|zip( ?code)?|next of kin)\b"
    ),
    "dates": r"\b(dates?|dob|birth ?(date|day)|timestamp)\b",
    "identifiers": (
        r"\b(ids?|identifier|[ug]uid|ssn|sin|mrn|nino|passport|(case|client|record|user)id)\b"
        r"|\b(social security|nhs|insurance|booking|inmate|prison(er)?|case|record) (number|no)\b"
    ),
    "exact places": r"\b(lat|lon|lng|latitude|longitude)\b",
    "free text": r"\b(free text|notes?|comments?|narrative|remarks)\b",
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_VALUES = {
    "dates": (
        r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ t].*)?"
        rf"|\d\d?[ -]?{_MONTH}[ ,-]*\d{{2,4}}.*|{_MONTH} \d\d?,? \d{{4}}.*"
        r"|(19|20)\d\d(0\d|1[012])[0-3]\d"
    ),
    "contact details": (
        r".*\w@[\w-]+\.\w.*|\+?\(?\d{2,}\)?([ ().-]+\d{2,}){2,}|\+\d{9,}"
        # The same among words, in forms that no range of amounts takes.
        r"|.*\b(\d{3}[ .-]\d{2,3}[ .-]\d{4}|0[1-9]\d{1,3} ?\d{3,4} ?\d{3,4})\b.*"
    ),
    "identifiers": r"[a-z]*\d{9,}[a-z]*",
}
_SUICIDE = r"suicid|kill(ing)? (your|my|them|him|her)sel|end(ing)? (your|my) life|better off dead"
_DEMOGRAPHIC = (
    r"^(what is your |your |respondent s? ?)?(sex|gender|race|ethnic\w*|citizenship|nationality"
    r"|age( in years| years| group)?|sexual (orientation|identity)|country of birth)"
    r"( identity| group| origin| at birth| recode| ethnicity| \d+)?$"
    r"|^how old are you$|^(are you )?(hispanic|indigenous|aboriginal|transgender)\b"
)


def personal_kind(cells: Cells) -> str | None:
    """What the column holds, if that could point to a person."""
    counts = cells.counts() * cells.is_filled()
    filled, used = int(counts.sum()), np.flatnonzero(counts)
    numbers = cells.numbers[used]
    is_numeric = counts[~np.isnan(cells.numbers)].sum() >= 0.9 * filled
    is_small = is_numeric and np.nanmax(np.abs(numbers)) < 1000
    if is_small and len(used) <= MOST_CODES and np.nanmax(numbers % 1) == 0:
        return None

    # The commonest values stand for all, which keeps a long column of ids quick.
    looked_at = used[np.argsort(-counts[used], kind="stable")[:2000]]
    for kind, pattern in () if is_small else _VALUES.items():
        fits = [bool(re.fullmatch(pattern, str(cells.texts[at]), re.I)) for at in looked_at]
        if counts[looked_at][fits].sum() >= 0.2 * counts[looked_at].sum():
            return kind
    if named := named_kind(cells):
        # "Days since you last had an address" is a count, and "Do you have a phone?" a choice.
        is_count = is_small and named not in {"identifiers", "exact places"}
        is_choice = {"yes", "no"} & set(cells.codes) and len(used) <= MOST_CODES
        if not is_count and not is_choice:
            return named
    if is_numeric and _FIRST_DAY <= np.nanmin(numbers) < np.nanmax(numbers) <= _LAST_DAY:
        return "dates"
    if is_numeric:
        return "identifiers" if _are_serial_numbers(numbers[~np.isnan(numbers)], filled) else None
    by_code = dict.fromkeys(cells.codes, 0)
    for code, count in zip(cells.codes, counts, strict=True):
        by_code[code] += count
    rare = sum(count for count in by_code.values() if count < MIN_ANSWER_ROWS)
    return "free text" if rare > filled / 2 else None


def named_kind(cells: Cells) -> str | None:
    wordings = _wordings(cells)
    kinds = (kind for kind in _WORDS if any(re.search(_WORDS[kind], each) for each in wordings))
    return next(kinds, None)


def is_about_suicide(cells: Cells) -> bool:
    return any(re.search(_SUICIDE, each) for each in _wordings(cells))


def is_demographic(cells: Cells) -> bool:
    return any(re.search(_DEMOGRAPHIC, each) for each in _wordings(cells))


def _wordings(cells: Cells) -> list[str]:
    """The header and label as plain lower-case words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", cells.header)
    return [" ".join(re.findall(r"[^\W_]+", each.casefold())) for each in (spaced, cells.label)]


def _are_serial_numbers(numbers: Floats, rows: int) -> bool:
    """Whole numbers that never repeat, and run on or have a fixed length."""
    if rows < 20 or len(numbers) < 0.98 * rows or (numbers % 1).any() or numbers.min() < 0:
        return False
    low, high = (len(f"{each:.0f}") for each in (numbers.min(), numbers.max()))
    return bool(np.ptp(numbers) < 3 * rows or (low >= 5 and high - low <= 1))
