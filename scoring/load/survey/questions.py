"""A question: how its answers are stored as numbers, and read back from another file."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal

import numpy as np
import polars as pl

from scoring.arrays import Booleans, Floats
from scoring.load.survey.personal import MIN_ANSWER_ROWS, MOST_CODES
from scoring.load.survey.sheet import Cells, code_of, is_number
from scoring.store.warehouse import Warehouse

_OTHER, OTHER_CODE = "(other)", -1.0


@dataclass
class Option:
    code: float
    label: str
    always_flags: bool = False
    target_label: int | None = None


@dataclass
class Question:
    """A row of raw.survey_questions, with its rows of raw.survey_options."""

    question: str
    header: str
    label: str
    # A `coded` answer is a number among its options. A `category` is text, stored as a hash.
    kind: Literal["number", "coded", "category"]
    role: str = "input"
    feature_group: str = "answers"
    missing: list[str] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)

    @property
    def always_flags(self) -> bool:
        return any(option.always_flags for option in self.options)

    def options_among(self, codes: Sequence[str]) -> list[Option]:
        wanted = set(map(code_of, codes))
        return [each for each in self.options if wanted & {code_of(each.code), code_of(each.label)}]

    def read(self, cells: Cells) -> tuple[Floats, Booleans]:
        """The number to store for each distinct value, and whether it is filled but unreadable."""
        known = {code_of(each.label): each.code for each in self.options}
        if self.kind != "category":
            known |= {code_of(each.code): each.code for each in self.options}
        numbers = np.array([known.get(code or "", np.nan) for code in cells.codes])
        if self.kind == "number":
            numbers = np.where(np.isnan(cells.numbers), numbers, cells.numbers)
        is_filled = cells.is_filled(self.missing)
        is_unreadable = is_filled & np.isnan(numbers)
        if _OTHER in known:
            numbers[is_unreadable], is_unreadable = OTHER_CODE, np.zeros_like(is_filled)
        return np.where(is_filled, numbers, np.nan), is_unreadable


def describe(name: str, cells: Cells, missing: list[str], named: Sequence[str] = ()) -> Question:
    """The question that a column answers. `named` codes are options even if nobody gave them."""
    counts = cells.counts() * cells.is_filled(missing)
    label = " ".join((cells.label or cells.header).split())
    as_words = set(map(code_of, cells.value_labels.values()))
    are_numbers = ~np.isnan(cells.numbers) | [code in as_words for code in cells.codes]
    is_named_text = any(not is_number(code) and code_of(code) not in as_words for code in named)
    numeric = counts[are_numbers].sum()
    if numeric < 0.9 * counts.sum() or (is_named_text and not numeric):
        options = _categories(cells, counts.tolist(), named)
        return Question(name, cells.header, label, "category", missing=missing, options=options)

    absent = set(map(code_of, missing))
    labels = {
        float(code): text
        for code, text in cells.value_labels.items()
        if is_number(code) and not absent & {code, code_of(text)}
    }
    given = set(cells.numbers[(counts > 0) & ~np.isnan(cells.numbers)].tolist())
    given |= {float(code) for code in named if is_number(code)}
    # Unlabelled numbers may be counts, of which a new respondent can give any.
    is_coded = (
        bool(named)
        or (len(labels) >= 2 and (len(given) <= MOST_CODES or given <= labels.keys()))
        or given in ({0, 1}, {1, 2})
    )
    codes = sorted(given | labels.keys() if is_coded else labels)
    options = [Option(code, labels.get(code) or code_of(code)) for code in codes]
    kind: Literal["coded", "number"] = "coded" if is_coded else "number"
    return Question(name, cells.header, label, kind, missing=missing, options=options)


def _categories(cells: Cells, counts: list[int], named: Sequence[str]) -> list[Option]:
    """Rare text is pooled, and so never stored. Each option takes its commonest spelling."""
    totals: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for at in np.argsort(counts, kind="stable")[::-1]:
        if counts[at]:
            totals[code := str(cells.codes[at])] += counts[at]
            spellings.setdefault(code, str(cells.texts[at]))
    wanted = {code_of(text): text for text in named}
    # A layout names answers only of closed questions, whose rare answers may matter most.
    is_closed = bool(named) and len(spellings) <= MOST_CODES
    kept = wanted | {
        code: text
        for code, text in spellings.items()
        if totals[code] >= MIN_ANSWER_ROWS or code in wanted or is_closed
    }
    options = [Option(float(zlib.crc32(code.encode())), kept[code]) for code in sorted(kept)]
    has_others = bool(spellings.keys() - kept.keys())
    return options + [Option(OTHER_CODE, _OTHER)] * has_others


def stored_questions(warehouse: Warehouse) -> list[Question]:
    """The training questionnaire's, in the order of their positions."""
    questions = {
        row["question"]: Question(**row)
        for row in warehouse.rows(
            "select * exclude (survey, position) from raw.survey_questions "
            "where survey = 'training' order by position"
        )
    }
    for row in warehouse.rows(
        "select * exclude (survey) from raw.survey_options where survey = 'training' order by code"
    ):
        questions[row.pop("question")].options.append(Option(**row))
    return list(questions.values())


def store_questions(warehouse: Warehouse, survey: str, questions: Sequence[Question]) -> None:
    rows = [asdict(each) | {"position": at} for at, each in enumerate(questions, start=1)]
    options = [each | {"question": row["question"]} for row in rows for each in row.pop("options")]
    for table, records in [("raw.survey_questions", rows), ("raw.survey_options", options)]:
        warehouse.execute(f"delete from {table} where survey = $survey", survey=survey)
        warehouse.insert(table, pl.DataFrame(records, infer_schema_length=None), survey=survey)
