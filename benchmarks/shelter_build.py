"""Time `score load hifis` and `dbt build` on a synthetic export. Unix only.

    python benchmarks/shelter_build.py [--clients 6500] [--years 4]

The workspace is new, so dbt parses the whole project, and builds and tests all of it.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

BIN = Path(sys.executable).parent
# In a process of its own, because a child's peak memory starts from its parent's.
WRITE_EXPORT = """
from pathlib import Path
from scoring.demo.shelter import write_export
write_export(Path(), seed=1, clients={clients}, years={years})
"""


def measure(command: str, folder: Path) -> tuple[float, float, float]:
    """CPU seconds, elapsed seconds and peak resident megabytes."""
    program, *arguments = command.split()
    started = time.perf_counter()
    process = subprocess.Popen([BIN / program, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`{command}` failed.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, peak_bytes / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=6500)
    parser.add_argument("--years", type=int, default=4)
    size = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        measure("score init .", folder)
        script = WRITE_EXPORT.format(**vars(size))
        subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)
        with (folder / "hifis.csv").open("rb") as export:
            rows = sum(1 for _ in export) - 1
        steps = {
            each: measure(each, folder) for each in ("score load hifis hifis.csv", "dbt build")
        }

    cpu, elapsed, peak = zip(*steps.values(), strict=True)
    steps["both"] = sum(cpu), sum(elapsed), max(peak)
    print(f"{size.clients:,} synthetic clients over {size.years} years: {rows:,} rows")
    print(f"{'':28}{'CPU s':>10}{'elapsed s':>10}{'peak MB':>10}")
    for step, figures in steps.items():
        print(f"{step:28}" + "".join(f"{figure:10.1f}" for figure in figures))


if __name__ == "__main__":
    main()
