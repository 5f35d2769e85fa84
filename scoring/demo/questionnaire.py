"""A synthetic intake questionnaire. Its links between answers and attempts are made up."""

from pathlib import Path

import numpy as np
import polars as pl
import yaml
from scipy.special import expit

_YES_NO = "(0=No, 1=Yes)"
_HOW_OFTEN = "(0=Never, 1=Some days, 2=Most days, 3=Every day)"
# Each question, and how closely its answer follows a person's unobserved distress.
_EVER = {
    "hospital": ("Ever stayed in hospital for mental health", 1.6),
    "medication": ("Ever prescribed medicine for mental health", 1.1),
    "overdose": ("Ever overdosed", 0.8),
    "in_care": ("In care as a child", 0.5),
    "assaulted": ("Assaulted in the last year", 0.4),
    "trusted": ("Has someone to turn to", -0.7),
    **{
        name: (text, 0.0)
        for name, text in [
            ("smokes", "Smokes"),
            ("dentist", "Saw a dentist in the last year"),
            ("glasses", "Needs glasses"),
            ("asthma", "Has asthma"),
            ("diabetes", "Has diabetes"),
            ("licence", "Can drive"),
            ("children", "Has children"),
            ("pet", "Has a pet"),
            ("bank", "Has a bank account"),
            ("worked", "Worked in the last year"),
        ]
    },
}
_LATELY = {
    "hopeless": ("Felt hopeless", 1.3),
    "alone": ("Felt alone", 0.7),
    "sleep": ("Slept badly", 0.5),
    "drank": ("Drank alcohol", 0.3),
    "pain": ("Was in pain", 0.2),
    **{name: (name.capitalize(), 0.0) for name in ("walked", "cooked", "read", "travelled")},
}
_OTHERS = {
    "age": "Age in years",
    "gender": "Gender (1=Man, 2=Woman, 3=Another)",
    "slept_at": "Where the person slept last night",
    "nights_out": "Nights on the street in the last 30",
    "thoughts": f"Ever had thoughts of suicide {_YES_NO}",
    "thoughts_now": f"Thoughts of suicide in the last 30 days {_YES_NO}",
    "attempt": f"Ever attempted suicide {_YES_NO}",
    "attempt_recent": f"Attempted suicide in the last 30 days {_YES_NO}",
    "after_care": f"Saw a doctor afterwards {_YES_NO}",
}
_LABELS = {
    **{name: f"{text} {_YES_NO}" for name, (text, _) in _EVER.items()},
    **{name: f"{text}, last two weeks {_HOW_OFTEN}" for name, (text, _) in _LATELY.items()},
    **_OTHERS,
}
# after_care is left in, for the leak guard to find.
LAYOUT = {
    "id": "case",
    "target": {"column": "attempt", "positive": [1], "negative": [0]},
    "labels": "intake_labels.csv",
    "exclude": ["attempt_recent"],
    "ideation": ["thoughts", "thoughts_now"],
    "audit": ["age", "gender"],
    "missing": [-9],
    "always_flag": {"thoughts_now": [1], "attempt_recent": [1]},
}


def answers(people: int, *, seed: int, prefix: str = "T") -> pl.DataFrame:
    random = np.random.default_rng(seed)
    distress = random.normal(size=people)

    def says_yes(log_odds: object) -> pl.Series:
        return pl.Series(random.random(people) < expit(log_odds)).cast(pl.Int64)

    def how_often(weight: float) -> pl.Series:
        level = np.digitize(weight * distress + random.logistic(size=people), [-0.5, 1, 2])
        return pl.Series(np.where(random.random(people) < 0.02, -9, level))

    thoughts = says_yes(2 * distress - 1)
    attempt = says_yes(1.2 * distress + 2 * thoughts.to_numpy() - 2.5)
    return pl.DataFrame(
        {
            "case": [f"{prefix}{number:04}" for number in range(1, people + 1)],
            "full_name": [f"Synthetic Person {number}" for number in range(people)],
            "age": random.integers(18, 70, people),
            "gender": random.choice([1, 2, 3], people, p=[0.6, 0.36, 0.04]),
            "slept_at": random.choice(["Shelter", "Street", "With friends", "Custody"], people),
            "nights_out": random.binomial(
                30, expit(0.4 * distress - 1 + random.normal(size=people))
            ),
            **{name: says_yes(weight * distress - 0.5) for name, (_, weight) in _EVER.items()},
            **{name: how_often(weight) for name, (_, weight) in _LATELY.items()},
            "thoughts": thoughts,
            "attempt": attempt,
        }
    ).with_columns(
        thoughts_now=pl.when(thoughts == 1).then(says_yes(distress - 2)),
        attempt_recent=pl.when(attempt == 1).then(says_yes(-2.5)),
        after_care=pl.when(attempt == 1).then(says_yes(0)),
    )


def write_questionnaire(folder: Path, rows: pl.DataFrame) -> tuple[Path, Path]:
    """The training file and its layout."""
    path, layout = folder / "intake.csv", folder / "intake.yml"
    rows.write_csv(path)
    labels = pl.DataFrame({"column": list(_LABELS), "label": list(_LABELS.values())})
    labels.write_csv(folder / str(LAYOUT["labels"]))
    layout.write_text(yaml.safe_dump(LAYOUT), encoding="utf-8")
    return path, layout


def write_respondents(folder: Path, *, seed: int, people: int = 12) -> Path:
    """New arrivals, of whom the last stopped after the first few questions."""
    rows = answers(people, seed=seed, prefix="N").drop("full_name", "attempt", "after_care")
    path = folder / "arrivals.csv"
    pl.concat([rows[:-1], rows[-1, :5]], how="diagonal").write_csv(path)
    return path
