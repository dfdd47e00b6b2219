#!/usr/bin/env python3
"""Searches CUDA's math library, and prints the largest errors beside the published records."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def read_records() -> dict[str, float]:
    lines = (HERE / "cuda-records.tsv").read_text().splitlines()
    return {line.split()[0]: float(line.split()[1]) for line in lines if not line.startswith("#")}


def search(options: argparse.Namespace, cases: list[str], out: str) -> dict[str, dict[str, Any]]:
    done = subprocess.run(
        [options.assay, "run", *cases, "--tier", "full", "--on", options.on,
         "--budget", str(options.seconds), "--seed", str(options.seed), "--out", out],
        capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"assay ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    records = map(json.loads, Path(out, "results.jsonl").read_text().splitlines())
    return {record["case"]: record for record in records if "search" in record}


def standing(ours: float, record: float) -> str:
    """A record is rounded up, so one unit of its last digit below it is as good as equal."""
    unit = 10 ** (math.floor(math.log10(record)) - 2)
    return "passed" if ours > record else "reached" if ours >= record - unit else "short"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--on", default="cuda:0")
    parser.add_argument("--seconds", type=float, default=300, help="for all cases together")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="keep the results here")
    parser.add_argument("--assay", default=str(HERE.parent / "build" / "assay"))
    options = parser.parse_intermixed_args()

    records = read_records()
    cases = options.cases or list(records)
    with tempfile.TemporaryDirectory() as folder:
        results = search(options, cases, options.out or f"{folder}/out")
    print("| Case | Record | Ours | | At | 10^9 inputs |\n|---|--:|--:|---|---|--:|")
    standings = []
    for case in sorted(results):
        result = results[case]
        standings.append(standing(result["max_ulp"], records[case]))
        print(f"| `{case}` | {records[case]:g} | {result['max_ulp']:.5g} | {standings[-1]} | "
              f"{', '.join(result['worst']['input'])} | {result['search']['screened'] / 1e9:.0f} |")
    print(f"\nOf {len(cases)} records, {len(standings) - standings.count('short')} are reached, "
          f"and {standings.count('passed')} of those passed.")


if __name__ == "__main__":
    main()
