"""What training and the latest backtest showed, for the overview."""

from scoring.report.charts import Plot, line_chart
from scoring.report.figures import Results, by_attribute, by_metric, is_rule_chance
from scoring.report.published_task import PublishedTask, Row
from scoring.report.words import label
from scoring.settings.candidates import BASELINE


class Evidence:
    """The latest backtest of the model in use, beside the simple rule."""

    def __init__(self, published: PublishedTask) -> None:
        self._published = published
        self._metrics = published.rows(
            "from scored.metrics where task = $task and slice = 'eligible'"
        )
        self.results = by_metric(
            (row for row in self._metrics if row["fold"] == "all"), "algorithm"
        )
        self.in_use = published.model["algorithm"] if published.model else None
        self.is_tested = self.in_use in self.results
        self.folds = list(
            dict.fromkeys(row["fold"] for row in self._metrics if row["fold"] != "all")
        )
        self.is_rule_chance = is_rule_chance(self.results)
        self._compared = {
            "Model in use" if name != BASELINE else label(name): name
            for name in (self.in_use, BASELINE)
            if name and (name == self.in_use or not self.is_rule_chance)
        }

    @property
    def lead(self) -> Row | None:
        """The paired difference from the rule, on the metric that models are chosen by."""
        rows = self._published.rows(
            "from scored.comparisons where task = $task and algorithm = $name "
            "and reference = 'baseline' and slice = 'eligible' and metric = $metric",
            name=self.in_use,
            metric=self._published.task.select_by,
        )
        return rows[0] if rows else None

    @property
    def fairness(self) -> dict[str, Results]:
        query = "from scored.fairness where task = $task and algorithm = $name"
        return by_attribute(self._published.rows(query, name=self.in_use))

    def by_fold(self) -> Plot:
        metric = self._published.task.select_by
        values = {
            (row["algorithm"], row["fold"]): row["value"]
            for row in self._metrics
            if row["metric"] == metric
        }
        lines = {
            title: [values.get((name, fold)) for fold in self.folds]
            for title, name in self._compared.items()
        }
        chart = line_chart(
            {title: (range(len(each)), each) for title, each in lines.items()},
            x="Test period" if self._published.task.keys.time else "Test group",
            y=label(metric),
            labels=self.folds,
        )
        return Plot(chart, ["Test", *lines], list(zip(self.folds, *lines.values(), strict=True)))

    def at_top(self, metric: str, axis: str) -> Plot:
        percents = sorted(self._published.task.backtest.top_percent)
        lines = {
            title: [
                self.results[name].get(f"{metric}_top_{each}pct", {}).get("value")
                for each in percents
            ]
            for title, name in self._compared.items()
        }
        shares = [each / 100 for each in percents]
        base_rate = self.results[BASELINE]["base_rate"]["value"]
        lines["Picking at random"] = [each if metric == "recall" else base_rate for each in shares]
        chart = line_chart(
            {title: (shares, each) for title, each in lines.items()},
            x="How far down the list",
            y=axis,
            shares="xy",
        )
        return Plot(chart, ["Top", *lines], list(zip(shares, *lines.values(), strict=True)))

    def calibration(self) -> Plot | None:
        bands = self._published.frame(
            "select mean_score, observed_rate from scored.calibration "
            "where task = $task and algorithm = $name order by mean_score",
            name=self.in_use,
        )
        if bands.is_empty():
            return None
        scores, rates = (each.to_list() for each in bands)
        ends = [0, max(scores + rates)]
        lines = {"Model in use": (scores, rates), "Perfect": (ends, ends)}
        chart = line_chart(lines, x="Score", y="What happened", shares="xy")
        return Plot(chart, ["Score", "What happened"], bands.rows())


def training_curves(published: PublishedTask, model_id: str) -> Plot | None:
    """Only a network has them."""
    epochs = published.frame(
        "select epoch, training_loss, validation_loss from scored.training_curves "
        "where task = $task and model_id = $model_id order by epoch",
        model_id=model_id,
    )
    if epochs.is_empty():
        return None
    passes, training, validation = (each.to_list() for each in epochs)
    lines = {"Held-back rows": (passes, validation), "Training rows": (passes, training)}
    chart = line_chart(lines, x="Pass through the data", y="Error")
    return Plot(chart, ["Pass", "Training rows", "Held-back rows"], epochs.rows())
