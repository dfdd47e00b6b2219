#!/usr/bin/env python3
"""Searches CUDA's math library, and prints the largest errors beside the published records."""

import argparse
import math

from runs import ASSAY, ROOT, run_assay, searched


def read_records() -> dict[str, float]:
    lines = (ROOT / "bench" / "cuda-records.tsv").read_text().splitlines()
    return {line.split()[0]: float(line.split()[1]) for line in lines if not line.startswith("#")}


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
    parser.add_argument("--assay", default=ASSAY)
    options = parser.parse_intermixed_args()

    records = read_records()
    cases = options.cases or list(records)
    arguments = [*cases, "--tier", "full", "--on", options.on, "--budget", str(options.seconds),
                 "--seed", str(options.seed)]
    results = searched(run_assay(options.assay, arguments, out=options.out)[1])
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
