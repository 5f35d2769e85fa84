"""How scoring.yml names the models that a task compares."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from scoring.settings.yaml_file import Section

Imputation = Literal["mean", "knn"]
Resampling = Literal[
    "smote", "borderline_smote", "svm_smote", "adasyn", "near_miss_1", "near_miss_2", "near_miss_3"
]


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


# The name under which a task's `baseline` rule stands among its candidates.
BASELINE = "baseline"


class Range(Section):
    """Numbers for a random search. Whole bounds give whole numbers."""

    low: int | float
    high: int | float
    log: bool = False

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        if self.low >= self.high or (self.log and self.low <= 0):
            raise ValueError("low must be below high, and above 0 with log")
        return self


class Select(Section):
    """Reduce the inputs to a short form, on the training rows alone."""

    by: "CandidateEntry | None" = Field(default=None, description="XGBoost, unless given")
    shap_top: PositiveInt = 27
    anchored_rows: NonNegativeInt = Field(default=100, description="0 stops after the SHAP step")
    at_most: PositiveInt | None = None


class CandidateEntry(Section):
    """One entry of `candidates` or `presets`. It may stand for many models."""

    algorithm: str = Field(description="An algorithm or a preset")
    name: str | None = None
    settings: dict[str, Any] = {}
    rule: str | None = None
    members: list["CandidateEntry"] = []
    without: list[str] = Field(default=[], description="Feature groups to leave out")
    only: list[str] = Field(default=[], description="The inputs to use, with * as a wildcard")
    impute: Imputation | None = None
    resample: Annotated[list[Resampling | None], BeforeValidator(_as_list), Field(min_length=1)] = [
        None
    ]
    select: Select | None = None
    grid: dict[str, list[Any] | Range] = {}
    sample: PositiveInt | None = Field(default=None, description="Try this many grid points")
    leave_out_each_group: bool = False

    @model_validator(mode="before")
    @classmethod
    def _accept_short_forms(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"algorithm": data}
        if isinstance(data, dict) and "rule" in data:
            return {"algorithm": "rule", **data}
        return data

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        if self.sample is None and any(isinstance(each, Range) for each in self.grid.values()):
            raise ValueError("a range in `grid` needs `sample`, the number of settings to try")
        if [] in self.grid.values():
            raise ValueError("a list in `grid` is empty")
        return self
