"""A task: all that the Python code knows about a prediction problem."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from scoring.settings.candidates import CandidateEntry
from scoring.settings.report import Report
from scoring.settings.yaml_file import Section

Share = Annotated[float, Field(gt=0, le=1)]
# Audiences become file names.
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
Sql = Annotated[str | bool, Field(description="A SQL expression over the task's feature table")]
Folds = Annotated[int, Field(ge=2)] | Literal["leave_one_out"]
Explainer = Literal["batch", "package", "none"]


class Keys(Section):
    entity: str
    time: str | None = None

    @property
    def columns(self) -> list[str]:
        return [self.entity] if self.time is None else [self.entity, self.time]


class Flag(Section):
    """How many of the eligible rows to flag."""

    capacity: PositiveInt | None = None
    share: Share | None = None
    recall: Share | None = None

    @model_validator(mode="after")
    def _check_one(self) -> Self:
        if [self.capacity, self.share, self.recall].count(None) != 2:
            raise ValueError("give exactly one of capacity, share and recall")
        return self


class Backtest(Section):
    folds: Folds = 10
    top_k: list[PositiveInt] = [10, 50, 100]
    top_percent: list[Annotated[int, Field(gt=0, le=100)]] = [5, 10, 20, 50]
    manual_review: str | None = Field(
        default=None, description="A labels model whose 1s are the rows that staff chose"
    )


class Explain(Section):
    """LIME and Anchors. `package` runs `lime` or `anchor-exp` itself, for seconds on each row."""

    lime: Explainer = "batch"
    anchors: Explainer = "batch"
    max_unflagged: PositiveInt = Field(default=50_000, description="Rows that a run explains")
    lime_samples: Annotated[int, Field(ge=1000, le=1_000_000)] = 40_000
    picks: PositiveInt = Field(default=20, description="Rows that submodular pick chooses")
    precision: Annotated[float, Field(ge=0.5, lt=1)] = 0.95
    max_conditions: PositiveInt = 10
    near_miss_coverage: Annotated[float, Field(ge=0, lt=1)] = 0.05


class Study(Section):
    """A named comparison. It is reported, and never changes which model is used."""

    description: str = ""
    candidates: list[CandidateEntry] | None = None
    folds: Folds | None = None
    threshold: Share | None = Field(default=None, description="Flag at this uncalibrated output")
    hindsight: bool = Field(default=False, description="Train on labels not yet known")
    metrics: list[str] | None = Field(default=None, description="The ones to print")
    max_rows: PositiveInt | None = Field(default=None, description="With more, it is skipped")
    vars: dict[Name, Annotated[list[int | float], Field(min_length=1)]] = {}


class Task(Section):
    description: str = ""
    notice: str = Field(default="", description="What every reader of the list must be told")
    features: str
    labels: str
    keys: Keys
    history: Sql = True
    max_history_rows: PositiveInt = Field(default=300_000, description="With more, it is sampled")
    cohort: Sql = True
    eligible: Sql = True
    pending: Sql = True
    flag: Flag = Flag(share=0.2)
    always_flag: Sql = False
    min_answered: Share | None = Field(default=None, description="Of the model's usual inputs")
    confident_precision: Share | None = None
    baseline: str
    candidates: list[CandidateEntry] = [
        CandidateEntry(algorithm=name) for name in ("random_forest", "xgboost", "logistic")
    ]
    select_by: str = "average_precision"
    retrain_days: PositiveInt = 30
    min_labels: Annotated[int, Field(ge=10)] = Field(default=25, description="Of each class")
    until_trained: Literal["skip", "baseline"] = "skip"
    history_years: PositiveInt | None = Field(default=None, description="The export to ask for")
    use_audit: list[str] = Field(default=[], description="Audit columns that models may see")
    without: list[str] = Field(default=[], description="Feature groups that no model may see")
    not_leaks: list[str] = Field(default=[], description="Inputs that the leak guard lets through")
    validation: str | None = Field(default=None, description="A features model with a `label`")
    topics: dict[str, Annotated[int, Field(ge=2)]] = {}
    reasons: PositiveInt = 10
    explain: Explain = Explain()
    backtest: Backtest = Backtest()
    studies: dict[Name, Study] = {}
    report: Report = Report()
    audience: Name = "porchlight"
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0

    @property
    def models(self) -> list[str]:
        """The dbt models that it reads."""
        return [*filter(None, [self.features, self.labels, self.backtest.manual_review])]

    @model_validator(mode="after")
    def _check_folds(self) -> Self:
        folds = [self.backtest.folds, *(study.folds for study in self.studies.values())]
        if self.keys.time and "leave_one_out" in folds:
            raise ValueError("leave_one_out would train on the future. Give a number of folds")
        return self
