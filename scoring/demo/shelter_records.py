"""The services and circumstances that go with the synthetic clients' stays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

_HEADER = """
ClientID PersonID ConsentType FamilyID RelationshipType DOB CurrentAge Gender
AboriginalIndicator Citizenship VeteranStatus CountryOfBirth ProvinceOfBirth CityOfBirth
EyeColour HairColour ClientHeightCM ClientWeightKG InHousing MovedInDate ServiceID ServiceType
DateStart DateEnd ReasonForService OrganizationName IncomeType MonthlyAmount ClientExpenseID
ExpenseType ExpenseAmount ExpenseFrequency IsEssentialYN EducationLevel EducationStartDate
EducationEndDate HealthIssueID HealthIssue DiagnosedYN SelfReportedYN SuspectedYN
HealthIssuesMedicationName OtherMedications clientContributingFactorID ContributingFactor
ClientBehaviouralFactorID BehavioralFactor Severity PeopleLifeEventID LifeEvent ClientDietID
DietCatetory FoodType AvoidedDietYN IntakeID PreScreenPeriod TotalScore ClientBarredPeriodID
Reason Modules ServiceRestricitonOrganizationName
"""
HEADER = _HEADER.split()

# Uses for each night in shelter.
_COUNTED = {
    "Food Bank": 0.12,
    "Goods and Services": 0.04,
    "Reservations": 0.03,
    "Turnaways": 0.015,
    "SPDAT": 0.006,
}
# The chance in each episode, and the mean days that it lasts.
_TIMED = {"Case Management": (0.3, 90), "Storage": (0.1, 40)}
# The column, its values, and the chance for a transitional, an episodic and a chronic user.
_CIRCUMSTANCES = {
    "Income": ("IncomeType", ["Employment", "Social Assistance", "Pension"], [0.7, 0.5, 0.4]),
    "Expenses": ("ExpenseType", ["Phone", "Transit", "Debt"], [0.2, 0.15, 0.1]),
    "Education": ("EducationLevel", ["Primary", "Secondary", "College"], [0.3, 0.3, 0.3]),
    "HealthIssues": ("HealthIssue", ["Diabetes", "Depression", "Mobility"], [0.15, 0.4, 0.55]),
    "Contributing Factor": ("ContributingFactor", ["Job Loss", "Substance Use"], [0.2, 0.5, 0.4]),
    "Behavioral Risk Factor": ("BehavioralFactor", ["Aggression", "Self-Harm"], [0.03, 0.2, 0.1]),
    "Life Events": ("LifeEvent", ["Left Hospital", "Left Custody"], [0.1, 0.3, 0.2]),
    "Service Restriction": ("Reason", ["Curfew", "Disruption"], [0.02, 0.25, 0.08]),
    "VISPDAT": ("PreScreenPeriod", ["Intake", "Follow-up"], [0.3, 0.6, 0.7]),
}


def pick(random: np.random.Generator, count: int, shares: dict[str, float]) -> pl.Series:
    return pl.Series(list(shares))[random.choice(len(shares), count, p=list(shares.values()))]


def services(random: np.random.Generator, episodes: pl.DataFrame) -> Iterator[pl.DataFrame]:
    def records(service: str, rows: pl.DataFrame, start: pl.Expr, mean_days: int) -> pl.DataFrame:
        lengths = pl.Series(random.exponential(mean_days, len(rows)))
        return rows.select(
            "ClientID",
            "OrganizationName",
            ServiceType=pl.lit(service),
            start=start,
            end=start + lengths,
        )

    def during(rows: pl.DataFrame) -> pl.Expr:
        return pl.col("start") + 1 + (pl.col("nights") - 1) * pl.Series(random.random(len(rows)))

    for service, rate in _COUNTED.items():
        uses = random.poisson(rate * episodes["nights"].to_numpy())
        rows = episodes[np.repeat(np.arange(len(episodes)), uses)]
        yield records(service, rows, during(rows), 0)
    for service, (chance, mean_days) in _TIMED.items():
        rows = episodes.filter(random.random(len(episodes)) < chance)
        yield records(service, rows, during(rows), mean_days)
    last = episodes.filter(pl.col("ClientID").is_last_distinct())
    housed = last.filter(random.random(len(last)) < 0.2)
    yield records("Housing", housed, pl.col("end") + 0.5, 500)
    yield records("Housing Subsidy", housed.gather_every(2), pl.col("end") + 0.5, 300)


def circumstances(random: np.random.Generator, people: pl.DataFrame) -> Iterator[pl.DataFrame]:
    for service, (column, values, chances) in _CIRCUMSTANCES.items():
        rows = people.filter(random.random(len(people)) < np.take(chances, people["kind"]))
        count, kind = len(rows), rows["kind"].to_numpy()
        yes_no = {"Y": 0.5, "N": 0.5}
        details: dict[str, dict[str, Any]] = {
            "Income": {"MonthlyAmount": random.gamma(6, 130, count).round()},
            "Expenses": {
                "ExpenseAmount": random.gamma(2, 30, count).round(),
                "ExpenseFrequency": pick(random, count, {"Monthly": 0.8, "Weekly": 0.2}),
                "IsEssentialYN": pick(random, count, yes_no),
            },
            "HealthIssues": {
                name: pick(random, count, yes_no)
                for name in ("DiagnosedYN", "SelfReportedYN", "SuspectedYN")
            },
            "Behavioral Risk Factor": {"Severity": pick(random, count, {"Low": 0.7, "High": 0.3})},
            "VISPDAT": {"TotalScore": random.binomial(12, np.take([0.4, 0.6, 0.65], kind))},
        }
        yield pl.DataFrame(
            {
                "ClientID": rows["ClientID"],
                "start": rows["arrival"] + random.exponential(15, count),
                column: pl.Series(random.choice(values, count), dtype=pl.String),
            }
        ).with_columns(
            *(pl.Series(name, cells) for name, cells in details.get(service, {}).items()),
            ServiceType=pl.lit(service),
        )
