#!/usr/bin/env python3
"""Gives the guided search and plain random sampling the same time, and prints what each found."""

import argparse
from typing import Any

from runs import ASSAY, Results, run_assay, searched

CASES = [f"math.{function}.f64" for function in
         "tgamma erfc pow sin tan asin atan2 sinh atanh exp expm1 log10".split()]


def search(options: argparse.Namespace, method: str) -> Results:
    arguments = [*options.cases, "--tier", "full", "--on", options.on, "--search", method,
                 "--budget", str(options.seconds * len(options.cases)),
                 "--seed", str(options.seed), "--jobs", "1"]
    return searched(run_assay(options.assay, arguments)[1])


def cells(result: dict[str, Any]) -> str:
    effort = result["search"]
    return f"{result['max_ulp']:.4f} | {effort['screened'] / 1e6:.1f} | {effort['seconds']:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--on", required=True, help="one device, as for assay run")
    parser.add_argument("--seconds", type=float, default=5, help="for each case and method")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--assay", default=ASSAY)
    options = parser.parse_intermixed_args()

    guided, sampled = search(options, "guided"), search(options, "random")
    print("| Case | Search, ULP | million inputs | s | Random, ULP | million inputs | s |")
    print("|---|---|---|---|---|---|---|")
    for case in options.cases:
        if case in guided and case in sampled:
            print(f"| `{case}` | {cells(guided[case])} | {cells(sampled[case])} |")
        else:
            print(f"| `{case}` | not searched |")


if __name__ == "__main__":
    main()
