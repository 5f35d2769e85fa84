"""Each job that can be interrupted, and what must hold afterwards."""

import shutil
from dataclasses import dataclass
from functools import cached_property

import polars as pl
import yaml

from scoring.store.builds import build_problem
from tests.faults import child, state
from tests.faults.child import Fault
from tests.helpers import Space

COMMANDS = {
    "load": "score load hifis newer.csv",
    "load with a withdrawal": "score load hifis withdrawn.csv",
    "build": "dbt build",
    "train": "score train",
    "run": "score run",
    "publish": "score publish",
    "forget": "score forget hifis {client}",
    "restore": "score restore backup.zip --force",
}
QUICK = {"explain": {"lime": "none", "anchors": "none"}, "backtest": {"folds": 2}}


@dataclass
class Job:
    """A command, and a workspace in which it has something to change."""

    name: str
    start: Space
    client: str

    @classmethod
    def prepare(cls, name, shelter, folder):
        """`shelter` has scored its own hifis.csv."""
        start = shelter.copy(folder / "start")
        client = start.value("select client_id from marts.chronic_at_risk order by rank limit 1")
        export = pl.read_csv(start.root / "hifis.csv", infer_schema=False)
        newer = export.with_columns(pl.col("DateEnd").fill_null("2024-12-31 23:00"))
        newer.write_csv(start.root / "newer.csv")
        consent = pl.when(ClientID=client).then(pl.lit("Declined")).otherwise("ConsentType")
        newer.with_columns(ConsentType=consent).write_csv(start.root / "withdrawn.csv")
        # Each task is written in a step of its own, so with two, a kill could fall between them.
        settings = yaml.safe_load((start.root / "scoring.yml").read_text())
        settings["tasks"] = {"chronic": settings["tasks"]["chronic"]}
        start.write("scoring.yml", yaml.safe_dump(settings, sort_keys=False))
        start.set_task("chronic", **QUICK, seed=1, flag={"capacity": 5})
        if name == "restore":
            start.score("backup", "backup.zip")
        if name in {"build", "restore"}:
            start.score("load", "hifis", "newer.csv")
        if name == "publish":
            start.score("run")
            shutil.rmtree(start.root / "published")
            shutil.copytree(shelter.root / "published", start.root / "published")
        return cls(name, start, client)

    @property
    def command(self):
        return COMMANDS[self.name].format(client=self.client).split()

    @cached_property
    def faultless(self):
        """How the command ends, and the states before it, after it and after repeating it."""
        root = self.fresh(self.start.root.with_name("faultless"))
        states = [self._state(root)]
        ending = self._succeed(root)
        states.append(self._state(root))
        if self.name == "build":
            return ending, states
        assert states[0] != states[1], "the job changes nothing, so it would prove nothing"
        self._succeed(root)
        return ending, [*states, self._state(root)]

    def fresh(self, root):
        shutil.rmtree(root, ignore_errors=True)
        return self.start.copy(root).root

    def kill(self, root, random):
        """Kill the job at a random point. Returns what `check` does."""
        whole = self.faultless[0]
        while True:
            fault = Fault(after_cpu_seconds=random.uniform(0.01, whole.cpu_seconds))
            if whole.steps and random.random() < 0.5:
                fault = Fault(at_step=random.randint(1, whole.steps))
            ending = child.run(self.fresh(root), self.command, fault)
            if ending.was_killed:
                return self.check(root)
            assert ending.code == 0, ending.printed

    def check(self, root, *, make_room=lambda: None):
        """Each part is wholly old or wholly new, and the command alone puts all right.

        Returns the parts that the fault left new.
        """
        old, *new = self.faultless[1]
        left = self._state(root)
        for part, found in left.items():
            assert found in (old[part], new[0][part]), f"{part} is neither old nor new"
        make_room()
        self._succeed(root)
        mended = self._state(root)
        for part, found in mended.items():
            assert found in [each[part] for each in new], f"{part} differs from a faultless job's"
        assert not [*root.glob("published/.staging"), *root.glob("warehouse/scratch")]
        if self.name == "build":
            with Space(root).warehouse() as warehouse:
                assert build_problem(root, warehouse) is None
        if self._leaver:
            assert state.stored(root) == {group: mended[group] for group in state.GROUPS}
        return [part for part in left if left[part] != old[part]]

    @property
    def _leaver(self):
        """Removing a person is a step of its own, before the rest of a load."""
        return self.client if self.name in {"load with a withdrawal", "forget"} else None

    def _state(self, root):
        return state.published(root) | state.stored(root, without=self._leaver)

    def _succeed(self, root):
        ending = child.run(root, self.command)
        assert ending.code == 0, ending.printed
        return ending
