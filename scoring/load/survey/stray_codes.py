"""Find the codes for "no answer", such as 99, that a respondents file uses but nobody declared."""

import numpy as np
import polars as pl

from scoring.arrays import Booleans, Floats
from scoring.load.records import Records
from scoring.load.survey.answers import Answers
from scoring.load.survey.questions import OTHER_CODE, Question
from scoring.store.warehouse import Warehouse

# 7 to 9, 77, 88, 94 to 99, and the same with more digits.
_USUAL_CODES = [
    *(7, 8, 9),
    *(10**digits - less for digits in range(2, 7) for less in range(1, 7)),
    *(int(digit * digits) for digit in "78" for digits in range(2, 7)),
]
# In widths of the training range. A true answer may well lie beyond it, and then matters most.
_REACH_OF_A_CODE, _REACH_OF_ANY_NUMBER = 0.5, 10


def blank_stray_codes(
    warehouse: Warehouse, questions: list[Question], answers: Answers, records: Records
) -> None:
    """A coded question needs none of this: it takes only its own codes."""
    ranges = _training_ranges(warehouse, [at for at, each in enumerate(answers, start=1) if each])
    for position, (question, given) in enumerate(zip(questions, answers, strict=True), start=1):
        if not given or question.kind == "coded" or position not in ranges:
            continue
        numbers, cells = given
        if question.kind == "category":
            is_stray = (numbers == OTHER_CODE) & _look_like_codes(cells.numbers)
        else:
            is_declared = np.isin(numbers, [each.code for each in question.options])
            is_stray = _are_far_outside(numbers, *ranges[position]) & ~is_declared
        numbers[is_stray] = np.nan
        records.note(
            pl.Series(is_stray[cells.places]),
            f"far from every training answer to '{cells.header}', and left empty",
        )


def _look_like_codes(numbers: Floats) -> Booleans:
    return np.asarray(np.isin(np.abs(numbers), _USUAL_CODES) | (numbers == -1))


def _are_far_outside(numbers: Floats, low: float, high: float) -> Booleans:
    reach = np.where(_look_like_codes(numbers), _REACH_OF_A_CODE, _REACH_OF_ANY_NUMBER)
    is_far = np.maximum(low - numbers, numbers - high) > reach * max(high - low, 1)
    return np.asarray(is_far | ((numbers < 0) & (low >= 0)))


def _training_ranges(warehouse: Warehouse, positions: list[int]) -> dict[int, tuple[float, float]]:
    ranges = warehouse.frame(
        """
        with given as (
            select
                unnest($positions) as position,
                unnest(list_select(answers, $positions)) as answer
            from raw.survey_answers
            where is_training
        )
        select position, min(answer), max(answer) from given where answer is not null group by all
        """,
        positions=positions,
    )
    return {position: (low, high) for position, low, high in ranges.rows()}
