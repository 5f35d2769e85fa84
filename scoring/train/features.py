"""Source features: the columns that a model sees and that its reasons name."""

import re
from dataclasses import dataclass, field
from typing import Literal, Self

from scoring.store.catalog import Column

Kind = Literal["number", "boolean", "category", "list", "other"]

_KINDS: dict[Kind, str] = {
    "number": r"u?(tiny|small|big|huge)int|u?integer|float|double|decimal\(.*\)",
    "boolean": r"boolean",
    "category": r"varchar|enum\(.*\)",
    "list": r"varchar\[\]",
}


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Kind
    group: str
    description: str
    phrase: str | None = None
    # A question's answers in words, by value.
    answers: dict[str, str] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, column: Column) -> Self:
        kinds = (kind for kind, types in _KINDS.items() if re.fullmatch(types, column.data_type))
        answers = {option.value: option.label for option in column.options}
        kind: Kind = next(kinds, "other")
        return cls(column.name, kind, column.group, column.description, column.phrase, answers)

    @property
    def is_numeric(self) -> bool:
        return self.kind in {"number", "boolean"}
