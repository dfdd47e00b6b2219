"""Runs and times programs for the benchmarks."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ASSAY = str(ROOT / "build" / "assay")
CACHE_VARIABLES = ["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"]

Results = dict[str, dict[str, Any]]


@dataclass
class Timing:
    wall: float
    cpu: float
    status: int
    output: str


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str], environment: dict[str, str], cache: str) -> Timing:
    variables = {**os.environ, **environment, **dict.fromkeys(CACHE_VARIABLES, cache)}
    cpu, start = cpu_of_children(), time.monotonic()
    done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=False,
                          stderr=subprocess.STDOUT, text=True, errors="replace")
    return Timing(time.monotonic() - start, cpu_of_children() - cpu, done.returncode, done.stdout)


def run_assay(assay: str, arguments: list[str], cache: str | None = None,
              out: str | None = None) -> tuple[Timing, Results]:
    """The results are by "CASE on TARGET". Kernel caches start empty, unless one is given."""
    with tempfile.TemporaryDirectory() as folder:
        out = out or f"{folder}/out"
        timing = timed([assay, "run", *arguments, "--out", out], {}, cache or folder)
        if timing.status not in (0, 1):
            sys.exit(f"assay ended with status {timing.status}:\n{timing.output}")
        records = map(json.loads, Path(out, "results.jsonl").read_text().splitlines())
        return timing, {f"{record['case']} on {record['target']}": record
                        for record in records if record["type"] == "result"}


def searched(results: Results) -> Results:
    """Those of a search, by case."""
    return {result["case"]: result for result in results.values() if "search" in result}
