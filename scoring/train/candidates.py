"""Expand the entries of scoring.yml into the candidates that a task compares."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import product
from typing import Any

from pydantic import BaseModel, ConfigDict
from scipy import stats
from sklearn.model_selection import ParameterGrid, ParameterSampler

from scoring.errors import suggest
from scoring.settings.candidates import BASELINE, CandidateEntry, Imputation, Range, Resampling
from scoring.store.task_data import TaskData
from scoring.train.algorithms import ALGORITHMS, Estimator, Vote
from scoring.train.encoding import Slot
from scoring.train.features import Feature
from scoring.train.topics import TOPIC_GROUP

# Names that backtests give to things that are not candidates.
MANUAL_REVIEW = "manual_review"
SELECTED = "selected"
_MAX_CANDIDATES = 500


class Selector(BaseModel):
    """A candidate's selection step."""

    model_config = ConfigDict(frozen=True)

    by: "Candidate"
    shap_top: int
    anchored_rows: int
    at_most: int | None


class Candidate(BaseModel):
    """One fully specified model."""

    model_config = ConfigDict(frozen=True)

    name: str
    algorithm: str
    settings: dict[str, Any] = {}
    rule: str | None = None
    members: list["Candidate"] = []
    without: list[str] = []
    only: list[str] = []
    impute: Imputation | None = None
    resample: Resampling | None = None
    select: Selector | None = None

    def uses(self, feature: Feature) -> bool:
        is_named = any(fnmatchcase(feature.name, pattern) for pattern in self.only or ["*"])
        return is_named and feature.group not in self.without

    def estimator(self, *, seed: int, slots: Sequence[Slot]) -> Estimator:
        """A new estimator, not yet fitted."""
        estimator = ALGORITHMS[self.algorithm](self.settings, seed=seed, slots=slots)
        if isinstance(estimator, Vote):
            estimator.members = [each.estimator(seed=seed, slots=slots) for each in self.members]
        return estimator

    @property
    def libraries(self) -> set[str]:
        """Packages whose upgrade makes the stored model unreadable."""
        if self.members:
            return {library for member in self.members for library in member.libraries}
        return set() if self.rule else set(ALGORITHMS[self.algorithm].libraries)


def baseline_candidate(data: TaskData) -> Candidate:
    return Candidate(name=BASELINE, algorithm="rule", rule=data.task.baseline)


def task_candidates(data: TaskData, names: Sequence[str] = ()) -> list[Candidate]:
    """The baseline rule, then the task's candidates, or else those named."""
    listed = [each for entry in data.task.candidates for each in _expand(data, entry)]
    counts = Counter([BASELINE, MANUAL_REVIEW, SELECTED, *(each.name for each in listed)])
    if taken := [name for name, count in counts.items() if count > 1]:
        raise data.mistake("candidates", f"'{taken[0]}' is taken. Give each a `name` of its own.")
    if names:
        by_name = {each.name: [each] for each in listed} | {BASELINE: []}
        listed = [
            each
            for name in dict.fromkeys(names)
            for each in (
                by_name[name] if name in by_name else _expand(data, CandidateEntry(algorithm=name))
            )
        ]
    return [baseline_candidate(data), *listed]


def _expand(data: TaskData, entry: CandidateEntry) -> Iterator[Candidate]:
    name = entry.name or entry.algorithm
    entry = _apply_presets(data, entry)
    groups = sorted(
        {column.group for column in data.inputs} | ({TOPIC_GROUP} if data.task.topics else set())
    )
    _check(data, name, entry, groups)
    members = [each for member in entry.members for each in _expand(data, member)]
    if not all(map(_is_plain, members)):
        raise data.mistake(
            "candidates", f"no member of {name} can be a rule or dummy, or choose its inputs."
        )
    if any(member.impute or member.resample for member in members):
        raise data.mistake(
            "candidates", f"give `impute` and `resample` to {name}, not its members."
        )

    defaults = {} if entry.rule else ALGORITHMS[entry.algorithm].defaults
    selector = _selector(data, name, entry)
    for point, resample in product(_search_points(data, entry), entry.resample):
        varied = point | ({"resample": resample} if resample and len(entry.resample) > 1 else {})
        label = ", ".join(f"{key}={value}" for key, value in sorted(varied.items()))
        whole = Candidate(
            name=f"{name}({label})" if label else name,
            algorithm=entry.algorithm,
            settings=defaults | entry.settings | point,
            rule=entry.rule,
            members=members,
            without=entry.without,
            only=entry.only,
            impute=entry.impute,
            resample=resample,
            select=selector,
        )
        yield whole
        for group in groups if entry.leave_out_each_group else ():
            if group not in entry.without:
                change = {
                    "name": f"{whole.name} without {group}",
                    "without": [*entry.without, group],
                }
                yield whole.model_copy(update=change)


def _is_plain(candidate: Candidate) -> bool:
    chooses_inputs = candidate.without or candidate.only or candidate.select
    return candidate.algorithm not in {"rule", "dummy"} and not chooses_inputs


def _selector(data: TaskData, name: str, entry: CandidateEntry) -> Selector | None:
    if not entry.select:
        return None
    by, *others = _expand(data, entry.select.by or CandidateEntry(algorithm="xgboost"))
    if others or not _is_plain(by):
        raise data.mistake("candidates", f"{name} must select by one model of all its inputs.")
    by = by.model_copy(update={"impute": by.impute or entry.impute})
    return Selector(by=by, **entry.select.model_dump(exclude={"by"}))


def _apply_presets(data: TaskData, entry: CandidateEntry) -> CandidateEntry:
    """An entry's own keys override those of the preset that it names, which may name another."""
    presets = dict(data.workspace.settings.presets)
    while preset := presets.pop(entry.algorithm, None):
        own = {key: getattr(entry, key) for key in entry.model_fields_set - {"algorithm"}}
        entry = preset.model_copy(update=own | {"settings": preset.settings | entry.settings})
    return entry


def _check(data: TaskData, name: str, entry: CandidateEntry, groups: list[str]) -> None:
    def refuse(problem: str) -> None:
        raise data.mistake("candidates", problem)

    if entry.algorithm not in {*ALGORITHMS, "rule"}:
        hint = suggest(entry.algorithm, [*ALGORITHMS, *data.workspace.settings.presets])
        refuse(f"'{entry.algorithm}' is no algorithm or preset. {hint}")
    if (entry.algorithm == "rule") != bool(entry.rule):
        refuse(f"{name} needs either an algorithm or a `rule` in SQL.")
    if (entry.algorithm == "vote") != bool(entry.members):
        refuse(f"{name}: a vote needs `members`, and nothing else takes them.")
    if entry.rule and (entry.select or entry.impute or any(entry.resample)):
        refuse(f"{name} is a rule, so it takes no `select`, `impute` or `resample`.")
    for setting in (*entry.settings, *entry.grid):
        known = () if entry.rule else ALGORITHMS[entry.algorithm].setting_names()
        if setting not in known:
            refuse(f"{name} has no setting '{setting}'. {suggest(setting, known)}")
    inputs = [column.name for column in data.inputs]
    for pattern in entry.only:
        if not any(fnmatchcase(each, pattern) for each in inputs):
            refuse(f"no input matches '{pattern}'. {suggest(pattern, inputs)}")
    for group in entry.without:
        if group not in {TOPIC_GROUP, *groups, *data.task.without}:
            refuse(f"'{group}' is no feature group. {suggest(group, groups)}")


def _search_points(data: TaskData, entry: CandidateEntry) -> list[dict[str, Any]]:
    grid = {
        key: _distribution(each) if isinstance(each, Range) else each
        for key, each in entry.grid.items()
    }
    has_range = any(isinstance(each, Range) for each in entry.grid.values())
    if entry.sample and (has_range or entry.sample < len(ParameterGrid(grid))):
        points = ParameterSampler(grid, entry.sample, random_state=data.task.seed)
    else:
        points = ParameterGrid(grid)
    if len(points) > _MAX_CANDIDATES:
        raise data.mistake(
            "candidates", f"a search tries at most {_MAX_CANDIDATES} settings. Use `sample`."
        )
    rounded = [
        {key: _round(value, entry.grid[key]) for key, value in point.items()} for point in points
    ]
    return list({repr(point): point for point in rounded}.values())


def _distribution(bounds: Range) -> Any:
    if bounds.log:
        return stats.loguniform(bounds.low, bounds.high)
    return stats.uniform(bounds.low, bounds.high - bounds.low)


def _round(value: Any, choices: list[Any] | Range) -> Any:
    """A number drawn from a range becomes part of a name, so it is kept short."""
    if not isinstance(choices, Range):
        return value
    is_whole = isinstance(choices.low, int) and isinstance(choices.high, int)
    return round(value) if is_whole else float(f"{value:.3g}")
