"""A form's answers as they are stored: one list of numbers, in the order of the questions."""

from collections.abc import Iterator

import numpy as np
import polars as pl
import pyarrow as pa

from scoring.arrays import Floats
from scoring.errors import PorchlightError
from scoring.load.records import Records
from scoring.load.survey.codebook import Codebook
from scoring.load.survey.questions import OTHER_CODE, Question
from scoring.load.survey.sheet import Cells, code_of
from scoring.store.warehouse import Warehouse

_CELLS_PER_INSERT = 2**23
# Left alone, DuckDB would keep a wide table in memory until it had filled most of the machine.
_DATABASE_MEMORY = "3GB"

# For each question that the file has: what each distinct value is stored as, and the column.
Answers = list[tuple[Floats, Cells] | None]


def read_answers(book: Codebook, records: Records, *, is_screened: bool = True) -> Answers:
    answers: Answers = []
    for question, cells in zip(book.questions, book.columns, strict=True):
        if cells is None:
            answers.append(None)
            continue
        numbers, is_unreadable = question.read(cells)
        answers.append((numbers, cells))
        if may_disclose := question.always_flags and is_screened:
            is_unreadable |= numbers == OTHER_CODE
        if is_unreadable.any() and (where := pl.Series(is_unreadable[cells.places])).any():
            if may_disclose:
                raise PorchlightError(
                    f"{records.file_name}, row {records.rows['row_number'].filter(where)[0]}, "
                    f"column '{cells.header}': this is not one of the question's answers, and it "
                    "could be a disclosure. Correct it, or list it under `missing` in a layout."
                )
            records.note(where, f"not an answer to '{cells.header}', and left empty")
        if labelled := [each.code for each in question.options if each.target_label is not None]:
            is_unlabelled = ~np.isin(numbers, labelled)[cells.places]
            records.note(pl.Series(is_unlabelled), f"without a label in '{cells.header}'")
    return answers


def store_answers(warehouse: Warehouse, table: str, keys: pl.DataFrame, answers: Answers) -> None:
    # Each thread would gather a row group of its own, which at this width is gigabytes.
    warehouse.execute(f"set threads = 1; set memory_limit = '{_DATABASE_MEMORY}'")
    warehouse.insert_stream(table, _in_lists(keys, answers))
    warehouse.execute("reset threads")


def _in_lists(keys: pl.DataFrame, answers: Answers) -> Iterator[pl.DataFrame]:
    """The keys with each row's answers as one list, a batch of rows at a time."""
    size = max(_CELLS_PER_INSERT // len(answers), 1)
    for start in range(0, len(keys), size):
        batch = keys.slice(start, size)
        matrix = np.full((len(answers), len(batch)), np.nan)
        for column, each in zip(matrix, answers, strict=True):
            if each:
                column[:] = each[0][each[1].places[start : start + size]]
        cells = pa.array(matrix.T.ravel(), from_pandas=True)
        lists = pa.LargeListArray.from_arrays(np.arange(len(batch) + 1) * len(answers), cells)
        yield batch.with_columns(answers=pl.Series(lists))


def identity(question: Question) -> tuple[str, bool]:
    return code_of(question.header), question.kind == "category"


def move_answers(warehouse: Warehouse, old: list[Question], new: list[Question]) -> None:
    """Keep respondents' answers under their questions, and drop those that are no longer asked."""
    positions = {identity(each): at for at, each in enumerate(old, start=1)}
    moved = [positions.get(identity(each), len(old) + 1) for each in new]
    warehouse.execute(
        "update raw.survey_answers set answers = list_select(answers, $moved)", moved=moved
    )
