"""Decide what each column of a training questionnaire is for, and which are never stored."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.clients import is_sensitive
from scoring.load.survey import personal
from scoring.load.survey.disclosures import check_every_answer_is_placed, mark_flags
from scoring.load.survey.layout import EVERY_COLUMN, SurveyLayout, Target
from scoring.load.survey.questions import Question, describe
from scoring.load.survey.sheet import Cells, Sheet
from scoring.settings.workspace import Shelter

# The names of features.survey's own columns, and of those that the engine sets beside them.
_TAKEN = {
    *("respondent_id", "is_training", "is_latest", "loaded_on", "is_always_flagged"),
    *("always_flag_reason", "answers", "task", "entity_id", "label"),
    *("output", "score", "cutoff", "flagged", "is_incomplete", "fold"),
}
_LONGEST_NAME = 60


@dataclass
class Codebook:
    """The questions to store, each with the cells that answer it."""

    questions: list[Question] = field(default_factory=list)
    columns: list[Cells | None] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def add(self, question: Question, cells: Cells | None) -> None:
        self.questions.append(question)
        self.columns.append(cells)


def training_codebook(
    sheet: Sheet, layout: SurveyLayout, target: Target, ids: Cells | None, settings: Shelter
) -> Codebook:
    uses = {
        sheet.need(name).header: use
        for use in ("exclude", "include", "ideation", "audit")
        for name in getattr(layout, use)
    }
    flags = {sheet.need(name).header: codes for name, codes in layout.always_flag.items()}
    harmless = {sheet.need(name).header: codes for name, codes in layout.does_not_flag.items()}
    missing, target_cells = missing_codes(sheet, layout), sheet.need(target.column)
    wordings = pl.DataFrame({"text": [f"{each.header} {each.label}" for each in sheet.columns]})
    words = pl.col("text").str.replace_all("_", " ")
    are_sensitive = wordings.with_columns(it=is_sensitive(words, settings))["it"]

    book, taken, empty = Codebook(), set(_TAKEN), 0
    listed: dict[str, list[str]] = defaultdict(list)
    for cells, is_withheld in zip(sheet.columns, are_sensitive, strict=True):
        use, flagging = uses.get(cells.header), flags.get(cells.header, [])
        others = harmless.get(cells.header, []) if flagging else []
        if cells is target_cells:
            use, others = "target", [*others, *target.positive, *target.negative]
        named = [*flagging, *others]
        if not named:
            if cells is ids or use == "exclude":
                continue
            if not cells.counts()[cells.is_filled()].any():
                empty += 1
                continue
            if use in {None, "audit"} and (reason := _why_not_stored(cells, is_withheld)):
                listed[f"Left out, as {reason}"].append(cells.header)
                continue
        if use is None and (use := _guess_use(cells, always_flags=bool(named))):
            listed[f"Taken as {use} items, from their wording"].append(cells.header)

        question = describe(_free_name(cells.header, taken), cells, missing[cells.header], named)
        _assign(question, use, always_flags=bool(flagging))
        if flagging:
            mark_flags(question, flagging, sheet.file_name)
            check_every_answer_is_placed(question, cells, others, sheet)
        if cells is target_cells:
            mark_target(question, cells, target, sheet.file_name)
        book.add(question, cells)

    book.remarks += [f"{title}: {', '.join(names)}." for title, names in listed.items()]
    if listed:
        book.remarks.append("To use one of these as an ordinary input, list it under `include`.")
    inputs = sum(each.role == "input" for each in book.questions)
    if not inputs:
        raise PorchlightError(
            " ".join([f"{sheet.file_name} has no question to use.", *book.remarks])
        )
    book.remarks.insert(0, f"Questions that models may use: {inputs:,}. Empty columns: {empty:,}.")
    if not flags:
        book.remarks.append(
            "The layout has no `always_flag`, so a disclosure of current suicidal thoughts or a "
            "recent attempt will not flag anyone by itself. Name those answers before real use."
        )
    return book


def missing_codes(sheet: Sheet, layout: SurveyLayout) -> dict[str, list[str]]:
    """By header. A column's own codes take the place of the file's."""
    own = {
        sheet.need(name).header: codes
        for name, codes in layout.missing.items()
        if name != EVERY_COLUMN
    }
    return defaultdict(lambda: layout.missing.get(EVERY_COLUMN, []), own)


def mark_target(question: Question, cells: Cells, target: Target, file_name: str) -> None:
    given = set(question.read(cells)[0][cells.counts() > 0])
    for label, key in [(1, "positive"), (0, "negative")]:
        options = question.options_among(getattr(target, key))
        if not given & {option.code for option in options}:
            raise PorchlightError(
                f"{file_name}: no row has a `{key}` code in '{cells.header}'. "
                "Check the layout's `target`."
            )
        for option in options:
            if option.target_label is not None:
                raise PorchlightError(f"The target's '{option.label}' is positive and negative.")
            option.target_label = label


def _why_not_stored(cells: Cells, is_sensitive_topic: bool) -> str | None:
    if kind := personal.personal_kind(cells):
        return f"they look like {kind}"
    return "they speak of HIV or domestic violence" if is_sensitive_topic else None


def _guess_use(cells: Cells, *, always_flags: bool) -> str | None:
    if always_flags or personal.is_about_suicide(cells):
        return "ideation"
    return "audit" if personal.is_demographic(cells) else None


def _assign(question: Question, use: str | None, *, always_flags: bool) -> None:
    if use in {"exclude", "target"}:
        question.role, question.feature_group = ("context" if always_flags else "private"), use
    elif use == "audit":
        question.role, question.feature_group = "audit", "demographics"
    elif use == "ideation":
        question.feature_group = "ideation"


def _free_name(header: str, taken: set[str]) -> str:
    """A header as a plain column name. Some forms' headers are whole questions."""
    stem = re.sub(r"\W+", "_", header).strip("_")[:_LONGEST_NAME]
    name = stem = stem if stem[:1].isalpha() else f"q_{stem}"
    number = 1
    while name.casefold() in taken:
        name = f"{stem}_{(number := number + 1)}"
    taken.add(name.casefold())
    return name
