"""The columns that a task's candidates read."""

from collections.abc import Sequence

from scoring.settings.candidates import BASELINE
from scoring.store.catalog import Column
from scoring.store.task_data import TaskData
from scoring.train.candidates import Candidate
from scoring.train.features import Feature


def needed_columns(data: TaskData, candidates: Sequence[Candidate]) -> list[str]:
    """The columns to read, so that these candidates can be fitted and audited."""
    for column in data.inputs:
        if Feature.of(column).kind == "other":
            raise data.mistake(
                "features",
                f"the input {column.name} is a {column.data_type}. Models take numbers, booleans, "
                "text and lists of text: convert it in SQL, or give it another role.",
            )
    for name in data.task.topics:
        column = data.column(name, "topics")
        if column.role is None or column.name != name or Feature.of(column).kind != "list":
            raise data.mistake("topics", f"{name} must be a list of words, with a role.")
    of_rules = [each for candidate in candidates for each in rule_inputs(data, candidate)]
    names = [column.name for column in (*data.inputs, *data.audit, *of_rules)]
    return list(dict.fromkeys([*names, *data.task.topics]))


def rule_inputs(data: TaskData, candidate: Candidate) -> list[Column]:
    if not candidate.rule:
        return []
    setting = "baseline" if candidate.name == BASELINE else "candidates"
    columns = data.columns_in(candidate.rule, setting)
    if not columns:
        raise data.mistake(setting, f"the rule reads no column of {data.features}.")
    for column in columns:
        if not may_read(data, column, by_rule=True):
            role = column.role or "no role"
            raise data.mistake(setting, f"a rule cannot read {column.name} ({role}).")
    return columns


def may_read(data: TaskData, column: Column, *, by_rule: bool) -> bool:
    return column in data.inputs or (by_rule and column.role in {"key", "context"})
