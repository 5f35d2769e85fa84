"""Train a task's model, and decide when it needs a new one."""

from dataclasses import dataclass

from scoring.console import say, warn, working
from scoring.errors import NotReadyError, PorchlightError
from scoring.evaluate.folds import Period
from scoring.evaluate.selection import Choice
from scoring.run.cross_fitting import cross_fit
from scoring.store.task_data import LABEL, TaskData
from scoring.train import registry
from scoring.train.candidates import baseline_candidate, task_candidates
from scoring.train.fitting import Fitter, uncalibrated_rule
from scoring.train.inputs import needed_columns
from scoring.train.labels import label_shortage
from scoring.train.model import Model


@dataclass(frozen=True)
class Trained:
    model_id: str
    model: Model


def train(data: TaskData, choice: Choice | None = None, *, promote: bool = True) -> Trained:
    """Fit the given choice, or else the winner of a backtest, on all the known labels."""
    baseline = baseline_candidate(data)
    candidates = [baseline, choice.candidate] if choice else task_candidates(data)
    history = data.history(needed_columns(data, candidates))
    rows = history.drop_nulls(LABEL)
    folds = None
    years = data.task.history_years
    advice = f". Export at least {years} years of records to train a model" if years else ""
    if shortage := label_shortage(data, rows[LABEL]):
        if data.task.until_trained == "skip" or history.is_empty():
            raise NotReadyError(shortage + advice)
        choice, rows = Choice(baseline, shortage + advice), history
        model = uncalibrated_rule(data, choice.candidate, rows)
    else:
        if choice is None:
            # Imported here, so that a night without training does not pay for it.
            from scoring.run.comparing import compare

            untested = f"the history is too short to test a model against it{advice}"
            choice = compare(data, history, candidates, Period()) or Choice(baseline, untested)
        with working(f"Training {data.name}"):
            if data.task.keys.time or choice.candidate.rule:
                model = Fitter(data, rows).fit(choice.candidate)
            else:
                model, folds = cross_fit(data, rows, choice)
    with data.warehouse.transaction():
        model_id = registry.register(data, model, rows, reason=choice.reason, folds=folds)
        if promote:
            registry.promote(data, model_id)
    say(f"{data.name}: trained {choice.candidate.name} as {model_id}, because {choice.reason}.")
    if data.sample.share < 1:
        say(f"{data.name}: it learned from a sample of {data.sample.share:.1%} of the history.")
    for name, reason in model.leaks.items():
        warn(f"{data.name}: kept {name} out of the model, because {reason}.")
    if model.picks:
        names = ", ".join(each.feature for each in model.picks)
        say(f"{data.name}: its short form has {len(model.picks)} questions: {names}.")
    return Trained(model_id, model)


def choose_by_name(data: TaskData, name: str, reason: str) -> Choice:
    """A candidate, preset or algorithm, without comparing it."""
    baseline, *named = task_candidates(data, [name])
    if len(named) > 1:
        raise PorchlightError(
            f"{name} stands for {len(named)} models. Name one, such as '{named[0].name}'."
        )
    if named and named[0].algorithm == "dummy":
        raise PorchlightError("The dummy only guesses. It is a yardstick for `score backtest`.")
    return Choice(named[0] if named else baseline, reason)


def current_model(data: TaskData) -> tuple[Trained | None, bool]:
    """The task's stored model if it can be used, and whether training is due."""
    promotions = registry.promotions(data.warehouse, data.name)
    if not promotions:
        return None, True
    latest = promotions[0]
    has_changed = latest.task_fingerprint != registry.task_fingerprint(data)
    # A longer export adds days at the start, as a newer one does at the end.
    new_days = max(data.as_of - latest.promoted_on, latest.history_from - data.from_on).days
    is_due = has_changed or (bool(data.task.keys.time) and new_days >= data.task.retrain_days)
    if library := registry.upgraded_library(data.warehouse, latest.model_id):
        candidate = registry.recorded_candidate(data.warehouse, latest.model_id)
        refit = Choice(candidate, f"{latest.model_id} was stored by another version of {library}")
        return (None, True) if is_due else (train(data, refit), False)
    model = registry.load(data.warehouse, latest.model_id)
    if registry.unfit_reason(data, latest.model_id, model):
        return None, True
    return Trained(latest.model_id, model), is_due or model.calibration is None


def switch_model(data: TaskData, model_id: str, *, replacing: int = 0) -> None:
    """Promote a stored model, provided that it can score the task as it now stands."""
    if library := registry.upgraded_library(data.warehouse, model_id):
        problem: str | None = f"it was stored by another version of {library}"
    else:
        problem = registry.unfit_reason(data, model_id, registry.load(data.warehouse, model_id))
    if problem:
        raise PorchlightError(f"{model_id} cannot be used: {problem}. Run `score train`.")
    with data.warehouse.transaction():
        registry.promote(data, model_id, replacing=replacing)
    say(f"{data.name}: {model_id} is current, and scores from the next `score run`.")


def roll_back(data: TaskData) -> None:
    promotions = registry.promotions(data.warehouse, data.name)
    if len(promotions) < 2:
        raise PorchlightError(f"{data.name} has used no earlier model.")
    switch_model(data, promotions[1].model_id, replacing=2)
