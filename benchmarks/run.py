"""Run the benchmarks one after another, print their tables, and write them all as JSON.

    python benchmarks/run.py [--only NAME ...] [--json FILE]

All of them take hours, and need an idle machine.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

from measuring import RESULTS

BENCHMARKS = {
    "small": "commands.py --size small",
    "papers": "commands.py --size papers",
    "neighbourhood": "neighbourhood.py",
    "clients": "client_features.py",
    "explanations": "explanations.py",
    "training": "training.py",
    "survey": "survey_load.py",
    "tenfold": "commands.py --size tenfold",
    "national": "national.py",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=BENCHMARKS)
    parser.add_argument("--json", type=Path, default=Path("benchmarks.json"))
    options = parser.parse_args()
    results = {"machine": {"platform": platform.platform(), "cores": os.cpu_count()}}
    for name in options.only:
        script, *arguments = BENCHMARKS[name].split()
        with NamedTemporaryFile() as tables:
            done = subprocess.run(
                [sys.executable, Path(__file__).with_name(script), *arguments],
                env=os.environ | {RESULTS: tables.name},
            )
            results[name] = {"finished": not done.returncode, "tables": [*map(json.loads, tables)]}
        options.json.write_text(json.dumps(results, indent=1), encoding="utf-8")
    sys.exit(not all(results[name]["finished"] for name in options.only))


if __name__ == "__main__":
    main()
