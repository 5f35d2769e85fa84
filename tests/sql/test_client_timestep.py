"""The features and label against a day-by-day count, on awkward random histories."""

import json
import random
from collections import Counter
from datetime import date, datetime, time, timedelta

import pytest

from tests.helpers import Space

DAY = timedelta(days=1)
FIRST, LAST = date(2021, 1, 1), date(2023, 6, 20)
TIMED = {
    "Stay": "stay_days",
    "Case Management": "case_management_days",
    "Housing": "housing_days",
    "Housing Subsidy": "housing_subsidy_days",
    "Storage": "storage_days",
}
COUNTED = {
    "Reservations": "reservations",
    "Turnaways": "turnaways",
    "Food Bank": "food_bank",
    "Goods and Services": "goods_and_services",
    "SPDAT": "spdat",
}


SHELTERS = ["North", "South", ""]


def midnight(day):
    return datetime.combine(day, time())


def shelter_at(moment):
    return SHELTERS[(moment.day + moment.minute) % 3]


def days_ending(last, count):
    return [last - back * DAY for back in range(count)]


def random_history(rng):
    records = []
    for _ in range(rng.choice([1, 2, 5, 12, 25])):
        day = FIRST + rng.randrange((LAST - FIRST).days + 1) * DAY
        if records and rng.random() < 0.5:
            _, *edges = rng.choice(records)
            near = rng.choice([edge for edge in edges if edge]).date()
            day = min(max(near + rng.choice([-1, 0, 1, 30, 31]) * DAY, FIRST), LAST)
        minute = rng.choice([0, 0, 600, 1424, 1425, 1426, 1439])
        start = midnight(day) + timedelta(minutes=minute)
        length = timedelta(
            days=rng.choice([0, 0, 0, 1, 1, 9, 60, 179, 400]),
            minutes=rng.choice([0, 0, 14, 15, 16, 29, 30, 700, -20]),
        )
        service = rng.choice(["Stay"] * 14 + [*TIMED, *COUNTED])
        record = (service, start, None if rng.random() < 0.06 else start + length)
        records += [record] * rng.choice([1, 1, 1, 2])
    return records


def random_notes(rng):
    """Incomes, which end, and assessments, which the next replaces."""
    notes = []
    for _ in range(rng.choice([0, 1, 4])):
        start = FIRST + rng.randrange(-40, (LAST - FIRST).days + 40) * DAY
        end = rng.choice([None, start + rng.choice([-1, 0, 1, 30, 200]) * DAY])
        notes.append((start, end, rng.choice(["Pension", "Work"]), rng.randrange(1, 9)))
    return notes


def circumstances(notes, day):
    known = [note for note in notes if note[0] <= day]
    current = [note for note in known if not note[1] or note[1] > day]
    return {
        "income_types": sorted({kind for _, _, kind, _ in current}),
        "monthly_income": sum(amount for *_, amount in current) or None,
        "spdat_score": max(((on, amount) for on, _, _, amount in known), default=[None])[-1],
    }


class Client:
    def __init__(self, records, notes):
        self.records, self.notes = records, notes
        self.starts = {start.date() for _, start, _ in records}
        self.uses = {name: Counter() for name in TIMED | COUNTED}
        for service, start, end in records:
            self.uses[service].update(self.days_of(service, start, end))
        for service in TIMED:
            self.uses[service] = Counter(set(self.uses[service]))
        self.stays = self.uses["Stay"]
        self.served = self.starts.union(*self.uses.values())
        self.starts |= {note[0] for note in notes}
        stays = [
            (start, self.days_of(kind, start, end))
            for kind, start, end in records
            if kind == "Stay"
        ]
        self.arrivals = [(min(days), start) for start, days in stays if days]

    def days_of(self, service, start, end):
        if service in COUNTED:
            return [start.date()]
        ends = [end or datetime.max, midnight(LAST + DAY)]
        if service == "Stay":
            ends += [at for kind, at, _ in self.records if kind == "Housing" and at > start]
        end = min(ends)
        covered = {
            day: min(end, midnight(day + DAY)) - max(start, midnight(day))
            for day in days_ending(end.date(), (end.date() - start.date()).days + 1)
        }
        if service == "Stay":
            return [day for day in covered if covered[day] >= timedelta(minutes=15)]
        return {start.date(), *(day for day in covered if covered[day] > timedelta())}

    def stay_days(self, last, count):
        return sum(day in self.stays for day in days_ending(last, count))

    def is_stale(self, day):
        return day in self.stays and self.starts.isdisjoint(days_ending(day, 365))

    def status(self, day):
        moves = [at.date() for kind, at, _ in self.records if kind == "Housing"]
        if day in self.uses["Housing"]:
            moved_on = max(each for each in moves if each <= day)
            if not any(each in self.stays and each > moved_on for each in days_ending(day, 30)):
                return "housed"
        if self.served.isdisjoint(days_ending(day, 90)):
            return "inactive"
        return "stale" if self.is_stale(day) else "active"

    def features(self, day, step, horizon, threshold):
        row = {"status": self.status(day), "is_latest": day == LAST}
        for service, name in (TIMED | COUNTED).items():
            uses = self.uses[service]
            row[f"{name}_total"] = sum(count for on, count in uses.items() if on <= day)
            for back in range(6):
                window = days_ending(day - back * step * DAY, step)
                row[f"{name}_{back}"] = sum(uses[each] for each in window)
        past = sorted(each for each in self.stays if each <= day)
        episodes = [on for at, on in enumerate(past) if not at or (on - past[at - 1]).days > 30]
        year = "".join("x" if each in self.stays else " " for each in days_ending(day, 365))
        away = (day - past[-1]).days if past else None
        arrived_at = max((at for on, at in self.arrivals if on <= day), default=None)
        return row | {
            **circumstances(self.notes, day),
            "shelter": (shelter_at(arrived_at) or None) if arrived_at else None,
            **{f"stay_days_{count}d": self.stay_days(day, count) for count in (7, 90, 183, 365)},
            "is_chronic": year.count("x") >= threshold,
            "stay_days_kept_at_horizon": self.stay_days(day, 365 - horizon),
            "current_streak_days": next(n for n in range(9999) if day - n * DAY not in self.stays),
            "longest_streak_365d": max(map(len, year.split()), default=0),
            "streaks_365d": len(year.split()),
            "episodes_total": len(episodes),
            "episodes_365d": sum((day - each).days < 365 for each in episodes),
            "current_episode_days": (day - episodes[-1]).days + 1 if past and away < 30 else 0,
            "days_since_last_stay": away,
            "days_since_first_stay": (day - past[0]).days if past else None,
        }


@pytest.mark.parametrize(
    ("seed", "step", "horizon", "threshold", "first"),
    [(1, 30, 182, 180, FIRST), (2, 45, 91, 60, FIRST + 200 * DAY)],
)
def test_features_and_labels_match_a_day_by_day_count(
    tmp_path, seed, step, horizon, threshold, first
):
    rng = random.Random(seed)
    histories = {f"{number:03}": random_history(rng) for number in range(120)}
    histories["edges"] = [("Stay", midnight(day), midnight(day + DAY)) for day in (FIRST, LAST)]
    records = [(client, *record) for client in histories for record in histories[client]]
    rng.shuffle(records)
    notes = {client: random_notes(rng) for client in histories}
    rows = [(who, kind, a, b or "", shelter_at(a), "", "", "") for who, kind, a, b in records]
    rows += [
        (who, "Income", midnight(a), midnight(b) if b else "", "", kind, amount, amount)
        for who in notes
        for a, b, kind, amount in notes[who]
    ]
    lines = [",".join(map(str, [number, *row])) + "\n" for number, row in enumerate(rows)]
    space = Space.new(tmp_path / "space")
    header = "ServiceID,ClientID,ServiceType,DateStart,DateEnd,OrganizationName,"
    header += "IncomeType,MonthlyAmount,TotalScore\n"
    export = space.write("hifis.csv", header + "".join(lines))
    space.score("load", "hifis", export, "--from", first)
    settings = {"step_days": step, "horizon_days": horizon, "threshold_days": threshold}
    variables = json.dumps({f"chronic_{name}": days for name, days in settings.items()})
    space.build("--select", "+client_timestep", "+chronic", "--vars", variables)

    calendar = days_ending(LAST, (LAST - first).days + 1)
    steps = [day for day in calendar if day == LAST or (day - date(2000, 1, 1)).days % step == 0]
    features, labels = {}, {}
    for name, history in histories.items():
        client = Client(history, notes[name])
        for day in steps:
            if client.served.isdisjoint(days_ending(day, 365)):
                continue
            features[name, day] = client.features(day, step, horizon, threshold)
            end = day + horizon * DAY
            if first + 364 * DAY <= end <= LAST and not client.is_stale(end):
                labels[name, day] = (int(client.stay_days(end, 365) >= threshold), end)

    built = space.frame("from features.client_timestep").rows_by_key(
        ["client_id", "as_of"], named=True, unique=True
    )
    assert built.keys() == features.keys()
    for key, expected in features.items():
        assert {name: built[key][name] for name in expected} == expected, key
    stored = space.frame("select client_id, as_of, label, known_on from labels.chronic").rows()
    assert {row[:2]: row[2:] for row in stored} == labels
    assert {row["status"] for row in features.values()} == {"active", "inactive", "housed", "stale"}
    assert {label for label, _ in labels.values()} == {0, 1}
